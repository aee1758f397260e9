"""Rings for a danger until someone acknowledges it, and then says how it ended."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..outbox.message import HOUSEHOLD, Button, Kind, Press, Urgency
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..util.timers import Timers
from ..util.translations import Say
from .findings import SAME_INCIDENT_WITHIN, Problem
from .incidents import Alert, Incidents, Key
from .reach import Listeners

_RING_EVERY = timedelta(minutes=5)
_MOST_RINGS = 5
# A sensor that flaps must not be called clear between two trips.
_CLEAR_FOR = timedelta(minutes=1)
_SILENT_FOR = SAME_INCIDENT_WITHIN[Problem.DANGER]
_ENDINGS = {"off": "alarm_over", "on": ""}


class Alarms:
    """The critical alerts that are going on. Those of safety sensors repeat."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        incidents: Incidents,
        household: Household,
        outbox: Outbox,
        listeners: Callable[[], Awaitable[Listeners]],
    ) -> None:
        self._hass = hass
        self._incidents = incidents
        self._household = household
        self._outbox = outbox
        self._listeners = listeners
        self._timers = Timers(hass, entry)
        entry.async_on_unload(
            outbox.register_buttons({"acknowledge": self._async_acknowledge})
        )

    @callback
    def async_start(self) -> None:
        """Carry on with the alarms that a restart interrupted."""
        for alert in self._incidents.records.all():
            self._arm(alert)

    async def async_ring(self, alert: Alert, routes: Sequence[str]) -> None:
        """Send a danger, so that it wakes people."""
        is_repeat = alert.rings > 0 and not alert.came_back
        alert = replace(
            alert, rings=alert.rings + 1, rang=dt_util.utcnow(), came_back=False
        )
        self._arm(self._incidents.async_keep(alert))
        await self._outbox.async_send(
            Kind.ALERT,
            lambda words: words.pick(alert.text),
            HOUSEHOLD,
            Urgency.CRITICAL,
            buttons=[] if alert.condition else [Button("acknowledge", alert.id)],
            tag=f"alarm_{alert.id}",
            is_follow_up=is_repeat,
            routes=routes,
        )

    @callback
    def async_follow(self, key: Key) -> None:
        """Take in that a danger has ended, gone out of sight or come back."""
        if alert := self._incidents.async_latest(key):
            self._arm(alert)

    def _arm(self, alert: Alert) -> None:
        if alert.rang is None or alert.condition or alert.is_closed:
            return
        if alert.ended or alert.unseen_since:
            when = dt_util.utcnow() + (_CLEAR_FOR if alert.ended else _SILENT_FOR)
            self._timers.async_set(alert.id, when, partial(self._async_close, alert.id))
        elif alert.acknowledged or alert.rings >= _MOST_RINGS:
            self._timers.async_cancel(alert.id)
        else:
            when = alert.rang + _RING_EVERY
            self._timers.async_set(
                alert.id, when, partial(self._async_repeat, alert.id)
            )

    async def _async_repeat(self, alert_id: str) -> None:
        listeners, alert = await self._listeners(), self._incidents.records[alert_id]
        is_on = not (alert.acknowledged or alert.ended or alert.unseen_since)
        if is_on and (reach := listeners.reach(alert.as_finding())):
            await self.async_ring(alert, reach.routes)

    async def _async_close(self, alert_id: str) -> None:
        if (alert := self._incidents.records.get(alert_id)) is None:
            return
        alert = self._incidents.async_keep(replace(alert, is_closed=True))
        state = self._hass.states.get(alert.things[0])
        # If it is on again, a new alarm has said so.
        if key := _ENDINGS.get(state.state if state else "", "alarm_silent"):
            await self._async_tell(alert, lambda words: words(key, name=alert.name))

    async def _async_acknowledge(self, alert_id: str, press: Press) -> str:
        if (member := await self._household.async_member(press.key)) is None:
            raise RefusedError("members_only")
        if (alert := self._incidents.records.get(alert_id)) is None or alert.is_closed:
            raise RefusedError("button_outdated")
        if not alert.acknowledged:
            self._arm(self._incidents.async_keep(replace(alert, acknowledged=True)))
            await self._async_tell(
                alert,
                lambda words: words("alarm_taken", who=member.name, name=alert.name),
            )
        return press.words("alarm_acknowledged")

    async def _async_tell(self, alert: Alert, say: Say) -> None:
        """Put a quieter message in the alarm's place, for those who got it.

        Satellites say only what ends the ringing, since people may be asleep again later.
        """
        if reach := (await self._listeners()).reach(alert.as_finding()):
            spoken = [] if alert.acknowledged else self._outbox.routes.satellites
            await self._outbox.async_send(
                Kind.ALERT,
                say,
                HOUSEHOLD,
                Urgency.AFTERMATH,
                tag=f"alarm_{alert.id}",
                is_follow_up=True,
                routes=[*reach.routes, *spoken],
            )
