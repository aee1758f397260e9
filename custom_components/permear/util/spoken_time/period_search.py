"""A period amid other words, where "may" and "spring" are likelier something else."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby
import re

from ..words import fold
from .grammar import LENGTH
from .normalize import may_be_of_a_period, plain_spellings
from .past_calendar import WHICH, YEAR, YEARLY
from .periods import Period, parse_period
from .phrase import UnclearTime
from .vocabulary.shared import MONTH, PART, WEEKDAY

_LONGEST_SENTENCE = 500
_MOST_WORDS = 10
_MOST_TRIES = 60
_WORD = re.compile(r"\w+(?:[-'’:./+]\w+)*(?:(?<=\d)\.(?= \w))?|–")

_SURELY_PAST = re.compile(
    rf"\b(?:yesterday|ereyesterday|{LENGTH} ago|since (?!\d+$)"
    rf"|(?:last|recent|beforelast) (?!second|minute|day$)|{YEARLY} (?:of )?{YEAR})"
    rf"|{YEAR}-\d\d|\d\.{YEAR}"
)
_MAYBE_PAST = re.compile(
    rf"\btoday|\bthis (?:{PART}|{YEARLY}|{WEEKDAY}|week|month|year)"
    rf"|\d(?:th)? (?:of )?{MONTH}|{MONTH} \d|(?:opening|middle|closing) {YEARLY}"
    rf"|^(?:in|before) (?:year )?{YEAR}$"
)
_NAME = re.compile(rf"\b(?:{YEARLY}|{WEEKDAY}|weekend)\b")
_TAKES_ON = re.compile(rf"\d|{_NAME.pattern}")
_LASTING = re.compile(r"\b(?:does|will|can|should)\b.*(?<! the) last \d", re.IGNORECASE)
_OPENERS = frozenset(
    "in on at over during from between before after im am an zu von vom zwischen vor"  # noqa: SIM905
    " nach em no na de entre durante antes depois".split()
)
# Short forms of days and months that are everyday words too.
_EVERYDAY = re.compile(
    r"\b(?:sun|sat|wed|mon|mar|set|out|ter|sex|dom|do|di|mi|mo|ago)$"
)
# These name a weekday or a number: "na segunda gaveta".
_ORDINAL = re.compile(r"\b(?:segunda|quarta|quinta|sexta)$")
_LOOSE_END = re.compile(
    r"\b(?:the|on|in|at|der|die|das|den|dem|an|zu|am|o|os|de|da|no|na)$"
)
_OF_THE_FUTURE = re.compile(
    r"\b(?:will|shall|going to|gonna|remind|tonight|next|every|\w+['’]ll"
    r"|wird|werden?|wirst|soll|erinnere?|nachste[nrs]?|jede[nrs]?"
    r"|vai|vou|vamos|sera|lembre|proxim[oa]|que vem|tod[oa])\b"
)


def find_period(
    sentence: str, now: datetime, *, southern: bool = False
) -> tuple[Period, str] | None:
    """Return the past period that a sentence names, and the sentence without it."""
    if len(sentence) > _LONGEST_SENTENCE or _LASTING.search(sentence):
        return None
    looks_ahead = bool(_OF_THE_FUTURE.search(fold(sentence)))
    spans = sorted(_stretches(sentence), key=lambda span: span[0] - span[1])
    for start, end in spans[:_MOST_TRIES]:
        words, after = sentence[start:end], sentence[end:]
        with suppress(UnclearTime):
            if _names_the_past(words, after, looks_ahead=looks_ahead):
                period = parse_period(words, now, southern=southern)
                return period, f"{sentence[:start].rstrip()}{after}".strip(" ,")
    return None


def _stretches(sentence: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each row of words that the vocabulary knows."""
    words = _WORD.finditer(sentence)
    for known, group in groupby(words, lambda word: may_be_of_a_period(word[0])):
        row = list(group) if known else []
        for index, first in enumerate(row):
            for last in row[index : index + _MOST_WORDS]:
                yield first.start(), last.end()


def _names_the_past(words: str, after: str, *, looks_ahead: bool) -> bool:
    folded = fold(words)
    if _LOOSE_END.search(folded):
        return False
    spellings = plain_spellings(words, past=True)
    # In "was it on yesterday", the "on" belongs to the heating.
    if folded.startswith("on ") and not any(map(_TAKES_ON.match, spellings)):
        return False
    if any(map(_SURELY_PAST.search, spellings)):
        # "The last day of school" and "the last week in May" are not counted from now.
        return not re.match(r" of\b", after) or not re.search(rf"{WHICH} \w+$", folded)
    if looks_ahead or _EVERYDAY.search(folded):
        return False
    if _ORDINAL.search(folded) and re.match(r" \w", after):
        return False
    opened = folded.split()[0] in _OPENERS
    return any(
        _MAYBE_PAST.search(plain) or (opened and _NAME.search(plain))
        for plain in spellings
    )
