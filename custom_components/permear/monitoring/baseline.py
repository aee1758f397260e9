"""What is usual for an entity: its own week, kept as a few numbers a day."""

from statistics import median_low
from typing import Any, TypeGuard

from homeassistant.util import dt as dt_util

from ..journal.journal import Journal

ACTIVE_STATES = frozenset({"on", "open", "unlocked", "playing", "cleaning"})
_RANGES = "ranges"
_LONGEST = "longest"
_FEWEST_DAYS = 3
# Twice running is a habit, and waiting for a third time costs a false alarm.
_FEWEST_FOR_A_HABIT = 2


class Baseline:
    """Notes each day's extremes in the journal, which forgets them after a week."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def note_value(self, entity_id: str, value: float) -> None:
        """Widen today's range."""
        self._widen(_RANGES, entity_id, value)

    def note_duration(self, entity_id: str, seconds: float) -> None:
        """Note how long an entity was on or open."""
        self._widen(_LONGEST, entity_id, round(seconds))

    def week(self) -> Week:
        """Return the days before today."""
        today = dt_util.now().date()
        days = [day for day in self._journal.days() if day.date < today]
        return Week(
            [day.table(_RANGES) for day in days], [day.table(_LONGEST) for day in days]
        )

    def _widen(self, table: str, entity_id: str, value: float) -> None:
        day = self._journal.today()
        known = day.table(table).get(entity_id)
        if not _is_range(known) or not known[0] <= value <= known[1]:
            values = [*known, value] if _is_range(known) else [value]
            day.table(table)[entity_id] = [min(values), max(values)]
            self._journal.async_changed(day, soon=False)


class Week:
    """Answers None until an entity has a few days behind it."""

    def __init__(
        self, ranges: list[dict[str, Any]], longest: list[dict[str, Any]]
    ) -> None:
        self._ranges = ranges
        self._longest = longest

    def range(self, entity_id: str) -> tuple[float, float] | None:
        """Return the lowest and the highest value."""
        if len(days := _days_of(self._ranges, entity_id)) < _FEWEST_DAYS:
            return None
        return min(d[0] for d in days), max(d[1] for d in days)

    def longest(self, entity_id: str) -> float | None:
        """Return an ordinary day's longest time on or open, in seconds."""
        return habit_of([day[1] for day in _days_of(self._longest, entity_id)])


def habit_of(longest: list[float]) -> float | None:
    """Return what is ordinary, given the longest time of each day."""
    return median_low(longest) if len(longest) >= _FEWEST_FOR_A_HABIT else None


def _days_of(tables: list[dict[str, Any]], entity_id: str) -> list[list[float]]:
    return [table[entity_id] for table in tables if _is_range(table.get(entity_id))]


def _is_range(value: Any) -> TypeGuard[list[float]]:
    match value:
        case [int() | float(), int() | float()]:
            return True
    return False
