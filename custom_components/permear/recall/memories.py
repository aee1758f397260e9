"""Finds the memories that one reader may see, best first."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import override

import numpy as np
from numpy.typing import NDArray

from ..memory.model import Memory
from .meaning import Rows
from .passages import Passage, passages_of
from .ranking import CANDIDATES, Query, SearchIndex
from .selection import Selection, fits, is_short, select_all, select_best
from .table import LONG, Table
from .words import Mask

_SIMILAR_COSINE = 0.6
_SIMILAR_SHARE = 0.35
_SIMILAR_LIMIT = 3
_SHORTEST_LINE = 16


class Recall(SearchIndex):
    """The searchable copy of the memories, with a row for each passage."""

    def __init__(self, budget: int, languages: Iterable[str]) -> None:
        super().__init__(languages)
        self.budget = budget
        self._table = Table()

    def update(self, gone: list[Memory], come: list[Memory]) -> None:
        """Follow a change to the memories."""
        passages = [passage for memory in come for passage in passages_of(memory)]
        with self._lock:
            table = self._table
            for memory in gone:
                table.remove(memory)
            live = self._live()
            if len(live) > 2 * np.count_nonzero(live) + 100:
                passages[:0] = (table.passages[row] for row in np.flatnonzero(live))
                self._table = Table()
                self._clear()
            self._table.extend(passages)
            self._extend((p.words for p in passages), (p.meaning for p in passages))
            self.is_loaded = True

    def search(self, query: Query, limit: int) -> list[Passage]:
        """Return the best passage of each memory that has something to do with the query."""
        vector = self.vector_of(query.text)
        with self._lock:
            ranking = self._rank(
                query, vector, self._table.visible(query.reader), limit
            )
            return list(islice(self._passages(ranking.related), limit))

    def newest(
        self, reader: str | None, kind: str | None, limit: int
    ) -> tuple[list[Memory], int]:
        """Return the memories that changed last, and how many there are in all."""
        with self._lock:
            eligible = self._table.whole(reader, kind)
            rows = self._best(None, eligible, limit)
            return list(self._memories(rows)), int(np.count_nonzero(eligible))

    def similar(self, memory: Memory, reader: str | None) -> list[Passage]:
        """Return other memories that may say the same, or the opposite."""
        text = next(passages_of(memory)).meaning
        vector = self.vector_of(text)
        with self._lock:
            visible = self._table.visible(reader)
            own = self._table.rows.get(memory.path, range(0))
            visible[own] = True
            scores, words = self._score(Query(text), vector, visible)
            visible[own] = False
            rows = self._best(scores, visible, CANDIDATES)
            alike = words[rows] > _SIMILAR_SHARE * (words[own[0]] if own else 0)
            if self._meaning and vector is not None and own:
                self._meaning.learn([text], vector[None])
                self._meaning.link(own[:1])
                self._count()
                alike |= self._meaning.cosines(vector, rows) >= _SIMILAR_COSINE
            return list(islice(self._passages(rows[alike]), _SIMILAR_LIMIT))

    def for_prompt(self, query: Query) -> Selection:
        """Choose the memories for a prompt."""
        with self._lock:
            rows = np.flatnonzero(self._table.whole(query.reader))
            if fits(self._memories(rows), self.budget):
                return select_all(self._memories(rows))
        vector = self.vector_of(query.text)
        most = self.budget // _SHORTEST_LINE
        with self._lock:
            table = self._table
            pinned = np.flatnonzero(table.whole(query.reader, "pinned"))[:most]
            feedback = self._best(None, table.whole(query.reader, "feedback"), most)
            ranking = self._rank(query, vector, table.visible(query.reader), most)
            return select_best(
                self._memories(pinned),
                self._memories(feedback),
                self._memories(ranking.rows),
                self.budget,
            )

    def quotes(self, query: Query, limit: int) -> list[Passage]:
        """Return the passages of long notes that answer a query, for a prompt."""
        with self._lock:
            if not self._table.whole(query.reader, LONG).any():
                return []
        vector = self.vector_of(query.text)
        with self._lock:
            ranking = self._rank(
                query, vector, self._table.visible(query.reader), limit
            )
            best = self._passages(ranking.related[: 2 * limit])
            return [passage for passage in best if not is_short(passage.memory)][:limit]

    def overflows(self, *, pinned_only: bool = False) -> bool:
        """Tell whether any reader has more than fits into a prompt."""
        kind = "pinned" if pinned_only else None
        with self._lock:
            table = self._table
            return not all(
                fits(
                    self._memories(np.flatnonzero(table.whole(reader, kind))),
                    self.budget,
                )
                for reader in +table.owners
            )

    @override
    def _live(self) -> Mask:
        return self._table.live()

    @override
    def _times(self) -> NDArray[np.float64]:
        return self._table.modified()

    @override
    def _from_user(self, user_id: str) -> Mask:
        return self._table.saved_by(user_id)

    @override
    def _meaning_texts(self, rows: Iterable[int]) -> Iterator[str]:
        return (self._table.passages[row].meaning for row in rows)

    def _passages(self, rows: Rows) -> Iterator[Passage]:
        """Yield the first of each memory's rows."""
        paths = set()
        for passage in map(self._table.passages.__getitem__, rows):
            if passage.memory.path not in paths:
                paths.add(passage.memory.path)
                yield passage

    def _memories(self, rows: Rows) -> Iterator[Memory]:
        return (passage.memory for passage in self._passages(rows))
