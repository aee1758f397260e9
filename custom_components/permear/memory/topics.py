"""Whether a text is about a topic: it has each of the topic's words, in some form."""

from typing import override

from ..util.words import fold, is_filler, split_words, stem
from .repeats import Repeats

# Stems are too coarse to delete by: Christine would go with Christmas.
_ENDINGS = {
    "en": (("", "s"), ("y", "ies"), *((end, f"{end}es") for end in "sxzho")),
    "de": (("", "s"), ("", "es"), ("", "e"), ("", "en"), ("", "n"), ("", "er")),
    "pt": (("", "s"), ("", "es"), ("ao", "oes"), ("ao", "aes"), ("m", "ns")),
}
_SHORTEST_FORM = 3
_SHORTEST_IN_COMPOUND = 7


class Topic(Repeats):
    """The test for texts that mention a topic. It serves wherever repeats are looked for."""

    def __init__(self, text: str, language: str) -> None:
        super().__init__(())
        endings = _ENDINGS.get(language[:2], _ENDINGS["en"])
        words = {fold(word) for word in split_words(text) if not is_filler(word)}
        self._forms = [_forms(word, endings) for word in words]

    @property
    def is_empty(self) -> bool:
        """Tell whether it names nothing."""
        return not self._forms

    @property
    @override
    def clues(self) -> tuple[set[str], int]:
        """Return the stems that mentions are made of, and how many a mention has at least."""
        stems = [{stem(form) for form in forms} for forms in self._forms]
        every = set[str]().union(*stems)
        return every, len(stems) if len(every) == sum(map(len, stems)) else 1

    @override
    def __call__(self, text: str, speaker: str | None = None) -> bool:
        """Tell whether a text mentions the topic."""
        words = set(map(fold, split_words(text)))
        return not self.is_empty and all(_has(words, forms) for forms in self._forms)


def _forms(word: str, endings: tuple[tuple[str, str], ...]) -> set[str]:
    """Return a word with what may be its singular and its plural."""
    forms = {word}
    for one, many in endings if word.isalpha() else ():
        for old, new in ((one, many), (many, one)):
            root = word.removesuffix(old)
            if word.endswith(old) and len(root + new) >= _SHORTEST_FORM:
                forms.add(root + new)
    return forms


def _has(words: set[str], forms: set[str]) -> bool:
    starts = tuple(form for form in forms if len(form) >= _SHORTEST_IN_COMPOUND)
    return any(word in forms or word.startswith(starts) for word in words)
