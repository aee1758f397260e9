"""Earlier versions of memories, kept for a month in `.history/`."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
import re

from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from . import disk
from .model import PRIVATE_FOLDER
from .names import normalize

KEPT_FOR = timedelta(days=30)
_VERSION_FILE = re.compile(r"(\d+)_(\d{8}T\d{6}Z)\.md")


@dataclass(frozen=True, slots=True, order=True)
class Version:
    """What a memory said until `replaced_at`. Numbers count up from 1."""

    number: int
    replaced_at: datetime
    file: Path


class History:
    """One folder for each name, one file for each version."""

    def __init__(self, memory_folder: Path, shelf: str = "household") -> None:
        self._root = memory_folder / ".history"
        self._shelf = shelf

    def versions(self, name: str, owner: str | None) -> list[Version]:
        """Return the versions kept, oldest first."""
        files = self._folder(name, owner).glob("*.md")
        return sorted(filter(None, map(_as_version, files)))

    def keep(self, name: str, owner: str | None, text: str) -> Version:
        """Add a version."""
        earlier = self.versions(name, owner)
        number = earlier[-1].number + 1 if earlier else 1
        now = dt_util.utcnow()
        file = self._folder(name, owner) / f"{number}_{now:%Y%m%dT%H%M%SZ}.md"
        disk.write_text(file, text)
        return Version(number, now, file)

    def latest(self, owner: str | None) -> list[Version]:
        """Return the last version of each name."""
        folders = self._folder("_", owner).parent.glob("*/")
        kept = (self.versions(folder.name, owner) for folder in folders)
        return [versions[-1] for versions in kept if versions]

    def choose(self, name: str, owner: str | None, number: int | None) -> Version:
        """Return a version, by default the latest, or refuse with those that there are."""
        if not (versions := self.versions(name, owner)):
            raise RefusedError("history_empty", name=name)
        if not (chosen := [v for v in versions if number in (None, v.number)]):
            kept = ", ".join(str(version.number) for version in versions[-20:])
            raise RefusedError("version_unknown", name=name, versions=kept)
        return chosen[-1]

    def prune(self) -> None:
        """Delete the versions that are past their time."""
        oldest = dt_util.utcnow() - KEPT_FOR
        for file in list(self._root.rglob("*.md")):
            if (version := _as_version(file)) and version.replaced_at < oldest:
                disk.remove(file)
                with suppress(OSError):  # It holds newer versions.
                    file.parent.rmdir()

    def _folder(self, name: str, owner: str | None) -> Path:
        scope = self._shelf if owner is None else f"{PRIVATE_FOLDER}/{owner}"
        return self._root / scope / (normalize(name) or "_")


def _as_version(file: Path) -> Version | None:
    if match := _VERSION_FILE.fullmatch(file.name):
        with suppress(ValueError):
            return Version(int(match[1]), datetime.fromisoformat(match[2]), file)
    return None
