"""Habits from before PERMEAR watched, as far as the recorder has them."""

from collections.abc import Iterable
from datetime import date, timedelta
import logging

from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util

from ..house.conditions import is_known
from .baseline import ACTIVE_STATES, habit_of

_LOGGER = logging.getLogger(__name__)
_WEEK = timedelta(days=7)


async def async_recorded_habits(
    hass: HomeAssistant, entity_ids: list[str]
) -> dict[str, float | None]:
    """Return an ordinary day's longest time open, in seconds, for each entity."""
    if not entity_ids or "recorder" not in hass.config.components:
        return {}
    from homeassistant.components import recorder  # noqa: PLC0415
    from homeassistant.components.recorder import history  # noqa: PLC0415

    def read() -> dict[str, float | None]:
        today = dt_util.as_utc(dt_util.start_of_local_day())
        found = history.get_significant_states(
            hass, today - _WEEK, today, entity_ids, no_attributes=True
        )
        return {
            entity_id: _habit(s for s in states if isinstance(s, State))
            for entity_id, states in found.items()
        }

    try:
        return await recorder.get_instance(hass).async_add_executor_job(read)
    except Exception as err:  # noqa: BLE001  # A failing database must not stop alerts.
        _LOGGER.debug("Cannot read the recorder: %s", err)
        return {}


def _habit(states: Iterable[State]) -> float | None:
    longest: dict[date, float] = {}
    since = None
    for state in filter(is_known, states):
        if state.state in ACTIVE_STATES:
            since = since or state.last_changed
        elif since:
            day = dt_util.as_local(state.last_changed).date()
            seconds = (state.last_changed - since).total_seconds()
            longest[day], since = max(seconds, longest.get(day, 0)), None
    return habit_of(list(longest.values()))
