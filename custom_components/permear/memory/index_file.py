"""MEMORY.md, the generated list of the household's memories."""

import re

from ..errors import BrokenFileError
from ..storage import disk
from ..storage.history import History
from .catalog import INDEX_FILE, Catalog
from .model import Memory

_MAX_BYTES = 128 * 1024 * 1024
_NOT_GENERATED = re.compile(r"^(?!- \[.*\]\(.*\)|\s*$)", re.MULTILINE)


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


def write_index(catalog: Catalog, history: History) -> None:
    """Bring the index up to date, sparing the disk if it already is."""
    folder = catalog.folder
    text = "".join(f"{_line(memory)}\n" for memory in catalog.shared())
    try:
        found = disk.read_text(folder / INDEX_FILE, _MAX_BYTES)
    except BrokenFileError:
        found = None
    if found and found[0] == text:
        return
    if found and _NOT_GENERATED.search(found[0]):
        history.keep("memory_index", None, found[0])
    disk.write_text(folder / INDEX_FILE, text)


def _line(memory: Memory) -> str:
    link = memory.path.replace(" ", "%20")
    return f"- [{memory.name}]({link}): {memory.description}"
