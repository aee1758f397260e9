"""Memory names: safe as file names, in any script."""

from collections.abc import Iterator
import hashlib
import re
import unicodedata

from ..const import MAX_NAME_BYTES
from ..errors import RefusedError

_PLAIN = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)*")
_PATH_LIKE = re.compile(r"[/\\\x00]")
_DERIVED_WORDS = 3
_DERIVED_CHARS = 24
_FILLER = frozenset({"the", "and", "for", "has", "are", "was", "that", "user", "our"})


def normalize(name: str) -> str:
    """Spell a name so that "Dog's name" and "dog_s_name" are the same."""
    if _PLAIN.fullmatch(name):
        return name
    folded = unicodedata.normalize("NFKC", name).casefold().removesuffix(".md")
    return "_".join("".join(char if _is_kept(char) else " " for char in folded).split())


def check_name(name: str) -> None:
    """Refuse a name that is a path, or that no file could have."""
    if max(len(name), len(normalize(name[:MAX_NAME_BYTES]).encode())) > MAX_NAME_BYTES:
        raise RefusedError("name_too_long", limit=MAX_NAME_BYTES)
    if _PATH_LIKE.search(name) or not normalize(name):
        raise RefusedError("name_invalid", name=name)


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
    return name.startswith(_leading_words(content))


def _leading_words(content: str) -> str:
    words = [
        word
        for word in normalize(content[:200]).split("_")
        if (len(word) > 2 or not word.isascii())
        and word not in _FILLER
        and not any(char.isdigit() for char in word)
    ][:_DERIVED_WORDS]
    while len(words) > 1 and len("_".join(words)) > _DERIVED_CHARS:
        words.pop()
    return "_".join(words)[:_DERIVED_CHARS] or "note"


def _is_kept(char: str) -> bool:
    # Marks carry the vowels of Indic scripts; "So" is emoji.
    category = unicodedata.category(char)
    return category[0] in "LNM" or category == "So" or char == "+"
