"""Keeps the search results that a person would recognise as matches.

A model is well served by faint leads. Someone who types wants to hear "nothing matches".
"""

from collections.abc import Callable, Iterable

import numpy as np

from ..util.words import split_words
from .ranking import Query, SearchIndex
from .vectors import Matrix
from .words import Typed, best_texts

_MOST_TYPED_WORDS = 3
_MOST_BY_MEANING = 3
_LEAST_COSINE = 0.3
# Short texts are close to any nonsense, so a match must be clearly closer than that.
_NONSENSE = ("xkqj wzvb", "brumfle", "ahsdlkj", "tzopi gnarf")
_LEAST_LEAD = 0.2


def as_typed(text: str) -> str:
    """Mark a few words as perhaps unfinished. A whole question is ranked as an agent's is."""
    return Typed(text) if len(split_words(text)) <= _MOST_TYPED_WORDS else text


def clear_matches[T](
    index: SearchIndex, query: Query, found: list[T], text_of: Callable[[T], str]
) -> list[T]:
    """Return what has the query's words, and those of the first few that mean the same."""
    texts = list(map(text_of, found))
    kept = set(best_texts(Typed(query.text), texts, query.language or "en"))
    others = [text for text in texts[:_MOST_BY_MEANING] if text not in kept]
    kept.update(_meaning_the_same(index, query.text, others))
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
