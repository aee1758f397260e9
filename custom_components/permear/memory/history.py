"""Earlier versions of memories, kept for a month in `.history/`."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
import re

from homeassistant.util import dt as dt_util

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

    def __init__(self, memory_folder: Path) -> None:
        self._root = memory_folder / ".history"

    def versions(self, name: str, owner: str | None) -> list[Version]:
        """Return the versions kept, oldest first."""
        files = self._folder(name, owner).glob("*.md")
        return sorted(filter(None, map(_as_version, files)))

    def keep(self, name: str, owner: str | None, text: str) -> Path:
        """Add a version."""
        earlier = self.versions(name, owner)
        number = earlier[-1].number + 1 if earlier else 1
        stamp = f"{dt_util.utcnow():%Y%m%dT%H%M%SZ}"
        file = self._folder(name, owner) / f"{number}_{stamp}.md"
        disk.write_text(file, text)
        return file

    def prune(self) -> None:
        """Delete the versions that are past their time."""
        oldest = dt_util.utcnow() - KEPT_FOR
        for file in list(self._root.rglob("*.md")):
            if (version := _as_version(file)) and version.replaced_at < oldest:
                disk.remove(file)
                with suppress(OSError):  # It holds newer versions.
                    file.parent.rmdir()

    def _folder(self, name: str, owner: str | None) -> Path:
        scope = "household" if owner is None else f"{PRIVATE_FOLDER}/{owner}"
        return self._root / scope / (normalize(name) or "_")


def _as_version(file: Path) -> Version | None:
    if match := _VERSION_FILE.fullmatch(file.name):
        with suppress(ValueError):
            return Version(int(match[1]), datetime.fromisoformat(match[2]), file)
    return None
