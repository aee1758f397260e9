"""The days from before PERMEAR watched, as far as the recorder has them."""

from dataclasses import dataclass, field
from datetime import date, timedelta
import logging

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..house.conditions import as_number
from ..house.recorder import Series, async_daily_ranges, async_states, day_of

ACTIVE_STATES = frozenset({"on", "open", "unlocked", "playing", "cleaning"})

_LOGGER = logging.getLogger(__name__)
_WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Recorded:
    """One entity's range, and its longest time on or open, for each day."""

    ranges: dict[date, tuple[float, float]] = field(default_factory=dict)
    longest: dict[date, float] = field(default_factory=dict)


async def async_recorded_week(
    hass: HomeAssistant, entity_ids: list[str], before: date | None = None
) -> dict[str, Recorded]:
    """Read the week before a day, by default today: from statistics, or else from the states."""
    end = dt_util.as_utc(dt_util.start_of_local_day(before))
    try:
        ranges = await async_daily_ranges(hass, entity_ids, end - _WEEK, end)
        others = [entity_id for entity_id in entity_ids if not ranges.get(entity_id)]
        states = await async_states(hass, others, end - _WEEK, end)
    except Exception as err:  # noqa: BLE001  # A failing database must not stop alerts.
        _LOGGER.debug("Cannot read the recorder: %s", err)
        return {}
    found = await hass.async_add_executor_job(
        lambda: {entity_id: _by_day(series) for entity_id, series in states.items()}
    )
    return {entity_id: Recorded(days) for entity_id, days in ranges.items()} | found


def _by_day(series: Series) -> Recorded:
    days, since = Recorded(), None
    for moment, state in series:
        if (value := as_number(state)) is not None:
            low, high = days.ranges.get(day := day_of(moment), (value, value))
            days.ranges[day] = min(low, value), max(high, value)
        elif state in ACTIVE_STATES:
            since = since or moment
        elif since and state not in (STATE_UNAVAILABLE, STATE_UNKNOWN):
            day = day_of(moment)
            days.longest[day], since = (
                max(moment - since, days.longest.get(day, 0)),
                None,
            )
    return days
