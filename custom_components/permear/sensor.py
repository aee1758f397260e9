"""What PERMEAR shows of itself. Nothing here is private, and no attribute is recorded."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, override

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bounded import bounded
from .const import DOMAIN, NAME, SIGNAL_UPDATED
from .dates import parse_moment
from .memory.index_file import index_start
from .memory.profile import ProfileFile
from .operations.tasks import task_item
from .runtime import PermearConfigEntry, Runtime

PARALLEL_UPDATES = 0

_MOST_ITEMS = 25
_INDEX_CHARS = 8000
_ATTRIBUTE_CHARS = 4000

type _Reading = tuple[int | str | datetime | None, dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class PermearSensorDescription(SensorEntityDescription):
    """A sensor, with how to get its state and attributes."""

    read: Callable[[Runtime], _Reading]


def _memory(runtime: Runtime) -> _Reading:
    catalog = runtime.folder.store.catalog
    return catalog.shared_count, {
        "content": index_start(catalog, _INDEX_CHARS),
        "search": runtime.indexer.mode,
        "step": runtime.indexer.step,
        "progress": runtime.indexer.percent,
    }


def _profile(runtime: Runtime) -> _Reading:
    profile = runtime.folder.profile
    compiled = parse_moment(str(profile[ProfileFile.INSIGHTS].get("last_compilation")))
    return compiled, {
        "soul": bounded(profile[ProfileFile.SOUL], _ATTRIBUTE_CHARS),
        "users": bounded(profile[ProfileFile.USERS], _ATTRIBUTE_CHARS),
        "insights": bounded(profile[ProfileFile.INSIGHTS], _ATTRIBUTE_CHARS),
    }


def _tasks(runtime: Runtime) -> _Reading:
    pending = runtime.tasks.pending()
    shared = [task for task in pending if not task.is_private]
    listed = [task_item(runtime, task) for task in shared[:_MOST_ITEMS]]
    return len(pending), {"tasks": bounded(listed, 2 * _ATTRIBUTE_CHARS)}


def _approvals(runtime: Runtime) -> _Reading:
    waiting, words = runtime.approvals.waiting.all(), runtime.wording()
    listed = [
        {"id": a.id, "kind": a.kind, "expires": a.expires.isoformat()}
        | ({} if a.asker.is_private else {"summary": a.summary[words.language]})
        for a in waiting[:_MOST_ITEMS]
    ]
    return len(waiting), {"approvals": bounded(listed, 2 * _ATTRIBUTE_CHARS)}


SENSORS = (
    PermearSensorDescription(key="tasks", read=_tasks),
    PermearSensorDescription(key="approvals", read=_approvals),
    PermearSensorDescription(
        key="memory", state_class=SensorStateClass.MEASUREMENT, read=_memory
    ),
    PermearSensorDescription(
        key="profile", device_class=SensorDeviceClass.TIMESTAMP, read=_profile
    ),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: PermearConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the sensors."""
    async_add_entities(PermearSensor(entry, description) for description in SENSORS)


class PermearSensor(SensorEntity):
    """Reads its value again whenever something changed."""

    entity_description: PermearSensorDescription
    _attr_has_entity_name = True
    _refresh_queued = False
    _attr_should_poll = False
    _unrecorded_attributes = frozenset({MATCH_ALL})

    def __init__(
        self, entry: PermearConfigEntry, description: PermearSensorDescription
    ) -> None:
        self.entity_description = description
        # The same id in every language, since people's automations name it.
        self.entity_id = f"sensor.{DOMAIN}_{description.key}"
        self._attr_translation_key = description.key
        self._attr_unique_id = f"{entry.entry_id}_{description.key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, entry.entry_id)},
            name=NAME,
            entry_type=DeviceEntryType.SERVICE,
        )
        self._runtime = entry.runtime_data

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(
            async_dispatcher_connect(self.hass, SIGNAL_UPDATED, self._async_refresh)
        )
        self._read()

    @callback
    def _async_refresh(self) -> None:
        # One refresh for a burst of changes, and after the work that caused it.
        if not self._refresh_queued:
            self._refresh_queued = True
            self.hass.async_create_task(self._async_write(), eager_start=False)

    async def _async_write(self) -> None:
        self._refresh_queued = False
        self._read()
        self.async_write_ha_state()

    def _read(self) -> None:
        self._attr_available = self._runtime.folder.loaded.is_set()
        if self._attr_available:
            state, attributes = self.entity_description.read(self._runtime)
            self._attr_native_value = state
            self._attr_extra_state_attributes = attributes
