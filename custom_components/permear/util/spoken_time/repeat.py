"""A repeat as it is stored, and the moments at which it fires."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, pairwise

from homeassistant.util import dt as dt_util

from .moments import on_clock
from .phrase import DAY, HOUR, Sun
from .rule import Rule, read_rule

_LONGEST_CLOCK_CHANGE = 2 * HOUR
_MOST_IDLE_DAYS = 370  # longer than a polar night
_SAMPLED_DAYS = 15


@dataclass(frozen=True)
class Repeat:
    """A schedule on the home's wall clock, whatever its time zone is at the moment.

    A time that a clock change skips moves on by the gap, and one that comes twice fires
    the first time.
    """

    rule: str  # an RRULE, with UNTIL on the home's clock and no COUNT
    start: str  # ISO with no offset: the time of day, and where intervals count from
    sun_event: str | None = None  # replaces the time of day
    sun_offset: int = 0  # seconds
    day_offset: int = 0  # from each day that the rule picks

    @property
    def recurrence(self) -> Rule:
        """Return the rule, read."""
        return read_rule(self.rule)

    @property
    def first(self) -> datetime:
        """Return the start, read."""
        return datetime.fromisoformat(self.start)

    @property
    def is_overnight(self) -> bool:
        """Tell whether it runs in the night after its days: "Fridays at midnight"."""
        return self.day_offset == 1 and not self.sun_event and self.first.hour < 7

    @property
    def shortest_gap(self) -> timedelta:
        """Return the least time between two runs, leaving clock changes aside."""
        rule, start = self.recurrence, self.first
        if rule.step and not rule.minutes:
            return timedelta(seconds=rule.step)
        times = (
            day.toordinal() * DAY + seconds
            for day in islice(rule.days(start.date(), start.date()), _SAMPLED_DAYS)
            for seconds in rule.times(start, day)
        )
        gaps = (later - earlier for earlier, later in pairwise(times))
        return timedelta(seconds=min(gaps, default=366 * DAY))

    def after(self, moment: datetime, sun: Sun) -> datetime | None:
        """Return the first run later than `moment`, in UTC, or None if it has ended."""
        moment = moment.astimezone(UTC)
        zone = dt_util.get_default_time_zone()
        wall = moment.astimezone(zone).replace(tzinfo=None)
        until = self.recurrence.until
        end = until and until.replace(tzinfo=zone).astimezone(UTC)
        since = wall.date() - timedelta(days=1)
        for day in islice(self.days(since), _MOST_IDLE_DAYS):
            runs = (run for run in self._runs(day, wall, sun) if run > moment)
            if first := min(runs, default=None):
                return None if end and first > end else first
        return None

    def days(self, since: date) -> Iterator[date]:
        """Yield the days on which it runs, from `since` on and past any end."""
        offset = timedelta(days=self.day_offset)
        days = self.recurrence.days(self.first.date(), since - offset)
        return (day + offset for day in days)

    def _runs(self, day: date, wall: datetime, sun: Sun) -> Iterator[datetime]:
        """Yield those of a day's runs that could be the next after `wall`."""
        if self.sun_event:
            if event := sun(self.sun_event, day):
                yield event.astimezone(UTC) + timedelta(seconds=self.sun_offset)
            return
        passed = (wall - datetime.combine(day, time())).total_seconds()
        times = self.recurrence.times(self.first, day)
        times = [at for at in times if at >= passed - _LONGEST_CLOCK_CHANGE]
        zone = dt_util.get_default_time_zone()
        ahead = next((at for at in times if at > passed + _LONGEST_CLOCK_CHANGE), DAY)
        yield from (on_clock(day, at, zone) for at in times if at <= ahead)
