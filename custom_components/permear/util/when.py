"""Times that somebody asks for: read as they were said, checked, or refused with the fix."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from .spoken_time import (
    Period,
    Repeat,
    Sun,
    UnclearTime,
    change_repeat,
    find_period,
    parse_length,
    parse_period,
    parse_repeat,
    parse_until,
    parse_when,
)
from .text import shorten
from .times import local_time

FURTHEST = timedelta(days=3653)

_SHORTEST_REPEAT = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class Clock:
    """The reader of every field that holds a time, at the home and as of now."""

    sun: Sun
    southern: bool = False  # the hemisphere, which the seasons depend on

    def moment(self, text: str) -> datetime:
        """Read a moment that is now or ahead."""
        with _refusing(text):
            return within_reach(parse_when(text, dt_util.now(), self.sun))

    def is_time(self, text: str) -> bool:
        """Tell whether a text is a moment that is ahead."""
        with suppress(RefusedError):
            return bool(self.moment(text))
        return False

    def delay_in(self, text: str) -> int:
        """Return the seconds of a moment that was said as "in 20 minutes", or else 0."""
        now = dt_util.now()
        with suppress(UnclearTime, OverflowError):
            first, second = (
                parse_when(text, now + timedelta(seconds=n), self.sun) for n in (0, 1)
            )
            if second - first == timedelta(seconds=1):
                return round((first - now).total_seconds())
        return 0

    def moved(self, due: datetime | None, text: str) -> datetime:
        """Read a task's new time. A bare length counts from now, and a bare day keeps the hour."""
        with suppress(UnclearTime):
            if not text.isdecimal():
                return within_reach(dt_util.utcnow() + parse_length(text))
        moment = self.moment(text)
        if due and moment != self.start(text):
            with suppress(RefusedError):
                return self.moment(f"{text} {dt_util.as_local(due):%H:%M}")
        return moment

    def start(self, text: str) -> datetime:
        """Read a moment, or the start of a day."""
        with _refusing(text):
            return within_reach(
                parse_when(text, dt_util.now(), self.sun, whole_day=True)
            )

    def end(self, text: str, since: datetime | None = None) -> datetime:
        """Read how long something lasts: a length of time, a last day, or an end."""
        with _refusing(text):
            now = dt_util.as_local(since) if since else dt_util.now()
            return within_reach(parse_until(text, now, self.sun))

    def length(self, text: str) -> timedelta:
        """Read a length of time."""
        with _refusing(text):
            length = parse_length(text, clock_is_length=True)
            within_reach(dt_util.utcnow() + length)
            return length

    def period(self, text: str) -> Period:
        """Read a stretch of the past."""
        try:
            return parse_period(text, dt_util.now(), southern=self.southern)
        except UnclearTime as err:
            text, today = shorten(text, 80), f"{dt_util.now():%Y-%m-%d}"
            if err.reason == "future":
                raise RefusedError("period_in_future", text=text, today=today) from err
            raise RefusedError("period_invalid", text=text, today=today) from err

    def period_in(self, sentence: str) -> tuple[Period | None, str]:
        """Return the stretch of the past that a sentence names, if any, and its other words."""
        found = find_period(sentence, dt_util.now(), southern=self.southern)
        return found or (None, sentence)

    def repeat(self, text: str, at: str | None) -> Repeat:
        """Read a repeat, with its time of day or first date."""
        with _refusing(f"{text}, {at}" if at else text):
            return _not_too_often(parse_repeat(text, at, dt_util.now(), self.sun))

    def changed_repeat(
        self, repeat: Repeat, text: str | None, at: str | None
    ) -> Repeat:
        """Read other days or another time for a repeat."""
        with _refusing(", ".join(filter(None, (text, at)))):
            return _not_too_often(
                change_repeat(repeat, text, at, dt_util.now(), self.sun)
            )

    def first(self, repeat: Repeat, until: datetime | None) -> datetime:
        """Return a repeat's next time."""
        due = repeat.after(dt_util.utcnow(), self.sun)
        if due is None or (until and due >= until):
            raise RefusedError("repeat_never")
        return within_reach(due)


def within_reach(moment: datetime) -> datetime:
    """Return a moment in UTC, or refuse one that is too far ahead."""
    if moment - dt_util.utcnow() > FURTHEST:
        raise RefusedError("time_too_far")
    return dt_util.as_utc(moment)


def _not_too_often(repeat: Repeat) -> Repeat:
    if repeat.shortest_gap < _SHORTEST_REPEAT:
        raise UnclearTime("too_often")
    return repeat


@contextmanager
def _refusing(text: str) -> Iterator[None]:
    text, now = shorten(text, 80), dt_util.now()
    try:
        yield
    except OverflowError as err:
        raise RefusedError("time_too_far") from err
    except UnclearTime as err:
        match err.reason:
            case "past":
                raise RefusedError(
                    "time_in_past", time=text, now=local_time(now)
                ) from err
            case "too_often":
                raise RefusedError("repeat_too_often") from err
            case "never" | "impossible":
                raise RefusedError("repeat_never") from err
            case "no_time":
                raise RefusedError("time_of_day_missing", text=text) from err
            case "ambiguous":
                raise RefusedError("time_ambiguous", text=text) from err
        raise RefusedError(
            "time_invalid", text=text, now=f"{now:%Y-%m-%d %H:%M}"
        ) from err
