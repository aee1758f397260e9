"""Counts how often each device goes away, to tell a flaky one from an outage."""

from collections import defaultdict, deque
from datetime import datetime, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_STATE_CHANGED, STATE_UNAVAILABLE
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

_OFTEN = 4
_WITHIN = timedelta(days=2)
# A device's entities go one after another.
_SAME_DROPOUT = timedelta(minutes=1)


class Dropouts:
    """The latest times at which each device, or entity without one, became unavailable."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass = hass
        self._times: defaultdict[str, deque[datetime]] = defaultdict(
            lambda: deque(maxlen=_OFTEN)
        )
        self._entity_ids: defaultdict[str, set[str]] = defaultdict(set)
        entry.async_on_unload(
            hass.bus.async_listen(EVENT_STATE_CHANGED, self._async_note, _is_dropout)
        )

    def frequent(self) -> dict[str, list[str]]:
        """Return the things that keep dropping out, each with its entities that did."""
        since = dt_util.utcnow() - _WITHIN
        return {
            thing: sorted(self._entity_ids[thing])
            for thing, times in self._times.items()
            if len(times) == _OFTEN and times[0] > since
        }

    @callback
    def _async_note(self, event: Event[EventStateChangedData]) -> None:
        entity_id, now = event.data["entity_id"], dt_util.utcnow()
        entry = er.async_get(self._hass).async_get(entity_id)
        thing = (entry and entry.device_id) or entity_id
        self._entity_ids[thing].add(entity_id)
        if not (times := self._times[thing]) or now - times[-1] >= _SAME_DROPOUT:
            times.append(now)


@callback
def _is_dropout(data: EventStateChangedData) -> bool:
    old, new = data["old_state"], data["new_state"]
    # An entity is marked as restored while its integration reloads.
    return bool(
        new
        and new.state == STATE_UNAVAILABLE
        and old
        and old.state != STATE_UNAVAILABLE
        and not new.attributes.get("restored")
    )
