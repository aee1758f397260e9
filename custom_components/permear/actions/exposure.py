"""Warns of the locks and doors that Assist's own tools can open, past the guard."""

from homeassistant.components.homeassistant.exposed_entities import (
    async_listen_entity_updates,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_added_domain

from ..house.entities import Entities
from ..issues import Issues
from ..text import as_markdown
from .sensitive import WAYS_IN


@callback
def async_watch_exposure(
    hass: HomeAssistant, entry: ConfigEntry, entities: Entities
) -> None:
    """Keep a repair that names them."""
    issue = Issues(hass, "assist_can_open")

    @callback
    def check() -> None:
        names = sorted(
            entities.name(state.entity_id)
            for state in hass.states.async_all(("lock", "cover"))
            if (
                state.domain == "lock"
                or state.attributes.get("device_class") in WAYS_IN
            )
            and entities.is_exposed(state.entity_id)
        )
        issue.async_set({"names": as_markdown(", ".join(names))} if names else None)

    entry.async_on_unload(async_listen_entity_updates(hass, "conversation", check))
    entry.async_on_unload(
        async_track_state_added_domain(
            hass, ("lock", "cover"), callback(lambda _: check())
        )
    )
    check()
