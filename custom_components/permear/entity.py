"""What PERMEAR's entities have in common."""

from abc import abstractmethod
from asyncio import Task
from datetime import datetime
from typing import override

from homeassistant.const import MATCH_ALL
from homeassistant.core import callback
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.event import async_track_time_change

from .const import DOMAIN, NAME, SIGNAL_UPDATED
from .runtime.parts import PermearConfigEntry


class PermearEntity(Entity):
    """An entity that is read again on a signal, and at midnight. No attribute is recorded."""

    _attr_has_entity_name = True
    _attr_should_poll = False
    _refresh: Task[None] | None = None
    _unrecorded_attributes = frozenset({MATCH_ALL})

    def __init__(
        self,
        entry: PermearConfigEntry,
        entity_id: str,
        key: str,
        signal: str = SIGNAL_UPDATED,
    ) -> None:
        # The same id in every language, since people's automations name it.
        self.entity_id = entity_id
        self._attr_translation_key = key
        self._attr_unique_id = f"{entry.entry_id}_{key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, entry.entry_id)},
            name=NAME,
            entry_type=DeviceEntryType.SERVICE,
        )
        self._runtime = entry.runtime_data
        self._signal = signal

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(
            async_dispatcher_connect(self.hass, self._signal, self._async_refresh)
        )
        self.async_on_remove(
            async_track_time_change(self.hass, self._async_refresh, 0, 0, 0)
        )
        self._read_if_loaded()

    @override
    async def async_will_remove_from_hass(self) -> None:
        await super().async_will_remove_from_hass()
        if self._refresh:
            self._refresh.cancel()

    @abstractmethod
    def _read(self) -> None:
        """Set the entity's values from the runtime."""

    @callback
    def _async_refresh(self, _: datetime | None = None) -> None:
        # One refresh for a burst of changes, and after the work that caused it.
        if not self._refresh:
            self._refresh = self.hass.async_create_task(
                self._async_write(), eager_start=False
            )

    async def _async_write(self) -> None:
        self._refresh = None
        self._read_if_loaded()
        self.async_write_ha_state()

    def _read_if_loaded(self) -> None:
        self._attr_available = (
            self._signal != SIGNAL_UPDATED or self._runtime.folder.loaded.is_set()
        )
        if self._attr_available:
            self._read()
