"""Picks the part of a long memory that answers a query."""

from collections import Counter
from itertools import accumulate

from ..util.text import shorten
from ..util.words import sentences, split_words, stem
from .words import MAX_QUERY_CHARS

_LONGEST_PART = 300


def excerpt(content: str, query: str, limit: int) -> str:
    """Return `limit` characters at most, starting near the best-matching sentence."""
    if len(content) <= limit:
        return content
    wanted = set(map(stem, split_words(query[:MAX_QUERY_CHARS])))
    parts = [
        sentence[at : at + _LONGEST_PART]
        for sentence in sentences(content)
        for at in range(0, len(sentence), _LONGEST_PART)
    ]
    starts = accumulate(map(len, parts), initial=0)
    matches = {
        start: wanted.intersection(map(stem, split_words(part)))
        for start, part in zip(starts, parts, strict=False)
    }
    counts = Counter(word for words in matches.values() for word in words)
    best = max(
        matches, key=lambda start: sum(1 / counts[word] for word in matches[start])
    )
    start = min(at for at in matches if at >= best - limit // 4)
    return shorten(f"…{content[start:].lstrip()}" if start else content, limit)
