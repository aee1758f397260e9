"""Habits from before PERMEAR watched, as far as the recorder has them."""

from datetime import date, timedelta
import logging

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..house.recorder import Series, async_states
from .baseline import ACTIVE_STATES, habit_of

_LOGGER = logging.getLogger(__name__)
_WEEK = timedelta(days=7)


async def async_recorded_habits(
    hass: HomeAssistant, entity_ids: list[str]
) -> dict[str, float | None]:
    """Return an ordinary day's longest time open, in seconds, for each entity."""
    today = dt_util.as_utc(dt_util.start_of_local_day())
    try:
        found = await async_states(hass, entity_ids, today - _WEEK, today)
    except Exception as err:  # noqa: BLE001  # A failing database must not stop alerts.
        _LOGGER.debug("Cannot read the recorder: %s", err)
        return {}
    return await hass.async_add_executor_job(
        lambda: {entity_id: _habit(series) for entity_id, series in found.items()}
    )


def _habit(series: Series) -> float | None:
    longest: dict[date, float] = {}
    since = None
    for moment, state in series:
        if state in ACTIVE_STATES:
            since = since or moment
        elif since and state not in (STATE_UNAVAILABLE, STATE_UNKNOWN):
            day = dt_util.as_local(dt_util.utc_from_timestamp(moment)).date()
            longest[day], since = max(moment - since, longest.get(day, 0)), None
    return habit_of(list(longest.values()))
