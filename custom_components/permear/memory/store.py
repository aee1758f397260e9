"""Changing memories: each change is one read-check-write under a lock."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
import threading

from homeassistant.util import dt as dt_util

from ..const import MAX_CONTENT_BYTES, MAX_MEMORIES
from ..errors import RefusedError, StorageError
from ..storage import disk
from ..storage.history import History, Version, folder_name
from ..util.spoken_time import Period
from . import markdown, names, past
from .catalog import Catalog, ChangeListener
from .conflicts import conflict_line, original_of
from .drafts import NEW, Draft, Saved, is_said_anew, merge
from .model import Memory, name_and_owner, path_of
from .paths import INDEX_FILE, is_in_subfolder
from .seen import Seen

_SAME_TURN = timedelta(minutes=5)


class MemoryStore:
    """The memories' files. It saves, deletes and restores without losing anyone's edit.

    A conversation passes what it has `seen`. Any other writer has seen the catalog.
    """

    def __init__(self, folder: Path, on_change: ChangeListener) -> None:
        self.catalog = Catalog(folder, self._changed)
        self.history = History(folder)
        self._on_change = on_change
        self._hand_edits = past.HandEdits(self.history)
        self._is_writing = False
        self._folder = folder
        self._lock = threading.RLock()

    def refresh(self, paths: Iterable[str] | None = None) -> None:
        """Take in what was changed from outside: these files, or any."""
        paths = self.catalog.stale_paths() if paths is None else paths
        with self._lock:
            self.catalog.reload(paths)

    def find(self, name: str, reader: str | None) -> Memory | None:
        """Return the reader's own memory of that name, or else the household's."""
        names.check_name(name)
        for owner in _scopes(reader):
            memory = self.catalog.named(name, owner)
            if memory and not memory.has_expired(dt_util.utcnow()):
                return memory
        return None

    def get(self, name: str, reader: str | None) -> Memory:
        """Return what `find` finds, or refuse."""
        if not (memory := self.find(name, reader)):
            raise RefusedError("memory_unknown", name=name)
        return memory

    def visible(self, reader: str | None) -> list[Memory]:
        """Return the memories that a reader has now."""
        now = dt_util.utcnow()
        return [
            memory
            for memory in self.catalog.all()
            if memory.owner in (None, reader) and not memory.has_expired(now)
        ]

    def written_in(self, period: Period, reader: str | None) -> list[Memory]:
        """Return a reader's memories that got their text in a period, latest first."""
        # A period that runs up to now includes what was saved this very second.
        found = [
            (time, memory)
            for memory in self.visible(reader)
            if (time := memory.written_at) and period.start <= time <= period.end
        ]
        return [m for _, m in sorted(found, key=lambda pair: pair[0], reverse=True)]

    def save(self, draft: Draft, seen: Seen | None = None) -> Saved:
        """Add a fact, or replace the one that has its name."""
        if len(draft.content.encode()) > MAX_CONTENT_BYTES:
            raise RefusedError("content_too_large", limit=MAX_CONTENT_BYTES // 1024)
        with self._lock:
            name = draft.name or self._derive_name(draft)
            seen = seen or self._seen_in_catalog(name, draft.owner)
            blank, old = self._locate(name, draft.owner)
            if not old:
                names.check_new_name(name)
            if draft.only_over not in (None, markdown.revision_of(old) if old else NEW):
                if draft.only_over == NEW:
                    raise RefusedError("name_taken", name=name)
                raise RefusedError("edit_collision")
            new = merge(draft, old or blank)
            is_same = old and replace(new, origin=old.origin) == old
            if old and is_same and not is_said_anew(draft, old):
                return Saved(old, replaced=False, changed=False)
            if old and not is_same and new.content == old.content:
                new = past.dated(new, old.written_at)
            if old and not (draft.only_over or old.has_expired(dt_util.utcnow())):
                seen.check_replace(old, new.content)
            if not old or old.has_expired(dt_util.utcnow()):
                # What once had this name is not this memory's past.
                self.history.end_past(name, draft.owner, dt_util.utcnow())
            self._write(new, old)
            seen.add(self.catalog.named(name, draft.owner) or new, in_full=True)
            return Saved(new, replaced=old is not None, changed=True)

    def delete(
        self, name: str, reader: str | None, seen: Seen | None = None
    ) -> tuple[Memory, Version]:
        """Move a memory into the history."""
        with self._lock:
            known = self.get(name, reader)
            seen = seen or self._seen_in_catalog(name, known.owner)
            memory = self._locate(name, known.owner)[1] or known
            seen.check_unchanged(memory)
            return memory, self._retire(memory)

    def may_erase(
        self, name: str, owner: str | None, user_id: str | None, *, is_admin: bool
    ) -> bool:
        """Tell whether someone may take a memory away for good: an admin, or its only author."""
        if is_admin or owner:
            return True
        texts = self.texts(name, None)
        return user_id is not None and all(t.origin.user == user_id for t in texts)

    def erase(self, name: str, owner: str | None) -> None:
        """Delete a memory and all its earlier versions, for good."""
        with self._lock:
            blank, memory = self._locate(name, owner)
            if memory:
                self.catalog.remove(memory.path)
            self._remove_copies((memory or blank).path)
            self.history.erase(name, owner)

    def drop_first_try(self, twin: Memory, saved: Memory) -> None:
        """Remove a fact that was saved with no name, and just now again as a correction."""
        with self._lock:
            first, second = twin.written_at, saved.written_at
            if (
                twin.path != saved.path
                and self.texts(twin.name, twin.owner) == [twin]
                and names.quotes_content(twin.name, twin.content)
                and replace(twin.origin, time=None) == replace(saved.origin, time=None)
                and (first and second and second - first < _SAME_TURN)
                and twin.pinned <= saved.pinned
                and twin.expires in (None, saved.expires)
            ):
                self.catalog.remove(twin.path)

    def move(self, old: Memory, draft: Draft, seen: Seen | None = None) -> Saved:
        """Save a memory with the other privacy, in place of the old one.

        Its versions go with it into private. Private ones never come out.
        """
        with self._lock:
            if self._locate(old.name, old.owner)[1] != old:
                raise RefusedError("edit_collision")
            whole = merge(draft, old)
            if old.content == draft.content:
                whole = past.dated(whole, old.written_at)
            saved = self.save(
                replace(
                    draft,
                    name=draft.name and draft.name.replace("/", " "),
                    origin=whole.origin,
                    description=whole.description,
                    type=whole.type,
                    pinned=whole.pinned,
                    expires=whole.expires,
                    other_lines=old.other_lines,
                ),
                seen,
            )
            if old.content != draft.content:
                past.keep(self.history, old, as_past=True)
            self.catalog.remove(old.path)
            if draft.owner:
                self.history.move(old.name, saved.memory.name, draft.owner)
            else:
                self.history.end_past(old.name, old.owner, dt_util.utcnow())
            return saved

    def restore(
        self, name: str, reader: str | None, number: int | None, *, only_recent: bool
    ) -> tuple[Memory, Version]:
        """Bring back an earlier version, by default the latest."""
        names.check_name(name)
        with self._lock:
            owner = self._scope_changed_last(name, reader)
            chosen = self.history.choose(name, owner, number, only_recent=only_recent)
            return self._bring_back(name, owner, chosen), chosen

    def undelete(self, path: str, number: int) -> tuple[Memory, Version] | None:
        """Undo a deletion, unless its version has gone or its name is in use again."""
        name, owner = name_and_owner(path)
        with self._lock:
            kept = {v.number: v for v in self.history.versions(name, owner)}
            if number not in kept or self._locate(name, owner)[1]:
                return None
            return self._bring_back(name, owner, kept[number]), kept[number]

    def _bring_back(self, name: str, owner: str | None, chosen: Version) -> Memory:
        blank, old = self._locate(name, owner)
        memory = past.read_version(chosen.file, (old or blank).path, may_move=not old)
        if memory.has_expired(dt_util.utcnow()):
            memory = replace(memory, expires=None)
        if memory != old:
            self._write(memory, old)
        if not chosen.is_lasting:
            ended_at = chosen.ended_at or chosen.replaced_at
            self.history.resume_past(name, owner, ended_at)
        return memory

    def knows(self, name: str, reader: str | None) -> bool:
        """Tell whether a reader has a memory of that name, now or in the history."""
        return bool(self.find(name, reader)) or any(
            self.history.versions(name, owner) for owner in _scopes(reader)
        )

    def texts(self, name: str, owner: str | None) -> list[Memory]:
        """Return a memory's versions, oldest first, and last what it says now."""
        memory, versions = self.with_history(name, owner)
        return [*(old for _, old in versions), *filter(None, [memory])]

    def past_texts(self, memory: Memory) -> list[Memory]:
        """Return what a memory used to say."""
        versions = self.with_history(memory.name, memory.owner)[1]
        return [old for version, old in versions if version.is_lasting]

    def forgotten(self, reader: str | None) -> list[Memory]:
        """Return what was deleted, replaced or has expired in the last month, latest first."""
        kept = [
            (version, owner)
            for owner in _scopes(reader)
            for version in self.history.latest(owner)
            if version.is_recent
        ]
        kept.sort(key=lambda pair: pair[0].replaced_at, reverse=True)
        return [
            memory
            for version, owner in kept
            if (memory := past.readable(version, owner))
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
            return memory, [
                (v, old) for v in versions if (old := past.readable(v, owner))
            ]

    def prune(self) -> None:
        """End the past of each memory whose file was deleted, and drop what is due."""
        with self._lock:
            self.refresh()
            paths = (*(m.path for m in self.catalog.all()), *self.catalog.broken)
            there = {(folder_name(n), o) for n, o in map(name_and_owner, paths)}
            for owner in (None, *self.history.owners()):
                for name in self.history.names(owner):
                    if (name, owner) not in there:
                        self.history.end_past(name, owner, dt_util.utcnow())
            self.history.prune()

    def tidy(self) -> None:
        """Date what was edited by hand, and retire the facts that have stopped being true."""
        now = dt_util.utcnow()
        with self._lock:
            for path, time in self._hand_edits.take_finished().items():
                self._correct_date(path, time)
            self.catalog.reload(
                m.path for m in self.catalog.all() if m.has_expired(now)
            )
            for memory in self.catalog.all():
                # A person's own note stays: its `expires` may be that of a passport.
                is_ours = memory.origin.via and not is_in_subfolder(memory.path)
                if is_ours and memory.has_expired(now):
                    self._retire(memory)

    def _correct_date(self, path: str, time: datetime) -> None:
        """Keep a "today" that was typed into a file from meaning the day of its last save."""
        if self.catalog.reload([path]) or is_in_subfolder(path):
            return
        memory = self.catalog.named(*name_and_owner(path))
        if memory and memory.origin.time and memory.day_for(memory.content):
            self._put(past.dated(memory, time))

    def _changed(self, gone: list[Memory], come: list[Memory]) -> None:
        self._on_change(gone, come)
        if not self._is_writing:
            self._hand_edits.note(gone, come, set(self.catalog.broken))

    def _derive_name(self, draft: Draft) -> str:
        if same := self.catalog.saying(draft.content, draft.owner):
            self.catalog.reload([same.path])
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
        path = known.path if known else names.path_for(name, owner)
        self._check_readable(path)
        blank = Memory(
            path=path, name=new_name, owner=owner, content="", description=""
        )
        return blank, self.catalog.named(name, owner)

    def _check_readable(self, path: str) -> None:
        self.catalog.reload([path])
        if problem := self.catalog.broken.get(path):
            raise RefusedError("file_broken", file=path, reason=problem.reason)

    def _seen_in_catalog(self, name: str, owner: str | None) -> Seen:
        seen = Seen()
        if known := self.catalog.named(name, owner):
            seen.add(known, in_full=True)
        return seen

    def _scope_changed_last(self, name: str, reader: str | None) -> str | None:
        """Return whose history is meant, where a reader's own has the household's name."""
        if reader is None or not (own := self.history.versions(name, reader)):
            return None
        shared = self.history.versions(name, None)
        is_later = shared and shared[-1].replaced_at > own[-1].replaced_at
        return None if is_later and not self.catalog.named(name, reader) else reader

    def _write(self, memory: Memory, old: Memory | None) -> None:
        if not old and len(self.catalog) >= MAX_MEMORIES:
            raise RefusedError("too_many_memories", limit=MAX_MEMORIES)
        if conflict_line(memory.content):
            raise RefusedError("conflict_markers")
        if not self.catalog.reaches(memory.path):
            raise RefusedError("folder_not_read", name=memory.name)
        if not old:
            self._check_readable(memory.path)
        kept = old and past.keep(
            self.history, old, as_past=past.supersedes(memory, old)
        )
        try:
            self._put(memory)
        except StorageError:
            if kept:
                disk.remove(kept.file)
            raise

    def _put(self, memory: Memory) -> None:
        disk.write_text(self._folder / memory.path, markdown.render(memory))
        self._hand_edits.interrupt(memory.path)
        self._is_writing = True
        try:
            self.catalog.reload([memory.path])
        finally:
            self._is_writing = False

    def _retire(self, memory: Memory) -> Version:
        version = past.keep(self.history, memory)
        self.catalog.remove(memory.path)
        self.history.end_past(memory.name, memory.owner, version.replaced_at)
        return version

    def _remove_copies(self, path: str) -> None:
        """Delete the copies that a sync tool made of a memory, and of the index."""
        for file in filter(self.catalog.reaches, (path, INDEX_FILE)):
            original = self._folder / file
            with disk.storage_errors():
                names_there = [other.name for other in original.parent.glob("*")]
            for name in names_there:
                if original_of(name) == original.name:
                    disk.remove(original.parent / name)
        self.catalog.reload(list(self.catalog.broken))


def _scopes(reader: str | None) -> tuple[str | None, ...]:
    return (None,) if reader is None else (reader, None)
