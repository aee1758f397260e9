"""Named timers that end with the config entry."""

from collections.abc import Callable, Coroutine
from datetime import datetime
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_track_point_in_utc_time


class Timers:
    """At most one timer for each key."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._cancels: dict[str, CALLBACK_TYPE] = {}
        self._closed = False
        entry.async_on_unload(self._async_close)

    @callback
    def async_set(
        self,
        key: str,
        when: datetime,
        action: Callable[[], Coroutine[Any, Any, Any] | None],
    ) -> None:
        """Run `action` at a time, in place of whatever the key was set for."""

        @callback
        def fire(_: datetime) -> None:
            del self._cancels[key]
            if work := action():
                self._entry.async_create_task(self._hass, work, f"timer {key}")

        self.async_cancel(key)
        if not self._closed:
            job = HassJob(fire, cancel_on_shutdown=True)
            self._cancels[key] = async_track_point_in_utc_time(self._hass, job, when)

    @callback
    def async_cancel(self, key: str) -> None:
        """Drop a timer, if it is set."""
        if cancel := self._cancels.pop(key, None):
            cancel()

    @callback
    def _async_close(self) -> None:
        self._closed = True
        for key in list(self._cancels):
            self.async_cancel(key)
