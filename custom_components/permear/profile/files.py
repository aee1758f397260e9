"""The JSON files that say who the assistant is, whom it serves and what it watches."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from enum import StrEnum
from pathlib import Path
import threading
from typing import Any

from ..errors import BrokenFileError, RefusedError
from ..storage import disk
from ..storage.history import History, Version
from ..storage.keys import with_known_keys
from . import defaults, lists

type Change = Callable[[dict[str, Any]], object]
"""Edits a file's value in place."""


class ProfileFile(StrEnum):
    """The profile's files."""

    GUIDELINES = "guidelines.json"
    SOUL = "soul.json"
    USERS = "users.json"
    INSIGHTS = "insights.json"
    MONITORED = "monitored_entities.json"


_DEFAULTS = {
    ProfileFile.GUIDELINES: defaults.GUIDELINES,
    ProfileFile.SOUL: defaults.SOUL,
    ProfileFile.USERS: defaults.USERS,
    ProfileFile.INSIGHTS: defaults.INSIGHTS,
    ProfileFile.MONITORED: defaults.MONITORED,
}


class Profile:
    """The profile files, as each last read. A check may tidy a value, or raise that it is broken.

    People and older programs write these files, so a value may be of any type.
    """

    def __init__(self, folder: Path, checks: Mapping[ProfileFile, Change]) -> None:
        self._checks = checks
        self.broken: dict[str, BrokenFileError] = {}
        self.history = History(folder, "profile")
        self._folder = folder
        self._stamps: dict[ProfileFile, disk.Stamp | None] = {}
        self._lock = threading.Lock()
        self._values = dict(_DEFAULTS)

    def __getitem__(self, file: ProfileFile) -> Mapping[str, Any]:
        return self._values[file]

    def refresh(self) -> None:
        """Read the files that have changed."""
        with self._lock:
            for file in ProfileFile:
                self._refresh(file)

    def update(
        self, file: ProfileFile, change: Change, *, keep: bool = False
    ) -> int | None:
        """Change what the file says now. With `keep`, return the old version's number."""
        with self._lock:
            old = self._writable(file)
            change(new := deepcopy(old))
            return self._write(file, old, new, keep=keep)

    def versions(self) -> list[Version]:
        """Return the earlier versions of all the files."""
        return [v for file in ProfileFile for v in self.history.versions(file, None)]

    def earlier(self, file: ProfileFile, number: int | None) -> dict[str, Any]:
        """Return what a file said in an earlier version, by default the latest."""
        version = self.history.choose(file, None, number)
        try:
            return self._read(version.file, file)
        except BrokenFileError as err:
            raise RefusedError(
                "file_broken", file=version.file.name, reason=err.reason
            ) from err

    def restore(self, file: ProfileFile, number: int | None) -> None:
        """Bring back an earlier version. The present one is kept in its turn."""
        with self._lock:
            old = self._writable(file)
            self._write(file, old, self.earlier(file, number), keep=True)

    def create_missing(self) -> None:
        """Write the defaults of the files that do not exist."""
        with self._lock:
            for file, default in _DEFAULTS.items():
                if not (path := self._folder / file).exists(follow_symlinks=False):
                    mode = 0o444 if file is ProfileFile.GUIDELINES else 0o644
                    disk.write_json(path, default, mode)

    def _writable(self, file: ProfileFile) -> dict[str, Any]:
        if file is ProfileFile.GUIDELINES:
            raise RefusedError("guidelines_fixed")
        self._refresh(file)
        if problem := self.broken.get(file):
            raise RefusedError("file_broken", file=file, reason=problem.reason)
        return self._values[file]

    def _write(
        self, file: ProfileFile, old: dict[str, Any], new: dict[str, Any], *, keep: bool
    ) -> int | None:
        if new == old:
            return None
        kept = self.history.keep(file, None, disk.json_text(old)) if keep else None
        disk.write_json(self._folder / file, new)
        self._refresh(file)
        return kept.number if kept else None

    def _refresh(self, file: ProfileFile) -> None:
        stamp = disk.stamp(self._folder / file)
        if stamp and stamp == self._stamps.get(file):
            return
        self._stamps[file] = stamp
        try:
            self._values[file] = self._read(self._folder / file, file)
        except BrokenFileError as err:
            self.broken[file] = err
        else:
            self.broken.pop(file, None)

    def _read(self, path: Path, file: ProfileFile) -> dict[str, Any]:
        if (value := disk.read_object(path)) is None:
            return _DEFAULTS[file]
        if file is not ProfileFile.USERS:
            value = with_known_keys(value, _DEFAULTS[file])
        if file is ProfileFile.INSIGHTS:
            value = _with_old_pending(value)
        if check := self._checks.get(file):
            check(value)
        return value


def _with_old_pending(insights: dict[str, Any]) -> dict[str, Any]:
    """Read PERMEAR 7's `pending` as `pending_items`."""
    insights = with_known_keys(insights, ("pending",))
    if "pending" in insights:
        for item in lists.items(insights, "pending"):
            if lists.find(insights, "pending_items", str(item)) is None:
                lists.items(insights, "pending_items").append(item)
        del insights["pending"]
    return insights
