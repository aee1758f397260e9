"""What a text says about time, before it is placed on the calendar."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

type Sun = Callable[[str, date], datetime | None]
type Reason = Literal[
    "unknown",
    "ambiguous",
    "no_time",
    "past",
    "future",
    "never",
    "too_often",
    "impossible",
]

MINUTE, HOUR, DAY = 60, 3600, 86400


class UnclearTime(ValueError):  # noqa: N818
    """A text that is not exactly one time, length or repeat."""

    def __init__(self, reason: Reason = "unknown") -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Length:
    """A length of time. Months and days follow the calendar, and seconds do not."""

    months: int = 0
    days: int = 0
    seconds: float = 0

    def __bool__(self) -> bool:
        return bool(self.months or self.days or self.seconds)

    def __neg__(self) -> Length:
        return Length(-self.months, -self.days, -self.seconds)

    @property
    def on_calendar(self) -> relativedelta:
        """Return the months and days."""
        return relativedelta(months=self.months, days=self.days)

    @property
    def on_clock(self) -> timedelta:
        """Return the hours, minutes and seconds."""
        return timedelta(seconds=self.seconds)


@dataclass(frozen=True)
class Clock:
    """A time of day, in seconds from midnight."""

    readings: tuple[float, ...]  # "seven" has two, the likelier one first
    has_meridiem: bool = False


@dataclass(frozen=True)
class Phrase:
    """The parsed parts of one text about time. Each can be said only once."""

    now: bool = False
    ahead: Length | None = None  # in 20 minutes
    shift: Length | None = None  # a week before …

    days_ahead: int | None = None  # tomorrow
    period: tuple[str, int] | None = None  # next week
    weekdays: tuple[int, ...] = ()
    which: str | None = None  # this or next (Monday)
    nth: int | None = None  # first (Monday), or -1 for the last
    in_month: bool = False  # … of the month
    monthdays: tuple[int, ...] = ()  # -1 is the last
    month: int | None = None
    year: int | None = None

    clocks: tuple[Clock, ...] = ()
    parts: tuple[str, ...] = ()  # of the day
    sun: str | None = None
    utc_offset: int | None = None

    every: bool = False
    step: Length | None = None  # every 90 days
    but: tuple[int, ...] = ()  # except on these weekdays
    count: int | None = None

    @property
    def has_day(self) -> bool:
        """Tell whether a day is named."""
        return self.days_ahead is not None or any(
            (self.period, self.weekdays, self.monthdays, self.month, self.year)
        )

    @property
    def has_time(self) -> bool:
        """Tell whether a time of day is named."""
        return bool(self.clocks or self.parts or self.sun)

    @property
    def repeats(self) -> bool:
        """Tell whether anything in it makes sense only in a repeat."""
        return bool(self.every or self.step or self.but or self.count)
