"""When a cycle is due. A slot is a local date and time, so a clock change cannot double it."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Protocol

from homeassistant.util import dt as dt_util


class Schedule(Protocol):
    """The times of one cycle."""

    def latest(self, now: datetime) -> tuple[str, datetime]:
        """Return the last slot that has begun: a name that sorts by time, and its start."""


@dataclass(frozen=True, slots=True)
class Daily:
    """A daily or weekly schedule. Moving its time does not give a day a second slot."""

    at: time
    weekday: int | None = None

    def latest(self, now: datetime) -> tuple[str, datetime]:
        """Return the last slot that has begun."""
        day = dt_util.as_local(now).date()
        while self.weekday not in (None, day.weekday()) or _moment(day, self.at) > now:
            day -= timedelta(days=1)
        return day.isoformat(), _moment(day, self.at)


@dataclass(frozen=True, slots=True)
class Every:
    """A schedule with a fixed step, from a start to an end, which may be after midnight."""

    step: timedelta
    start: time
    end: time

    def latest(self, now: datetime) -> tuple[str, datetime]:
        """Return the last slot that has begun."""
        day = date.fromisoformat(Daily(self.start).latest(now)[0])
        first = _moment(day, self.start)
        last = _moment(day + timedelta(days=self.end <= self.start), self.end)
        slot = first + (min(now, last) - first) // self.step * self.step
        return slot.isoformat(), slot


def _moment(day: date, at: time) -> datetime:
    return dt_util.as_utc(datetime.combine(day, at, dt_util.get_default_time_zone()))
