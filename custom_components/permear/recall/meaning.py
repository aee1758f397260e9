"""Ranks rows by how close their meaning is to a query's."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .keys import MISSING, key_of
from .vectors import Matrix, Vectors
from .words import Mask, Scores

type Rows = NDArray[np.intp]

_SAMPLE_ROWS = 1500
_SHRINKAGE = 20
_REFIT_AFTER = 1.25
_NEIGHBOURS = 5
_SECOND_LOOKS = 1000
_LINKED_AT_ONCE = 128


class MeaningIndex:
    """A vector index of rows. Rows are only added; callers mask those that are gone."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        self._keys = array("Q")
        self._places = array("i")
        """Where each row's vector is."""
        self._centre = np.zeros(vectors.width, np.float32)
        self._whitening = np.eye(vectors.width, dtype=np.float32)
        self._fitted_on = 0

    def extend(self, texts: Iterable[str]) -> None:
        """Append rows."""
        keys = array("Q", map(key_of, texts))
        self._keys += keys
        self._places.frombytes(self.vectors.keys.find(keys).tobytes())

    def known(self) -> Mask:
        """Mark the rows that have their vector."""
        known: Mask = np.array(self._places) != MISSING
        return known

    def waiting(self, live: Mask, count: int) -> list[int]:
        """Return some rows whose texts differ and have no vector yet."""
        while rows := np.flatnonzero(live & ~self.known())[:_LINKED_AT_ONCE].tolist():
            self.link(rows)
            if found := {self._keys[r]: r for r in rows if self._places[r] == MISSING}:
                return list(found.values())[:count]
        return []

    def learn(self, texts: Sequence[str], vectors: Matrix) -> None:
        """Take in vectors."""
        self.vectors.add(list(map(key_of, texts)), vectors)

    def link(self, rows: Sequence[int]) -> None:
        """Give rows their vectors, if those are known by now."""
        places = self.vectors.keys.find([self._keys[row] for row in rows])
        for row, place in zip(rows, places.tolist(), strict=True):
            self._places[row] = place

    def clear(self) -> None:
        """Forget the rows, to number them anew."""
        del self._keys[:], self._places[:]

    def drop_unused(self, live: Mask) -> None:
        """Keep the vectors of these rows only."""
        places = self.vectors.keys.find(self._keys)
        self.vectors.keep_only(np.unique(places[live & (places != MISSING)]))
        self._places = array("i", self.vectors.keys.find(self._keys).tobytes())

    def fit(self) -> None:
        """Learn what all of this home's texts have in common, if they grew much.

        Queries then discount those directions (the family's names, the way facts are
        worded), which leaves what tells one text from another.
        """
        size = len(self.vectors)
        if size < 10 or size < self._fitted_on * _REFIT_AFTER:
            return
        sample = self.vectors.take(np.arange(0, size, size // _SAMPLE_ROWS + 1))
        self._centre = sample.mean(axis=0)
        centred = sample - self._centre
        spread = centred.T @ centred
        spread *= len(spread) / _SHRINKAGE / (np.trace(spread) + 1e-6)
        self._whitening = np.linalg.inv(spread + np.eye(len(spread), dtype=np.float32))
        self._fitted_on = size

    def score(self, query: Matrix, visible: Mask, by_words: Scores) -> Scores:
        """Return each row's closeness to the query: about 0 for an unrelated one.

        A row that has no vector yet is taken to be as close as its words are.
        """
        centred = query - self._centre
        direction = self._whitening @ centred
        direction /= np.sqrt(direction @ centred + 1e-9)
        usual = self._centre @ direction
        places = np.array(self._places)
        scores = np.append(self.vectors.estimate(direction) - usual, np.float32(0))[
            places
        ]
        if self.vectors.is_rough:
            rows = np.flatnonzero(visible & (places != MISSING))
            if len(rows) > _SECOND_LOOKS:
                order = np.argpartition(-(scores + by_words)[rows], _SECOND_LOOKS)
                rows = rows[order[:_SECOND_LOOKS]]
            # What is not worth a second look must not overtake on a lucky estimate.
            scores = np.minimum(scores, 0)
            scores[rows] = self.vectors.take(places[rows]) @ direction - usual
        closeness: Scores = np.where(places == MISSING, by_words, scores)
        return closeness

    def cosines(self, query: Matrix, rows: Rows) -> Scores:
        """Return the plain cosines, which unlike scores compare between stores."""
        cosines: Scores = self._of(rows) @ query
        return cosines

    def crowding(self, rows: Rows) -> Scores:
        """Return how much each row resembles its nearest neighbours among these."""
        centred = self._of(rows, missing=self._centre) - self._centre
        centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9
        likeness = centred @ centred.T
        np.fill_diagonal(likeness, 0)
        nearest = np.sort(likeness, axis=1)[:, -_NEIGHBOURS:]
        crowding: Scores = nearest.sum(axis=1) / _NEIGHBOURS
        return crowding

    def _of(self, rows: Rows, missing: Matrix | float = 0) -> Matrix:
        places = np.array(self._places)[rows]
        found = np.full((len(rows), len(self._centre)), missing, np.float32)
        found[places != MISSING] = self.vectors.take(places[places != MISSING])
        return found
