"""The templates of each language, and the ways in which they fit a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
import re
from typing import Any

from homeassistant.util.yaml import load_yaml_dict

from ..util.words import fold
from .templates import Keys, Slots, Template, Vocabulary

_FOLDER = Path(__file__).with_name("languages")
_MOST_WORDS = 60
_SILENT = re.compile(r"[\W_]+")
_AROUND = " ,.!?:;"


def keys_of(text: str) -> Keys:
    """Return a text's words, without case, accents or punctuation."""
    return tuple(filter(None, map(_key, text.split())))


def _key(word: str) -> str:
    return _SILENT.sub("", fold(word.casefold()))


@dataclass(frozen=True, slots=True)
class Match:
    """One way to read a sentence. The words in its open slots are as they were said."""

    intent: str
    slots: dict[str, str]
    language: Language
    is_question: bool
    set_apart: frozenset[str]
    """The slots that come after a comma or a colon, or that begin the sentence and come before one."""
    text: str

    def says_first(self, one: str, other: str) -> bool:
        """Tell whether one slot comes before another."""
        order = list(self.slots)
        return order.index(one) < order.index(other)


class Language:
    """One language's templates and word lists."""

    def __init__(self, source: dict[str, Any]) -> None:
        self._words = {
            name: sorted(map(keys_of, listed.split(",")), key=len, reverse=True)
            for name, listed in source["words"].items()
        }
        vocabulary = Vocabulary(source["rules"], source["lists"])
        self._templates = [
            (intent, Template(text, vocabulary))
            for intent, texts in source["intents"].items()
            for text in texts
        ]

    def has(self, name: str, text: str) -> bool:
        """Tell whether a text holds a phrase of a word list."""
        spaced = f" {' '.join(keys_of(text))} "
        return any(f" {' '.join(phrase)} " in spaced for phrase in self._words[name])

    def is_one_of(self, name: str, text: str) -> bool:
        """Tell whether a text is a phrase of a word list."""
        return keys_of(text) in self._words[name]

    def leading(self, name: str, keys: Keys) -> int:
        """Return how many words at the start are a phrase of a word list."""
        return next((len(p) for p in self._words[name] if keys[: len(p)] == p), 0)

    def trailing(self, name: str, keys: Keys) -> int:
        """Return how many words at the end are a phrase of a word list."""
        return next((len(p) for p in self._words[name] if keys[-len(p) :] == p), 0)

    def matches(self, said: Sequence[str], keys: Keys) -> Iterator[Match]:
        """Yield each reading of some words, less the courtesies around them."""
        start, end, is_question = 0, len(keys), said[-1].endswith("?")
        while (asking := self.leading("asking", keys[start:])) or (
            polite := self.leading("courtesy", keys[start:])
        ):
            start += asking or polite
            is_question = is_question and not asking
        while polite := self.trailing("courtesy", keys[start:end]):
            end -= polite
        said, keys = said[start:end], keys[start:end]
        spaced = "".join(f"{key} " for key in keys)
        for intent, template in self._templates:
            if template.outline.fullmatch(spaced):
                for found in template.fits(keys):
                    slots = {
                        name: " ".join(said[slot]).strip(_AROUND)
                        if isinstance(slot, slice)
                        else slot
                        for name, slot in found.items()
                    }
                    yield Match(
                        intent,
                        slots,
                        self,
                        is_question,
                        _set_apart(found, said),
                        spaced,
                    )


def _set_apart(slots: Slots, said: Sequence[str]) -> frozenset[str]:
    pauses = {
        position + 1
        for position, word in enumerate(said)
        if word.endswith((",", ":", "."))
    }
    pauses.discard(len(said))
    return frozenset(
        name
        for name, slot in slots.items()
        if isinstance(slot, slice)
        and (
            slot.start in pauses if slot.start else max(pauses, default=0) >= slot.stop
        )
    )


class Grammar:
    """Every language's templates."""

    def __init__(self) -> None:
        files = sorted(_FOLDER.glob("*.yaml"))
        self._languages = [Language(load_yaml_dict(file)) for file in files]

    def matches(self, sentence: str) -> list[Match]:
        """Return each reading of a sentence, in any language."""
        said = sentence.split(maxsplit=_MOST_WORDS)
        if len(said) > _MOST_WORDS:
            return []
        words: list[str] = []
        for word in said:
            if _key(word) or not words:
                words.append(word)
            else:  # A dash or an emoji stays with the word before it.
                words[-1] += f" {word}"
        if not (words and all(keys := tuple(map(_key, words)))):
            return []
        return [
            m for language in self._languages for m in language.matches(words, keys)
        ]


@cache
def load_grammar() -> Grammar:
    """Return the grammar, which is read from the disk once."""
    return Grammar()
