"""Saving, reading, finding, forgetting and restoring memories."""

from datetime import date, datetime
from pathlib import Path
from typing import Any

from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required, Schema

from ..callers import Caller
from ..const import MAX_DESCRIPTION_CHARS, ToolGroup
from ..dates import end_of, parse_date
from ..errors import RefusedError
from ..learning.forgetting import link
from ..memory.importer import import_file
from ..memory.model import Memory, MemoryType, Origin
from ..memory.profile import ProfileFile
from ..memory.store import Draft
from ..memory_events import async_announce
from ..recall.excerpt import excerpt
from .base import READS, Operation, Request, Response
from .fields import FLAG, LINE, TEXT, one_of, whole_number
from .journal import async_search_journal
from .prompt import query_for

_EXCERPT_CHARS = 600
_NO_END = frozenset({"never", "none", "null"})


def draft_of(
    caller: Caller,
    owner: str | None,
    *,
    type: str | None = None,  # noqa: A002
    expires: str | None = None,
    **fields: Any,
) -> Draft:
    """Return what a caller wants saved."""
    now = dt_util.utcnow().isoformat(timespec="seconds")
    return Draft(
        type=MemoryType(type) if type else None,
        expires=_expiry(expires),
        ends_never=(expires or "").lower() in _NO_END,
        owner=owner,
        origin=Origin(caller.user_id, caller.device_id, caller.via, now),
        **fields,
    )


async def async_may_erase(request: Request, name: str, owner: str | None) -> bool:
    """Tell whether a caller may take a memory away for good: an admin, or its only author."""
    runtime, caller = request.runtime, request.caller
    if caller.is_admin or owner:
        return True
    memory, versions = await runtime.hass.async_add_executor_job(
        runtime.folder.store.with_history, name, None
    )
    texts = filter(None, (memory, *(old for _, old in versions)))
    return caller.user_id is not None and all(
        text.origin.user == caller.user_id for text in texts
    )


async def _save(
    request: Request, *, private: bool | None = None, **fields: Any
) -> Response:
    runtime, caller, name = request.runtime, request.caller, fields.get("name")
    draft = draft_of(caller, _owner(request, name, private), **fields)
    run = runtime.hass.async_add_executor_job
    store = runtime.folder.store
    old = store.find(name, draft.owner) if name else None
    saved = await run(store.save, draft, request.sight)
    namesake = (
        await _async_settle_namesake(request, saved.memory)
        if private is not None
        else None
    )
    link(runtime.conversations.current(), saved.memory)
    if saved.changed:
        announce(request, "replaced" if saved.replaced else "saved", saved.memory)
    similar = await run(runtime.recall.similar, saved.memory, caller.reader)
    response: Response = {
        "name": saved.memory.name,
        "replaced": saved.replaced,
        "changed": saved.changed,
        "similar": [_headline(memory) for memory in similar],
    } | _notes(saved.memory)
    if similar:
        response["hint"] = "If this corrects a similar memory, delete the outdated one."
    if namesake:
        response["note"] = (
            f"Another {'private' if namesake.owner else 'household'} memory has this name too, and stays."
        )
    elif (
        saved.replaced
        and old
        and old.expires
        and not (saved.memory.expires or draft.ends_never)
    ):
        response["note"] = (
            f"It no longer expires on {old.expires}. Give expires if it should."
        )
    return response


async def _async_settle_namesake(request: Request, memory: Memory) -> Memory | None:
    """Take the same fact, saved with the other privacy, as moved. Return a different one."""
    runtime, reader = request.runtime, request.caller.reader
    store = runtime.folder.store
    if reader is None:
        return None
    scope = None if memory.owner else reader
    other = store.catalog.saying(memory.content, scope) or store.catalog.named(
        memory.name, scope
    )
    if (
        other is None
        or other.content != memory.content
        or not await async_may_erase(request, other.name, other.owner)
    ):
        return other
    # With its history, from which anyone could restore it.
    await runtime.hass.async_add_executor_job(store.erase, other.name, other.owner)
    if other.owner is None:
        await runtime.forgetting.async_forget(other)
    return None


def _owner(request: Request, name: str | None, private: bool | None) -> str | None:
    reader = request.caller.reader
    if private is None and name:
        # A correction that leaves the field out must not publish a private memory.
        known = request.runtime.folder.store.find(name, reader)
        return known.owner if known else None
    return owner_for(request.caller, private=bool(private))


def owner_for(caller: Caller, *, private: bool) -> str | None:
    """Return whose memory is meant: the caller's own, or the household's."""
    if private and caller.reader is None:
        raise RefusedError("private_needs_user")
    return caller.reader if private else None


def _expiry(text: str | None) -> date | datetime | None:
    if text is None or text.lower() in _NO_END:
        return None
    try:
        when = parse_date(text)
    except ValueError as err:
        today = f"{dt_util.now():%A %Y-%m-%d}"
        raise RefusedError("date_invalid", reason=err, today=today) from err
    if end_of(when) <= dt_util.utcnow():
        now = dt_util.now().isoformat(timespec="minutes")
        raise RefusedError("time_in_past", time=text, now=now)
    return when


async def _read(request: Request, *, name: str) -> Response:
    memory = request.runtime.folder.store.read(
        name, request.caller.reader, request.sight
    )
    return _headline(memory) | {
        "type": memory.type.value,
        "content": memory.content,
        "saved_at": memory.origin.time,
    }


async def _delete(request: Request, *, name: str) -> Response:
    runtime = request.runtime
    memory = await runtime.hass.async_add_executor_job(
        runtime.folder.store.delete, name, request.caller.reader, request.sight
    )
    announce(request, "deleted", memory)
    await runtime.forgetting.async_forget(memory)
    return {"name": memory.name}


async def _search(request: Request, *, query: str, limit: int = 10) -> Response:
    runtime = request.runtime
    found = await runtime.hass.async_add_executor_job(
        runtime.recall.search, query_for(runtime, request.caller, query), limit
    )
    results = [_headline(memory) for memory in found]
    for result, memory in zip(results, found, strict=True):
        if memory.content != memory.description:
            result["content"] = excerpt(memory.content, query, _EXCERPT_CHARS)
    return {"results": results, "journal": await async_search_journal(request, query)}


async def _restore(
    request: Request, *, name: str, version: int | None = None
) -> Response:
    runtime = request.runtime
    if file := _profile_file(request, name):
        if not request.caller.is_admin:
            raise RefusedError("admin_only", operation=f"memory_restore ({file})")
        await runtime.folder.async_restore(file, version)
        return {"name": file.value}
    memory = await runtime.hass.async_add_executor_job(
        runtime.folder.store.restore, name, request.caller.reader, version
    )
    announce(request, "restored", memory)
    return {"name": memory.name}


def _profile_file(request: Request, name: str) -> ProfileFile | None:
    """Take "soul" for soul.json too, unless a memory is called that."""
    if (name := name.lower()) in ProfileFile:
        return ProfileFile(name)
    is_memory = f"{name}.json" not in ProfileFile or request.runtime.folder.store.find(
        name, request.caller.reader
    )
    return None if is_memory else ProfileFile(f"{name}.json")


async def _import(request: Request, *, file: str) -> Response:
    hass, store = request.runtime.hass, request.runtime.folder.store
    counts = await hass.async_add_executor_job(
        import_file, store, Path(hass.config.config_dir), file, request.caller.user_id
    )
    if counts["imported"]:
        announce(request, "imported", None)
    return dict(counts)


def _headline(memory: Memory) -> Response:
    return {"name": memory.name, "description": memory.description} | _notes(memory)


def _notes(memory: Memory) -> Response:
    notes = {
        "private": memory.owner is not None,
        "pinned": memory.pinned,
        "expires": memory.expires and memory.expires.isoformat(),
    }
    return {key: value for key, value in notes.items() if value}


def announce(request: Request, change: str, memory: Memory | None) -> None:
    """Tell the logbook what a caller did."""
    async_announce(request.runtime.hass, change, memory, request.caller)


OPERATIONS = (
    Operation(
        name="memory_save",
        description="Remember one fact for good.",
        schema=Schema(
            {
                Required("content", description="The fact, in a full sentence"): TEXT,
                Optional(
                    "name", description="Short. An existing name replaces it"
                ): LINE,
                Optional(
                    "description", description="For long content: the fact in one line"
                ): All(LINE, Length(max=MAX_DESCRIPTION_CHARS)),
                Optional("type", description="feedback: how you should behave"): one_of(
                    MemoryType
                ),
                Optional("private", description="Only for this speaker"): FLAG,
                Optional("pinned", description="Always keep in mind"): FLAG,
                Optional("expires", description="Last day it holds, YYYY-MM-DD"): LINE,
            }
        ),
        handler=_save,
        groups=(ToolGroup.MEMORY,),
    ),
    Operation(
        name="memory_read",
        description="Read a memory in full.",
        schema=Schema({Required("name"): LINE}),
        handler=_read,
        groups=(ToolGroup.MEMORY,),
        annotations=READS,
    ),
    Operation(
        name="memory_delete",
        description="Forget a memory.",
        schema=Schema({Required("name"): LINE}),
        handler=_delete,
        groups=(ToolGroup.MEMORY,),
    ),
    Operation(
        name="memory_search",
        description="Search all memories, and the last week's conversations and events.",
        schema=Schema(
            {Required("query"): TEXT, Optional("limit"): whole_number(1, 100)}
        ),
        handler=_search,
        groups=(ToolGroup.MEMORY,),
        annotations=READS,
    ),
    Operation(
        name="memory_restore",
        description="Bring back an earlier version of a memory.",
        schema=Schema({Required("name"): LINE, Optional("version"): whole_number(1)}),
        handler=_restore,
    ),
    Operation(
        name="memory_import",
        description="Import the memories.json of ha-agent-telegram.",
        schema=Schema({Required("file"): TEXT}),
        handler=_import,
        admin_only=True,
    ),
)
