"""The long journal's files: one for each day that has left the week, in a folder a year."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
import threading

from ..errors import BrokenFileError
from ..storage import disk
from .days import Day, read_day, write_day
from .entries import Entry, Turn

type Listener = Callable[[Path, list[Entry]], None]

_YEARS = "[0-9][0-9][0-9][0-9]"


@dataclass(frozen=True, slots=True)
class DayFile:
    """What is held in RAM of one file."""

    date: date
    size: int
    has_talk: bool


class Archive:
    """The files, which people may edit and delete. Every method blocks.

    The listener hears each file's entries whenever they change.
    """

    def __init__(self, folder: Path, listener: Listener) -> None:
        self.folder = folder
        self.files: dict[Path, DayFile] = {}
        self.broken: dict[Path, BrokenFileError] = {}
        self.is_closed = False
        self._listener = listener
        self._stamps: dict[Path, disk.Stamp | None] = {}
        self._folders: dict[Path, disk.Stamp | None] = {}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return sum(file.size for file in list(self.files.values()))

    def refresh(self, *, afresh: bool = False) -> None:
        """Take in the files that came, went or changed, or else all of them."""
        folders = [self.folder, *self.folder.glob(_YEARS)]
        self._folders = {folder: disk.stamp(folder) for folder in folders}
        for file in sorted(
            {*self.folder.glob(f"{_YEARS}/*.json"), *list(self._stamps)}
        ):
            with self._lock:
                if self.is_closed:
                    return
                if afresh or disk.stamp(file) != self._stamps.get(file):
                    self._note(file, disk.stamp(file), read_day(file))

    def is_stale(self, days: Collection[date]) -> bool:
        """Tell quickly whether any file came or went, or one of these days was edited."""
        known = self._folders | {
            file: self._stamps.get(file)
            for file, day in list(self.files.items())
            if day.date in days
        }
        return any(disk.stamp(path) != stamp for path, stamp in known.items())

    def add(self, when: date, entries: Iterable[Entry]) -> None:
        """Add the entries that a day's file lacks."""

        def merge(day: Day) -> None:
            known = {(entry.id, entry.time) for entry in day.entries.values()}
            fresh = [e for e in entries if (e.id, e.time) not in known]
            for entry in fresh:
                taken = entry.id in day.entries
                kept = day.insert(len(day.entries), entry) if taken else entry
                day.entries[kept.id] = kept
            day.entries = dict(sorted(day.entries.items(), key=lambda e: e[1].time))

        self._change(self._file_of(when), merge, when)

    def rewrite(
        self, files: Iterable[Path], change: Callable[[Entry], Entry | None]
    ) -> list[tuple[int, Entry]]:
        """Replace each entry of some files, and return those that were replaced by None."""
        removed = []

        def apply(day: Day) -> None:
            for position, entry in enumerate(day.in_file_order()):
                if new := change(entry):
                    day.entries[entry.id] = new
                else:
                    removed.append((position, day.entries.pop(entry.id)))

        for file in files:
            self._change(file, apply)
        return removed

    def drop_talk(self, before: date) -> None:
        """Delete the talk of the days before one."""
        self.rewrite(
            [
                f
                for f, day in list(self.files.items())
                if day.has_talk and day.date < before
            ],
            lambda entry: None if isinstance(entry, Turn) else entry,
        )

    def drop_year(self, year: int) -> None:
        """Delete a year's files."""
        disk.remove(
            *(f for f, day in list(self.files.items()) if day.date.year == year)
        )
        self.refresh()

    def _file_of(self, when: date) -> Path:
        """Return a day's file, or one beside it if that is broken or holds something else."""
        file = self.folder / f"{when:%Y}" / f"{when}.json"
        while disk.stamp(file) and getattr(read_day(file), "date", None) != when:
            file = file.with_suffix(".new.json")
        return file

    def _change(
        self, file: Path, change: Callable[[Day], None], new: date | None = None
    ) -> None:
        """Change a file as the disk has it now. One with nothing left is deleted."""
        with self._lock:
            day = read_day(file) or (Day(new, rest={}) if new else None)
            if isinstance(day, Day):
                before = dict(day.entries)
                change(day)
                if day.entries == before:
                    return
                if day.entries or any(day.rest.values()):
                    write_day(file, day)
                else:
                    disk.remove(file)
            self._note(file, disk.stamp(file), day)

    def _note(
        self, file: Path, stamp: disk.Stamp | None, found: Day | BrokenFileError | None
    ) -> None:
        for table in (self._stamps, self.files, self.broken):
            table.pop(file, None)
        entries = list(found.entries.values()) if isinstance(found, Day) else []
        if stamp:
            self._stamps[file] = stamp
        if isinstance(found, BrokenFileError):
            self.broken[file] = found
        elif found and entries:
            has_talk = any(isinstance(entry, Turn) for entry in entries)
            self.files[file] = DayFile(found.date, len(entries), has_talk)
        self._listener(file, entries)
