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
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .const import DOMAIN, SIGNAL_JOURNAL, SIGNAL_MONITORS, SIGNAL_UPDATED
from .entity import PermearEntity
from .journal.entries import Event, Learned, Turn
from .memory.index_file import index_start
from .monitoring.health import verdict
from .operations.journal import journal_item
from .operations.tasks import task_item
from .profile.files import ProfileFile
from .runtime.parts import PermearConfigEntry, Runtime
from .util.bounded import bounded
from .util.times import parse_moment

PARALLEL_UPDATES = 0

_MOST_ITEMS = 25
_INDEX_CHARS = 8000
_ATTRIBUTE_CHARS = 4000
# With a state class, a number is drawn as a graph and stays out of the logbook.
_COUNT = SensorStateClass.MEASUREMENT

type _Reading = tuple[int | str | datetime | None, dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class PermearSensorDescription(SensorEntityDescription):
    """A sensor, with how to get its state and attributes."""

    read: Callable[[Runtime], _Reading]
    signal: str = SIGNAL_UPDATED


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
    shared = list(runtime.tasks.shared())
    listed = [task_item(runtime, task) for task in shared[:_MOST_ITEMS]]
    return len(shared), {"tasks": bounded(listed, 2 * _ATTRIBUTE_CHARS)}


def _approvals(runtime: Runtime) -> _Reading:
    waiting, words = runtime.approvals.waiting.all(), runtime.translations()
    listed = [
        {"id": a.id, "kind": a.kind, "expires": a.expires.isoformat()}
        | ({} if a.asker.is_private else {"summary": words.pick(a.summary)})
        for a in waiting[:_MOST_ITEMS]
    ]
    return len(waiting), {"approvals": bounded(listed, 2 * _ATTRIBUTE_CHARS)}


def _today(runtime: Runtime) -> _Reading:
    journal, day = runtime.journal, dt_util.now().date()
    events, turns = journal.entries(Event, day), journal.entries(Turn, day)
    is_unanswered = runtime.conversations.is_unanswered
    latest = runtime.entities.shown(events[-_MOST_ITEMS:])
    return len(events), {
        "events": bounded([journal_item(e) for e in latest], _ATTRIBUTE_CHARS),
        "interactions": bounded(
            [journal_item(e) for e in turns[-_MOST_ITEMS:] if not is_unanswered(e)],
            _ATTRIBUTE_CHARS,
        ),
        "daily_memories": bounded(
            [fact.text for fact in journal.entries(Learned, day)], _ATTRIBUTE_CHARS
        ),
    }


def _briefing(runtime: Runtime) -> _Reading:
    last = runtime.cycles.briefing.last
    return (last.time, {"text": last.text}) if last else (None, {"text": None})


def _health(runtime: Runtime) -> _Reading:
    report = runtime.caretaker.health.report(runtime.translations())
    return verdict(report), {
        kind: bounded(items, _ATTRIBUTE_CHARS // 2) for kind, items in report.items()
    }


def _monitored(runtime: Runtime) -> _Reading:
    watched = [monitor.entity_id for monitor in runtime.caretaker.monitors.watched()]
    return len(watched), {"entities": bounded(watched, 2 * _ATTRIBUTE_CHARS)}


def _model_calls(runtime: Runtime) -> _Reading:
    return len(runtime.gateway.usage.calls), {"limit": runtime.gateway.limit}


SENSORS = (
    PermearSensorDescription(
        key="today", state_class=_COUNT, read=_today, signal=SIGNAL_JOURNAL
    ),
    PermearSensorDescription(
        key="briefing", device_class=SensorDeviceClass.TIMESTAMP, read=_briefing
    ),
    PermearSensorDescription(
        key="health",
        device_class=SensorDeviceClass.ENUM,
        options=["ok", "warning", "error"],
        read=_health,
    ),
    PermearSensorDescription(
        key="monitored",
        entity_category=EntityCategory.DIAGNOSTIC,
        state_class=_COUNT,
        read=_monitored,
        signal=SIGNAL_MONITORS,
    ),
    PermearSensorDescription(
        key="model_calls",
        entity_category=EntityCategory.DIAGNOSTIC,
        state_class=_COUNT,
        read=_model_calls,
    ),
    PermearSensorDescription(key="tasks", state_class=_COUNT, read=_tasks),
    PermearSensorDescription(key="approvals", state_class=_COUNT, read=_approvals),
    PermearSensorDescription(key="memory", state_class=_COUNT, read=_memory),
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


class PermearSensor(PermearEntity, SensorEntity):
    """A sensor that is read from the runtime."""

    entity_description: PermearSensorDescription

    def __init__(
        self, entry: PermearConfigEntry, description: PermearSensorDescription
    ) -> None:
        entity_id = f"sensor.{DOMAIN}_{description.key}"
        super().__init__(entry, entity_id, description.key, description.signal)
        self.entity_description = description

    @override
    def _read(self) -> None:
        state, attributes = self.entity_description.read(self._runtime)
        self._attr_native_value = state
        self._attr_extra_state_attributes = attributes
