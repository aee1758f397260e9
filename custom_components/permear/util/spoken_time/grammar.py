"""The grammar of plain spellings: pieces in any order, which must cover the whole text."""

from collections.abc import Callable, Iterator
import re
from typing import Any

from .normalize import plain_spellings
from .phrase import DAY, HOUR, MINUTE, Clock, Length, Phrase, UnclearTime
from .vocabulary.shared import DAY_PARTS, MONTH, MONTHS, PART, UNIT, WEEKDAY, WEEKDAYS

type _Fields = dict[str, Any]

_SECONDS = {"second": 1, "minute": MINUTE, "hour": HOUR, "h": HOUR}
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1, "overmorrow": 2}
_PERIODS_AHEAD = {"this": 0, "next": 1, "afternext": 2}
_NAMED_HOURS = {"noon": 12, "midnight": 24}
_LONGEST = 1e9  # seconds: far beyond any limit, and well within the calendar
_HALF_DAY = 12 * HOUR

_NUMBER = r"\d{1,9}(?:\.\d+|,\d\d?)?"
_TERM = rf"{_NUMBER} {UNIT}\b"
_LOOSE_MINUTES = r"(?:(?:(?<=hour)|(?<= h)) (?:and )?[0-5]?\d(?= |$))?"
LENGTH = rf"{_TERM}(?: (?:and )?{_TERM})*{_LOOSE_MINUTES}"
_DAY_LIST = rf"(?:{WEEKDAY}(?: (?:and |to )?{WEEKDAY})*|weekend)"
_CLOCK = re.compile(
    r"(?P<offsets>(?:[1-5]?\d (?:past|to) ){0,2})(?P<hour>\d\d?|noon|midnight)"
    r"(?:(?P<mark>[:.]| h | uhr | )(?P<minute>[0-5]\d|(?<=uhr )\d|(?<=:)\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d+)?))?(?: minute)?)?"
    r"(?: (?P<suffix>h|uhr|oclock))?(?: (?P<meridiem>am|pm))?"
)
CLOCK = re.sub(r"\?P<\w+>", "?:", _CLOCK.pattern)


def only[T](text: str, read: Callable[[str], T], *, past: bool = False) -> T:
    """Read a text in every language that can, and return what they agree on."""
    readings = (
        _unless_unknown(read, plain) for plain in plain_spellings(text, past=past)
    )
    return _single({reading for reading in readings if reading is not None})


def _unless_unknown[T](read: Callable[..., T], *texts: str) -> T | None:
    try:
        return read(*texts)
    except UnclearTime as err:
        if err.reason != "unknown":
            raise
        return None


def _single[T](readings: set[T]) -> T:
    if len(readings) != 1:
        raise UnclearTime("ambiguous" if readings else "unknown")
    return readings.pop()


def read_length(plain: str) -> Length:
    """Read a length, whose units go from large to small."""
    if not re.fullmatch(LENGTH, plain):
        raise UnclearTime
    months = days = seconds = 0.0
    order = [*reversed(_SECONDS | _DAYS | _MONTHS)]
    for number, unit in re.findall(rf"({_NUMBER})(?: ({UNIT})\b)?", plain):
        amount, name = float(number.replace(",", ".")), unit or "minute"
        name = "hour" if name == "h" else name
        if name not in order:
            raise UnclearTime
        order = order[order.index(name) + 1 :]
        months += amount * _MONTHS.get(name, 0)
        days += amount * _DAYS.get(name, 0)
        seconds += amount * _SECONDS.get(name, 0)
    if months % 1:
        raise UnclearTime("ambiguous")
    return Length(
        int(min(months, _LONGEST / (30 * DAY))),
        int(min(days, _LONGEST / DAY)),
        min(seconds + days % 1 * DAY, _LONGEST),
    )


def read_clock(plain: str) -> Clock:
    """Read a time of day.

    With a colon, a leading zero or an "h" it is on the 24-hour clock, unless it is
    "oclock". Otherwise one to six are likelier in the afternoon, and seven to eleven in
    the morning; "6 Uhr" and "halb sieben" are in the morning too.
    """
    if not (said := _CLOCK.fullmatch(plain)):
        raise UnclearTime
    hour = _NAMED_HOURS.get(said["hour"]) or int(said["hour"])
    rest = int(said["minute"] or 0) * MINUTE + float(said["second"] or 0)
    if rest and (said["offsets"] or not said["hour"].isdigit()):
        raise UnclearTime
    for minutes, way in re.findall(r"(\d+) (\w+)", said["offsets"]):
        rest += int(minutes) * MINUTE * (1 if way == "past" else -1)
    if meridiem := said["meridiem"]:
        if hour > 23 or (hour > 12 and meridiem == "am"):
            raise UnclearTime
        hour = hour % 12 + (12 if meridiem == "pm" else 0)
        return Clock(((hour * HOUR + rest) % DAY,), has_meridiem=True)
    seconds = hour * HOUR + rest
    if seconds < 0 or (seconds > DAY and said["hour"] != "midnight"):
        raise UnclearTime
    marks = {(said["mark"] or "").strip(), said["suffix"]}
    is_written = marks & {":", ".", "h"} and "oclock" not in marks
    if hour > 12 or said["hour"][0] in "0n" or is_written:
        return Clock((seconds,))
    early, late = seconds % _HALF_DAY, seconds % _HALF_DAY + _HALF_DAY
    if hour == 12 and not rest:
        return Clock((late, DAY))
    in_morning = seconds < _HALF_DAY and hour >= (6 if "uhr" in marks else 7)
    return Clock((early, late) if in_morning else (late, early))


def _clocks(plain: str) -> _Fields:
    # Without a word such as "at", 5.10 could as well be a date.
    if re.fullmatch(r"\d+\.\d+", plain):
        raise UnclearTime
    listed = [item.removeprefix("at ") for item in plain.split(" and ")]
    return {"clocks": tuple(map(read_clock, listed))}


def _weekdays(plain: str) -> tuple[int, ...]:
    days: list[int] = []
    for word, name in re.findall(rf"(to )?({WEEKDAY})", plain):
        day = WEEKDAYS.index(name)
        while word and (days[-1] + 1) % 7 != day:
            days.append((days[-1] + 1) % 7)
        days.append(day)
    return tuple(sorted(set(days))) or (5, 6)


def _date(day: str, month: str, year: str | None = None) -> _Fields:
    number = MONTHS.index(month) + 1 if month in MONTHS else int(month)
    if not (1 <= number <= 12 and 1 <= int(day) <= 31):
        raise UnclearTime
    fields: _Fields = {"monthdays": (int(day),), "month": number}
    if year:
        fields["year"] = int(year) + (2000 if len(year) == 2 else 0)
        if not 1900 <= fields["year"] < 9000:
            raise UnclearTime
    return fields


def _slashed_date(first: str, second: str, year: str | None) -> _Fields:
    if int(first) != int(second) and max(int(first), int(second)) <= 12:
        raise UnclearTime("ambiguous")
    day, month = sorted((first, second), key=int, reverse=True)
    return _date(day, month, year)


def _monthdays(plain: str) -> _Fields:
    days = [-1 if "last" in day else int(day[:-2]) for day in plain.split(" and ")]
    if not all(day and day <= 31 for day in days):
        raise UnclearTime
    return {"monthdays": tuple(days)}


def _step(count: str | None, unit: str) -> _Fields:
    number = {None: "1", "other": "2"}.get(count, count) or ""
    return {"step": read_length(f"{number.removesuffix('th')} {unit}")}


def _shift(length: str, way: str) -> _Fields:
    shift = read_length(length)
    return {"shift": shift if way == "after" else -shift}


def _weekday_ahead(which: str, days: str) -> _Fields:
    if which == "afternext":
        return {"weekdays": _weekdays(days), "which": "next", "shift": Length(days=7)}
    return {"weekdays": _weekdays(days), "which": which}


def _zone(sign: str, hours: str, minutes: str) -> _Fields:
    if int(hours) > 23 or int(minutes) > 59:
        raise UnclearTime
    return {"utc_offset": int(f"{sign}1") * (int(hours) * HOUR + int(minutes) * MINUTE)}


_MONTHDAY = r"(?:\d\d?th|last day)"
_PIECES: dict[str, Callable[..., _Fields]] = {
    r"now": lambda: {"now": True},
    rf"(?:in|after) ({LENGTH})(?: later)?": lambda it: {"ahead": read_length(it)},
    rf"({LENGTH}) later": lambda it: {"ahead": read_length(it)},
    rf"(?:at )?({LENGTH}) (before|after)(?! $)": _shift,
    rf"({'|'.join(_DAYS_AHEAD)})": lambda day: {"days_ahead": _DAYS_AHEAD[day]},
    r"(?:of |in )?(this|next|afternext) (week|month|year)": lambda which, unit: {
        "period": (unit, _PERIODS_AHEAD[which])
    },
    rf"(?:at )?({_DAY_LIST})": lambda days: {"weekdays": _weekdays(days)},
    rf"(this|next|afternext) ({_DAY_LIST})": _weekday_ahead,
    rf"(?:([1-5])th|last) ({WEEKDAY}(?: to fri)?)": lambda nth, days: {
        "nth": int(nth or -1),
        "weekdays": _weekdays(days),
    },
    rf"(?![1-5]th {WEEKDAY})({_MONTHDAY}(?: and {_MONTHDAY})*)": _monthdays,
    r"(?:of |in )?(?:1 )?month(?<!in 1 month)": lambda: {"in_month": True},
    rf"(?:of |in )?({MONTH})": lambda month: {"month": MONTHS.index(month) + 1},
    rf"(?:in )?(\d\d?)(?:th)? (?:of )?({MONTH})(?: (\d{{4}}))?": _date,
    rf"({MONTH}) (\d\d?)(?:th)?(?: (\d{{4}}))?": lambda m, d, y: _date(d, m, y),
    r"(?:in )?(\d{4})[-/.](\d\d?)[-/.](\d\d?)": lambda y, m, d: _date(d, m, y),
    r"(?:in )?(\d\d?)\.(\d\d?)\.(\d{4}|\d\d)?": _date,
    r"(\d\d?)[-/](\d\d?)[-/](\d{4})": _slashed_date,
    r"(\d\d?)/(\d\d?)()": _slashed_date,
    rf"((?:at )?{CLOCK}(?: and (?:at )?{CLOCK})*)": _clocks,
    # Once more without the minutes, which may be a day: "at 9 13 March".
    r"(at \d\d?)": _clocks,
    rf"(?:at |in )?({PART}(?: and (?:at |in )?{PART})*)": lambda parts: {
        "parts": tuple(word for word in parts.split() if word in DAY_PARTS)
    },
    rf"this ({PART})": lambda part: {"days_ahead": 0, "parts": (part,)},
    r"(?:at )?(sunrise|sunset)": lambda event: {"sun": event},
    r"utc([+-])(\d+):(\d+)": _zone,
    rf"(?:at )?every(?= {_DAY_LIST}| {PART}| \d+th| last| sun| \d+ {MONTH}| {MONTH})": (
        lambda: {"every": True}
    ),
    rf"(?:of |in )?every (?:(other|\d+th) )?({UNIT})": _step,
    rf"every ({LENGTH})": lambda length: {"step": read_length(length)},
    rf"every (?:other|2th) (?!mon to fri)({_DAY_LIST})": lambda days: {
        "step": Length(days=14),
        "weekdays": _weekdays(days),
    },
    rf"except (?:at )?({_DAY_LIST})": lambda days: {"but": _weekdays(days)},
    r"([1-9]\d{0,3}) times": lambda count: {"count": int(count)},
}
_COMPILED = [(re.compile(f"{pattern} "), read) for pattern, read in _PIECES.items()]


def _covers(plain: str, start: int, fields: _Fields) -> Iterator[Phrase]:
    """Yield every way in which pieces cover the rest of the text."""
    if start == len(plain):
        yield Phrase(**fields)
    for pattern, read in _COMPILED:
        if (
            (match := pattern.match(plain, start))
            and (more := _unless_unknown(read, *match.groups()))
            and not more.keys() & fields.keys()
        ):
            yield from _covers(plain, match.end(), fields | more)


def _is_whole(phrase: Phrase) -> bool:
    """Tell whether no piece lacks another that it depends on."""
    monthly = bool(phrase.step and phrase.step.months)
    in_month = phrase.in_month or bool(phrase.month or phrase.period) or monthly
    if (phrase.month or phrase.in_month) and not (phrase.monthdays or phrase.nth):
        return False
    if phrase.nth and not in_month and not (phrase.every and abs(phrase.nth) == 1):
        return False
    if phrase.weekdays and not phrase.nth and phrase.in_month:
        return False
    if phrase.weekdays and phrase.monthdays and (phrase.every or phrase.step):
        return False
    return not (phrase.sun and phrase.clocks) and (
        phrase.utc_offset is None or bool(phrase.clocks)
    )


def read_phrase(plain: str) -> Phrase:
    """Read a plain spelling, which must have exactly one meaning."""
    return _single(set(filter(_is_whole, _covers(f"{plain} ", 0, {}))))
