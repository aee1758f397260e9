"""Clears PERMEAR 9's sensors and device out of the registries."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr, entity_registry as er

from ..const import DOMAIN
from .progress import Tally

_SENSORS = ("attention", "health", "config", "daily_memory", "household_data")
_HEALTH = f"sensor.{DOMAIN}_health"


@callback
def async_remove_dead_entities(
    hass: HomeAssistant, entry: ConfigEntry
) -> dict[str, int]:
    """Remove them, and count what was done. Our health sensor gets the id that one of them held."""
    entities, devices = er.async_get(hass), dr.async_get(hass)
    dead = [
        entity_id
        for key in _SENSORS
        if (
            entity_id := entities.async_get_entity_id(
                "sensor", DOMAIN, f"{DOMAIN}_{key}"
            )
        )
    ]
    for entity_id in dead:
        entities.async_remove(entity_id)
    for device in dr.async_entries_for_config_entry(devices, entry.entry_id):
        if (DOMAIN, DOMAIN) in device.identifiers:
            devices.async_remove_device(device.id)
    ours = entities.async_get_entity_id("sensor", DOMAIN, f"{entry.entry_id}_health")
    done = {Tally.SENSORS.value: len(dead)} if dead else {}
    # Any other id is one that an admin gave it.
    if _HEALTH in dead and ours == f"{_HEALTH}_2":
        hass.states.async_remove(_HEALTH)
        entities.async_update_entity(ours, new_entity_id=_HEALTH)
        done[Tally.RENAMED.value] = 1
    return done
