"""Lengths, moments and ends, from what a person or a model wrote."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import islice
import re

from dateutil.relativedelta import relativedelta
from homeassistant.util import dt as dt_util

from ..times import parse_date
from .grammar import only, read_length, read_phrase
from .phrase import DAY, HOUR, Clock, Length, Phrase, Sun, UnclearTime
from .rule import Rule
from .vocabulary.shared import DAY_PARTS

USUAL_TIME = 9 * HOUR
_BARE_NUMBER = re.compile(r"\d{1,9}(?:\.\d+)?")
_FROM = r"from(?! \d+ to )"  # "from 5 to 6" is not five minutes to six
_STOPWATCH = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
# "8h" and "1h30" are times of day in Portuguese, and lengths elsewhere.
_WITH_H = re.compile(r"(\d\d?) ?h(?: ?(\d\d?) ?(m|min)?)?", re.IGNORECASE)


def parse_length(text: str, *, clock_is_length: bool = False) -> timedelta:
    """Read a length of time. A bare number is seconds; months have no fixed length."""
    if clock_is_length and (match := _STOPWATCH.fullmatch(text.strip())):
        text = "{} h {} m {} s".format(*match.groups("0"))
    length = _length(text)
    if length.months:
        raise UnclearTime("ambiguous")
    return timedelta(days=length.days, seconds=length.seconds)


def parse_when(
    text: str, now: datetime, sun: Sun, *, whole_day: bool = False
) -> datetime:
    """Read a moment that is now or still ahead, into UTC.

    A time with no day is its next occurrence, so "at seven" may be 19:00. With a day,
    one to six are in the afternoon and seven to eleven in the morning, unless the day is
    today and that has passed. A day alone is 09:00, or its start with `whole_day`. "Next
    Friday" is the first after today. A bare length counts from now.
    """
    text = text.strip()
    if _BARE_NUMBER.fullmatch(text):
        raise UnclearTime("ambiguous")
    with_h = _WITH_H.fullmatch(text)
    if with_h and _may_be_length(with_h) and (with_h[3] or not with_h[2]):
        raise UnclearTime("ambiguous")
    phrase = read_moment(text)
    if whole_day and phrase.has_day and not phrase.has_time:
        day = _first_day(phrase, now)
        return max(on_clock(day, 0, now.tzinfo), now.astimezone(UTC))
    return place(phrase, now, sun)


def parse_until(text: str, now: datetime, sun: Sun) -> datetime:
    """Read an end that is still ahead, into UTC: a length, a last day or a moment."""
    text = text.strip()
    if _BARE_NUMBER.fullmatch(text):
        return end_of(_length(text), now, sun)
    with_h = _WITH_H.fullmatch(text)
    if with_h and with_h[2] and not with_h[3]:
        if _may_be_length(with_h):
            raise UnclearTime("ambiguous")
    else:
        with suppress(UnclearTime):
            return end_of(_length(text), now, sun)
    return end_of(read_moment(text, "until"), now, sun)


def end_of(said: Length | Phrase, now: datetime, sun: Sun) -> datetime:
    """Return when a length, a day or a moment is over."""
    if isinstance(said, Length):
        end = (now + relativedelta(months=said.months)).astimezone(UTC)
        return end + timedelta(days=said.days, seconds=said.seconds)
    if not said.has_day or said.has_time:
        if (end := place(said, now, sun)) <= now:
            raise UnclearTime("past")
        return end
    if said.period and not (said.weekdays or said.monthdays):
        if said.period[1]:  # "Until next week" is over when that week begins.
            return on_clock(_first_day(said, now), 0, now.tzinfo)
        said = replace(said, monthdays=(-1,))
    if len(said.weekdays) > 1 and not said.nth:
        said = replace(said, weekdays=said.weekdays[-1:])  # the weekend
    return on_clock(_first_day(said, now), DAY, now.tzinfo)


def _may_be_length(with_h: re.Match[str]) -> bool:
    hours = with_h[1]
    return not hours.startswith("0") and not 12 < int(hours) < 24


def _length(text: str) -> Length:
    text = text.strip()
    length = only(
        f"{text} s" if _BARE_NUMBER.fullmatch(text) else text,
        lambda plain: read_length(re.sub(r"^(?:for|after|in) ", "", plain)),
    )
    if not length:
        raise UnclearTime("past")
    return length


def read_moment(text: str, opening: str = _FROM) -> Phrase:
    """Read a text that names one moment or day, and may start with `opening`."""

    def read(plain: str) -> Phrase:
        plain = re.sub(rf"^(?:{opening} |for (?=\D))", "", plain)
        try:
            return read_phrase(plain)
        except UnclearTime as err:
            if err.reason != "unknown":
                raise
            return Phrase(ahead=read_length(plain))

    try:
        return only(text, read)
    except UnclearTime as err:
        try:
            return _written(parse_date(text))
        except ValueError:
            raise err from None


def _written(when: date | datetime) -> Phrase:
    """Put a full date, in one of the rarer forms that dateutil knows, into a phrase."""
    phrase = Phrase(year=when.year, month=when.month, monthdays=(when.day,))
    if not isinstance(when, datetime):
        return phrase
    seconds = when.hour * HOUR + when.minute * 60 + when.second
    offset = when.tzinfo is not dt_util.get_default_time_zone() and when.utcoffset()
    return replace(
        phrase,
        clocks=(Clock((seconds,)),),
        utc_offset=int(offset.total_seconds())
        if isinstance(offset, timedelta)
        else None,
    )


def on_clock(day: date, seconds: float, zone: tzinfo | None, fold: int = 0) -> datetime:
    """Return a day's wall-clock time in UTC. A skipped time moves on by the gap."""
    wall = datetime.combine(day, time(), zone) + timedelta(seconds=seconds)
    return max(wall.astimezone(UTC), wall.replace(fold=fold).astimezone(UTC))


def place(phrase: Phrase, now: datetime, sun: Sun) -> datetime:
    """Return the first moment that a phrase can mean."""
    if phrase.repeats or len(phrase.clocks) > 1 or len(phrase.parts) > 1:
        raise UnclearTime
    utc_now = now.astimezone(UTC)
    if phrase == Phrase(now=True):
        return utc_now
    if (ahead := phrase.ahead) is not None and phrase == Phrase(ahead=ahead):
        start = now + ahead.on_calendar if ahead.on_calendar else now
        return start.astimezone(UTC) + ahead.on_clock
    shift = phrase.shift or Length()
    if shift.seconds and not (phrase.clocks or phrase.sun):
        raise UnclearTime
    moment = None
    for moment in _moments(phrase, now, sun):
        if moment + shift.on_clock > utc_now:
            return moment + shift.on_clock
    if moment is None:
        raise UnclearTime("never")
    # "Today", said after the usual hour, lacks a time rather than being over.
    vague = not (phrase.clocks or phrase.sun)
    is_today = moment.astimezone(now.tzinfo).date() == now.date()
    raise UnclearTime("no_time" if vague and is_today else "past")


def _moments(phrase: Phrase, now: datetime, sun: Sun) -> Iterator[datetime]:
    """Yield the moments that a phrase can mean, the likeliest first."""
    today = now.date()
    if named := phrase.has_day or phrase.ahead is not None:
        days = named_days(phrase, today)
    elif not phrase.has_time or phrase.now or (phrase.shift or Length()).on_calendar:
        raise UnclearTime
    else:
        days = [today + timedelta(days=n) for n in range(-1, 3)]
    if phrase.sun:
        events = (sun(phrase.sun, day) for day in days)
        yield from (event.astimezone(UTC) for event in events if event)
        return
    zone = now.tzinfo
    if phrase.utc_offset is not None:
        zone = timezone(timedelta(seconds=phrase.utc_offset))
    times = times_of_day(phrase)[0]
    if not named:
        yield from sorted(
            on_clock(day, seconds, zone, fold)
            for day in days
            for seconds in times
            for fold in (0, 1)
        )
        return
    if phrase.parts and times[0] > DAY:
        if days != [today]:  # Is two at night on Friday before its day, or after?
            raise UnclearTime("ambiguous")
        days = [today - timedelta(days=1), today]
    for day in days:
        for seconds in times if days == [today] else times[:1]:
            yield from (on_clock(day, seconds, zone, fold) for fold in (0, 1))


def times_of_day(phrase: Phrase) -> list[tuple[float, ...]]:
    """Return the readings of each time in a phrase, in seconds from its day's start."""
    if not phrase.clocks:
        usual = [(DAY_PARTS[part][0] * HOUR,) for part in phrase.parts]
        return list(usual) or [(USUAL_TIME,)]
    if not phrase.parts:
        return [clock.readings for clock in phrase.clocks]
    if len(phrase.parts) != len(phrase.clocks):
        raise UnclearTime("ambiguous")
    return [
        (_in_part(clock, part),)
        for clock, part in zip(phrase.clocks, phrase.parts, strict=True)
    ]


def _in_part(clock: Clock, part: str) -> float:
    _, first, last = DAY_PARTS[part]
    said = clock.readings[0]
    fixed = clock.has_meridiem or min(clock.readings) >= 13 * HOUR
    step = DAY if fixed else DAY // 2
    seconds = first * HOUR + (said - first * HOUR) % step
    if seconds >= last * HOUR:
        raise UnclearTime("ambiguous")
    return seconds


def _first_day(phrase: Phrase, now: datetime) -> date:
    if phrase.repeats or (phrase.shift and phrase.shift.seconds):
        raise UnclearTime
    for day in named_days(phrase, now.date()):
        if day >= now.date():
            return day
    raise UnclearTime("past")


def named_days(phrase: Phrase, today: date) -> list[date]:
    """Return the day that a phrase names, and the next such day if it may mean that."""
    shift = (phrase.shift or Length()).on_calendar
    several = len(phrase.weekdays) > 1 and phrase.weekdays != (5, 6) and not phrase.nth
    if phrase.now or several or len(phrase.monthdays) > 1:
        raise UnclearTime
    if phrase.ahead is not None:
        days = _days_ahead(phrase, phrase.ahead, today)
    elif phrase.days_ahead is not None:
        days = [today + timedelta(days=phrase.days_ahead)]
        if phrase.period or phrase.nth:
            raise UnclearTime
    elif phrase.period:
        days = _days_in_period(phrase, *phrase.period, today)
    elif phrase.monthdays or phrase.nth:
        # "A week before 14 March" is next year's once that week has begun.
        since = date(phrase.year, 1, 1) if phrase.year else max(today, today - shift)
        days = _dates(phrase, since)[: 1 if phrase.month else 2]
    else:
        first = today + timedelta(days=phrase.which == "next")
        week = (first + timedelta(days=n) for n in range(8))
        wanted = phrase.weekdays[:1] if phrase.which == "next" else phrase.weekdays
        days = [day for day in week if day.weekday() in wanted]
        days = days[: 1 if phrase.which and len(phrase.weekdays) == 1 else 2]
    if not days:
        raise UnclearTime
    if not (days := [day for day in days if _agrees(phrase, day)]):
        raise UnclearTime("ambiguous")
    return [day + shift for day in days]


def _agrees(phrase: Phrase, day: date) -> bool:
    """Tell whether a day is all that was said: "Friday 13 March" may be no Friday."""
    return (
        (not phrase.weekdays or day.weekday() in phrase.weekdays)
        and (phrase.monthdays in ((), (-1,), (day.day,)))
        and phrase.month in (None, day.month)
        and phrase.year in (None, day.year)
    )


def _dates(phrase: Phrase, since: date) -> list[date]:
    rule = monthly_rule(phrase)
    days = islice(rule.days(since, since), 9)
    wanted = max(phrase.monthdays, default=-1)
    real = (day for day in days if wanted in (-1, day.day))
    return [day for day in islice(real, 2) if phrase.year in (None, day.year)]


def monthly_rule(phrase: Phrase) -> Rule:
    """Return the rule for the days of the month that a phrase names."""
    rule = Rule("MONTHLY", months=(phrase.month,) if phrase.month else ())
    if not phrase.nth:
        return replace(rule, monthdays=tuple(sorted(set(phrase.monthdays))))
    if len(phrase.weekdays) == 1:
        return replace(rule, weekdays=((phrase.weekdays[0], phrase.nth),))
    weekdays = tuple((day, 0) for day in phrase.weekdays)
    return replace(rule, weekdays=weekdays, positions=(phrase.nth,))


def _days_ahead(phrase: Phrase, ahead: Length, today: date) -> list[date]:
    """Place "in 3 days", "morgen in einer Woche" and "in two weeks on Friday"."""
    if ahead.seconds or phrase.period or phrase.nth:
        raise UnclearTime
    day = today + timedelta(days=phrase.days_ahead or 0) + ahead.on_calendar
    if phrase.weekdays and ahead.days % 7 == 0:
        day += timedelta(days=phrase.weekdays[0] - day.weekday())
    return [day]


def _days_in_period(phrase: Phrase, unit: str, count: int, today: date) -> list[date]:
    """Place a day in this or a coming week, month or year; by default its first."""
    if unit == "week":
        if phrase.nth:
            raise UnclearTime
        monday = today + timedelta(days=7 * count - today.weekday())
        usual = 6 if phrase.monthdays == (-1,) else 0
        return [monday + timedelta(days=min(phrase.weekdays, default=usual))]
    if unit == "month":
        first = today + relativedelta(months=count, day=1)
        phrase = replace(phrase, month=first.month)
    else:
        first = date(today.year + count, 1, 1)
        if phrase.monthdays == (-1,):
            phrase = replace(phrase, month=phrase.month or 12)
    if not (phrase.monthdays or phrase.nth):
        return [] if phrase.weekdays else [first]
    return _dates(replace(phrase, year=first.year), first)[:1]
