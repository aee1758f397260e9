"""The numbers and times of day in a sentence, however they are spelled."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
import re

from ..util.spoken_time.grammar import CLOCK, read_clock
from ..util.spoken_time.normalize import plain_spellings
from ..util.spoken_time.phrase import UnclearTime
from ..util.spoken_time.vocabulary.shared import DAY_PARTS, PART
from ..util.words import fold

type Reading = int | timedelta
"""A number, or a time since midnight."""
type Figure = frozenset[Reading]
"""What some words may mean: "at five" is 5, 05:00 or 17:00."""

_DAY, _HALF_DAY = timedelta(days=1), timedelta(hours=12)
_LONGEST_TIME = 8
_TOKEN = re.compile(
    r"\d+(?:[:.,]\d+)*[ºª]?|[^\W\d_]+(?:['’.][^\W\d_]+)*|(?<=\d)-|[^\s-]"
)
_GLUED = re.compile(r"(?<=\d)(?:st|nd|rd|th|ten?)\b")
_THOUSANDS = re.compile(r"\d{1,3}(?:[.,]\d{3})+")
_TIME = re.compile(
    rf"(?:(?P<before>{PART}) at |at )?(?P<clock>{CLOCK})(?: (?:at |in )?(?P<after>{PART}))?"
)
_LEADS_TO_A_TIME = frozenset(
    "at from to until till by between and before after around about for um von bis ab"  # noqa: SIM905
    " gegen zwischen und vor nach a as das pelas ate entre e".split()
)
# These are more often other words, so they may stand for a number but claim none.
_MAYBE = (
    dict.fromkeys("a an um uma ein eine einen einem einer once einmal".split(), 1)  # noqa: SIM905
    | dict.fromkeys(("segundo", "segunda", "twice", "zweimal", "both", "beide"), 2)
    | {"quarto": 4, "quarta": 4, "quinta": 5, "sexta": 6}
)
_SCALES = dict.fromkeys(("hundred", "hundert"), 100) | dict.fromkeys(
    ("thousand", "tausend", "mil"), 1000
)
_GERMAN_SCALE = re.compile(r"(hundert|tausend)(?:und)?")
_HUNDREDS = (
    "cento duzent trezent quatrocent quinhent seiscent setecent oitocent novecent"
)
_ORDINALS = "sext setim oitav non decim"
# What the words for time have no need of.
_MORE_NUMBERS = (
    {
        stem + ending: 100 * number
        for number, stem in enumerate(_HUNDREDS.split(), 1)
        for ending in (("os", "as") if number > 1 else ("",))
    }
    | {
        stem + ending: number
        for number, stem in enumerate(_ORDINALS.split(), 6)
        for ending in "oa"
    }
    | {"second": 2, "dozen": 12, "dutzend": 12, "duzia": 12}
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
    tokens = _TOKEN.findall(_GLUED.sub("º", text))
    words = [fold(token.casefold()) for token in tokens]
    stated: list[Figure] = []
    rest: list[str] = []
    maybe: set[Reading] = set()
    at = 0
    while at < len(words):
        size, found = _figures_at(words, at)
        if not size:
            rest.append(tokens[at])
            if words[at] in _MAYBE and not _number_at(words, at + 1)[0]:
                maybe.add(_MAYBE[words[at]])
        stated += found
        at += size or 1
    return Figures(tuple(stated), " ".join(rest), frozenset(maybe).union(*stated))


def _figures_at(words: list[str], at: int) -> tuple[int, list[Figure]]:
    """Return how many words from here on are figures, and those figures."""
    size, numbers = _number_at(words, at)
    length, times = _time_at(words, at)
    if length > size or (times and ":" in words[at]):
        span = words[at : at + length]
        if length == 3 and span[1] == "to" and size and words[at - 1 : at] != ["at"]:
            # "Nine to five" is not 4:51.
            return 1, [frozenset({*numbers, *_hours(numbers[0])})]
        if span[-1] in ("h", "hora", "horas") and length == size + 1:
            return length, [frozenset({*times, *numbers})]  # It may be a length.
        return length, [times]
    if len(numbers) > 1:
        # 17.30 may be a time, a date or a price.
        return size, [frozenset({number, *times}) for number in numbers]
    is_hour = (at and words[at - 1] in _LEADS_TO_A_TIME) or words[
        at + size : at + size + 1
    ] in (["to"], ["bis"])
    return size, [frozenset({n, *(_hours(n) if is_hour else ())}) for n in numbers]


def _hours(number: int) -> set[timedelta]:
    time = timedelta(hours=min(number, 25))
    if time > _DAY:
        return set()
    return (
        {time % _DAY, (time + _HALF_DAY) % _DAY} if time <= _HALF_DAY else {time % _DAY}
    )


def _time_at(words: list[str], at: int) -> tuple[int, Figure]:
    """Return the longest run of words from here that is a time of day."""
    if words[at] in _LEADS_TO_A_TIME and words[at] != "a":
        return 0, frozenset()
    for size in range(min(_LONGEST_TIME, len(words) - at), 0, -1):
        span = words[at : at + size]
        if not (span[0][0].isalnum() and span[-1][0].isalnum()) or {",", "-"} & {*span}:
            continue
        if times := frozenset(_times(" ".join(span))):
            return size, times
    return 0, frozenset()


def _times(said: str) -> Iterator[timedelta]:
    # Portuguese "oito horas" is a time only after "às".
    for plain in _spellings(said) | _spellings(f"às {said}"):
        if (
            not (time := _TIME.fullmatch(plain))
            or plain.removeprefix("at ").isdecimal()
        ):
            continue
        with suppress(UnclearTime):
            clock = read_clock(time["clock"])
            found = {timedelta(seconds=seconds) % _DAY for seconds in clock.readings}
            if not clock.has_meridiem and re.match(
                r"(?:[1-9]|1[0-2])[:.]", time["clock"]
            ):
                found |= {(t + _HALF_DAY) % _DAY for t in found}
            part = time["before"] or time["after"]
            yield from (t for t in found if not part or _is_in(t, part))


def _is_in(time: timedelta, part: str) -> bool:
    _, first, last = DAY_PARTS[part]
    return any(first <= t / timedelta(hours=1) <= last for t in (time, time + _DAY))


def _number_at(words: list[str], at: int) -> tuple[int, list[int]]:
    """Return how many words from here are one number, and its groups of digits."""
    word = "".join(words[at : at + 1])
    if word[:1].isdecimal():
        digits = re.sub("[.,]", "", word) if _THOUSANDS.fullmatch(word) else word
        return 1, [int(group[:18]) for group in re.findall(r"\d+", digits)]
    end, total = at, 0
    while end < len(words):
        joins = int(total >= 100 and words[end] in ("and", "e"))
        size, values = _values_at(words, end + joins)
        if not size or (total and values[0] not in (100, 1000) and total % 100):
            break
        for value in values:
            if value in (100, 1000):
                total += (total % 1000 or 1) * value - total % 1000
            else:
                total += value
        end += joins + size
    return end - at, [total] if end > at else []


def _values_at(words: list[str], at: int) -> tuple[int, list[int]]:
    """Read one number below a hundred, or a word for a larger one in its parts."""
    if at >= len(words) or words[at] in _MAYBE or words[at][0].isdecimal():
        return 0, []
    for size in (3, 2):
        said = words[at : at + size]
        if len(said) == size and _value(said[0]) in range(20, 100, 10):
            value = _value(" ".join(said))
            if value is not None and value % 10:
                return size, [value]
    parts = filter(None, _GERMAN_SCALE.split(words[at]))
    values = [1 if part == "ein" else _value(part) for part in parts]
    return (0, []) if None in values else (1, [v for v in values if v is not None])


def _value(said: str) -> int | None:
    if known := _SCALES.get(said) or _MORE_NUMBERS.get(said):
        return known
    plain = (re.fullmatch(r"(\d+)(?:th| times)?", x) for x in _spellings(said))
    return next((int(found[1]) for found in plain if found), None)


def _spellings(said: str) -> set[str]:
    with suppress(UnclearTime):
        return plain_spellings(said)
    return set()
