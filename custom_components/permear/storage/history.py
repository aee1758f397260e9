"""Earlier versions of memories, kept for a month in `.history/`."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
import re
import shutil

from homeassistant.util import dt as dt_util

from ..const import PRIVATE_FOLDER
from ..errors import RefusedError
from ..util.text import normalize
from . import disk

HISTORY_FOLDER = ".history"
KEPT_FOR = timedelta(days=30)

_VERSION_FILE = re.compile(r"(\d+)_(\d{8}T\d{6}Z)\.md")


@dataclass(frozen=True, slots=True, order=True)
class Version:
    """A memory's text as it was until `replaced_at`. Numbers count up from 1."""

    number: int
    replaced_at: datetime
    file: Path

    @property
    def traces(self) -> Path:
        """Return the file for what was forgotten along with this version."""
        return self.file.with_suffix(".json")


class History:
    """The kept versions: one folder for each name, one file for each version."""

    def __init__(self, memory_folder: Path, shelf: str = "household") -> None:
        self._root = memory_folder / HISTORY_FOLDER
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

    def everything(self) -> list[Version]:
        """Return every version of every name, private ones and profile files too."""
        return list(filter(None, map(_as_version, self._root.rglob("*.md"))))

    def move(self, name: str, new_name: str, owner: str) -> None:
        """Make a household memory's versions private, after any that the owner has."""
        own = self.versions(new_name, owner)
        first = own[-1].number + 1 if own else 1
        folder = self._folder(new_name, owner)
        with disk.storage_errors():
            for number, version in enumerate(self.versions(name, None), first):
                folder.mkdir(parents=True, exist_ok=True)
                _, _, ending = version.file.name.partition("_")
                version.file.rename(folder / f"{number}_{ending}")
        self.erase(name, None)

    def erase(self, name: str, owner: str | None) -> None:
        """Delete a name's versions, and the folder that is called after it."""
        with disk.storage_errors(), suppress(FileNotFoundError):
            shutil.rmtree(self._folder(name, owner))

    def prune(self) -> None:
        """Delete the versions that are past their time."""
        oldest = dt_util.utcnow() - KEPT_FOR
        for version in self.everything():
            if version.replaced_at < oldest:
                disk.remove(version.traces)
                disk.remove(version.file)
                with suppress(OSError):  # It holds newer versions.
                    version.file.parent.rmdir()

    def _folder(self, name: str, owner: str | None) -> Path:
        scope = self._shelf if owner is None else f"{PRIVATE_FOLDER}/{owner}"
        return self._root / scope / (normalize(name) or "_")


def _as_version(file: Path) -> Version | None:
    if match := _VERSION_FILE.fullmatch(file.name):
        with suppress(ValueError):
            return Version(int(match[1]), datetime.fromisoformat(match[2]), file)
    return None
