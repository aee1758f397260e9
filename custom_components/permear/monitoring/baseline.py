"""What is usual for an entity: its past week, kept as a few numbers a day."""

from collections.abc import Iterable
from datetime import date, timedelta
from statistics import median_low

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..house.roles import Usual
from ..journal.journal import Journal
from ..util.slices import in_slices
from .recorded import Recorded, async_recorded_week

_RANGES = "ranges"
_LONGEST = "longest"
_DAYS = 7
_FEWEST_DAYS = 3
# Twice running is a habit, and waiting for a third time costs a false alarm.
_FEWEST_FOR_A_HABIT = 2
_READ_AT_A_TIME = 25


class Baseline:
    """Each entity's daily extremes. The journal keeps them, and the recorder fills in the start.

    Today never counts, and nothing is noted of an entity while it is at fault.
    """

    def __init__(self, hass: HomeAssistant, journal: Journal) -> None:
        self.frozen: frozenset[str] = frozenset()
        self._hass = hass
        self._journal = journal
        self._recorded: dict[str, Recorded] = {}
        self._usual: dict[str, Usual] = {}
        self._day: date | None = None

    def note_value(self, entity_id: str, value: float) -> None:
        """Widen today's range."""
        if entity_id not in self.frozen:
            self._journal.async_widen(_RANGES, entity_id, value)

    def note_duration(self, entity_id: str, seconds: float) -> None:
        """Note how long an entity was on or open."""
        if entity_id not in self.frozen:
            self._journal.async_widen(_LONGEST, entity_id, round(seconds))

    async def async_prepare(self, entity_ids: Iterable[str]) -> None:
        """Ask the recorder, once, about the entities of which the journal knows little."""
        new = [i for i in entity_ids if i not in self._recorded]
        self._recorded |= dict.fromkeys(new, Recorded())
        async for some in in_slices(new, _READ_AT_A_TIME):
            lacking = [
                i for i in some if len((u := self.of(i)).ranges + u.longest) < _DAYS - 1
            ]
            self._recorded |= await async_recorded_week(self._hass, lacking)
            for entity_id in lacking:
                self._usual.pop(entity_id, None)

    def of(self, entity_id: str) -> Usual:
        """Return an entity's days before today, oldest first. It is the same object all day."""
        if self._day != (today := dt_util.now().date()):
            self._day, self._usual = today, {}
        if entity_id not in self._usual:
            recorded = self._recorded.get(entity_id, Recorded())
            self._usual[entity_id] = self._week(entity_id, today, recorded)
        return self._usual[entity_id]

    async def async_before(self, entity_id: str, day: date) -> Usual:
        """Return what was usual on an earlier day."""
        recorded = await async_recorded_week(self._hass, [entity_id], day)
        return self._week(entity_id, day, recorded.get(entity_id, Recorded()))

    def _week(self, entity_id: str, before: date, recorded: Recorded) -> Usual:
        journal = self._journal
        ranges, longest, kept = [], [], journal.days()
        for day in (before - timedelta(days=n) for n in range(_DAYS, 0, -1)):
            is_kept = day in kept
            span = is_kept and journal.extremes(_RANGES, day).get(entity_id)
            times = is_kept and journal.extremes(_LONGEST, day).get(entity_id)
            if span := span or recorded.ranges.get(day):
                ranges.append(span)
            if seconds := times[1] if times else recorded.longest.get(day):
                longest.append(seconds)
        return Usual(ranges, longest)


def usual_low(usual: Usual) -> float | None:
    """Return an ordinary day's lowest value. Yesterday is left out, as a fault may have begun in it."""
    lows = [low for low, _ in usual.ranges[:-1] or usual.ranges]
    return median_low(lows) if lows else None


def usual_range(usual: Usual) -> tuple[float, float] | None:
    """Return an ordinary day's lowest and highest value, once there are a few days."""
    if len(usual.ranges) < _FEWEST_DAYS:
        return None
    lows, highs = zip(*usual.ranges, strict=True)
    return median_low(lows), median_low(highs)


def whole_range(usual: Usual) -> tuple[float, float] | None:
    """Return the lowest and the highest value, once there are a few days."""
    if len(usual.ranges) < _FEWEST_DAYS:
        return None
    return min(low for low, _ in usual.ranges), max(high for _, high in usual.ranges)


def habit_of(usual: Usual) -> float | None:
    """Return an ordinary day's longest time on or open, in seconds."""
    return (
        median_low(usual.longest) if len(usual.longest) >= _FEWEST_FOR_A_HABIT else None
    )
