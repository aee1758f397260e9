"""Earlier versions of memories, in `.history/`.

A version is kept for a month, unless it is part of a memory's past. That lasts until it
is ended, and for a month more. A file's name says which it is.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
import hashlib
from pathlib import Path
import re
import shutil

from homeassistant.util import dt as dt_util

from ..const import PRIVATE_FOLDER
from ..errors import RefusedError
from ..util.text import normalize, normalize_path
from . import disk

HISTORY_FOLDER = ".history"
KEPT_FOR = timedelta(days=30)

_TIME = r"(\d{8}T\d{6}Z)"
_VERSION_FILE = re.compile(rf"(\d+)_{_TIME}(_past(?:_ended_{_TIME})?)?\.md")


@dataclass(frozen=True, slots=True, order=True)
class Version:
    """A memory's text as it was until `replaced_at`. Numbers count up from 1."""

    number: int
    replaced_at: datetime
    file: Path
    is_past: bool = False
    """True if another text took its place."""
    ended_at: datetime | None = None
    """When the past that it is part of was forgotten."""

    @property
    def is_lasting(self) -> bool:
        """Tell whether it is part of the past of a memory that is still there."""
        return self.is_past and self.ended_at is None

    @property
    def is_recent(self) -> bool:
        """Tell whether it was replaced or forgotten within the last month."""
        return dt_util.utcnow() - (self.ended_at or self.replaced_at) <= KEPT_FOR

    @property
    def traces(self) -> Path:
        """Return the file for what was forgotten along with this version."""
        return self.file.with_name(f"{self.number}_{_stamp(self.replaced_at)}.json")


class History:
    """The kept versions: one folder for each name, one file for each version."""

    def __init__(self, memory_folder: Path, shelf: str = "household") -> None:
        self._root = memory_folder / HISTORY_FOLDER
        self._shelf = shelf

    def versions(self, name: str, owner: str | None) -> list[Version]:
        """Return the versions kept, oldest first."""
        files = self._folder(name, owner).glob("*.md")
        return sorted(filter(None, map(_as_version, files)))

    def keep(
        self, name: str, owner: str | None, text: str, *, as_past: bool = False
    ) -> Version:
        """Add a version."""
        earlier = self.versions(name, owner)
        number = earlier[-1].number + 1 if earlier else 1
        now = dt_util.utcnow().replace(microsecond=0)
        file = self._folder(name, owner) / _file_name(number, now, as_past, None)
        disk.write_text(file, text)
        return Version(number, now, file, as_past)

    def set_end(self, versions: Iterable[Version], time: datetime | None) -> None:
        """End parts of a past, or with None make them last again."""
        with disk.storage_errors():
            for v in versions:
                name = _file_name(v.number, v.replaced_at, v.is_past, time)
                v.file.rename(v.file.with_name(name))

    def end_past(self, name: str, owner: str | None, time: datetime) -> None:
        """End the past of a memory that has gone."""
        self.set_end((v for v in self.versions(name, owner) if v.is_lasting), time)

    def resume_past(self, name: str, owner: str | None, ended_at: datetime) -> None:
        """Undo what was ended at that time."""
        versions = self.versions(name, owner)
        self.set_end((v for v in versions if v.ended_at == ended_at), None)

    def names(self, owner: str | None) -> list[str]:
        """Return the names that have versions."""
        return [folder.name for folder in self._folder("_", owner).parent.glob("*/")]

    def owners(self) -> list[str]:
        """Return the users who have private versions."""
        return [folder.name for folder in (self._root / PRIVATE_FOLDER).glob("*/")]

    def latest(self, owner: str | None) -> list[Version]:
        """Return the last version of each name."""
        kept = (self.versions(name, owner) for name in self.names(owner))
        return [versions[-1] for versions in kept if versions]

    def choose(
        self,
        name: str,
        owner: str | None,
        number: int | None,
        *,
        only_recent: bool = False,
    ) -> Version:
        """Return a version, by default the latest, or refuse with those that there are."""
        oldest = dt_util.utcnow() - KEPT_FOR
        versions = [
            version
            for version in self.versions(name, owner)
            if not only_recent or version.replaced_at >= oldest
        ]
        if not versions:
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
        for version in self.everything():
            if not (version.is_lasting or version.is_recent):
                disk.remove(version.traces)
                disk.remove(version.file)
                with suppress(OSError):  # It holds newer versions.
                    version.file.parent.rmdir()

    def _folder(self, name: str, owner: str | None) -> Path:
        scope = self._shelf if owner is None else f"{PRIVATE_FOLDER}/{owner}"
        return self._root / scope / folder_name(name)


def folder_name(name: str) -> str:
    """Return the name of the folder that holds a name's versions."""
    if "/" not in name:
        return normalize(name) or "_"
    digest = hashlib.sha256(normalize_path(name).encode(errors="replace")).hexdigest()
    return normalize(f"{normalize(name)[:40]} {digest[:12]}")


def _stamp(time: datetime) -> str:
    return f"{time:%Y%m%dT%H%M%SZ}"


def _file_name(
    number: int, replaced_at: datetime, is_past: bool, ended_at: datetime | None
) -> str:
    ending = f"_ended_{_stamp(ended_at)}" if ended_at else ""
    return f"{number}_{_stamp(replaced_at)}{f'_past{ending}' if is_past else ''}.md"


def _as_version(file: Path) -> Version | None:
    if match := _VERSION_FILE.fullmatch(file.name):
        with suppress(ValueError):
            replaced_at = datetime.fromisoformat(match[2])
            ended_at = datetime.fromisoformat(match[4]) if match[4] else None
            return Version(int(match[1]), replaced_at, file, bool(match[3]), ended_at)
    return None
