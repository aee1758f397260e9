"""Whether a text repeats a memory nearly word for word."""

from collections.abc import Iterable
import re

from ..util.words import is_filler, sentences, split_words, stem, stems
from .model import Memory, summarize

GAP = "…"

# A run this long is a quotation, even if the sentence was cut short or goes on.
_LONGEST_RUN = 8
_SHORTEST_PART = 3
_DENIALS = frozenset({"not", "t", "no"})
_EMPHASIS = stems("really very also still wirklich sehr auch muito também")
_FIRST_PERSON = re.compile(r"\b(?:i|my|ich|meine?|eu|meu|minha)\b", re.IGNORECASE)


def sentences_of(memory: Memory) -> list[str]:
    """Return the sentences that would give a memory away."""
    parts = sentences(memory.content)
    if memory.description != summarize(memory.content):
        parts.append(memory.description)
    long = [part for part in parts if len(_words(part)) >= _SHORTEST_PART]
    return long or [memory.content]


class Repeats:
    """The test for texts that have a sentence's words, in its order and with none between.

    So "Bob likes jazz" does not repeat "Bob likes coffee", and "I like coffee" does
    if Bob said it.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[tuple[str, ...]] = set()
        for words in map(_words, texts):
            self._runs.update(_runs(words, min(len(words), _LONGEST_RUN)))
        self._lengths = set(map(len, self._runs))

    def __call__(self, text: str, speaker: str | None = None) -> bool:
        """Tell whether a text repeats one of the sentences."""
        name = (speaker or "").partition(" ")[0]
        if name and self(_FIRST_PERSON.sub(lambda _: name, text)):
            return True
        words = _words(text)
        return any(
            not self._runs.isdisjoint(_runs(words, length))
            for length in self._lengths
            # One word alone is a repeat only as the whole text, or if it is a code.
            if length > 1 or len(words) == 1
        ) or any((word,) in self._runs for word in words if _is_code(word))

    @property
    def clues(self) -> tuple[set[str], int]:
        """Return the stems that repeats are made of, and how many a repeat has at least."""
        fewest = min((len(set(run)) for run in self._runs), default=1)
        return {root for run in self._runs for root in run}, max(fewest, 1)

    def redact(self, text: str) -> str:
        """Return a text with a gap for each sentence that repeats a memory."""
        if not self(text):
            return text
        kept = "".join(f"{GAP} " if self(s) else s for s in sentences(text))
        return GAP if self(kept) else kept.strip()


def _words(text: str) -> list[str]:
    return [
        root
        for word in split_words(text)
        if (word in _DENIALS or not is_filler(word))
        and (root := stem(word)) not in _EMPHASIS
    ]


def _runs(words: list[str], length: int) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def _is_code(word: str) -> bool:
    return len(word) >= 4 and not word.isalpha()
