"""The numbers, dates and times of day in a sentence, however they are spelled."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
import re

from ..util.spoken_time.grammar import CLOCK, read_clock
from ..util.spoken_time.phrase import UnclearTime
from ..util.spoken_time.vocabulary.shared import DAY_PARTS, MONTHS, PART
from ..util.words import fold
from .numbers import SOMETIMES_NUMBERS, number_at, spellings

type Reading = float | timedelta | tuple[float, float]
"""A number, a time since midnight, or a day and its month."""
type Figure = frozenset[Reading]
"""What some words may mean: "at five" is 5, 05:00 or 17:00."""

_DAY, _HALF_DAY = timedelta(days=1), timedelta(hours=12)
_LONGEST_TIME = 8
_TOKEN = re.compile(
    r"\d+(?:[:.,/]\d+)*[ºª]?|[^\W\d_]+(?:['’.][^\W\d_]+)*|(?<=\d)-|°[CF]\b|[^\s-]"
)
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|ten?)\b")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
_TIME = re.compile(
    rf"(?:(?P<before>{PART}) at |at )?(?P<clock>{CLOCK})(?: (?:at |in )?(?P<after>{PART}))?"
)
_ON_TWELVE_HOURS = re.compile(r"(?:[1-9]|1[0-2])[:.]")
_LEADS_TO_A_TIME = frozenset(
    "at from to until till by between and before after around about um von bis ab"  # noqa: SIM905
    " gegen zwischen und vor nach a as das pelas ate entre e".split()
)


@dataclass(frozen=True, slots=True)
class Figures:
    """A text, taken apart into its figures and its other words."""

    stated: tuple[Figure, ...]
    rest: str
    readings: frozenset[Reading]
    """All that the text could be taken to say."""

    def are_among(self, other: Figures) -> bool:
        """Tell whether another text has each of these figures."""
        return all(figure & other.readings for figure in self.stated)


def figures_in(text: str) -> Figures:
    """Find a text's numbers, ordinals and times, in digits or in words."""
    tokens = _TOKEN.findall(_ORDINAL_ENDING.sub("º", text))
    words = [fold(token.casefold()) for token in tokens]
    stated: list[Figure] = []
    rest: list[str] = []
    implied: set[Reading] = set()
    at = 0
    while at < len(words):
        size, found = _figures_at(words, at)
        if not size and words[at][0] != "°":
            rest.append(tokens[at])
        implied.update(_implied_at(words, at))
        stated += found
        at += size or 1
    readings = implied.union(*stated)
    named = {plain for word in rest if len(word) > 2 for plain in spellings(word)}
    dates = {
        (day, number)
        for number, month in enumerate(MONTHS, 1)
        for day in range(1, 32)
        if month in named and day in readings
    }
    return Figures(tuple(stated), " ".join(rest), frozenset(readings | dates))


def _implied_at(words: list[str], at: int) -> Iterator[float]:
    """Yield the 1 of "a dog", or the year of "nineteen eighty"."""
    size, first = number_at(words, at)
    more, second = number_at(words, at + (size or 1))
    if words[at] in SOMETIMES_NUMBERS and not more:
        yield SOMETIMES_NUMBERS[words[at]]
    if more and first in (19, 20):
        yield 100 * first + second


def _figures_at(words: list[str], at: int) -> tuple[int, list[Figure]]:
    """Return how many words from here on are figures, and those figures."""
    size, numbers = _numbers_at(words, at)
    length, times = _time_at(words, at)
    before, after = "".join(words[at - 1 : at]), "".join(words[at + size :][:1])
    # "From nine to five" is not 4:51.
    starts_a_span = bool(size) and after in ("to", "bis") and before != "at"
    if ":" in words[at]:
        length, times = _time_at([words[at]], 0) if starts_a_span else (length, times)
        if times:
            return length, [times]
    if length > size and not starts_a_span:
        may_be_a_length = after in ("h", "hora", "horas") and length == size + 1
        return length, [times.union(*numbers) if may_be_a_length else times]
    if before in _LEADS_TO_A_TIME or starts_a_span:
        own = times if length == size else ()
        numbers = [f.union(own, *map(_as_hour, f)) for f in numbers]
    return size, numbers


def _numbers_at(words: list[str], at: int) -> tuple[int, list[Figure]]:
    word = words[at]
    if not word[0].isdecimal():
        size, number = number_at(words, at)
        return size, [frozenset({number})] if size else []
    digits = re.sub("[.,]", "", word) if _THOUSANDS.fullmatch(word) else word
    first, *more = groups = re.findall(r"\d+", digits)
    if not more or ":" in word or len(more) > 2:
        return 1, [frozenset({float(group)}) for group in groups]
    # 3.10 may be a decimal or a date, and 3/10 a date either way round.
    day = float(first), float(more[0])
    other = day[::-1] if "/" in word else float(f"{first}.{more[0]}")
    return 1, [frozenset({day, other}), *(frozenset({float(x)}) for x in more[1:])]


def _as_hour(number: Reading) -> set[timedelta]:
    if not isinstance(number, float) or number not in range(25):
        return set()
    time = timedelta(hours=number)
    return {time % _DAY, (time + _HALF_DAY) % _DAY} if number <= 12 else {time % _DAY}


def _time_at(words: list[str], at: int) -> tuple[int, Figure]:
    """Return the longest run of words from here that is a time of day."""
    if words[at] in _LEADS_TO_A_TIME:
        return 0, frozenset()
    for size in range(min(_LONGEST_TIME, len(words) - at), 0, -1):
        span = words[at : at + size]
        is_unbroken = all(word[0].isalnum() for word in span)
        if is_unbroken and (times := frozenset(_times(" ".join(span)))):
            # A first word that adds nothing, such as "on", may lead to a date.
            is_idle = size > 1 and times == frozenset(_times(" ".join(span[1:])))
            return (0, frozenset()) if is_idle else (size, times)
    return 0, frozenset()


def _times(said: str) -> Iterator[timedelta]:
    # Portuguese "oito horas" is a time only after "às".
    for plain in spellings(said) | spellings(f"às {said}"):
        time = _TIME.fullmatch(plain)
        if not time or plain.removeprefix("at ").isdecimal():
            continue
        with suppress(UnclearTime):
            clock = read_clock(time["clock"])
            found = {timedelta(seconds=seconds) % _DAY for seconds in clock.readings}
            if not clock.has_meridiem and _ON_TWELVE_HOURS.match(time["clock"]):
                found |= {(t + _HALF_DAY) % _DAY for t in found}
            part = time["before"] or time["after"]
            yield from (t for t in found if not part or _is_in(t, part))


def _is_in(time: timedelta, part: str) -> bool:
    _, first, last = DAY_PARTS[part]
    return any(first <= t / timedelta(hours=1) <= last for t in (time, time + _DAY))
