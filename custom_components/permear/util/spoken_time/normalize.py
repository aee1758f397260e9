"""A text in the plain spelling that the grammar reads, once for each language."""

from collections.abc import Iterator
import re
import unicodedata

from ..words import fold
from .phrase import UnclearTime
from .vocabulary import LANGUAGES
from .vocabulary.german import GERMAN
from .vocabulary.past import LANGUAGES_OF_THE_PAST
from .vocabulary.shared import (
    DAY_PARTS,
    MONTHS,
    SHARED_IDIOMS,
    SHARED_WORDS,
    WEEKDAYS,
    Language,
)

_LONGEST_TEXT = 120
_LONGEST_PHRASE = 6
_ISO_T = re.compile(r"(?<=\d)t(?=\d)")
_ZONE = re.compile(
    r"(:\d\d(?:\.\d+)?|[ap]m) ?(?:(?:utc|gmt|z)? ?([+-]\d\d?):?(\d\d)?|utc|gmt|z)(?= |$)"
)
_ORDINAL = re.compile(r"(?<=\d)(?:(?:st|nd|rd|th|ten)\b|[ºª°])")
_SILENT = re.compile(r"['’]|[!?]+$")
_SEPARATOR = re.compile(
    r"(?<=[a-z])[-.]|(?<=\d)-(?=[a-z])|,(?!\d)|(?<!\d),|(?<=[a-z])/(?=[a-z])"
)
_TOKEN = re.compile(r"[0-9]+(?:[-:.,/][0-9]+)*(?:th\b|\.)?|[a-z]+|\S")
_ANY_WEEKDAY = "|".join(
    re.findall(r"\w+", fold(" ".join(it.weekdays for it in LANGUAGES)))
)
_WEEKDAY_RANGE = re.compile(
    rf"\b((?:{_ANY_WEEKDAY})s?)\.? ?- ?(?=(?:{_ANY_WEEKDAY})s?\b)"
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def _tokens(text: str) -> tuple[str, ...]:
    text = _ORDINAL.sub("th", " ".join(text.casefold().split()))
    text = fold(unicodedata.normalize("NFKC", _SILENT.sub("", text)))
    text = _ISO_T.sub(" ", text).replace("&", " and ").replace("@", " at ")
    text = _WEEKDAY_RANGE.sub(r"\1–", text)
    zone = []
    if (match := _ZONE.search(text)) and not _is_span(match):
        text = text[: match.end(1)] + text[match.end() :]
        zone = [f"utc{match[2] or '+0'}:{match[3] or 0}"]
    return (*_TOKEN.findall(_SEPARATOR.sub(" ", text)), *zone)


def _is_span(zone: re.Match[str]) -> bool:
    """Tell "9:00-10:00" from an offset, which comes with a name, a year or four digits."""
    return "-" in zone[0] and not re.search(r"utc|gmt|\d{4}", zone.string)


def _forms(listed: str) -> list[list[str]]:
    return [entry.split("/") for entry in listed.split()]


def _numbers(language: Language) -> Iterator[tuple[str, str]]:
    ones = _forms(language.numbers)
    for number, forms in enumerate(ones):
        yield from ((form, str(number)) for form in forms)
        if language.words is GERMAN.words:
            yield f"{forms[0]}einhalb", f"{number}.5"
            yield f"{forms[0]}mal", f"{number} times"
    ones[1] = language.one_in_compound.split("/")
    for tens, ten in enumerate(language.tens.split(), 2):
        yield ten, f"{tens}0"
        for number, forms in enumerate(ones[1:10], 1):
            for one in forms:
                yield language.compound.format(ten=ten, one=one), f"{tens}{number}"
    endings = ("", "n", "r") if language.words is GERMAN.words else ("",)
    for number, forms in enumerate(_forms(language.ordinals), 1):
        yield from ((form + end, f"{number}th") for form in forms for end in endings)


def _calendar(language: Language) -> Iterator[tuple[str, str]]:
    for month, forms in zip(MONTHS, _forms(language.months), strict=True):
        yield from ((form, month) for form in forms)
    for day, forms in zip(WEEKDAYS, _forms(language.weekdays), strict=True):
        yield from ((form, day) for form in forms)
        yield f"{forms[0]}s", f"every {day}"
        if language.words is GERMAN.words:  # Montagabend, montagabends
            yield f"{forms[0]}morgen", f"{day} morning"
            for part in DAY_PARTS.keys() & language.words.keys():
                for word in language.words[part].split(", "):
                    every = "every " if word.endswith("s") else ""
                    yield forms[0] + word, f"{every}{day} {part}"


class _Speller:
    """One language's phrases and idioms, ready to apply."""

    def __init__(self, language: Language) -> None:
        words = [
            (phrase, plain)
            for table in (SHARED_WORDS, language.words, language.past_words)
            for plain, phrases in table.items()
            for phrase in phrases.split(", ")
        ]
        self._phrases = {
            _tokens(spelling): plain
            for phrase, plain in (*_numbers(language), *_calendar(language), *words)
            for spelling in (phrase, phrase.translate(_UMLAUTS))
        }
        self.tokens = {token for phrase in self._phrases for token in phrase}
        self._idioms = [
            (re.compile(pattern), plain)
            for pattern, plain in (*language.idioms, *SHARED_IDIOMS)
        ]

    def spell(self, tokens: tuple[str, ...]) -> str | None:
        """Return the plain spelling, or None if a word is not of this language."""
        words = []
        while tokens:
            for size in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
                if (plain := self._phrases.get(tokens[:size])) is not None:
                    break
            else:
                plain = tokens[0]
                if not re.match(r"[0-9]|utc[+-]", plain):
                    return None
            words.append(plain)
            tokens = tokens[size:]
        # A `_` at the very end stays, so that a text that breaks off is refused.
        text = " ".join(filter(None, words)).replace("_ ", "")
        for pattern, plain in self._idioms:
            text = pattern.sub(plain, text)
        return text


_SPELLERS = [_Speller(language) for language in LANGUAGES]
_PAST_SPELLERS = [_Speller(language) for language in LANGUAGES_OF_THE_PAST]
_PAST_TOKENS = {token for speller in _PAST_SPELLERS for token in speller.tokens}


def may_be_of_a_period(word: str) -> bool:
    """Tell whether some language has a word in its phrases for the past."""
    return all(it in _PAST_TOKENS or it[0].isdigit() for it in _tokens(word))


def plain_spellings(text: str, *, past: bool = False) -> set[str]:
    """Return the text as each language that has all its words would read it."""
    if len(text) > _LONGEST_TEXT:
        raise UnclearTime
    if re.search(r"\de\d", text.lower()):  # 1e3 is not Portuguese for 1:03
        raise UnclearTime
    tokens = _tokens(text)
    spellers = _PAST_SPELLERS if past else _SPELLERS
    return {plain for speller in spellers if (plain := speller.spell(tokens))}
