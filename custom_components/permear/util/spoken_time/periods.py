"""Stretches of the past, from what a person or a model wrote."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
import re

from .grammar import CLOCK, LENGTH, only, read_length, read_phrase
from .moments import on_clock, times_of_day
from .past_calendar import PastCalendar
from .phrase import HOUR, Length, Phrase, UnclearTime
from .vocabulary.shared import MONTH, PART, UNIT

# In UTC, since local times compare by the wall clock. A moment starts where it ends.
type _Span = tuple[datetime, datetime]

_BEGINNING = datetime(1970, 1, 2, tzinfo=UTC)
_LONGEST_AGO = timedelta(days=30 * 366)  # `read_length` cuts off a little later
_AROUND_A_MOMENT = timedelta(minutes=30)
_HOURS = {
    "early": (0, 6),
    "morning": (0, 12),
    "forenoon": (6, 12),
    "midday": (11, 14),
    "afternoon": (12, 18),
    "teatime": (16, 19),
    "evening": (18, 24),
    "night": (18, 30),
    "late": (18, 30),
}
_PART = rf"(?:(?:at|in) )?{PART}"
_TIME = rf"(?:{_PART} )?(?:at )?{CLOCK}(?: {_PART})?(?: utc\S+)?|{_PART}"
_DAY_THEN_TIME = re.compile(rf"(?:(?P<day>.+?) )??(?P<time>{_TIME})")
_TIME_THEN_DAY = re.compile(rf"(?P<time>{_TIME}) (?P<day>.+)")
_ROLLING = re.compile(
    rf"(?:(?:in|for|of|at) )?(?:(?:(?:recent|last|since) )?({LENGTH})"
    rf"|recent ({UNIT})|last (hour|minute|day))"
)
_AGO = re.compile(rf"({LENGTH}) ago")
_DASH = re.compile(r"\s-\s|\.\.+|(?<=-\d\d)/(?=\d{4}-)")
_RANGE_WORD = re.compile(r" (?:to|until|through|and|at) ")


@dataclass(frozen=True, slots=True)
class Period:
    """A stretch of the past in local time, which does not include its end.

    Convert both to UTC before subtracting them: local times ignore a clock change.
    """

    start: datetime
    end: datetime


def parse_period(text: str, now: datetime, *, southern: bool = False) -> Period:
    """Read a period that has begun, and cut it off at now.

    "March" is the latest that has begun, and "last March" the latest that is over.
    "Last week" runs from Monday to Sunday, and "the past week" up to now. Seasons are
    three whole months, and a night lasts from 18:00 to 06:00.
    """
    reader = _Reader(now, southern)
    text = _DASH.sub(" – ", text.replace("_", " ").strip())
    try:
        start, end = only(text, reader.period, past=True)
    except UnclearTime:
        raise
    except (OverflowError, ValueError) as err:  # before the calendar's first year
        raise UnclearTime from err
    if start > reader.utc_now:
        raise UnclearTime("future")
    start, end = max(start, _BEGINNING), min(end, reader.utc_now)
    if end < start:
        raise UnclearTime
    return Period(start.astimezone(now.tzinfo), end.astimezone(now.tzinfo))


class _Reader:
    """The reader of plain spellings as periods, as of one moment."""

    def __init__(self, now: datetime, southern: bool) -> None:
        self._now = now
        self._southern = southern
        self.utc_now = now.astimezone(UTC)

    def period(self, plain: str) -> _Span:
        """Read a whole period."""
        if plain == "ever":
            return _BEGINNING, self.utc_now
        if match := _ROLLING.fullmatch(plain):
            length = read_length(match[1] or f"1 {match[2] or match[3]}")
            return self._back(length), self.utc_now
        with suppress(UnclearTime):
            return self._range(plain)
        match plain.partition(" "):
            case ("since" | "from", _, rest):
                return self._latest(rest)[0], self.utc_now
            case ("after", _, rest):
                return self._latest(rest)[1], self.utc_now
            case ("before", _, rest):
                return _BEGINNING, self._latest(rest)[0]
            case ("until", _, rest):
                return _BEGINNING, self._latest(rest)[1]
        if match := _AGO.fullmatch(plain):
            return self._around(read_length(match[1]))
        start, end = self._latest(plain)
        if start == end:
            return start - _AROUND_A_MOMENT, end + _AROUND_A_MOMENT
        return start, end

    def _back(self, length: Length) -> datetime:
        day = self._now - length.on_calendar if length.on_calendar else self._now
        return day.astimezone(UTC) - length.on_clock

    def _around(self, ago: Length) -> _Span:
        """Place "two weeks ago", which is as rough as its unit."""
        then = self._back(ago)
        if self.utc_now - then > _LONGEST_AGO:
            raise UnclearTime
        if ago.seconds:
            return then - _AROUND_A_MOMENT, then + _AROUND_A_MOMENT
        day = then.astimezone(self._now.tzinfo).date()
        if ago.months:
            unit = "month" if ago.months % 12 else "year"
            return self._whole(*PastCalendar(day, day, False).unit_back(unit, 0))
        slack = timedelta(days=0 if ago.days % 7 else 3)
        return self._whole(day - slack, day + slack + timedelta(days=1))

    def _range(self, plain: str) -> _Span:
        """Place "from March to May", where either end may lend the other its year or day."""
        plain = re.sub(r"^(?:from|between|since) ", "", plain)
        plain = re.sub(r" (?:from|between) ", " ", plain)
        plain = re.sub(
            rf"^(?:day )?(\d\d?)(?:th)?( \w+ \d\d?(?:th)? (?:of )?({MONTH}))",
            r"\1 \3\2",
            plain,
        )
        plain = re.sub(rf"^(({MONTH}) \d\d?(?:th)? \w+) (?=\d\d?\b)", r"\1 \2 ", plain)
        for word in _RANGE_WORD.finditer(plain):
            first, last = plain[: word.start()], plain[word.end() :]
            if (
                word[0] == " at "
                and re.match(_TIME, last)
                and not re.search(MONTH, last)
            ):
                continue  # "Monday at 5" is no range, unlike "de março a maio"
            with suppress(UnclearTime):
                return self._between(first, last)
        raise UnclearTime

    def _between(self, first: str, last: str) -> _Span:
        """Return the latest start that has an end after it, with the nearest such end."""
        for by in (self.utc_now, self._latest(last)[1] - timedelta.resolution):
            start = self._latest(first, by)[0]
            if ends := [end for _, end in self._spans(last, start) if end > start]:
                return start, min(ends)
        raise UnclearTime

    def _latest(self, plain: str, by: datetime | None = None) -> _Span:
        """Return the last span that had begun by a moment, or else the first."""
        by = by or self.utc_now
        if not (spans := self._spans(plain, by)):
            raise UnclearTime
        return max((span for span in spans if span[0] <= by), default=min(spans))

    def _spans(self, plain: str, near: datetime) -> list[_Span]:
        """Return what one name for a time can mean, around a moment."""
        if plain == "now":
            return [(self.utc_now, self.utc_now)]
        if match := _AGO.fullmatch(plain):
            ago = read_length(match[1])
            then = self._back(ago)
            return [(then, then) if ago.seconds else self._around_day(then)]
        if re.match(r"(?:next|afternext|tomorrow|overmorrow)\b", plain):
            raise UnclearTime("future")
        plain = re.sub(
            r"^(?:in )?(?:last|recent) (?=night|late|evening)", "yesterday ", plain
        )
        plain = re.sub(rf"^(?:in )?this (?={PART})", "today ", plain)
        day = near.astimezone(self._now.tzinfo).date()
        calendar = PastCalendar(self._now.date(), day, self._southern)
        try:
            return [self._whole(*days) for days in calendar.days(plain)]
        except UnclearTime as err:
            if err.reason != "unknown":
                raise
        for pattern in (_DAY_THEN_TIME, _TIME_THEN_DAY):
            if match := pattern.fullmatch(plain):
                with suppress(UnclearTime):
                    return self._timed(calendar, match["day"], match["time"])
        raise UnclearTime

    def _timed(self, calendar: PastCalendar, day: str | None, time: str) -> list[_Span]:
        """Place a time of day or a part of the day, on the day that is named or on any."""
        said = read_phrase(time)
        days = [calendar.near + timedelta(days=n) for n in (-1, 0, 1)]
        if day:
            runs = calendar.days(day)
            days = [first for first, end in runs if (end - first).days == 1]
        # Said before the evening, "heute Nacht" is the night that is over.
        if day == "today" and {"night", "late"} & {*said.parts}:
            days.insert(0, days[0] - timedelta(days=1))
        if not days or not said.has_time or said.has_day:
            raise UnclearTime
        return [self._on(it, said) for it in days]

    def _on(self, day: date, said: Phrase) -> _Span:
        zone = self._now.tzinfo
        if not said.clocks:
            first, last = _HOURS[said.parts[0]]
            return on_clock(day, first * HOUR, zone), on_clock(day, last * HOUR, zone)
        if said.utc_offset is not None:
            zone = timezone(timedelta(seconds=said.utc_offset))
        moment = on_clock(day, times_of_day(said)[0][0], zone)
        return moment, moment

    def _around_day(self, moment: datetime) -> _Span:
        day = moment.astimezone(self._now.tzinfo).date()
        return self._whole(day, day + timedelta(days=1))

    def _whole(self, first: date, end: date) -> _Span:
        return on_clock(first, 0, self._now.tzinfo), on_clock(end, 0, self._now.tzinfo)
