"""Ranks rows by how close their meaning is to a query's."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..memory.model import Memory
from .vectors import Matrix, Vectors, key_of
from .words import Scores

type Rows = NDArray[np.intp]

_MISSING = -1
_SAMPLE_ROWS = 1500
_SHRINKAGE = 20
_REFIT_AFTER = 1.25
_NEIGHBOURS = 5


def meaning_text(memory: Memory) -> str:
    """Return the text whose vector stands for a memory."""
    start = memory.content[:1000]
    if start.startswith(memory.description.removesuffix("…")):
        return start
    return f"{memory.description}\n{start}"


class MeaningIndex:
    """A vector index of rows. Rows are only added; callers mask those that are gone."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        self.waiting: dict[int, str] = {}
        """The rows that have no vector yet, with their text."""
        self._keys = array("Q")
        self._vector_rows = array("i")
        width = vectors.matrix.shape[1]
        self._centre = np.zeros(width, np.float32)
        self._whitening = np.eye(width, dtype=np.float32)
        self._fitted_on = 0

    def extend(self, memories: Iterable[Memory]) -> None:
        """Append rows."""
        for row, memory in enumerate(memories, len(self._keys)):
            text = meaning_text(memory)
            self._keys.append(key := key_of(text))
            self._vector_rows.append(self.vectors.rows.get(key, _MISSING))
            if self._vector_rows[row] == _MISSING:
                self.waiting[row] = text

    def learn(self, texts: Sequence[str], vectors: Matrix, rows: Iterable[int]) -> None:
        """Take in vectors, and link those of these rows that were waiting for them."""
        self.vectors.add(map(key_of, texts), vectors)
        for row in rows:
            if row in self.waiting and self._keys[row] in self.vectors.rows:
                self._vector_rows[row] = self.vectors.rows[self._keys[row]]
                del self.waiting[row]

    def clear(self) -> None:
        """Forget the rows, to number them anew."""
        self.waiting.clear()
        del self._keys[:], self._vector_rows[:]

    def drop_unused(self, rows: Iterable[int]) -> None:
        """Keep the vectors of these rows only."""
        self.vectors.keep_only({self._keys[row] for row in rows})
        known = self.vectors.rows
        self._vector_rows = array("i", (known.get(key, _MISSING) for key in self._keys))

    def fit(self) -> None:
        """Learn what all of this home's memories have in common, if they grew much.

        Queries then discount those directions (the family's names, the way facts are
        worded), which leaves what tells one memory from another.
        """
        matrix = self.vectors.matrix
        if len(matrix) < 10 or len(matrix) < self._fitted_on * _REFIT_AFTER:
            return
        sample = matrix[:: len(matrix) // _SAMPLE_ROWS + 1]
        self._centre = sample.mean(axis=0)
        centred = sample - self._centre
        spread = centred.T @ centred
        spread *= len(spread) / _SHRINKAGE / (np.trace(spread) + 1e-6)
        self._whitening = np.linalg.inv(spread + np.eye(len(spread), dtype=np.float32))
        self._fitted_on = len(matrix)

    def score(self, query: Matrix) -> Scores:
        """Return each row's closeness to the query: about 0 for an unrelated one."""
        centred = query - self._centre
        direction = self._whitening @ centred
        direction /= np.sqrt(direction @ centred + 1e-9)
        closeness = self.vectors.matrix @ direction - self._centre @ direction
        # The extra last item is what a row with no vector gets.
        scores: Scores = np.append(closeness, np.float32(0))[
            np.array(self._vector_rows)
        ]
        return scores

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
        places = np.array(self._vector_rows)[rows]
        found = np.full((len(rows), len(self._centre)), missing, np.float32)
        found[places != _MISSING] = self.vectors.matrix[places[places != _MISSING]]
        return found
