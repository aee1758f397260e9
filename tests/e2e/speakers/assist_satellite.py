"""A satellite that keeps its announcements in an attribute, since there is no voice."""

from homeassistant.components.assist_satellite import (
    AssistSatelliteEntity,
    AssistSatelliteEntityFeature,
)


async def async_setup_entry(hass, entry, async_add_entities):
    async_add_entities([Speaker(entry.title)])


class Speaker(AssistSatelliteEntity):
    _attr_supported_features = AssistSatelliteEntityFeature.ANNOUNCE

    def __init__(self, room):
        self.entity_id = f"assist_satellite.{room.lower()}"
        self._attr_unique_id = room
        self._attr_extra_state_attributes = {"said": []}
        self._attr_device_info = {
            "identifiers": {("speakers", room)},
            "name": f"{room} speaker",
            "suggested_area": room,
        }

    async def async_internal_announce(self, message=None, **_):
        said = [*self.extra_state_attributes["said"], message]
        self._attr_extra_state_attributes = {"said": said}
        self.async_write_ha_state()

    def async_get_configuration(self):
        raise NotImplementedError

    async def async_set_configuration(self, config):
        raise NotImplementedError

    def on_pipeline_event(self, event):
        raise NotImplementedError
