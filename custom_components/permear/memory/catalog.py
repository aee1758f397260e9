"""The memories in the folder, held in RAM and kept in step with their files."""

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Iterable
import os
from pathlib import Path

from ..const import MAX_CONTENT_BYTES, MAX_MEMORIES
from ..errors import BrokenFileError, Phrase
from ..storage import disk
from ..util.text import normalize_path
from . import markdown
from .conflicts import conflict_line, is_conflict_copy
from .model import Memory
from .paths import (
    UNREADABLE_NAME,
    is_in_subfolder,
    is_memory_path,
    unread_folders,
    walk,
)

MAX_FILE_BYTES = 2 * MAX_CONTENT_BYTES

type ChangeListener = Callable[[list[Memory], list[Memory]], None]
"""Gets the memories that went, then those that came. A change is one of each."""


def _check_no_conflict(path: str, text: str) -> None:
    # The reasons name no file, since a private memory's name is private too.
    if is_conflict_copy(path):
        raise BrokenFileError(
            Phrase(
                "it is a conflict copy; move what you need into the original, or rename it"
            )
        )
    if line := conflict_line(text):
        raise BrokenFileError(
            Phrase("it holds git's conflict markers; keep one side and remove them"),
            line,
        )


class Catalog:
    """The folder's memories in RAM, so that a lookup does not touch the disk.

    One thread at a time may reload; lookups are safe from any.
    """

    def __init__(self, folder: Path, on_change: ChangeListener) -> None:
        self.folder = folder
        self.subfolders: bool | None = None
        """Whether notes in sub-folders are read. None until an admin has chosen."""
        self.broken: dict[str, BrokenFileError] = {}
        self.unread_folders: list[str] = []
        self.removed: set[str] = set()
        """The paths that were deleted on request, until the index has dropped them."""
        self._on_change = on_change
        self._by_path: dict[str, Memory] = {}
        self._by_name: dict[tuple[str | None, str], tuple[Memory, ...]] = {}
        self._by_content: dict[tuple[str | None, str], Memory] = {}
        self._shared_paths: list[str] = []
        self._stamps: dict[str, disk.Stamp] = {}

    def __len__(self) -> int:
        return len(self._by_path)

    @property
    def shared_count(self) -> int:
        """Return how many memories the household has."""
        return len(self._shared_paths)

    def shared(self, limit: int | None = None) -> list[Memory]:
        """Return the household's memories, in the order of their paths."""
        return list(filter(None, map(self._by_path.get, self._shared_paths[:limit])))

    def all(self) -> list[Memory]:
        """Return every memory, private ones too."""
        return list(self._by_path.values())

    def named(self, name: str, owner: str | None) -> Memory | None:
        """Find a memory by name, however that is spelled."""
        alike = self._by_name.get((owner, normalize_path(name)), ())
        exact = (memory for memory in alike if memory.name == name)
        return next(exact, alike[0] if alike else None)

    def saying(self, content: str, owner: str | None) -> Memory | None:
        """Find a memory with exactly this text."""
        return self._by_content.get((owner, content))

    def stale_paths(self) -> list[str]:
        """List the files that came, went or changed since they were read."""
        listing = walk(self.folder, subfolders=bool(self.subfolders))
        if self.subfolders is not False:
            self.unread_folders = unread_folders(self.folder, listing)
        entries = listing.files
        known = self._stamps.keys() | self.broken.keys()
        return [
            *(path for path in known if path not in entries),
            *(path for path, entry in entries.items() if self._differs(path, entry)),
        ]

    def reaches(self, path: str) -> bool:
        """Tell whether a file would be read, if it were there."""
        if not is_in_subfolder(path):
            return True
        folder = self.folder
        for name in path.split("/")[:-1]:
            if (folder := folder / name).is_symlink():
                return False
        return bool(self.subfolders)

    def remove(self, path: str) -> None:
        """Delete a memory's file."""
        disk.remove(self.folder / path)
        self.removed.add(path)
        self.reload([path])

    def reload(self, paths: Iterable[str]) -> Collection[str]:
        """Read files again, and return the paths of the memories that changed."""
        gone: list[Memory] = []
        come: list[Memory] = []
        for path in sorted(paths, key=lambda path: (is_in_subfolder(path), path)):
            old, new = self._by_path.get(path), self._read(path)
            if old == new:
                continue
            if new:
                self._add(new)
                come.append(new)
            if old:
                self._discard(old)
                gone.append(old)
        if gone or come:
            self._on_change(gone, come)
        return {memory.path for memory in (*gone, *come)}

    def _read(self, path: str) -> Memory | None:
        self._stamps.pop(path, None)
        try:
            memory = None
            if self.reaches(path) and (found := self._read_file(path)):
                text, status = found
                self._stamps[path] = disk.stamp_of(status)
                _check_no_conflict(path, text)
                memory = markdown.parse(text, path, status.st_mtime)
        except BrokenFileError as err:
            # A copy, since the original's traceback holds the file's text.
            self.broken[path] = BrokenFileError(err.reason, err.line)
            return None
        self.broken.pop(path, None)
        return memory

    def _read_file(self, path: str) -> tuple[str, os.stat_result] | None:
        file = self.folder / path
        # A folder is listed while it is closed to us, or is a link.
        if (
            not is_memory_path(path)
            and not file.is_symlink()
            and os.access(file, os.R_OK)
        ):
            return None
        if not (found := disk.read_text(file, MAX_FILE_BYTES)):
            return None
        if UNREADABLE_NAME.search(path):
            raise BrokenFileError(Phrase("its name is not plain UTF-8 text"))
        is_new_note = is_in_subfolder(path) and path not in self._by_path
        if is_new_note and len(self) >= MAX_MEMORIES:
            raise BrokenFileError(
                Phrase("there are {limit} memories already", limit=MAX_MEMORIES)
            )
        return found

    def _add(self, memory: Memory) -> None:
        key = (memory.owner, normalize_path(memory.name))
        if memory.owner is None and memory.path not in self._by_path:
            insort(self._shared_paths, memory.path)
        self._by_path[memory.path] = memory
        self._by_name[key] = (memory, *self._by_name.get(key, ()))
        self._by_content[memory.owner, memory.content] = memory

    def _discard(self, memory: Memory) -> None:
        key = (memory.owner, normalize_path(memory.name))
        if others := tuple(m for m in self._by_name[key] if m is not memory):
            self._by_name[key] = others
        else:
            del self._by_name[key]
        if self._by_path[memory.path] is memory:
            del self._by_path[memory.path]
            if memory.owner is None:
                del self._shared_paths[bisect_left(self._shared_paths, memory.path)]
        if self.saying(memory.content, memory.owner) is memory:
            del self._by_content[memory.owner, memory.content]

    def _differs(self, path: str, entry: os.DirEntry[str]) -> bool:
        try:
            return path not in self._stamps or self._stamps[path] != disk.stamp_of(
                entry.stat()
            )
        except OSError:
            return True
