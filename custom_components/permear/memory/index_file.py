"""MEMORY.md: what people wrote in it, and then the list of the household's memories."""

from contextlib import suppress
import os
import re
import threading
from urllib.parse import quote, unquote

from ..errors import BrokenFileError
from ..storage import disk
from .catalog import Catalog
from .model import Memory
from .paths import INDEX_FILE

_MAX_BYTES = 128 * 1024 * 1024
_MARK = "<!-- PERMEAR writes the list below. Your own text goes above this line. -->"
# The dash is an early form of the Memory integration's.
_LISTED = re.compile(r"- \[(?P<name>.*?)\]\((?P<link>\S*?)\.(?i:md)\)(?::| —)(?: |$)")
_CONFLICT_MARKER = re.compile(r"[<=>|]{7}")
_ENTRY = re.compile(r"\s*[-*+] \[[^\]]*\]\(<?(?:\./)?(?P<link>.+?\.(?i:md))>?\)")
_ENDS_A_LINK = re.compile(r"[\s%#?()<>]")


def index_start(catalog: Catalog, chars: int) -> str:
    """Return as much of the index as fits, saying how much is left out."""
    lines = []
    for memory in catalog.shared(chars // 16):
        line = _line(memory)
        if (chars := chars - len(line) - 1) < 0:
            break
        lines.append(line)
    if left_out := catalog.shared_count - len(lines):
        lines.append(f"… and {left_out} more in {INDEX_FILE}")
    return "\n".join(lines)


class IndexFile:
    """The writer of the index.

    A person's own lines stay, except their entry for a memory that was deleted on request.
    """

    def __init__(self, catalog: Catalog) -> None:
        self.broken: dict[str, BrokenFileError] = {}
        self._catalog = catalog
        self._file = catalog.folder / INDEX_FILE
        self._written: set[int] = set()
        self._lock = threading.Lock()

    def write(self) -> None:
        """Bring the index up to date, sparing the disk if it already is."""
        removed = set(self._catalog.removed)
        while True:
            with self._lock, suppress(disk.ChangedMeanwhileError):
                self._write(removed)
                break
        self._catalog.removed -= removed

    def _read(self) -> tuple[str, os.stat_result] | None:
        try:
            return disk.read_text(self._file, _MAX_BYTES)
        except BrokenFileError:
            # A power cut can leave a file of zeros, which holds nobody's text.
            with suppress(OSError):
                if self._file.is_file() and not self._file.read_bytes().strip(b"\0"):
                    return None
            raise

    def _write(self, removed: set[str]) -> None:
        try:
            found = self._read()
        except BrokenFileError as err:
            self.broken = {INDEX_FILE: BrokenFileError(err.reason, err.line)}
            return
        self.broken = {}
        listed = {memory.path: _line(memory) for memory in self._catalog.shared()}
        current = set(map(hash, listed.values()))
        gone = removed - listed.keys()
        own = [
            line
            for line in _own_lines(found[0] if found else "", self._written | current)
            if _entry_for(line) not in gone
        ]
        entered = set(map(_entry_for, own))
        text = "".join(f"{x}\n" for path, x in listed.items() if path not in entered)
        if own_text := "\n".join(own).rstrip("\n"):
            text = f"{own_text}\n\n{_MARK}\n{text}" if text else f"{own_text}\n"
        if not found or found[0].rstrip("\n") != text.rstrip("\n"):
            stamp = disk.stamp_of(found[1]) if found else None
            disk.write_text(self._file, text, only_over=stamp)
        self._written = current


def _own_lines(text: str, ours: set[int]) -> list[str]:
    """Return the lines that a person wrote. `ours` are the hashes of some that we did."""
    above, _, below = (part.split("\n") for part in text.partition(_MARK))
    if all(_is_listed(x) or _CONFLICT_MARKER.match(x) for x in above if x.strip()):
        above = []
    added = "\n".join(x for x in below if not _is_listed(x)).strip("\n")
    kept = [line for line in above if hash(line) not in ours]
    return [*kept, *added.split("\n")] if added else kept


def _is_listed(line: str) -> bool:
    """Tell whether a line has the form of a generated one."""
    found = _LISTED.match(line)
    return found is not None and found["name"] in (
        unquote(found["link"]),
        found["link"].replace("%20", " "),
    )


def _entry_for(line: str) -> str | None:
    """Return the path of the memory that a list item begins by linking to."""
    return unquote(found["link"]) if (found := _ENTRY.match(line)) else None


def _line(memory: Memory) -> str:
    link = _ENDS_A_LINK.sub(lambda found: quote(found[0]), memory.path)
    return f"- [{memory.name}]({link}): {memory.description}"
