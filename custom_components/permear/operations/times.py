"""When something is to happen or to end, from what a person or a model wrote."""

from contextlib import suppress
from datetime import datetime, timedelta
import re

from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..util.text import shorten
from ..util.times import end_of, local_time, parse_date, parse_upcoming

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
        raise RefusedError(
            "time_invalid", reason=shorten(str(err), 200), now=now
        ) from err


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
