"""Deleting, restoring, erasing and hiding a memory, along with its traces elsewhere."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
import json

from homeassistant.core import CALLBACK_TYPE, HomeAssistant
from homeassistant.util import dt as dt_util

from ..errors import BrokenFileError, RefusedError, StorageError
from ..journal.conversations import Conversations
from ..memory.drafts import Draft, Saved
from ..memory.folder import MemoryFolder
from ..memory.model import Memory, name_and_owner
from ..memory.repeats import Repeats, sentences_of
from ..memory.seen import Seen
from ..people.callers import Caller
from ..storage import disk
from ..storage.history import Version
from ..util.callbacks import Handlers
from .askers import current_turn
from .deletions import Deletions, Traces, read_traces
from .forgotten import keep_hashes
from .listings import Listing, Listings
from .traces import Forgotten, Holder, Trace, take_items

_MEMORIES = "deleted_memories"
_PAST = "ended_versions"


class Forgetting:
    """The ways in which a memory leaves the household, and comes back.

    Each touches only what the caller may see, and only what the memory came from or
    what repeats it. A deletion keeps those traces with the version, for a restore.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        folder: MemoryFolder,
        conversations: Conversations,
        holders: dict[str, Holder],
        purge_caches: Callable[[], Awaitable[None]],
    ) -> None:
        self.listings = Listings(folder.store)
        self._deletions = Deletions(folder.path)
        self._run = hass.async_add_executor_job
        self._folder = folder
        self._store = folder.store
        self._conversations = conversations
        self._holders = Handlers(holders)
        self._purge_caches = purge_caches

    def register_holders(self, holders: Mapping[str, Holder]) -> CALLBACK_TYPE:
        """Add places that may hold memories' words."""
        return self._holders.register(holders)

    async def async_delete(
        self, caller: Caller, name: str, seen: Seen | None
    ) -> Memory:
        """Move a memory and its traces into the history."""
        memory, version = await self._async_delete(caller, name, caller.reader, seen)
        await self._async_note(caller, {_MEMORIES: [_place(memory.path, version)]})
        return memory

    async def async_delete_listed(
        self, caller: Caller, listing: Listing
    ) -> list[Memory]:
        """Delete what was listed and has not changed since, and the topic's traces."""
        deleted: list[Memory] = []
        undo: Traces = {_MEMORIES: []}
        try:
            for listed in listing.memories:
                seen = Seen()
                seen.add(listed, in_full=True)
                with suppress(RefusedError):  # It was changed or deleted meanwhile.
                    memory, version = await self._async_delete(
                        caller, listed.name, listed.owner, seen
                    )
                    deleted.append(memory)
                    undo[_MEMORIES].append(_place(memory.path, version))
            undo[_PAST] = [_place(path, version) for path, version in listing.past]
            await self._run(self._set_end, undo[_PAST], dt_util.utcnow())
            # No turn is the source of a memory with this path.
            nothing = Memory(path="/", name="", owner=None, content="", description="")
            forgotten = await self._async_forgotten([nothing], {None, caller.reader})
            undo |= await self._async_take(
                replace(
                    forgotten, repeats=listing.topic, spares_the_past=caller.is_guest
                )
            )
        finally:
            await self._async_note(caller, undo)
        return deleted

    async def async_undo(self, caller: Caller) -> list[Memory]:
        """Bring back what a caller had deleted last."""
        if not (found := await self._run(self._deletions.last, caller)):
            raise RefusedError("nothing_to_restore")
        record, undo = found
        await self._async_undo_topic(undo)
        # Should a memory be refused, a second try must not put the rest back twice.
        places = undo.get(_MEMORIES, [])
        await self._run(disk.write_json, record.traces, {_MEMORIES: places}, 0o600)
        restored = []
        for place in reversed(places):
            undelete = self._store.undelete
            if back := await self._run(undelete, place["path"], place["version"]):
                await self._async_return_traces(back[1])
                restored.append(back[0])
        await self._run(disk.remove, record.traces, record.file)
        if not (restored or undo.keys() - {_MEMORIES}):
            raise RefusedError("nothing_to_restore")
        return restored[::-1]

    async def _async_note(self, caller: Caller, undo: Traces) -> None:
        try:
            await self._run(self._deletions.add, caller, undo, current_turn())
        except StorageError:
            # The memories can still be restored by name, but nothing else could.
            await self._async_undo_topic(undo)
            if undo.keys() - {_MEMORIES}:
                raise

    async def _async_undo_topic(self, undo: Traces) -> None:
        """Bring back what went with a topic, apart from its memories."""
        await self._async_put_back(undo)
        await self._run(self._set_end, undo.get(_PAST, []), None)

    def _set_end(self, places: list[Trace], time: datetime | None) -> None:
        history = self._store.history
        for place in places:
            versions = history.versions(*name_and_owner(place["path"]))
            history.set_end((v for v in versions if v.number == place["version"]), time)

    async def _async_delete(
        self, caller: Caller, name: str, scope: str | None, seen: Seen | None
    ) -> tuple[Memory, Version]:
        known = self._store.find(name, scope)
        past = await self._run(self._store.past_texts, known) if known else []
        memory, version = await self._run(self._store.delete, name, scope, seen)
        scopes = {memory.owner, caller.reader}
        traces = await self._async_take(
            await self._async_forgotten([*past, memory], scopes)
        )
        try:
            if traces:
                await self._run(disk.write_json, version.traces, traces, 0o600)
        except StorageError:
            await self._async_put_back(traces)  # They could not be restored.
        return memory, version

    async def async_restore(
        self, caller: Caller, name: str, number: int | None
    ) -> Memory:
        """Bring back a version, and whatever was forgotten with it."""
        # A guest could otherwise read a memory's past by restoring it.
        restore = partial(self._store.restore, only_recent=caller.is_guest)
        memory, version = await self._run(restore, name, caller.reader, number)
        await self._async_return_traces(version)
        return memory

    async def _async_return_traces(self, version: Version) -> None:
        await self._async_put_back(await self._run(read_traces, version))
        await self._run(disk.remove, version.traces)

    async def async_may_erase(
        self, caller: Caller, name: str, owner: str | None
    ) -> bool:
        """Tell whether a caller may take a memory away for good."""
        may = partial(self._store.may_erase, is_admin=caller.is_admin)
        return await self._run(may, name, owner, caller.user_id)

    async def async_erase(self, caller: Caller, name: str, owner: str | None) -> Memory:
        """Remove a memory, its versions and its traces from every file, for good."""
        if not (texts := await self._run(self._store.texts, name, owner)):
            raise RefusedError("memory_unknown", name=name)
        await self._async_check_may_erase(caller, name, owner)
        await self._run(keep_hashes, self._store, texts)
        await self._async_wipe(caller, texts, {None, caller.reader})
        # Last, so that an erasure that is cut short can be asked for again.
        await self._run(self._store.erase, name, owner)
        await self._folder.async_flush()
        await self._purge_caches()
        return texts[-1]

    async def async_move(
        self, caller: Caller, old: Memory, draft: Draft, seen: Seen | None
    ) -> Saved:
        """Save a memory with the other privacy. Made private, it leaves no shared trace."""
        await self._async_check_may_erase(caller, old.name, old.owner)
        texts = await self._run(self._store.texts, old.name, old.owner)
        saved = await self._run(self._store.move, old, draft, seen)
        if draft.owner:
            await self._async_wipe(caller, texts, {None}, with_request=False)
            await self._folder.async_flush()
        return saved

    async def _async_check_may_erase(
        self, caller: Caller, name: str, owner: str | None
    ) -> None:
        if not await self.async_may_erase(caller, name, owner):
            raise RefusedError("erase_not_allowed")

    async def _async_wipe(
        self,
        caller: Caller,
        texts: list[Memory],
        scopes: set[str | None],
        *,
        with_request: bool = True,
    ) -> None:
        forgotten = await self._async_forgotten(texts, scopes)
        forgotten = replace(
            forgotten,
            request=forgotten.request if with_request else None,
            is_for_good=True,
            is_by_admin=caller.is_admin,
        )
        await self._async_take(forgotten)
        await self._run(self._wipe_history, forgotten)

    async def _async_forgotten(
        self, texts: list[Memory], scopes: set[str | None]
    ) -> Forgotten:
        self._conversations.async_catch_up()
        return Forgotten(
            memory=texts[-1],
            request=self._conversations.current(),
            repeats=await self._run(
                Repeats, (s for t in texts for s in sentences_of(t))
            ),
            scopes=frozenset(scopes),
        )

    async def _async_take(self, forgotten: Forgotten) -> Traces:
        return {
            name: traces
            for name, holder in self._holders.items()
            if (traces := await holder.async_take(forgotten))
        }

    async def _async_put_back(self, traces: Traces) -> None:
        for name in traces.keys() & self._holders.keys():
            await self._holders[name].async_put_back(traces[name])

    def _wipe_history(self, forgotten: Forgotten) -> None:
        """Clear the profile's earlier versions, and what other deletions have kept."""
        for version in self._folder.profile.versions():
            with suppress(BrokenFileError):
                value = disk.read_object(version.file) or {}
                before = disk.json_text(value)
                take_items(forgotten, value)
                if disk.json_text(value) != before:
                    disk.write_json(version.file, value)
        for version in self._store.history.everything():
            traces = read_traces(version)
            kept = {
                name: [trace for trace in found if not _mentions(trace, forgotten)]
                for name, found in traces.items()
            }
            if kept != traces:
                disk.write_json(version.traces, kept, 0o600)


def _mentions(trace: Trace, forgotten: Forgotten) -> bool:
    text = json.dumps(trace, ensure_ascii=False).replace("\\n", " ")
    return f'"{forgotten.memory.path}"' in text or forgotten.repeats(text)


def _place(path: str, version: Version) -> Trace:
    return {"path": path, "version": version.number}
