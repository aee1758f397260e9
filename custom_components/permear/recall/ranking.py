"""Finds the memories that one reader may see, best first, by words and by meaning."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
import threading

import numpy as np

from ..memory.model import Memory
from ..util.words import split_words
from .meaning import MeaningIndex, Rows, meaning_text
from .selection import Selection, fits, select_all, select_best
from .table import Table
from .vectors import Matrix, Vectors
from .words import MAX_QUERY_CHARS, Mask, Scores, WordIndex

type Encode = Callable[[Sequence[str]], Matrix]

# Word scores saturate, so that many weak word matches cannot outvote the meaning.
_WORD_WEIGHT = 0.6
_HALF_WORD_SCORE = 12
_CONTEXT_BOOST = 0.12
_CANDIDATES = 250
# A crowd of look-alikes is close to many queries, and would fill every place.
_CROWD_PENALTY = 0.35
# The best matches keep their places, since the answer may be one of the crowd.
_SURE_PLACES = 3
_RELATED_COSINE = 0.12
_SIMILAR_COSINE = 0.6
_SIMILAR_SHARE = 0.35
_SIMILAR_LIMIT = 3
_SHORTEST_LINE = 16
_MOST_WAITING = 0.1


@dataclass(frozen=True, slots=True)
class Query:
    """A search: what was said, by whom and where."""

    text: str
    reader: str | None = None
    """The user whose private memories may be found."""
    speaker: str | None = None
    """The user who spoke, whose own memories rank a little higher."""
    names: tuple[str, ...] = ()
    """The speaker's and the room's; memories that mention them rank a little higher."""
    language: str | None = None


class Recall:
    """The searchable copy of the memories. Safe to call from any thread."""

    def __init__(self, budget: int, languages: Iterable[str]) -> None:
        self.budget = budget
        self._languages = set(languages)
        self._lock = threading.Lock()
        self._table = Table()
        self._words = WordIndex(self._languages)
        self._meaning: MeaningIndex | None = None
        self._encode: Encode | None = None

    def update(self, gone: list[Memory], come: list[Memory]) -> None:
        """Follow a change to the memories."""
        with self._lock:
            table = self._table
            for memory in gone:
                row = table.remove(memory)
                if self._meaning:
                    self._meaning.waiting.pop(row, None)
            if len(table.memories) > 2 * len(table.rows) + 100:
                come = [*(table.memories[row] for row in table.rows.values()), *come]
                self._table, self._words = Table(), WordIndex(self._languages)
                if self._meaning:
                    self._meaning.clear()
            self._table.extend(come)
            self._words.extend(map(_word_texts, come))
            if self._meaning:
                self._meaning.extend(come)

    def search(self, query: Query, limit: int) -> list[Memory]:
        """Return the best of the memories that have something to do with the query."""
        vector = self._vector(query.text)
        with self._lock:
            visible = self._table.visible(query.reader)
            rows, words = self._rank(query, vector, visible, limit)
            related = words[rows] > 0
            if self._meaning and vector is not None:
                related |= self._meaning.cosines(vector, rows) >= _RELATED_COSINE
            return list(self._memories(rows[related][:limit]))

    def newest(
        self, reader: str | None, kind: str | None, limit: int
    ) -> tuple[list[Memory], int]:
        """Return the memories that changed last, and how many there are in all."""
        with self._lock:
            eligible = self._table.visible(reader) & (
                self._table.of_kind(kind) if kind else True
            )
            rows = self._best(np.zeros(len(eligible), np.float32), eligible, limit)
            return list(self._memories(rows)), int(np.count_nonzero(eligible))

    def similar(self, memory: Memory, reader: str | None) -> list[Memory]:
        """Return other memories that may say the same, or the opposite."""
        text = meaning_text(memory)
        vector = self._vector(text)
        with self._lock:
            visible = self._table.visible(reader)
            whole = 0.0
            if (own := self._table.rows.get(memory.path)) is not None:
                visible[own] = True
            scores, words = self._score(Query(text), vector, visible)
            rows = self._best(scores, visible, _CANDIDATES)
            if own is not None:
                whole, rows = words[own], rows[rows != own]
            alike = words[rows] > _SIMILAR_SHARE * whole
            if self._meaning and vector is not None and own is not None:
                self._meaning.learn([text], vector[None], [own])
                alike |= self._meaning.cosines(vector, rows) >= _SIMILAR_COSINE
            return list(self._memories(rows[alike][:_SIMILAR_LIMIT]))

    def for_prompt(self, query: Query) -> Selection:
        """Choose the memories for a prompt."""
        with self._lock:
            rows = np.flatnonzero(self._table.visible(query.reader))
            if fits(self._memories(rows), self.budget):
                return select_all(self._memories(rows))
        vector = self._vector(query.text)
        most = self.budget // _SHORTEST_LINE
        with self._lock:
            table = self._table
            visible = table.visible(query.reader)
            feedback = self._best(
                np.zeros(len(visible), np.float32),
                visible & table.of_kind("feedback"),
                most,
            )
            return select_best(
                self._memories(
                    np.flatnonzero(visible & table.of_kind("pinned"))[:most]
                ),
                self._memories(feedback),
                self._memories(self._rank(query, vector, visible, most)[0]),
                self.budget,
            )

    def overflows(self, *, pinned_only: bool = False) -> bool:
        """Tell whether any reader has more than fits into a prompt."""
        with self._lock:
            table = self._table
            counted = table.of_kind("pinned") if pinned_only else True
            return not all(
                fits(
                    self._memories(np.flatnonzero(table.visible(reader) & counted)),
                    self.budget,
                )
                for reader in +table.owners
            )

    def start_meaning(self, encode: Encode, vectors: Vectors) -> None:
        """Rank by meaning too, as soon as nearly all memories have their vector."""
        meaning = MeaningIndex(vectors)
        meaning.fit()
        with self._lock:
            meaning.extend(self._table.memories)
            for row in meaning.waiting.keys() - set(self._table.rows.values()):
                del meaning.waiting[row]
            self._meaning, self._encode = meaning, encode

    def stop_meaning(self) -> None:
        """Go back to ranking by words alone."""
        with self._lock:
            self._meaning = self._encode = None

    @property
    def progress(self) -> tuple[int, int]:
        """Return how many memories have their vector, and how many there are."""
        total, meaning = len(self._table.rows), self._meaning
        return max(total - len(meaning.waiting), 0) if meaning else 0, total

    @property
    def ranks_by_meaning(self) -> bool:
        """Tell whether enough vectors are there."""
        done, total = self.progress
        return done > 0 and total - done <= _MOST_WAITING * total

    def index_some(self, count: int) -> bool:
        """Compute a few missing vectors, and tell whether more are missing."""
        with self._lock:
            meaning, encode = self._meaning, self._encode
            if meaning is None or encode is None:
                return False
            batch = dict(islice(meaning.waiting.items(), count))
        texts = list(batch.values())
        vectors = encode(texts) if texts else meaning.vectors.matrix[:0]
        with self._lock:
            meaning.learn(texts, vectors, batch)
            if not meaning.waiting:
                meaning.fit()
            return bool(meaning.waiting)

    def save_vectors(self, *, purge: bool = False) -> None:
        """Write the new vectors to the cache. Only one thread at a time may call this."""
        with self._lock:
            if (meaning := self._meaning) is None:
                return
            if purge or len(meaning.vectors.rows) > 1.2 * len(self._table.rows) + 100:
                meaning.drop_unused(self._table.rows.values())
            unsaved = meaning.vectors.take_unsaved()
        meaning.vectors.save(*unsaved)

    def _vector(self, text: str) -> Matrix | None:
        """Encode outside the lock, since it is the slow part."""
        encode = self._encode
        if encode and self.ranks_by_meaning and split_words(text[:MAX_QUERY_CHARS]):
            vector: Matrix = encode([text])[0]
            return vector if np.isfinite(vector).all() else None
        return None

    def _rank(
        self, query: Query, vector: Matrix | None, visible: Mask, limit: int
    ) -> tuple[Rows, Scores]:
        """Return at least the best `limit` rows in order, and all rows' word scores."""
        scores, words = self._score(query, vector, visible)
        rows = self._best(scores, visible, max(limit, _CANDIDATES))
        if self._meaning and vector is not None:
            top = rows[:_CANDIDATES]
            penalty = _CROWD_PENALTY * self._meaning.crowding(top)
            penalty[:_SURE_PLACES] = -np.inf
            top[:] = top[np.argsort(penalty - scores[top], kind="stable")]
        return rows, words

    def _score(
        self, query: Query, vector: Matrix | None, visible: Mask
    ) -> tuple[Scores, Scores]:
        """Return each row's score, and its score by words alone."""
        if query.language and query.language not in self._languages:
            self._languages.add(query.language)
            self._words.vocabulary.add_language(query.language)
        words = self._words.score(query.text, visible)
        scores = _WORD_WEIGHT * words / (words + _HALF_WORD_SCORE)
        if self._meaning and vector is not None:
            scores += self._meaning.score(vector)
        at_hand = [self._words.mentions(name, len(visible)) for name in query.names]
        if query.speaker:
            at_hand.append(self._table.saved_by(query.speaker))
        for mask in at_hand:
            scores[mask] += _CONTEXT_BOOST * np.maximum(scores[mask], 0.001)
        return scores, words

    def _best(self, scores: Scores, eligible: Mask, limit: int) -> Rows:
        """Order by score, and the newer first among equals."""
        rows = np.flatnonzero(eligible)
        # A century's difference in age weighs less than any difference in score.
        order = -scores[rows].astype(np.float64) - self._table.modified()[rows] * 1e-15
        if len(rows) > limit:
            best = np.sort(np.argpartition(order, limit)[:limit])
            rows, order = rows[best], order[best]
        return rows[np.argsort(order, kind="stable")]

    def _memories(self, rows: Rows) -> Iterator[Memory]:
        return map(self._table.memories.__getitem__, rows)


def _word_texts(memory: Memory) -> tuple[str, str]:
    body = "" if memory.content == memory.description else memory.content
    return f"{memory.name} {memory.description}", body
