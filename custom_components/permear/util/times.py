"""Dates as people and models write them."""

from datetime import date, datetime, time, timedelta, timezone
import re

from dateutil import parser
from homeassistant.util import dt as dt_util

from ..errors import Phrase

_LONGEST = 80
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
