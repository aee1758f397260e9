"""The days, weeks, months, seasons and feasts that a plain spelling can name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
import re

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from .grammar import read_phrase
from .phrase import Phrase, UnclearTime
from .vocabulary.shared import MONTH, MONTHS, WEEKDAY, WEEKDAYS

type Days = tuple[date, date]  # the end is the first day after

SEASONS = ("spring", "summer", "autumn", "winter")
YEARLY = rf"(?:{MONTH}|{'|'.join(SEASONS)}|christmas|easter)"
YEAR = r"(?:19[7-9]\d|2\d\d\d)"
UNITS_BACK = {"this": 0, "last": 1, "recent": 1, "beforelast": 2}
WHICH = f"(?:{'|'.join(UNITS_BACK)})"

_DAYS_BACK = {"today": 0, "yesterday": 1, "ereyesterday": 2}
_THIRDS = ("opening", "middle", "closing")
_DAY = timedelta(days=1)
_LEAP_CYCLE = 8  # the most years from one 29 February to the next


@dataclass(frozen=True)
class PastCalendar:
    """A calendar as of today. A name that recurs, like "March", is sought around `near`."""

    today: date
    near: date
    southern: bool

    def days(self, plain: str) -> list[Days]:
        """Return each run of days that a plain spelling can mean, the oldest first."""
        plain = re.sub(r"^(?:(?:in|at|of|for) )+", "", plain)
        for pattern, read in _FORMS:
            if match := pattern.fullmatch(plain):
                return read(self, *match.groups())
        return self._dated(plain)

    def read_day(self, name: str) -> list[Days]:
        """Place "yesterday"."""
        return [_run(self.today - _DAY * _DAYS_BACK[name])]

    def read_unit(self, which: str | None, unit: str) -> list[Days]:
        """Place "last week"."""
        return [self.unit_back(unit, UNITS_BACK[which or "this"])]

    def unit_back(self, unit: str, count: int) -> Days:
        """Return the week, month or year that lies some before this one."""
        first, step = {
            "week": (self.today - _DAY * self.today.weekday(), relativedelta(weeks=1)),
            "month": (self.today.replace(day=1), relativedelta(months=1)),
            "year": (self.today.replace(month=1, day=1), relativedelta(years=1)),
        }[unit]
        return first - step * count, first - step * (count - 1)

    def read_year(self, year: str) -> list[Days]:
        """Place "2025"."""
        return [(date(int(year), 1, 1), date(int(year) + 1, 1, 1))]

    def read_numbered_month(self, *numbers: str) -> list[Days]:
        """Place "2026-03" and "03/2026"."""
        month, year = sorted(map(int, numbers))
        return [_months(year, month, 1)]

    def read_recurring(self, name: str) -> list[Days]:
        """Place "March", "spring" and "Tuesday"."""
        if name in WEEKDAYS or name == "weekend":
            weekday, length = (5, 2) if name == "weekend" else (WEEKDAYS.index(name), 1)
            first = self.near + _DAY * (weekday - self.near.weekday())
            return [_run(first + timedelta(weeks=n), length) for n in range(-3, 2)]
        return [self._in_year(name, self.near.year + n) for n in range(-3, 2)]

    def _in_year(self, name: str, year: int) -> Days:
        if name in MONTHS:
            return _months(year, MONTHS.index(name) + 1, 1)
        if name == "christmas":
            return _run(date(year, 12, 24), 3)
        if name == "easter":  # from Good Friday to the Monday
            return _run(easter(year) - 2 * _DAY, 4)
        return _months(year, (SEASONS.index(name) + 2 * self.southern) % 4 * 3 + 3, 3)

    def read_counted(self, which: str, name: str) -> list[Days]:
        """Place "last March" and "this weekend"."""
        runs = replace(self, near=self.today).read_recurring(name)
        if back := UNITS_BACK[which]:
            return [[run for run in runs if run[1] <= self.today][-back]]
        since, _ = self.unit_back("year" if re.fullmatch(YEARLY, name) else "week", 0)
        # On a Monday, "this weekend" is the one that has just ended.
        since -= _DAY * (name == "weekend" and since == self.today)
        runs = [run for run in runs if run[1] > since]
        return [run for run in runs if run[0] <= self.today][-1:] or runs[:1]

    def read_of_year(self, name: str, year: str, next_year: str | None) -> list[Days]:
        """Place "March 2025" and "winter 2025/26"."""
        run = self._in_year(name, int(year))
        # Until December, "winter 2026" can only be the one that ended in that year.
        if run[0] > self.today and run[1].year > int(year) and name in SEASONS:
            return [run if next_year else self._in_year(name, int(year) - 1)]
        return [run]

    def read_within(self, inner: str, which: str, unit: str) -> list[Days]:
        """Place "Tuesday last week" and "March last year"."""
        first, end = self.unit_back(unit, UNITS_BACK[which])
        runs = replace(self, near=first).days(inner)
        return [run for run in runs if first <= run[0] < end]

    def read_within_reversed(self, which: str, unit: str, inner: str) -> list[Days]:
        """Place "last week on Tuesday"."""
        return self.read_within(inner, which, unit)

    def read_third(self, third: str, whole: str) -> list[Days]:
        """Place "early March" and "the end of last year"."""
        index = _THIRDS.index(third)
        runs = [
            (first + (end - first) * index / 3, first + (end - first) * (index + 1) / 3)
            for first, end in self.days(whole)
        ]
        return [run for run in runs if run[0] < run[1]]

    def _dated(self, plain: str) -> list[Days]:
        """Place a date, of which the year or the month may be left out."""
        said = read_phrase(plain.removeprefix("last "))
        date_only = Phrase(
            monthdays=said.monthdays[:1],
            month=said.month,
            year=said.year,
            weekdays=said.weekdays[:1],
        )
        if said != date_only or min(said.monthdays, default=0) < 1:
            raise UnclearTime
        if said.year:
            firsts = [date(said.year, said.month or 1, 1)]
        elif said.month:
            years = range(self.near.year - _LEAP_CYCLE, self.near.year + 2)
            firsts = [date(year, said.month, 1) for year in years]
        else:
            firsts = [self.near + relativedelta(months=n, day=1) for n in range(-2, 2)]
        days = (first + _DAY * (said.monthdays[0] - 1) for first in firsts)
        return [
            _run(day)
            for day in days
            if day.day == said.monthdays[0] and said.weekdays in ((), (day.weekday(),))
        ]


def _run(first: date, length: int = 1) -> Days:
    return first, first + _DAY * length


def _months(year: int, month: int, count: int) -> Days:
    first = date(year, month, 1)
    return first, first + relativedelta(months=count)


_RECURRING = rf"(?:{YEARLY}|{WEEKDAY}|weekend)"
_UNIT = "(week|month|year)"
_READERS: dict[str, Callable[..., list[Days]]] = {
    rf"({'|'.join(_DAYS_BACK)})": PastCalendar.read_day,
    rf"(?:({WHICH}) )?{_UNIT}": PastCalendar.read_unit,
    rf"(?:year )?({YEAR})": PastCalendar.read_year,
    rf"({YEAR})[-/](0?[1-9]|1[0-2])": PastCalendar.read_numbered_month,
    rf"(0?[1-9]|1[0-2])[/.]({YEAR})": PastCalendar.read_numbered_month,
    rf"({_RECURRING})": PastCalendar.read_recurring,
    rf"({WHICH}) ({_RECURRING})": PastCalendar.read_counted,
    rf"({YEARLY}) (?:of |in )?({YEAR})([-/]\d+)?": PastCalendar.read_of_year,
    rf"({'|'.join(_THIRDS)}) (.+)": PastCalendar.read_third,
    rf"(.+?) (?:of |in )?({WHICH}) {_UNIT}": PastCalendar.read_within,
    rf"({WHICH}) {_UNIT} (.+)": PastCalendar.read_within_reversed,
}
_FORMS = [(re.compile(pattern), read) for pattern, read in _READERS.items()]
