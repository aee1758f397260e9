"""Picks the part of a long memory that answers a query."""

from collections import Counter
import re

from ..util.text import shorten
from ..util.words import fold, split_words
from .words import MAX_QUERY_CHARS

_SENTENCE = re.compile(r".{1,300}?(?:[.!?](?=\s)|[。！？]|$)|.{1,300}", re.MULTILINE)
_STEM_CHARS = 5


def excerpt(content: str, query: str, limit: int) -> str:
    """Return `limit` characters at most, starting near the best-matching sentence."""
    if len(content) <= limit:
        return content
    wanted = _starts(query[:MAX_QUERY_CHARS])
    matches = {m.start(): _starts(m[0]) & wanted for m in _SENTENCE.finditer(content)}
    counts = Counter(word for words in matches.values() for word in words)
    best = max(
        matches, key=lambda start: sum(1 / counts[word] for word in matches[start])
    )
    start = min(at for at in matches if at >= best - limit // 4)
    return shorten(f"…{content[start:].lstrip()}" if start else content, limit)


def _starts(text: str) -> set[str]:
    return {fold(word)[:_STEM_CHARS] for word in split_words(text)}
