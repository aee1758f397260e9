"""Finds the memories that one reader may see, best first."""

from array import array
from collections import defaultdict
import math
import threading

from homeassistant.util import dt as dt_util
import numpy as np

from ..dates import end_of
from ..memory.model import Memory, MemoryType
from .selection import Selection, fits, select_all, select_best
from .words import Mask, Scores, WordIndex

_GONE = 0
_HOUSEHOLD = 1
_SIMILAR_FROM = 0.3
_SIMILAR_LIMIT = 3


class Recall:
    """The searchable copy of the memories. Safe to call from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reset()

    def update(self, gone: list[Memory], come: list[Memory]) -> None:
        """Follow a change to the memories."""
        with self._lock:
            for memory in gone:
                row = self._rows.pop(memory.path)
                self._scopes[row] = _GONE
                self._standing.discard(row)
            if len(self._memories) > 2 * len(self._rows) + 100:
                come = [*(self._memories[row] for row in self._rows.values()), *come]
                self._reset()
            for memory in come:
                self._add(memory)

    def search(self, query: str, reader: str | None, limit: int) -> list[Memory]:
        """Return the best matches for a query."""
        with self._lock:
            scores = self._words.score(query, self._visible(reader))
            return self._best(scores, scores > 0, limit)

    def similar(self, memory: Memory, reader: str | None) -> list[Memory]:
        """Return other memories that may say the same, or the opposite."""
        with self._lock:
            scores = self._words.score(memory.content, self._visible(reader))
            if (row := self._rows.get(memory.path)) is not None:
                scores[row] = 0
            return self._best(scores, scores >= _SIMILAR_FROM, _SIMILAR_LIMIT)

    def for_prompt(self, utterance: str, reader: str | None, budget: int) -> Selection:
        """Choose the memories for a prompt of `budget` characters."""
        with self._lock:
            visible = self._visible(reader)
            rows = np.flatnonzero(visible)
            if fits((self._memories[row] for row in rows), budget):
                return select_all(self._memories[row] for row in rows)
            scores = self._words.score(utterance, visible)
            return select_best(
                [self._memories[row] for row in self._standing if visible[row]],
                self._best(scores, visible, budget // 16),
                budget,
            )

    def _reset(self) -> None:
        self._memories: list[Memory] = []
        self._rows: dict[str, int] = {}
        self._standing: set[int] = set()
        self._scope_ids: defaultdict[str | None, int] = defaultdict(
            lambda: len(self._scope_ids) + 1, {None: _HOUSEHOLD}
        )
        self._scopes = array("I")
        self._ends = array("d")
        self._modified = array("d")
        self._words = WordIndex()

    def _add(self, memory: Memory) -> None:
        row = self._rows[memory.path] = len(self._memories)
        self._memories.append(memory)
        self._scopes.append(self._scope_ids[memory.owner])
        self._ends.append(
            end_of(memory.expires).timestamp() if memory.expires else math.inf
        )
        self._modified.append(memory.modified)
        if memory.pinned or memory.type is MemoryType.FEEDBACK:
            self._standing.add(row)
        body = "" if memory.content == memory.description else memory.content
        self._words.add(f"{memory.name} {memory.description}", body)

    def _visible(self, reader: str | None) -> Mask:
        scopes = np.array(self._scopes)
        own = self._scope_ids.get(reader, _HOUSEHOLD)
        current = np.array(self._ends) > dt_util.utcnow().timestamp()
        visible: Mask = ((scopes == _HOUSEHOLD) | (scopes == own)) & current
        return visible

    def _best(self, scores: Scores, eligible: Mask, limit: int) -> list[Memory]:
        """Order by score, and the newer first among equals."""
        rows = np.flatnonzero(eligible)
        if len(rows) > limit:
            rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
        order = np.lexsort((-np.array(self._modified)[rows], -scores[rows]))
        return [self._memories[row] for row in rows[order[:limit]]]
