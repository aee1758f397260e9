"""Finds the stored words that a spoken word may stand for."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
import re

from rapidfuzz import process
from rapidfuzz.distance import OSA
import Stemmer
from text_unidecode import unidecode

from ..util.languages import base_language, stop_words
from ..util.words import fold

_SAME_STEM = 0.9
_PART_OF_COMPOUND = 0.6
_SOUNDS_ALIKE = 0.6
_SAME_START = 0.5
_SHORTEST_PART = 4
_SHORTEST_START = 5
_LONGEST_WORD = 40
_MOST_GUESSES = 30

_SOUND_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"),
        ("s?ch|sh|sz|cz|c(?=[eiy])|z", "s"),
        ("x", "ks"),
        (r"(?<=\w)(?:gh|[hwj])|\bh|\bk(?=n)|\bw(?=r)", ""),
        (r"\B[aeiouyаеиоуыэюяьъ]", ""),
    )
]
_SOUND_LETTERS = str.maketrans("cqgdbvweiouyjоеияыэбвгджз", "kkktpffaaaaaaаааааапфктшс")
_DOUBLED = re.compile(r"(\w)\1+")
_HAN_WORD = re.compile("[\u3400-\u9fff]{2}")
_DIGIT = re.compile(r"\d")


def _sounds(words: list[str]) -> list[str]:
    """Reduce words to the consonants that a listener would tell apart."""
    text = "\n".join(words)
    if not text.isascii():
        # Chinese speech-to-text picks the wrong characters for the right syllables.
        text = _HAN_WORD.sub(
            lambda han: unidecode(han[0]).upper().replace(" ", ""), text
        )
    for pattern, sound in _SOUND_RULES:
        text = pattern.sub(sound, text)
    return _DOUBLED.sub(r"\1", text.translate(_SOUND_LETTERS)).split("\n")


class Vocabulary:
    """Every word that has been indexed, by spelling, stem and sound."""

    def __init__(self) -> None:
        self.question_words: set[str] = set()
        self._languages: set[str] = set()
        self._stemmers: list[tuple[Stemmer.Stemmer, defaultdict[str, list[str]]]] = []
        self._written: dict[str, list[str]] = {}
        self._by_sound: defaultdict[str, list[str]] = defaultdict(list)
        self._spellings: list[str] = []
        self._joined = "\n"

    def add_language(self, tag: str) -> None:
        """Use a language's stems from now on."""
        if (language := base_language(tag)) in self._languages:
            return
        self._languages.add(language)
        self.question_words.update(stop_words(language))
        with suppress(KeyError, UnicodeError):  # Snowball has no stemmer for it.
            self._stemmers.append((Stemmer.Stemmer(language, 0), defaultdict(list)))
            known = [word for words in self._written.values() for word in words]
            self._add_stems(known, *self._stemmers[-1])

    def add(self, words: list[str]) -> None:
        """Learn words that were not known before."""
        spellings = []
        for word in words:
            written = self._written.setdefault(folded := fold(word), [])
            written.append(word)
            # Numbers and codes must match exactly: 4711 is no slip for 4712.
            if len(written) == 1 and _is_guessable(folded):
                spellings.append(folded)
        for stemmer, by_stem in self._stemmers:
            self._add_stems(words, stemmer, by_stem)
        if spellings:
            for spelling, sound in zip(spellings, _sounds(spellings), strict=True):
                self._by_sound[sound].append(spelling)
            self._spellings += spellings
            self._joined += "\n".join(spellings) + "\n"

    def spelled(self, word: str) -> list[str]:
        """Return the stored words that differ from this one in accents at most."""
        return self._written.get(fold(word), [])

    def forms(self, word: str) -> Iterator[tuple[float, Collection[str]]]:
        """Yield the word itself, then with its other forms, each with a weight."""
        words = set(self.spelled(word))
        yield 1.0, words
        forms = words.union(
            *(
                by_stem.get(fold(stemmer.stemWord(spelling)), ())
                for stemmer, by_stem in self._stemmers
                for spelling in {word, *words}
            )
        )
        if len(forms) > len(words):
            yield _SAME_STEM, forms

    def completions(self, start: str) -> list[str]:
        """Return the stored words that begin with some letters."""
        start = fold(start)
        return [
            word
            for spelling, words in self._written.items()
            if spelling.startswith(start)
            for word in words
        ]

    def compounds(self, word: str) -> Iterator[tuple[float, Collection[str]]]:
        """Yield the stored words that hold this one, and those that it holds."""
        word = fold(word)
        if len(word) < _SHORTEST_PART or not _is_guessable(word):
            return
        yield (
            _PART_OF_COMPOUND,
            [w for w in self._holding(word) if _is_part(word, fold(w))],
        )
        for cut in range(_SHORTEST_PART, len(word) - 1):
            for part in (word[:cut], word[-cut:]):
                *_, (_, forms) = self.forms(part)
                yield _PART_OF_COMPOUND * (cut / len(word)) ** 0.5, forms

    def relatives(self, word: str) -> Iterator[tuple[float, Collection[str]]]:
        """Yield the stored words that begin alike, which stems often miss."""
        word = fold(word)
        start = word[: max(_SHORTEST_START, len(word) // 2)]
        if len(start) >= _SHORTEST_START and _is_guessable(word):
            yield _SAME_START, self._holding(f"\n{start}")

    def misspellings(
        self, word: str, least_likeness: float = 0.66
    ) -> Iterator[tuple[float, Collection[str]]]:
        """Yield the stored words that are a letter or two away."""
        word = fold(word)
        if _is_guessable(word):
            for spelling, likeness, _ in process.extract(
                word,
                self._spellings,
                scorer=OSA.normalized_similarity,
                score_cutoff=least_likeness,
                limit=5,
            ):
                yield likeness**2, self._written[spelling]

    def sound_alikes(self, word: str) -> Iterator[tuple[float, Collection[str]]]:
        """Yield the stored words that speech-to-text could have turned into this one."""
        word = fold(word)
        if _is_guessable(word) and len(sound := _sounds([word])[0]) > 1:
            alike = self._by_sound.get(sound, [])
            for spelling, likeness, _ in process.extract(
                word, alike, scorer=OSA.normalized_similarity, limit=3
            ):
                sureness = min(1, likeness + 0.15 * len(sound))
                yield _SOUNDS_ALIKE * sureness, self._written[spelling]

    def _holding(self, part: str) -> list[str]:
        words: list[str] = []
        end = 0
        while (
            len(words) < _MOST_GUESSES and (found := self._joined.find(part, end)) >= 0
        ):
            end = self._joined.find("\n", found + 1)
            words += self._written[
                self._joined[self._joined.rfind("\n", 0, end) + 1 : end]
            ]
        return words

    @staticmethod
    def _add_stems(
        words: list[str], stemmer: Stemmer.Stemmer, by_stem: defaultdict[str, list[str]]
    ) -> None:
        for word, stem in zip(words, stemmer.stemWords(words), strict=True):
            by_stem[fold(stem)].append(word)


def _is_part(part: str, word: str) -> bool:
    """Tell a compound from chance, as short words often are: "bathroom", but not "content"."""
    return len(part) > _SHORTEST_PART or (
        word.startswith(part) or (word.endswith(part) and len(word) >= 2 * len(part))
    )


def _is_guessable(word: str) -> bool:
    if len(word) < 3:
        return _HAN_WORD.match(word) is not None
    return len(word) <= _LONGEST_WORD and not _DIGIT.search(word)
