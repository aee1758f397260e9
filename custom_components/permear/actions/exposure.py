"""Warns of what Assist's own tools can open, past the guard."""

import asyncio

from homeassistant.components.homeassistant.exposed_entities import (
    async_listen_entity_updates,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_added_domain

from ..house.entities import Entities
from ..util.repairs import Issues
from ..util.slices import in_slices
from ..util.text import as_markdown
from .plan import Call
from .sensitive import Wiring

_DOORS = ("cover", "lock")
_OTHERS = ("button", "input_boolean", "input_button", "scene", "script", "switch")


class Exposure:
    """The repair that names exposed doors, and exposed entities that open one."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, entities: Entities
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._entities = entities
        self._issue = Issues(hass, "assist_can_open")
        self._openers: list[str] = []
        self._is_stale = False
        self._scan: asyncio.Task[None] | None = None

    @callback
    def async_start(self) -> None:
        """Look now, and again when entities come or their exposure changes."""
        hass, domains = self._hass, (*_DOORS, *_OTHERS, "automation")
        for undo in (
            async_listen_entity_updates(hass, "conversation", self._async_show),
            async_track_state_added_domain(hass, domains, self._async_rescan),
        ):
            self._entry.async_on_unload(undo)
        self._async_rescan()

    @callback
    def _async_rescan(self, _: object = None) -> None:
        self._is_stale = True
        if self._scan is None or self._scan.done():
            self._scan = self._entry.async_create_task(
                self._hass, self._async_scan(), "find openers", eager_start=False
            )

    async def _async_scan(self) -> None:
        while self._is_stale:
            self._is_stale = False
            wiring, states = Wiring(self._hass), self._hass.states
            found = list(
                filter(wiring.guards_something, states.async_entity_ids(_DOORS))
            )
            async for some in in_slices(states.async_entity_ids(_OTHERS), 20):
                found += (i for i in some if wiring.follow(Call("*.*", [i])).opens)
            self._openers = found
            self._async_show()

    @callback
    def _async_show(self) -> None:
        exposed = filter(self._entities.is_exposed, self._openers)
        names = ", ".join(sorted(map(self._entities.name, exposed)))
        self._issue.async_set({"names": as_markdown(names)} if names else None)
