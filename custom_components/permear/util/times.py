"""Dates as people and models write them."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
import re

from dateutil import parser
from homeassistant.util import dt as dt_util

from ..errors import Phrase, RefusedError, reason_of
from .text import shorten

_LONGEST = 80
_RELATIVE_DAYS = {"today": (0,), "tomorrow": (1,)}
_HAS_TIME = re.compile(r"\d:\d\d|\d\s?[ap]\.?m|\dh\d\d", re.IGNORECASE)
# dateutil would read "GMT+1" as POSIX does: an hour behind.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"\d{4}")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d{4}")


def parse_date(text: str) -> date | datetime:
    """Read a calendar date, with its time of day if the text has one.

    A time with no offset is in the home's zone. Raise ValueError for text that is no
    full date, or could be two different ones.
    """
    text = text.strip()
    # What the text leaves out comes from the default, so two defaults expose it.
    first = _parse(text, time(0), date(2000, 1, 1))
    second = _parse(text, time(1), date(2004, 3, 3))
    if first.date() != second.date():
        raise ValueError(Phrase("'{text}' needs a day, a month and a year", text=text))
    if first.hour != second.hour:
        return first.date()
    if first.tzinfo is None:
        return first.replace(tzinfo=dt_util.get_default_time_zone())
    return first


def parse_moment(text: str) -> datetime | None:
    """Read a timestamp into UTC, or return None if it is not clearly one."""
    try:
        when = parse_date(text)
    except ValueError:
        return None
    if not isinstance(when, datetime):
        when = dt_util.start_of_local_day(when)
    return dt_util.as_utc(when)


def local_time(moment: datetime) -> str:
    """Write a moment in the home's zone, with its offset."""
    return dt_util.as_local(moment).isoformat(timespec="seconds")


def end_of(when: date | datetime) -> datetime:
    """Return the moment at which "until `when`" is over."""
    if isinstance(when, datetime):
        return when
    return dt_util.start_of_local_day(when + timedelta(days=1))


def _parse(text: str, default_time: time, default_date: date) -> datetime:
    text = _NAMED_OFFSET.sub("", text)
    if _YEAR_FIRST.match(text):
        orders = [False]
    elif _DOTTED.match(text):
        orders = [True]
    else:
        orders = [False, True]
    default = datetime.combine(default_date, default_time)
    if len(text) > _LONGEST:
        raise ValueError(Phrase("the text is too long to be a date"))
    try:
        readings = {
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for day_first in orders
        }
    except (ValueError, ArithmeticError) as err:
        raise ValueError(Phrase("'{text}' is not a date", text=text)) from err
    if len(readings) > 1:
        raise ValueError(
            Phrase("'{text}' could be day first or month first", text=text)
        )
    reading = readings.pop()
    if not 1970 < reading.year < 9000:
        raise ValueError(Phrase("'{text}' is not a date in living memory", text=text))
    return reading


def _zone(name: str | None, offset: int | None) -> timezone | None:
    """Take offsets, but no abbreviations: "IST" is three different zones."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is not None:
        raise ValueError(name)
    return None


def parse_upcoming(text: str) -> datetime:
    """Read a time of day as its next occurrence, or a date with a time, into UTC.

    A time that a clock change skips moves on by the gap. One that comes twice is the
    first that is still ahead.
    """
    now = dt_util.now()
    day, _, rest = text.strip().lower().partition(" ")
    if (relative := _RELATIVE_DAYS.get(day)) and rest:
        text = rest.removeprefix("at ")
    if not _HAS_TIME.search(text):
        raise ValueError(Phrase("'{text}' has no time of day", text=text))
    readings = [
        _parse(text, time(0), now.date() + timedelta(days=n))
        for n in relative or (0, 1)
    ]
    moments = []
    for reading in readings:
        zone = reading.tzinfo or now.tzinfo
        early, late = (
            reading.replace(tzinfo=zone, fold=n).astimezone(UTC) for n in (0, 1)
        )
        moments += [early, max(early, late)]
    return next((moment for moment in moments if moment > now), moments[0])


FURTHEST = timedelta(days=366)
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([a-z]*)")
_UNITS = {
    1: "s sec secs second seconds sekunde sekunden segundo segundos",
    60: "m min mins minute minutes minuten minuto minutos",
    3600: "h hr hrs hour hours stunde stunden hora horas",
    86400: "d day days tag tage dia dias",
    604800: "w week weeks woche wochen semana semanas",
}
_UNIT_SECONDS = {unit: size for size, units in _UNITS.items() for unit in units.split()}
_LAST_DAYS = {"today": 0, "tomorrow": 1}


def future_time(text: str) -> datetime:
    """Read a time of day, or a date and time, that is still ahead."""
    try:
        return _checked(parse_upcoming(text), text)
    except ValueError as err:
        now = f"{dt_util.now():%A %Y-%m-%d %H:%M}"
        raise RefusedError("time_invalid", reason=reason_of(err), now=now) from err


def deadline(text: str) -> datetime:
    """Read how long something lasts: a length of time, a last day, or an end."""
    if (days := _LAST_DAYS.get(text.lower())) is not None:
        return dt_util.as_utc(end_of(dt_util.now().date() + timedelta(days=days)))
    if (length := _DURATION.fullmatch(text.lower())) and length[2] not in ("am", "pm"):
        if (unit := _UNIT_SECONDS.get(length[2] or "s")) is None:
            raise RefusedError("duration_invalid", text=shorten(text, 60))
        seconds = min(float(length[1]) * unit, 1e9)
        return _checked(dt_util.utcnow() + timedelta(seconds=seconds), text)
    with suppress(ValueError):
        return _checked(end_of(parse_date(text)), text)
    return future_time(text)


def _checked(moment: datetime, said: object) -> datetime:
    now = dt_util.utcnow()
    if moment <= now:
        raise RefusedError("time_in_past", time=said, now=local_time(now))
    if moment - now > FURTHEST:
        raise RefusedError("time_too_far")
    return dt_util.as_utc(moment)
