"""Named timers that end with the config entry."""

from collections.abc import Callable, Coroutine
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.event import (
    async_track_point_in_utc_time,
    async_track_time_interval,
)
from homeassistant.util import dt as dt_util

type Action = Callable[[], Coroutine[Any, Any, Any] | None]

_CHECK_EVERY = timedelta(minutes=1)


class _Timer(NamedTuple):
    """A pending call, with its time and the way to cancel it."""

    when: datetime
    action: Action
    cancel: CALLBACK_TYPE
    skew: float


class Timers:
    """A set of timers, with at most one for each key."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._timers: dict[str, _Timer] = {}
        self._stop_checking: CALLBACK_TYPE | None = None
        self._closed = False
        entry.async_on_unload(self._async_close)

    @callback
    def async_set(self, key: str, when: datetime, action: Action) -> None:
        """Run `action` at a time, in place of whatever the key was set for."""

        @callback
        def fire(_: datetime) -> None:
            self.async_cancel(key)
            if work := action():
                self._entry.async_create_task(self._hass, work, f"timer {key}")

        if self._closed:
            return
        if old := self._timers.get(key):
            old.cancel()
        job = HassJob(fire, cancel_on_shutdown=True)
        cancel = async_track_point_in_utc_time(self._hass, job, when)
        self._timers[key] = _Timer(when, action, cancel, self._skew())
        self._stop_checking = self._stop_checking or async_track_time_interval(
            self._hass, self._async_check, _CHECK_EVERY, cancel_on_shutdown=True
        )

    @callback
    def async_cancel(self, key: str) -> None:
        """Drop a timer, if it is set."""
        if timer := self._timers.pop(key, None):
            timer.cancel()
        if not self._timers and self._stop_checking:
            self._stop_checking()
            self._stop_checking = None

    @callback
    def _async_check(self, _: datetime) -> None:
        """Aim again if the clock was put forward.

        The loop counts seconds, so it would be late by the length of the jump. A
        Raspberry Pi's clock makes one when it has found a time server.
        """
        skew = self._skew()
        for key, timer in list(self._timers.items()):
            if skew - timer.skew > 1:
                self.async_set(key, timer.when, timer.action)

    def _skew(self) -> float:
        return dt_util.utcnow().timestamp() - self._hass.loop.time()

    @callback
    def _async_close(self) -> None:
        self._closed = True
        for key in list(self._timers):
            self.async_cancel(key)
