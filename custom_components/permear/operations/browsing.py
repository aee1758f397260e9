"""Leafing through memories and editing them, for the panel and for chat commands."""

from dataclasses import replace
from typing import Any

from homeassistant.helpers import device_registry as dr
from probatio import All, Length, Optional, Required, Schema

from ..const import MAX_DESCRIPTION_CHARS
from ..errors import RefusedError
from ..memory.drafts import NEW
from ..memory.markdown import revision_of
from ..memory.model import Memory, MemoryType, summarize
from ..memory.seen import Seen
from ..recall.memories import Recall
from ..recall.passages import Passage
from ..recall.ranking import Query
from ..recall.search_box import as_typed, clear_matches
from ..storage.history import Version
from ..util.text import shorten
from ..util.times import local_time
from .base import READS, Operation, Request, Response
from .fields import FLAG, LINE, TEXT, one_of, whole_number
from .memory import announce, draft_of, owner_for
from .prompt import async_build_prompt, query_for

_MOST_MATCHES = 200
_MOST_VERSIONS = 50
_KINDS = (*MemoryType, "pinned", "private", "learned", "deleted")


def _item(memory: Memory) -> Response:
    return {
        "name": memory.name,
        "description": shorten(memory.description, 300),
        "type": memory.type.value,
        "private": memory.owner is not None,
        "pinned": memory.pinned,
        "expires": memory.expires and memory.expires.isoformat(),
        "via": memory.origin.via,
    }


def _matches(recall: Recall, query: Query) -> list[Passage]:
    found = recall.search(query, _MOST_MATCHES)
    return clear_matches(recall, query, found, lambda p: " ".join(p.words))


async def _list(
    request: Request,
    *,
    query: str = "",
    kind: str | None = None,
    period: str | None = None,
    offset: int = 0,
    limit: int = 25,
) -> Response:
    runtime, caller = request.runtime, request.caller
    asked, run = (
        query_for(runtime, caller, as_typed(query)),
        runtime.hass.async_add_executor_job,
    )
    if kind == "deleted":
        found = await run(runtime.folder.store.deleted, caller.reader)
        found = [
            memory
            for memory in found
            if query.casefold() in f"{memory.name} {memory.content}".casefold()
        ]
    elif period:
        when = runtime.clock.period(period)
        found = await run(runtime.folder.store.written_in, when, caller.reader)
    elif query:
        found = [
            passage.memory
            for passage in await run(_matches, runtime.recall, asked)
            if not kind or kind in passage.memory.kinds
        ]
    else:
        found, total = await run(
            runtime.recall.newest, caller.reader, kind, offset + limit
        )
        return {"items": [_item(memory) for memory in found[offset:]], "total": total}
    return {
        "items": [_item(memory) for memory in found[offset : offset + limit]],
        "total": len(found),
    }


async def _open(request: Request, *, name: str, private: bool = False) -> Response:
    hass, store = request.runtime.hass, request.runtime.folder.store
    owner = owner_for(request.caller, private=private)
    memory, versions = await hass.async_add_executor_job(
        store.with_history, name, owner
    )
    if request.caller.is_guest:
        versions = [(version, old) for version, old in versions if not version.is_past]
    if not (latest := memory or (versions[-1][1] if versions else None)):
        raise RefusedError("memory_unknown", name=name)
    words = request.runtime.translations(request.caller.language)
    user = await hass.auth.async_get_user(latest.origin.user or "")
    device = dr.async_get(hass).async_get(latest.origin.device or "")
    timeline = _timeline(memory, versions)
    return _item(latest) | {
        "name": memory.name if memory else name,
        "content": latest.content,
        "description": ""
        if latest.description == summarize(latest.content)
        else latest.description,
        "revision": memory and revision_of(memory),
        "saved_by": user.name
        if user
        else words("a_guest")
        if latest.origin.is_guest
        else None,
        "saved_on": device and (device.name_by_user or device.name),
        "saved_at": latest.origin.time,
        "notes": list(latest.other_lines),
        "may_erase": await request.runtime.forgetting.async_may_erase(
            request.caller, name, owner
        ),
        "now": timeline.pop() if memory else None,
        "versions": timeline[: -_MOST_VERSIONS - 1 : -1],
    }


def _timeline(
    memory: Memory | None, versions: list[tuple[Version, Memory]]
) -> list[Response]:
    """Return what a memory has said and when, oldest first. Today's has no number."""
    items, last_end = [], None
    texts: list[tuple[Version | None, Memory]] = [*versions]
    if memory:
        texts.append((None, memory))
    for version, text in texts:
        # A restore leaves an older date in the file.
        since = max(filter(None, (text.written_at, last_end)), default=None)
        if version:
            last_end = version.replaced_at
            since = since and min(since, last_end)
        items.append(
            _item(text)
            | {
                "version": version and version.number,
                "since": since and local_time(since),
                "until": version and local_time(version.replaced_at),
                "content": shorten(text.content, 2000),
            }
        )
    return items


async def _edit(
    request: Request,
    *,
    revision: str = NEW,
    was_private: bool = False,
    private: bool = False,
    **fields: Any,
) -> Response:
    """Save what a person typed, unless the memory has changed since they opened it."""
    runtime, caller = request.runtime, request.caller
    store, run = runtime.folder.store, runtime.hass.async_add_executor_job
    owner, old_owner = (
        owner_for(caller, private=private),
        owner_for(caller, private=was_private),
    )
    if revision == NEW:
        # The text may be there already, with settings that an empty form never showed.
        fields = {k: v for k, v in fields.items() if v and (k, v) != ("type", "user")}
    else:
        cleared = {"description": summarize(fields["content"]), "expires": "never"}
        fields = cleared | fields
    draft = replace(
        draft_of(caller, owner, **fields),
        only_over=revision if "name" in fields else None,
    )
    if revision != NEW and owner != old_owner:
        old, _ = await run(store.with_history, draft.name or "", old_owner)
        if old is None or revision_of(old) != revision:
            raise RefusedError("edit_collision")
        draft = replace(draft, only_over=NEW)
        saved = await runtime.forgetting.async_move(caller, old, draft, None)
    else:
        saved = await run(store.save, draft)
    if saved.changed:
        announce(request, "replaced" if saved.replaced else "saved", saved.memory)
    return _item(saved.memory)


async def _erase(request: Request, *, name: str, private: bool = False) -> Response:
    owner = owner_for(request.caller, private=private)
    memory = await request.runtime.forgetting.async_erase(request.caller, name, owner)
    announce(request, "deleted", memory)
    return {"name": name}


async def _preview(request: Request, *, text: str = "") -> Response:
    prompt = await async_build_prompt(
        request.runtime, replace(request.caller, is_model=True), text, Seen()
    )
    return {"prompt": prompt.whole, "characters": len(prompt.whole)}


_WHICH = Schema({Required("name"): LINE, Optional("private"): FLAG})

OPERATIONS = (
    Operation(
        name="memory_list",
        description="One page of memories: the newest, a period's, or the best matches.",
        schema=Schema(
            {
                Optional("query"): TEXT,
                Optional("kind"): one_of(_KINDS),
                Optional("period"): LINE,
                Optional("offset"): whole_number(0, 10**6),
                Optional("limit"): whole_number(1, 100),
            }
        ),
        handler=_list,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="memory_open",
        description="A memory with its origin and its versions.",
        schema=_WHICH,
        handler=_open,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="memory_edit",
        description="Add a memory, or replace the revision that was opened.",
        schema=Schema(
            {
                Required("content"): TEXT,
                Optional("name"): LINE,
                Optional("description"): All(LINE, Length(max=MAX_DESCRIPTION_CHARS)),
                Optional("type"): one_of(MemoryType),
                Optional("pinned"): FLAG,
                Optional("expires"): LINE,
                Optional("private"): FLAG,
                Optional("was_private"): FLAG,
                Optional("revision"): LINE,
            }
        ),
        handler=_edit,
        is_action=False,
    ),
    Operation(
        name="memory_erase",
        description="Delete a memory and its history for good.",
        schema=_WHICH,
        handler=_erase,
        is_action=False,
    ),
    Operation(
        name="prompt_preview",
        description="What an agent would be told.",
        schema=Schema({Optional("text"): TEXT}),
        handler=_preview,
        annotations=READS,
        is_action=False,
    ),
)
