"""Changing memories: each change is one read-check-write under a lock."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
import itertools
import json
from pathlib import Path
import threading

from homeassistant.util import dt as dt_util

from ..const import MAX_CONTENT_BYTES, MAX_MEMORIES
from ..errors import BrokenFileError, RefusedError, StorageError
from . import disk, markdown, names
from .catalog import MAX_FILE_BYTES, Catalog, ChangeListener
from .history import History, Version
from .model import Memory, MemoryType, Origin, path_of, summarize

NEW = "new"
# Shared by all stores, since a conversation can outlive a reload.
_EDIT_NUMBERS = itertools.count(1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A fact to save. What is None is kept from the old version, or made up."""

    content: str
    origin: Origin
    owner: str | None = None
    name: str | None = None
    description: str | None = None
    type: MemoryType | None = None
    pinned: bool | None = None
    expires: date | datetime | None = None
    ends_never: bool = False
    only_over: str | None = None
    """The revision that it may replace, or `NEW`."""
    quote: str | None = None
    """What was said, for a fact that PERMEAR learned by itself."""


@dataclass(frozen=True, slots=True)
class Saved:
    """What a save did. `changed` is false when the fact was already there."""

    memory: Memory
    replaced: bool
    changed: bool


@dataclass(slots=True)
class Sight:
    """How much of the editing done by hand a conversation has been shown."""

    edits: int
    read_since: dict[str, int] = field(default_factory=dict)


class MemoryStore:
    """Saves, deletes and restores memories without losing anyone's edit."""

    def __init__(self, folder: Path, on_change: ChangeListener) -> None:
        self.catalog = Catalog(folder, on_change)
        self.history = History(folder)
        self._folder = folder
        self._lock = threading.RLock()
        self._edits = 0
        self._last_edit: dict[str, int] = {}

    def refresh(self, paths: Iterable[str] | None = None) -> None:
        """Take in what was changed from outside: these files, or any."""
        paths = self.catalog.stale_paths() if paths is None else paths
        with self._lock:
            self._note_edits(paths)

    def sight(self) -> Sight:
        """Mark the start of a conversation."""
        return Sight(self._edits)

    def find(self, name: str, reader: str | None) -> Memory | None:
        """Return the reader's own memory of that name, or else the household's."""
        names.check_name(name)
        for owner in _scopes(reader):
            memory = self.catalog.named(name, owner)
            if memory and not memory.has_expired(dt_util.utcnow()):
                return memory
        return None

    def read(self, name: str, reader: str | None, sight: Sight) -> Memory:
        """Return a memory, which the reader has then seen."""
        edits = self._edits
        if not (memory := self.find(name, reader)):
            raise RefusedError("memory_unknown", name=name)
        sight.read_since[memory.path] = edits
        return memory

    def save(self, draft: Draft, sight: Sight) -> Saved:
        """Add a fact, or replace the one that has its name."""
        if len(draft.content.encode()) > MAX_CONTENT_BYTES:
            raise RefusedError("content_too_large", limit=MAX_CONTENT_BYTES // 1024)
        with self._lock:
            name = draft.name or self._derive_name(draft)
            blank, old = self._locate(name, draft.owner)
            if draft.only_over not in (None, markdown.revision_of(old) if old else NEW):
                if draft.only_over == NEW:
                    raise RefusedError("name_taken", name=name)
                raise RefusedError("edit_collision")
            new = _merge(draft, old or blank)
            if old and replace(new, origin=old.origin) == old:
                return Saved(old, replaced=False, changed=False)
            self._check_seen(new, sight)
            self._write(new, old)
            return Saved(new, replaced=old is not None, changed=True)

    def delete(self, name: str, reader: str | None, sight: Sight) -> Memory:
        """Move a memory into the history."""
        with self._lock:
            if not (memory := self.find(name, reader)):
                raise RefusedError("memory_unknown", name=name)
            self._note_edits([memory.path])
            self._check_seen(memory, sight)
            self._retire(memory)
            return memory

    def erase(self, name: str, owner: str | None) -> None:
        """Delete a memory and all its earlier versions, for good."""
        with self._lock:
            _, memory = self._locate(name, owner)
            if memory:
                disk.remove(self._folder / memory.path)
                self.catalog.reload([memory.path])
            for version in self.history.versions(name, owner):
                disk.remove(version.file)

    def restore(self, name: str, reader: str | None, number: int | None) -> Memory:
        """Bring back an earlier version, by default the latest."""
        names.check_name(name)
        with self._lock:
            owner = reader if reader and self.history.versions(name, reader) else None
            chosen = self.history.choose(name, owner, number)
            blank, old = self._locate(name, owner)
            memory = _read_version(chosen.file, (old or blank).path)
            if memory.has_expired(dt_util.utcnow()):
                memory = replace(memory, expires=None)
            if memory != old:
                self._write(memory, old)
            return memory

    def forgotten(self, reader: str | None) -> list[Memory]:
        """Return what was deleted, replaced or has expired in the last month, latest first."""
        kept = [
            (version, owner)
            for owner in _scopes(reader)
            for version in self.history.latest(owner)
        ]
        kept.sort(key=lambda pair: pair[0].replaced_at, reverse=True)
        return [
            memory for version, owner in kept if (memory := _readable(version, owner))
        ]

    def deleted(self, reader: str | None) -> list[Memory]:
        """Return the memories that are only in the history."""
        return [
            m for m in self.forgotten(reader) if not self.catalog.named(m.name, m.owner)
        ]

    def with_history(
        self, name: str, owner: str | None
    ) -> tuple[Memory | None, list[tuple[Version, Memory]]]:
        """Return a memory as its file has it now, and its earlier versions."""
        with self._lock:
            memory, versions = (
                self._locate(name, owner)[1],
                self.history.versions(name, owner),
            )
            return memory, [(v, old) for v in versions if (old := _readable(v, owner))]

    def retire_expired(self) -> None:
        """Move the facts that have stopped being true into the history."""
        now = dt_util.utcnow()
        with self._lock:
            self._note_edits(m.path for m in self.catalog.all() if m.has_expired(now))
            for memory in self.catalog.all():
                if memory.has_expired(now):
                    self._retire(memory)

    def _derive_name(self, draft: Draft) -> str:
        if same := self.catalog.saying(draft.content, draft.owner):
            self._note_edits([same.path])
        if same := self.catalog.saying(draft.content, draft.owner):
            return same.name
        return next(
            name
            for name in names.derived_names(draft.content)
            # A private name would hide the household's from its owner.
            if not any(
                self.catalog.named(name, owner)
                for owner in _scopes(draft.owner or draft.origin.user)
            )
            and not (self._folder / path_of(name, draft.owner)).exists()
        )

    def _locate(self, name: str, owner: str | None) -> tuple[Memory, Memory | None]:
        """Return an empty memory of that name, and what the disk has under it now."""
        names.check_name(name)
        known = self.catalog.named(name, owner)
        new_name = names.file_name(name)
        path = known.path if known else path_of(new_name, owner)
        self._note_edits([path])
        if problem := self.catalog.broken.get(path):
            raise RefusedError("file_broken", file=path, reason=problem.reason)
        blank = Memory(
            path=path, name=new_name, owner=owner, content="", description=""
        )
        return blank, self.catalog.named(name, owner)

    def _note_edits(self, paths: Iterable[str]) -> None:
        if changed := self.catalog.reload(paths):
            self._edits = next(_EDIT_NUMBERS)
            self._last_edit.update(dict.fromkeys(changed, self._edits))

    def _check_seen(self, memory: Memory, sight: Sight) -> None:
        seen = sight.read_since.get(memory.path, sight.edits)
        exists = (self._folder / memory.path).exists()
        if exists and self._last_edit.get(memory.path, 0) > seen:
            raise RefusedError("edited_meanwhile", name=memory.name)

    def _write(self, memory: Memory, old: Memory | None) -> None:
        if not old and len(self.catalog) >= MAX_MEMORIES:
            raise RefusedError("too_many_memories", limit=MAX_MEMORIES)
        kept = self._keep(old) if old else None
        try:
            disk.write_text(self._folder / memory.path, markdown.render(memory))
        except StorageError:
            if kept:
                disk.remove(kept)
            raise
        self.catalog.reload([memory.path])

    def _retire(self, memory: Memory) -> None:
        self._keep(memory)
        disk.remove(self._folder / memory.path)
        self.catalog.reload([memory.path])

    def _keep(self, memory: Memory) -> Path:
        return self.history.keep(
            memory.name, memory.owner, markdown.render(memory)
        ).file


def _scopes(reader: str | None) -> tuple[str | None, ...]:
    return (None,) if reader is None else (reader, None)


def _merge(draft: Draft, old: Memory) -> Memory:
    # A description and an end date belong to the text that they were given for.
    same_text = draft.content == old.content
    still_true = (
        same_text and not draft.ends_never and not old.has_expired(dt_util.utcnow())
    )
    return replace(
        old,
        content=draft.content,
        description=draft.description
        or (old.description if same_text else summarize(draft.content)),
        type=draft.type or old.type,
        pinned=old.pinned if draft.pinned is None else draft.pinned,
        expires=draft.expires or (old.expires if still_true else None),
        origin=draft.origin,
        other_lines=(f"source: {json.dumps(draft.quote, ensure_ascii=False)}",)
        if draft.quote
        else old.other_lines,
    )


def _readable(version: Version, owner: str | None) -> Memory | None:
    with suppress(RefusedError):
        return _read_version(version.file, path_of(version.file.parent.name, owner))
    return None


def _read_version(file: Path, path: str) -> Memory:
    try:
        found = disk.read_text(file, MAX_FILE_BYTES)
        if found and (memory := markdown.parse(found[0], path)):
            return memory
        reason = "it is empty"
    except BrokenFileError as err:
        reason = err.reason
    raise RefusedError("file_broken", file=file.name, reason=reason)
