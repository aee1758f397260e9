"""Which files in the folder are memories."""

from collections.abc import Iterator
from dataclasses import dataclass, field
import os
from pathlib import Path
import re

from ..const import DAILY_FOLDER, JOURNAL_FOLDER, PRIVATE_FOLDER

INDEX_FILE = "MEMORY.md"
UNREADABLE_NAME = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_OWN_FOLDERS = frozenset({DAILY_FOLDER, JOURNAL_FOLDER})
# Where a NAS or an operating system keeps deleted files and its own data.
_SYSTEM_FOLDERS = frozenset(
    {"#recycle", "#snapshot", "$recycle.bin", "@eadir", "@recycle", "lost+found"}
)


def is_in_subfolder(path: str) -> bool:
    """Tell whether a path is in one of the household's own folders of notes."""
    return "/" in path and not path.startswith(f"{PRIVATE_FOLDER}/")


def is_memory_path(path: str) -> bool:
    """Tell whether a path, relative to the folder, is one that a memory may have."""
    folder, slash, file = path.rpartition("/")
    return (
        _is_markdown(file)
        and path != INDEX_FILE
        and (
            not slash
            or is_notes_folder(folder)
            or (_is_owners_folder(folder) and file != INDEX_FILE)
        )
    )


def is_notes_folder(folder: str) -> bool:
    """Tell whether a sub-folder may hold household notes."""
    parts = folder.casefold().split("/")
    # Wherever it is, a folder called "private" was not meant for everyone.
    return not (
        parts[0] in _OWN_FOLDERS
        or PRIVATE_FOLDER in parts
        or any(map(_is_hidden, parts))
    )


def is_read_folder(folder: str, *, subfolders: bool) -> bool:
    """Tell whether memories are looked for in a sub-folder, or further down it."""
    return (
        folder == PRIVATE_FOLDER
        or _is_owners_folder(folder)
        or (subfolders and is_notes_folder(folder))
    )


@dataclass(slots=True)
class Listing:
    """What a walk through the folder found. Paths are relative to it."""

    files: dict[str, os.DirEntry[str]] = field(default_factory=dict)
    """The memories' files, and the links and closed folders that may hide some."""
    folders: list[str] = field(default_factory=list)
    """The sub-folders that were read."""
    passed_over: list[str] = field(default_factory=list)
    """The sub-folders that were not, other than hidden ones."""


def walk(root: Path, *, subfolders: bool) -> Listing:
    """List the folder. No link leads to household notes."""
    found = Listing()
    waiting = [("", _entries(root))]
    while waiting:
        prefix, entries = waiting.pop()
        for entry in entries:
            path = prefix + entry.name
            if not _is_folder(entry):
                if is_memory_path(path):
                    found.files[path] = entry
            elif not is_read_folder(path, subfolders=subfolders):
                if not _is_hidden(entry.name.casefold()):
                    found.passed_over.append(path)
            elif entry.is_symlink() and is_notes_folder(path):
                found.files[path] = entry
            else:
                try:
                    waiting.append((f"{path}/", _entries(entry.path)))
                    found.folders.append(path)
                except OSError:
                    found.files[path] = entry
    return found


def unread_folders(root: Path, listing: Listing) -> list[str]:
    """Return the sub-folders that hold somebody's notes, and were not read."""
    unread = [
        folder
        for folder in listing.passed_over
        if folder != JOURNAL_FOLDER and any(_notes_under(root / folder))
    ]
    if any((root / PRIVATE_FOLDER).glob("[!.]*.md", case_sensitive=False)):
        unread.append(PRIVATE_FOLDER)
    # The names of a person's own folders are private too.
    return sorted(
        {f.partition("/")[0] if not is_in_subfolder(f) else f for f in unread}
    )


def _notes_under(folder: Path) -> Iterator[str]:
    for _, folders, files in os.walk(folder):
        folders[:] = (name for name in folders if not _is_hidden(name.casefold()))
        yield from filter(_is_markdown, files)


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except FileNotFoundError:
        return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads round in a circle.
        return False


def _is_markdown(file: str) -> bool:
    return file[-3:].lower() == ".md" and file[0] != "."


def _is_hidden(name: str) -> bool:
    return name[:1] in ("", ".") or name in _SYSTEM_FOLDERS


def _is_owners_folder(folder: str) -> bool:
    return folder.rpartition("/")[0] == PRIVATE_FOLDER
