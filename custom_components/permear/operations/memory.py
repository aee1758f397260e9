"""Saving, reading, finding, forgetting and restoring memories."""

from datetime import date, datetime
from pathlib import Path
from typing import Any

from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required, Schema

from ..const import MAX_DESCRIPTION_CHARS, ToolGroup
from ..errors import RefusedError, reason_of
from ..memory.drafts import Draft, Saved
from ..memory.events import async_announce
from ..memory.importer import import_file
from ..memory.model import GUEST, Memory, MemoryType, Origin
from ..memory.past import past_of
from ..memory.store import MemoryStore
from ..people.callers import Caller
from ..recall.passages import Passage
from ..util.chat_logs import utterance
from ..util.discretion import asks_for_privacy
from ..util.text import shorten
from ..util.times import end_of, local_time, parse_date
from ..util.words import sentences
from .base import READS, Operation, Request, Response
from .fields import FLAG, LINE, TEXT, one_of, unlisted

_LONGEST_SHOWN = 600
_MOST_EARLIER = 50
_NO_LONGER_TRUE = (
    "Only content is true now. Mention earlier only if asked what it was before."
)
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
        origin=Origin(
            GUEST if caller.is_guest else caller.user_id,
            caller.device_id,
            caller.via,
            now,
        ),
        **fields,
    )


async def _save(
    request: Request, *, private: bool | None = None, **fields: Any
) -> Response:
    runtime, caller, name = request.runtime, request.caller, fields.get("name")
    store, run = runtime.folder.store, runtime.hass.async_add_executor_job
    if caller.is_model and asks_for_privacy(utterance()):
        private = True  # Whatever the model made of it.
    if private and caller.reader is None:
        await runtime.conversations.async_withhold(fields["content"])
    draft = draft_of(caller, _owner(request, name, private), **fields)
    old = store.find(name, draft.owner) if name else None
    namesake = _namesake(request, draft) if private is not None else None
    if (
        namesake
        and namesake.content == draft.content
        and await runtime.forgetting.async_may_erase(
            caller, namesake.name, namesake.owner
        )
    ):
        saved = await runtime.forgetting.async_move(
            caller, namesake, draft, request.seen
        )
        namesake = None
    else:
        twin = store.catalog.saying(draft.content, draft.owner)
        saved = await run(store.save, draft, request.seen)
        if twin and saved.replaced and caller.is_model:
            await run(store.drop_first_try, twin, saved.memory)
    runtime.conversations.async_note_saved(saved.memory)
    if saved.changed:
        announce(request, "replaced" if saved.replaced else "saved", saved.memory)
    similar = await run(runtime.recall.similar, saved.memory, caller.reader)
    response: Response = {
        "name": saved.memory.name,
        "replaced": saved.replaced,
        "changed": saved.changed,
        "similar": [found_item(request, passage) for passage in similar],
    } | _notes(saved.memory)
    if similar:
        # Only under its old name does a fact keep its past.
        step = "delete the outdated one" if name else "save it again with that name"
        response["hint"] = f"If this corrects a similar memory, {step}."
    if note := _note_on_save(draft, saved, old, namesake):
        response["note"] = note
    return response


def _note_on_save(
    draft: Draft, saved: Saved, old: Memory | None, namesake: Memory | None
) -> str | None:
    """Say what a save did, or left, that the caller may not expect."""
    if namesake:
        kind = "private" if namesake.owner else "household"
        return f"Another {kind} memory has this name too, and stays."
    is_end_settled = saved.memory.expires or draft.ends_never
    if saved.replaced and old and old.expires and not is_end_settled:
        return f"It no longer expires on {old.expires}. Give expires if it should."
    return None


def _namesake(request: Request, draft: Draft) -> Memory | None:
    """Return the memory with the other privacy that has the same text or name."""
    if (reader := request.caller.reader) is None:
        return None
    catalog, scope = (
        request.runtime.folder.store.catalog,
        None if draft.owner else reader,
    )
    return catalog.saying(draft.content, scope) or catalog.named(
        draft.name or "", scope
    )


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
        raise RefusedError("date_invalid", reason=reason_of(err), today=today) from err
    if end_of(when) <= dt_util.utcnow():
        now = dt_util.now().isoformat(timespec="minutes")
        raise RefusedError("time_in_past", time=text, now=now)
    return when


async def _read(request: Request, *, name: str) -> Response:
    memory = request.runtime.folder.store.get(name, request.caller.reader)
    request.show(memory, in_full=True)
    response = _headline(memory) | {
        "type": memory.type.value,
        "content": memory.content,
        "saved_at": memory.origin.time,
    }
    response |= _written(memory, memory.content[:_LONGEST_SHOWN])
    if request.caller.is_guest:
        return response
    return response | await request.runtime.hass.async_add_executor_job(
        _past, request.runtime.folder.store, memory
    )


def _past(store: MemoryStore, memory: Memory) -> Response:
    """Return what a memory used to say, latest first."""
    past = past_of(store.with_history(memory.name, memory.owner)[1])
    earlier, following = [], memory.content
    for old in reversed(past[-_MOST_EARLIER:]):
        dates = {"from": old.since and local_time(old.since)}
        dates["until"] = local_time(old.until)
        earlier.append(_what_changed(old.content, following) | dates)
        following = old.content
    response: Response = {"earlier": earlier}
    if len(past) > len(earlier):
        response["earlier_left_out"] = len(past) - len(earlier)
    return response | {"note": _NO_LONGER_TRUE} if earlier else response


def _what_changed(old: str, new: str) -> Response:
    """Return an old text, or of a long one the sentences that its successor lacks."""
    if len(old) <= _LONGEST_SHOWN:
        return {"text": old}
    kept = set(map(str.strip, sentences(new)))
    lost = "".join(s for s in sentences(old) if s.strip() not in kept)
    return {"text": shorten(lost.strip() or old, _LONGEST_SHOWN), "partial": True}


async def _import(request: Request, *, file: str) -> Response:
    hass, store = request.runtime.hass, request.runtime.folder.store
    counts = await hass.async_add_executor_job(
        import_file, store, Path(hass.config.config_dir), file, request.caller.user_id
    )
    if counts["imported"]:
        announce(request, "imported", None)
    return dict(counts)


def found_item(request: Request, passage: Passage) -> Response:
    """Return a memory that was found, with the part of its text that matched."""
    memory = passage.memory
    found, in_full = _headline(memory), len(memory.content) <= _LONGEST_SHOWN
    request.show(memory, in_full=in_full)
    if memory.content != memory.description:
        found["content"] = memory.content if in_full else passage.shown
    found |= _written(memory, f"{memory.description} {found.get('content', '')}")
    return found if in_full else found | {"partial": True}


def _written(memory: Memory, shown: str) -> Response:
    return {"written": day.isoformat()} if (day := memory.day_for(shown)) else {}


def _headline(memory: Memory) -> Response:
    return {"name": memory.name, "description": memory.description} | _notes(memory)


def _notes(memory: Memory) -> Response:
    notes = {
        "private": memory.owner is not None,
        "pinned": memory.pinned,
        "from_guest": memory.is_guests_order,
        "expires": memory.expires and memory.expires.isoformat(),
    }
    return {key: value for key, value in notes.items() if value}


def announce(request: Request, change: str, memory: Memory | None) -> None:
    """Tell the logbook what a caller did."""
    async_announce(request.runtime.hass, change, memory, request.caller)


OPERATIONS = (
    Operation(
        name="memory_save",
        description="Remember a fact.",
        schema=Schema(
            {
                Required("content"): TEXT,
                Optional("name", description="To correct one"): LINE,
                Optional("description"): All(LINE, Length(max=MAX_DESCRIPTION_CHARS)),
                Optional("type"): unlisted(one_of(MemoryType)),
                Optional("private"): FLAG,
                Optional("pinned"): FLAG,
                Optional("expires"): LINE,
            }
        ),
        handler=_save,
        groups=(ToolGroup.MEMORY,),
        not_offered=("description",),
        for_private=("private",),
        example={"content": "Tom is allergic to cats"},
    ),
    Operation(
        name="memory_read",
        description="In full, with its past.",
        schema=Schema({Required("name"): LINE}),
        handler=_read,
        groups=(ToolGroup.MEMORY,),
        annotations=READS,
        example={"name": "tom_allergy"},
    ),
    Operation(
        name="memory_import",
        description="Import the memories.json of ha-agent-telegram.",
        schema=Schema({Required("file"): TEXT}),
        handler=_import,
        admin_only=True,
    ),
)
