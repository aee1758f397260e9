"""Ranks rows of text by the words that they share with a query, as BM25 does."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..util.words import split_words, stem
from .vocabulary import Vocabulary

type Scores = NDArray[np.float32]
type Mask = NDArray[np.bool_]
type _Readings = Iterable[tuple[float, Collection[str]]]

MAX_QUERY_CHARS = 2000
_RELATED_SHARE = 0.15
_MAX_QUERY_WORDS = 48
_MOST_UNKNOWN_WORDS = 8
_USUAL_WORDS = 16
_LENGTH_PENALTY = 0.2
_BODY_WEIGHT = 0.8
_QUESTION_WORD_WEIGHT = 0.1
_GUESS_FOR_KNOWN_WORD = 0.5
_COMPLETION = 0.8
_TYPO_LIKENESS = 0.75
# Half a word means little to a sentence model, so typed words outvote the meaning.
_TYPED_WEIGHT = 10


class Typed(str):
    """A query from a search box. Its words may be unfinished, and were not misheard."""

    __slots__ = ()


class WordIndex:
    """An inverted index. Rows are only added; callers mask those that are gone.

    Each row has two slots, its summary and its body, so that a long body does not
    weaken a match in the summary.
    """

    def __init__(self, languages: Iterable[str] = ()) -> None:
        self.vocabulary = Vocabulary()
        for language in languages:
            self.vocabulary.add_language(language)
        self._slots: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        self._lengths = array("I")

    def extend(self, rows: Iterable[tuple[str, str]]) -> None:
        """Append rows, each a summary and a body."""
        slots, known = self._slots, len(self._slots)
        for slot, text in enumerate(chain.from_iterable(rows), len(self._lengths)):
            words = set(split_words(text)) if text else ()
            for word in words:
                slots[word].append(slot)
            self._lengths.append(len(words))
        self.vocabulary.add(sorted(islice(reversed(slots), len(slots) - known)))

    def mentions(self, text: str, rows: int) -> Mask:
        """Mark the rows that hold every word of a name."""
        counts = np.zeros(rows, np.uint8)
        words = set(split_words(text[:100]))
        for word in words:
            *_, (_, forms) = self.vocabulary.forms(word)
            counts[self._slots_of(forms) // 2] += 1
        return counts >= max(len(words), 1)

    def holding(self, wanted: Collection[str], rows: int) -> NDArray[np.intp]:
        """Count how many of some stems each row holds."""
        forms = defaultdict(list)
        for word in self._slots:
            if (root := stem(word)) in wanted:
                forms[root].append(word)
        counts = np.zeros(rows, np.intp)
        for words in forms.values():
            counts[self._slots_of(words) // 2] += 1
        return counts

    def score(self, query: str, visible: Mask) -> tuple[Scores, Scores]:
        """Return each row's score, and about what share of the query's words it has."""
        said = split_words(query[:MAX_QUERY_CHARS])
        rows = int(np.count_nonzero(visible))
        scores = np.zeros(len(visible), np.float32)
        match = partial(self._match, visible=visible, rows=rows)
        guesses, most = _MOST_UNKNOWN_WORDS, 0.0
        firsts = {word: place for place, word in reversed(list(enumerate(said)))}
        for word in list(dict.fromkeys(said))[:_MAX_QUERY_WORDS]:
            best = np.zeros_like(scores)
            rarity = match(best, self.vocabulary.forms(word))
            is_topic = word not in self.vocabulary.question_words
            weight = 1.0 if is_topic else _QUESTION_WORD_WEIGHT
            if isinstance(query, Typed):
                weight *= _TYPED_WEIGHT
                if is_topic or word == said[-1]:
                    completions = [(_COMPLETION, self.vocabulary.completions(word))]
                    rarity = min(rarity, match(best, completions))
                if is_topic:
                    most += weight * rarity
                    match(best, self.vocabulary.compounds(word), ceiling=rarity)
                    match(best, self._rejoined(said, firsts[word], is_known=True))
                    if not best.any() and (guesses := guesses - 1) >= 0:
                        match(best, self.vocabulary.misspellings(word, _TYPO_LIKENESS))
            elif is_topic:
                most += rarity
                is_known = bool(best.any())
                place = firsts[word]
                match(best, self._rejoined(said, place, is_known=is_known))
                # A guess is worth no more than the word itself would be.
                match(best, self.vocabulary.compounds(word), ceiling=rarity)
                match(best, self.vocabulary.relatives(word), ceiling=rarity)
                if not is_known and (guesses := guesses - 1) >= 0:
                    match(best, self.vocabulary.misspellings(word))
                    match(best, self.vocabulary.sound_alikes(word))
                elif is_known:
                    ceiling = rarity * _GUESS_FOR_KNOWN_WORD
                    match(best, self.vocabulary.sound_alikes(word), ceiling=ceiling)
            scores += weight * best
        lengths = np.array(self._lengths, np.float32)
        damping = _damping(np.maximum(lengths[::2], lengths[1::2]))
        return scores, np.minimum(scores * damping / (most or 1.0), 1)

    def _rejoined(
        self, said: list[str], place: int, *, is_known: bool
    ) -> Iterator[tuple[float, Collection[str]]]:
        """Read a word together with its neighbours: "dish washer" is one word."""
        for start, end in (
            (place - 1, place + 1),
            (place, place + 2),
            (place, place + 3),
        ):
            if start >= 0 and end <= len(said):
                joined = "".join(said[start:end])
                yield from self.vocabulary.forms(joined)
                if not is_known:
                    yield from self.vocabulary.sound_alikes(joined)

    def _match(
        self,
        best: Scores,
        readings: _Readings,
        *,
        visible: Mask,
        rows: int,
        ceiling: float = math.inf,
    ) -> float:
        """Raise `best` to each row's best reading, and return the last one's rarity."""
        rarity = _rarity(0, rows)
        for weight, words in readings:
            if words:
                slots = self._slots_of(words)
                # Only what the reader may see counts, or scores would hint at the rest.
                slots = slots[visible[slots // 2]]
                rarity = _rarity(min(len(slots), rows), rows)
                lengths = np.frombuffer(self._lengths, np.uint32)[slots]
                gains = weight * min(rarity, ceiling) / _damping(lengths)
                gains[slots % 2 == 1] *= _BODY_WEIGHT
                np.maximum.at(best, slots // 2, gains.astype(np.float32))
        return rarity

    def _slots_of(self, words: Collection[str]) -> NDArray[np.intp]:
        data = b"".join(self._slots[word] for word in words)
        return np.frombuffer(data, np.uint32).astype(np.intp)


def best_texts(query: str, texts: list[str], language: str) -> list[str]:
    """Return those of a few texts that share words with a query, the best first."""
    index = WordIndex([language])
    index.extend((text, "") for text in texts)
    scores, shares = index.score(query, np.ones(len(texts), np.bool_))
    order = np.argsort(-scores, kind="stable")
    return [texts[row] for row in order if shares[row] >= _RELATED_SHARE]


def _damping(lengths: NDArray[Any]) -> Scores:
    damping: Scores = 1 + _LENGTH_PENALTY * (lengths / _USUAL_WORDS - 1)
    return damping


def _rarity(matches: int, rows: int) -> float:
    return math.log(1 + (rows + 1) / (matches + 1))
