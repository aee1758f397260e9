"""Ranks rows of text by the words that they share with a query (BM25)."""

from array import array
from collections import defaultdict
import math

import numpy as np
from numpy.typing import NDArray

from .tokens import fold, split_words

type Scores = NDArray[np.float32]
type Mask = NDArray[np.bool_]

_MAX_QUERY_WORDS = 64
_USUAL_WORDS = 16
_LENGTH_PENALTY = 0.3
_BODY_WEIGHT = 0.8


class WordIndex:
    """An inverted index. Rows are only added; callers mask those that are gone.

    Each row has two slots, its summary and its body, so that a long body does not
    weaken a match in the summary.
    """

    def __init__(self) -> None:
        self._slots: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._slot_weights = array("f")

    def add(self, summary: str, body: str) -> None:
        """Append a row."""
        for text, weight in ((summary, 1.0), (body, _BODY_WEIGHT)):
            words = set(map(fold, split_words(text)))
            slot = len(self._slot_weights)
            for word in words:
                self._slots[word].append(slot)
            length = _LENGTH_PENALTY * (len(words) / _USUAL_WORDS - 1)
            self._slot_weights.append(weight / (1 + length))

    def score(self, query: str, visible: Mask) -> Scores:
        """Return, for each row, the share of the query that it matches: about 0 to 1."""
        scores = np.zeros(len(visible), np.float32)
        weights = np.array(self._slot_weights, np.float32)
        rows = int(visible.sum())
        whole = 0.0
        for word in list(dict.fromkeys(map(fold, split_words(query))))[
            :_MAX_QUERY_WORDS
        ]:
            slots = np.array(self._slots.get(word, ()), np.intp)
            slots = slots[visible[slots // 2]]
            rarity = math.log(1 + (rows + 1) / (len(slots) + 1))
            best = np.zeros_like(scores)
            np.maximum.at(best, slots // 2, rarity * weights[slots])
            scores += best
            whole += rarity
        return scores / np.float32(whole or 1)
