"""Memory names: safe as file names, in any script."""

from collections.abc import Iterator
import hashlib
import re

from ..const import MAX_NAME_BYTES
from ..errors import RefusedError
from ..util.text import normalize
from ..util.words import is_filler
from .model import path_of
from .paths import is_in_subfolder, is_memory_path

_PATH_LIKE = re.compile(r"[/\\\x00]")
_LONGEST_PATH = 1000
_DERIVED_WORDS = 3
_DERIVED_CHARS = 24


def check_name(name: str) -> None:
    """Refuse a name that no memory could have, not even a note in a sub-folder."""
    path = f"{name}.md"
    is_note = is_in_subfolder(path) and is_memory_path(path)
    if not is_note or len(name) > _LONGEST_PATH or "\0" in name:
        check_new_name(name)


def check_new_name(name: str) -> None:
    """Refuse a name that is a path, or that no file could have."""
    if max(len(name), len(normalize(name[:MAX_NAME_BYTES]).encode())) > MAX_NAME_BYTES:
        raise RefusedError("name_too_long", limit=MAX_NAME_BYTES)
    if _PATH_LIKE.search(name) or not normalize(name):
        raise RefusedError("name_invalid", name=name)


def path_for(name: str, owner: str | None) -> str:
    """Return where a memory of that name would be."""
    is_note = owner is None and "/" in name
    return path_of(name if is_note else file_name(name), owner)


def file_name(name: str) -> str:
    """Return the name that a new memory gets."""
    name = normalize(name)
    # Where letter case does not count, memory.md would be the index.
    return "memory_" if name == "memory" else name


def derived_names(content: str) -> Iterator[str]:
    """Offer names for a fact that came without one, the shortest first."""
    stem = _leading_words(content)
    yield file_name(stem)
    digest = hashlib.sha256(content.encode()).hexdigest()
    for length in range(3, len(digest)):
        yield f"{stem}_{digest[:length]}"


def quotes_content(name: str, content: str) -> bool:
    """Tell whether a name was made from the memory's own words."""
    # Earlier releases left other words out.
    words, said = name.split("_")[:_DERIVED_WORDS], normalize(content[:200]).split("_")
    return name.startswith(_leading_words(content)) or (
        len(words) == _DERIVED_WORDS and set(words) <= set(said)
    )


def _leading_words(content: str) -> str:
    words = [
        word
        for word in normalize(content[:200]).split("_")
        if (len(word) > 2 or not word.isascii())
        and not is_filler(word)
        and not any(char.isdigit() for char in word)
    ][:_DERIVED_WORDS]
    while len(words) > 1 and len("_".join(words)) > _DERIVED_CHARS:
        words.pop()
    return "_".join(words)[:_DERIVED_CHARS] or "note"
