"""Ranks rows of text by words and by meaning: the memories' rows, or the journal's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
import threading
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..util.words import split_words, stems
from .meaning import MeaningIndex, Rows
from .vectors import Matrix, Vectors
from .words import MAX_QUERY_CHARS, Mask, Scores, WordIndex

CANDIDATES = 250
# Word scores saturate, so that many weak word matches cannot outvote the meaning.
_HALF_WORD_SCORE = 12
_CONTEXT_BOOST = 0.12
# A crowd of look-alikes is close to many queries, and would fill every place.
_CROWD_PENALTY = 0.35
# The best matches keep their places, since the answer may be one of the crowd.
_SURE_PLACES = 3
_RELATED_COSINE = 0.25
_FAINT_COSINE = 0.12
_ANSWERED_SHARE = 0.8
_GUESS_SHARE = 0.55
_FAINT_SHARE = 0.15
_STRONG = 0.8
_STRONG_BY_WORDS = 0.6
_MOST_WAITING = 0.1


class Encoder(Protocol):
    """A sentence model."""

    @property
    def encode_query(self) -> Callable[[str], Matrix]:
        """Return the function that gives one text's vector."""

    def encode(self, texts: Sequence[str]) -> Matrix:
        """Return one unit vector for each text."""


@dataclass(frozen=True, slots=True)
class Query:
    """A search: what was said, by whom and where."""

    text: str
    reader: str | None = None
    """The user whose private data may be found."""
    speaker: str | None = None
    """The user who spoke, whose own rows rank a little higher."""
    names: tuple[str, ...] = ()
    """The speaker's and the room's; rows that mention them rank a little higher."""
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Ranking:
    """The best rows for a query, in order, with how well each of them matches."""

    rows: Rows
    words: Scores
    """The share of the query's words that each row has, by their rarity."""
    cosines: Scores | None
    is_one_word: bool

    @property
    def related(self) -> Rows:
        """Return the rows that have something to do with the query.

        The better the best match is, the less a faint one is worth.
        """
        best = self.words.max(initial=0)
        is_answered = best >= _ANSWERED_SHARE
        # Part of a single word is only a guess at it.
        is_related = self.words > best * (
            _GUESS_SHARE if self.is_one_word else _FAINT_SHARE
        )
        if self.cosines is not None:
            closest = self.cosines.max(initial=0)
            # Unrelated texts reach the faint bar too, so it holds only among other leads.
            is_open = not is_answered and closest >= _RELATED_COSINE
            bar = _FAINT_COSINE if is_open else max(_RELATED_COSINE, closest / 2)
            is_related |= self.cosines >= bar
        related: Rows = self.rows[is_related]
        return related

    @property
    def strong(self) -> Rows:
        """Return the rows that are surely about what the query is about."""
        if self.cosines is None:
            return self.rows[self.words >= _STRONG_BY_WORDS]
        return self.rows[self.words + self.cosines >= _STRONG]


class SearchIndex(ABC):
    """An index of rows, to which a subclass gives their meaning. Safe in any thread.

    Rows are only added, and masked once they are gone. Underscored methods need the lock.
    """

    _word_weight = 0.6

    def __init__(self, languages: Iterable[str]) -> None:
        self.progress = 0, 0
        """How many rows have their vector, and how many there are."""
        self.is_loaded = False
        """Until then, a cached vector with no row may yet be needed."""
        self._languages = set(languages)
        self._lock = threading.Lock()
        self._words = WordIndex(self._languages)
        self._meaning: MeaningIndex | None = None
        self._encoder: Encoder | None = None

    @abstractmethod
    def _live(self) -> Mask:
        """Mark the rows that are not gone."""

    @abstractmethod
    def _times(self) -> NDArray[np.float64]:
        """Return when each row was written."""

    @abstractmethod
    def _from_user(self, user_id: str) -> Mask:
        """Mark the rows that come from a user."""

    @abstractmethod
    def _meaning_texts(self, rows: Iterable[int]) -> Iterable[str]:
        """Return the texts whose vectors stand for some rows."""

    def start_meaning(self, encoder: Encoder, vectors: Vectors) -> None:
        """Rank by meaning too, as soon as nearly all rows have their vector."""
        meaning = MeaningIndex(vectors)
        meaning.fit()
        with self._lock:
            meaning.extend(self._meaning_texts(range(len(self._live()))))
            self._meaning, self._encoder = meaning, encoder
            self._count()

    def stop_meaning(self) -> None:
        """Go back to ranking by words alone."""
        with self._lock:
            self._meaning = self._encoder = None
            self._count()

    @property
    def ranks_by_meaning(self) -> bool:
        """Tell whether enough vectors are there."""
        done, total = self.progress
        return done > 0 and total - done <= _MOST_WAITING * total

    def index_some(self, count: int) -> bool:
        """Compute a few missing vectors, and tell whether more are missing."""
        with self._lock:
            meaning, encoder = self._meaning, self._encoder
            if meaning is None or encoder is None:
                return False
            rows = meaning.waiting(self._live(), count)
            texts = list(self._meaning_texts(rows))
        vectors = encoder.encode(texts) if texts else None
        with self._lock:
            if vectors is not None:
                meaning.learn(texts, vectors)
            is_done = not meaning.waiting(self._live(), 1)
            if is_done:
                meaning.fit()
            self._count()
            return not is_done

    def save_vectors(self, *, purge: bool = False) -> None:
        """Write the new vectors to the cache. Only one thread at a time may call this."""
        with self._lock:
            if (meaning := self._meaning) is None:
                return
            is_wasteful = len(meaning.vectors) > 1.2 * self.progress[1] + 100
            if purge or (is_wasteful and self.is_loaded):
                meaning.drop_unused(self._live())
            unsaved = meaning.vectors.take_unsaved()
        meaning.vectors.save(*unsaved)

    def _extend(
        self, words: Iterable[tuple[str, str]], meanings: Iterable[str]
    ) -> None:
        """Index the rows that were just added: each one's summary and body, and its text."""
        self._words.extend(words)
        if self._meaning:
            self._meaning.extend(meanings)
        self._count()

    def _clear(self) -> None:
        """Forget the rows, to number them anew."""
        self._words = WordIndex(self._languages)
        if self._meaning:
            self._meaning.clear()

    def _count(self) -> None:
        live = self._live()
        done = live & self._meaning.known() if self._meaning else ()
        self.progress = int(np.count_nonzero(done)), int(np.count_nonzero(live))

    def vector_of(self, text: str) -> Matrix | None:
        """Encode a query. This is the slow part, so it is done outside the lock."""
        encoder = self._encoder
        if encoder and self.ranks_by_meaning and split_words(text[:MAX_QUERY_CHARS]):
            vector = encoder.encode_query(text)
            return vector if np.isfinite(vector).all() else None
        return None

    def _rank(
        self,
        query: Query,
        vector: Matrix | None,
        visible: Mask,
        limit: int,
        bonus: Scores | float = 0,
    ) -> Ranking:
        """Return at least the best `limit` rows."""
        scores, words = self._score(query, vector, visible)
        scores = self._in_context(scores, visible) + bonus
        rows = self._best(scores, visible, max(limit, CANDIDATES))
        is_one_word = len(stems(query.text[:MAX_QUERY_CHARS])) == 1
        if not self._meaning or vector is None:
            return Ranking(rows, words[rows], None, is_one_word)
        top = rows[:CANDIDATES]
        penalty = _CROWD_PENALTY * self._meaning.crowding(top)
        penalty[:_SURE_PLACES] = -np.inf
        top[:] = top[np.argsort(penalty - scores[top], kind="stable")]
        return Ranking(
            rows, words[rows], self._meaning.cosines(vector, rows), is_one_word
        )

    def _in_context(self, scores: Scores, visible: Mask) -> Scores:
        """Let rows gain from those around them, where rows have an order."""
        return scores

    def _score(
        self, query: Query, vector: Matrix | None, visible: Mask
    ) -> tuple[Scores, Scores]:
        """Return each row's score, and its share of the query's words."""
        if query.language and query.language not in self._languages:
            self._languages.add(query.language)
            self._words.vocabulary.add_language(query.language)
        words, shares = self._words.score(query.text, visible)
        scores = self._word_weight * words / (words + _HALF_WORD_SCORE)
        if self._meaning and vector is not None:
            scores += self._meaning.score(vector, visible, scores)
        at_hand = [self._words.mentions(name, len(visible)) for name in query.names]
        if query.speaker:
            at_hand.append(self._from_user(query.speaker))
        for mask in at_hand:
            scores[mask] += _CONTEXT_BOOST * np.maximum(scores[mask], 0.001)
        return scores, shares

    def _best(self, scores: Scores | None, eligible: Mask, limit: int) -> Rows:
        """Order by score, and the newer first among equals."""
        rows = np.flatnonzero(eligible)
        # A century's difference in age weighs less than any difference in score.
        order = -self._times()[rows] * 1e-15
        if scores is not None:
            order -= scores[rows]
        if len(rows) > limit:
            best = np.sort(np.argpartition(order, limit)[:limit])
            rows, order = rows[best], order[best]
        return rows[np.argsort(order, kind="stable")]
