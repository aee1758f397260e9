"""The part of RFC 5545's recurrence rules that a home needs, and the days that they pick."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
import re

from dateutil import rrule
from homeassistant.util import dt as dt_util

from .phrase import DAY, HOUR, MINUTE, UnclearTime

CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_STEPS = {"MINUTELY": MINUTE, "HOURLY": HOUR}
_LONGEST_INTERVALS = {
    "MINUTELY": 50_000,
    "HOURLY": 1000,
    "DAILY": 3660,
    "WEEKLY": 530,
    "MONTHLY": 120,
    "YEARLY": 10,
}
_LISTS = {
    "BYMONTH": ("months", 1, 12),
    "BYMONTHDAY": ("monthdays", -28, 31),
    "BYSETPOS": ("positions", -23, 23),
    "BYHOUR": ("hours", 0, 23),
    "BYMINUTE": ("minutes", 0, 59),
}
_BYDAY = re.compile(rf"([+-]?[1-5])?({'|'.join(CODES)})")
# A rule that picks no day for this long has ended.
_SEARCHED_MONTHS = 12 * 12
_LAST_YEAR = 9000


@dataclass(frozen=True)
class Rule:
    """A recurrence rule. A day that a month lacks falls on that month's last day."""

    frequency: str
    interval: int = 1
    weekdays: tuple[tuple[int, int], ...] = ()  # the day, and which in the month or 0
    monthdays: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    positions: tuple[int, ...] = ()
    hours: tuple[int, ...] = ()
    minutes: tuple[int, ...] = ()
    week_start: int = 0
    until: datetime | None = None  # on the home's clock
    count: int | None = None

    def __str__(self) -> str:
        days = ",".join(f"{nth or ''}{CODES[day]}" for day, nth in self.weekdays)
        parts = {
            "FREQ": self.frequency,
            "INTERVAL": self.interval > 1 and self.interval,
            "BYDAY": days,
            **{
                key: ",".join(map(str, getattr(self, name)))
                for key, (name, _, _) in _LISTS.items()
            },
            "WKST": self.week_start and CODES[self.week_start],
            "UNTIL": self.until and f"{self.until:%Y%m%dT%H%M%S}",
            "COUNT": self.count,
        }
        return ";".join(f"{key}={value}" for key, value in parts.items() if value)

    @property
    def step(self) -> int:
        """Return the seconds between the times of an hourly or minutely rule, or 0."""
        return _STEPS.get(self.frequency, 0) * self.interval

    def times(self, start: datetime, day: date) -> list[float]:
        """Return a day's times in order, in seconds from midnight."""
        begun = (start - datetime.combine(day, time())).total_seconds()
        if not self.step:
            return [
                hour * HOUR + minute * MINUTE + start.second
                for hour in self.hours or (start.hour,)
                for minute in self.minutes or (start.minute,)
            ]
        ticks = range(int(begun) % self.step, DAY, self.step)
        if self.frequency == "HOURLY" and self.minutes:
            hours = [tick - tick % HOUR for tick in ticks]
            times = [
                hour + minute * MINUTE for hour in hours for minute in self.minutes
            ]
        else:
            times = list(ticks)
        return [
            tick
            for tick in times
            if tick >= begun and (not self.hours or tick // HOUR in self.hours)
        ]

    def days(self, start: date, since: date) -> Iterator[date]:
        """Yield the days from `since` on, counting intervals from `start`."""
        since = max(start, since)
        number, idle = since.year * 12 + since.month - 1, 0
        while idle < _SEARCHED_MONTHS and number < _LAST_YEAR * 12:
            first = date(number // 12, number % 12 + 1, 1)
            number, idle = number + 1, idle + 1
            for day in self._days_of_month(start, first):
                if day >= since:
                    idle = 0
                    yield day

    def _days_of_month(self, start: date, first: date) -> list[date]:
        if self.months and first.month not in self.months:
            return []
        last = monthrange(first.year, first.month)[1]
        in_turn = [
            day
            for day in (first.replace(day=n + 1) for n in range(last))
            if self._periods(start, day) % self.interval == 0
        ]
        if not in_turn or not (self.weekdays or self.monthdays):
            return in_turn
        # dateutil searches up to the year 9999 for a rule that never matches. It is
        # given one month, with an interval that leaps past its end.
        picked = rrule.rrule(
            rrule.MONTHLY,
            dtstart=datetime.combine(first, time()),
            interval=12 * 9999,
            byweekday=[rrule.weekday(d, nth or None) for d, nth in self.weekdays]
            or None,
            bymonthday=[n if self.weekdays else min(n, last) for n in self.monthdays],
            bysetpos=self.positions or None,
        )
        return [moment.date() for moment in picked if moment.date() in in_turn]

    def _periods(self, start: date, day: date) -> int:
        """Count the days, weeks, months or years between two days."""
        match self.frequency:
            case "DAILY":
                return (day - start).days
            case "WEEKLY":
                return (day - self.week_of(start)).days // 7
            case "MONTHLY":
                return (day.year - start.year) * 12 + day.month - start.month
            case "YEARLY":
                return day.year - start.year
        return 0

    def week_of(self, day: date) -> date:
        """Return the first day of a day's week."""
        return day - timedelta(days=(day.weekday() - self.week_start) % 7)


@lru_cache(maxsize=1024)
def read_rule(text: str) -> Rule:
    """Read an RRULE, refusing any part that would not be followed."""
    pairs = [part.partition("=")[::2] for part in text.strip(";").split(";")]
    parts = dict(pairs)
    if parts.get("FREQ") == "SECONDLY":
        raise UnclearTime("too_often")
    if len(parts) < len(pairs) or parts.pop("BYSECOND", "0") not in ("0", "00"):
        raise UnclearTime
    try:
        lists = {
            name: _numbers(parts.pop(key), low, high)
            for key, (name, low, high) in _LISTS.items()
            if key in parts
        }
        rule = Rule(
            frequency=parts.pop("FREQ"),
            interval=int(parts.pop("INTERVAL", 1)),
            weekdays=_weekdays(parts.pop("BYDAY")) if "BYDAY" in parts else (),
            week_start=CODES.index(parts.pop("WKST", "MO")),
            until=_until(parts.pop("UNTIL")) if "UNTIL" in parts else None,
            count=int(parts.pop("COUNT")) if "COUNT" in parts else None,
            **lists,
        )
    except (KeyError, ValueError, OverflowError) as err:
        raise UnclearTime from err
    if parts or not _is_supported(rule):
        raise UnclearTime
    return rule


def _is_supported(rule: Rule) -> bool:
    by_month = rule.frequency == "MONTHLY" or (
        rule.frequency == "YEARLY" and len(rule.months) == 1
    )
    numbered = {bool(nth) for _, nth in rule.weekdays}
    return (
        rule.frequency in _LONGEST_INTERVALS
        and 1 <= rule.interval <= _LONGEST_INTERVALS[rule.frequency]
        and (rule.count is None or rule.count > 0)
        and 0 not in rule.monthdays + rule.positions
        and len(numbered) < 2
        and (by_month or not (rule.positions or True in numbered))
        and not (rule.positions and len(rule.hours + rule.minutes) > 2)
        and not (rule.positions and not (rule.weekdays or rule.monthdays))
        and not (rule.frequency == "MINUTELY" and rule.minutes)
    )


def _numbers(text: str, low: int, high: int) -> tuple[int, ...]:
    numbers = sorted({int(number) for number in text.split(",")})
    if numbers[0] < low or numbers[-1] > high:
        raise ValueError(text)
    return tuple(numbers)


def _weekdays(text: str) -> tuple[tuple[int, int], ...]:
    days = set()
    for code in text.split(","):
        if not (match := _BYDAY.fullmatch(code)):
            raise ValueError(code)
        days.add((CODES.index(match[2]), int(match[1] or 0)))
    return tuple(sorted(days))


def _until(text: str) -> datetime:
    until = datetime.fromisoformat(text if "T" in text else f"{text}T235959")
    if not 1970 < until.year < _LAST_YEAR:
        raise ValueError(text)
    return dt_util.as_local(until).replace(tzinfo=None) if until.tzinfo else until
