"""What is usual for an entity: its own week, kept as a few numbers a day."""

from dataclasses import dataclass
from statistics import median_low

from homeassistant.util import dt as dt_util

from ..journal.days import Extremes
from ..journal.journal import Journal

ACTIVE_STATES = frozenset({"on", "open", "unlocked", "playing", "cleaning"})
_RANGES = "ranges"
_LONGEST = "longest"
_FEWEST_DAYS = 3
# Twice running is a habit, and waiting for a third time costs a false alarm.
_FEWEST_FOR_A_HABIT = 2


class Baseline:
    """Each entity's daily extremes. The journal keeps them, for a week."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def note_value(self, entity_id: str, value: float) -> None:
        """Widen today's range."""
        self._journal.async_widen(_RANGES, entity_id, value)

    def note_duration(self, entity_id: str, seconds: float) -> None:
        """Note how long an entity was on or open."""
        self._journal.async_widen(_LONGEST, entity_id, round(seconds))

    def week(self) -> Week:
        """Return the days before today."""
        journal, today = self._journal, dt_util.now().date()
        days = [day for day in journal.days() if day < today]
        return Week(
            [journal.extremes(_RANGES, day) for day in days],
            [journal.extremes(_LONGEST, day) for day in days],
        )


@dataclass(frozen=True, slots=True)
class Week:
    """The extremes of the past days. It answers None until an entity has a few behind it."""

    ranges: list[Extremes]
    durations: list[Extremes]

    def range(self, entity_id: str) -> tuple[float, float] | None:
        """Return the lowest and the highest value."""
        days = [day[entity_id] for day in self.ranges if entity_id in day]
        if len(days) < _FEWEST_DAYS:
            return None
        return min(low for low, _ in days), max(high for _, high in days)

    def longest(self, entity_id: str) -> float | None:
        """Return an ordinary day's longest time on or open, in seconds."""
        return habit_of(
            [day[entity_id][1] for day in self.durations if entity_id in day]
        )


def habit_of(longest: list[float]) -> float | None:
    """Return what is ordinary, given the longest time of each day."""
    return median_low(longest) if len(longest) >= _FEWEST_FOR_A_HABIT else None
