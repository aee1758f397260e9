"""The JSON files that say who the assistant is and whom it serves."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
import threading
from typing import Any

from ..errors import BrokenFileError
from . import defaults, disk


class ProfileFile(StrEnum):
    """The profile's files."""

    GUIDELINES = "guidelines.json"
    SOUL = "soul.json"
    USERS = "users.json"
    INSIGHTS = "insights.json"


_DEFAULTS = {
    ProfileFile.GUIDELINES: defaults.GUIDELINES,
    ProfileFile.SOUL: defaults.SOUL,
    ProfileFile.USERS: defaults.USERS,
    ProfileFile.INSIGHTS: defaults.INSIGHTS,
}


class Profile:
    """Holds what each file last said when it could be read.

    People and older programs write these files, so a value may be of any type.
    """

    def __init__(self, folder: Path) -> None:
        self.broken: dict[str, BrokenFileError] = {}
        self._folder = folder
        self._lock = threading.Lock()
        self._values = dict(_DEFAULTS)

    def __getitem__(self, file: ProfileFile) -> Mapping[str, Any]:
        return self._values[file]

    def refresh(self) -> None:
        """Read the files again."""
        with self._lock:
            for file in ProfileFile:
                try:
                    self._values[file] = self._read(file)
                except BrokenFileError as err:
                    self.broken[file] = err
                else:
                    self.broken.pop(file, None)

    def create_missing(self) -> None:
        """Write the defaults of the files that do not exist."""
        with self._lock:
            for file, default in _DEFAULTS.items():
                if not (path := self._folder / file).exists(follow_symlinks=False):
                    mode = 0o444 if file is ProfileFile.GUIDELINES else 0o644
                    disk.write_json(path, default, mode)

    def _read(self, file: ProfileFile) -> dict[str, Any]:
        value = disk.read_json(self._folder / file)
        if value is None:
            return _DEFAULTS[file]
        if not isinstance(value, dict):
            raise BrokenFileError("it must hold one JSON object, in { }")
        if file is ProfileFile.USERS:
            return value
        # "Name" means "name", but user ids and other people's keys are left as they are.
        return {
            known if (known := key.strip().lower()) in _DEFAULTS[file] else key: item
            for key, item in value.items()
        }
