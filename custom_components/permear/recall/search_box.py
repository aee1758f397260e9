"""Keeps the search results that a person would recognise as matches.

A model is well served by faint leads. Someone who types wants to hear "nothing matches".
"""

from collections.abc import Callable, Iterable

import numpy as np

from .ranking import Query, SearchIndex
from .vectors import Matrix
from .words import best_texts

_MOST_BY_MEANING = 3
_LEAST_COSINE = 0.3
# Short texts are close to any nonsense, so a match must be clearly closer than that.
_NONSENSE = ("xkqj wzvb", "brumfle", "ahsdlkj", "tzopi gnarf")
_LEAST_LEAD = 0.2


def clear_matches[T](
    index: SearchIndex, query: Query, found: list[T], text_of: Callable[[T], str]
) -> list[T]:
    """Return what has the query's words, and the first few others that mean the same."""
    texts = list(map(text_of, found))
    kept = set(best_texts(query.text, texts, query.language or "en"))
    others = [text for text in dict.fromkeys(texts) if text not in kept]
    kept.update(_meaning_the_same(index, query.text, others[:_MOST_BY_MEANING]))
    return [item for item, text in zip(found, texts, strict=True) if text in kept]


def _meaning_the_same(index: SearchIndex, query: str, texts: list[str]) -> list[str]:
    if not texts or (wanted := index.vector_of(query)) is None:
        return []
    close = {
        text: vector
        for text, vector in _vectors(index, texts).items()
        if vector @ wanted >= _LEAST_COSINE
    }
    if not close or not (samples := _vectors(index, _NONSENSE)):
        return []
    nonsense = np.sum(list(samples.values()), axis=0)
    lead = wanted - nonsense / np.linalg.norm(nonsense)
    return [text for text, vector in close.items() if vector @ lead >= _LEAST_LEAD]


def _vectors(index: SearchIndex, texts: Iterable[str]) -> dict[str, Matrix]:
    return {t: vector for t in texts if (vector := index.vector_of(t)) is not None}
