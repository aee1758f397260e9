"""Notices when a condition really begins to hold."""

from collections.abc import Callable
from datetime import datetime, timedelta

from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    HassJob,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers.event import (
    async_track_point_in_utc_time,
    async_track_state_change_event,
)
from homeassistant.util import dt as dt_util

from .conditions import PASSING_STATES, Condition


class Watch:
    """A listener that calls back each time a condition begins to hold, and has held for long enough.

    The first state seen is no transition, and a gap in which the entity is unavailable
    changes nothing.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        entity_id: str,
        condition: Condition,
        on_met: Callable[[State], None],
        *,
        on_hold: Callable[[datetime | None], None] | None = None,
        held_since: datetime | None = None,
    ) -> None:
        self._hass = hass
        self._entity_id = entity_id
        self._condition = condition
        self._on_met = on_met
        self._on_hold = on_hold
        self._since = held_since
        self._before: State | None = None
        self._cancel_timer: CALLBACK_TYPE | None = None
        self._unsubscribe = async_track_state_change_event(
            hass, entity_id, self._changed
        )
        self._observe(hass.states.get(entity_id))

    @callback
    def async_stop(self) -> None:
        """Stop watching."""
        self._unsubscribe()
        self._stop_timer()

    @callback
    def _changed(self, event: Event[EventStateChangedData]) -> None:
        self._observe(event.data["new_state"])

    def _observe(self, state: State | None) -> None:
        if state is None or (holds := self._condition.holds(state)) is None:
            return
        condition, before = self._condition, self._before
        # A door that is `opening` still came from `closed`.
        is_passing = state.state in PASSING_STATES and not holds
        if is_passing and (condition.came_from or condition.is_any_change):
            return
        begins = before is not None and condition.begins(before, state)
        self._before = state
        if begins and not self._condition.for_seconds:
            self._on_met(state)
        elif begins or (self._since and not holds):
            self._stop_timer()
            self._since = dt_util.utcnow() if begins else None
            if self._on_hold:
                self._on_hold(self._since)
        if self._since and self._cancel_timer is None:
            self._cancel_timer = async_track_point_in_utc_time(
                self._hass,
                HassJob(self._held_long_enough, cancel_on_shutdown=True),
                self._since + timedelta(seconds=self._condition.for_seconds),
            )

    @callback
    def _held_long_enough(self, _: datetime) -> None:
        self._cancel_timer = None
        state = self._hass.states.get(self._entity_id)
        if state and self._condition.holds(state):
            self._since = None
            self._on_met(state)

    def _stop_timer(self) -> None:
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None
