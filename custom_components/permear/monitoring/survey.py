"""One pass over every entity: outages, low batteries and updates."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import device_registry as dr, entity_registry as er

from ..house.conditions import as_number
from ..util.text import one_line, shorten

LOW_PERCENT = 15
_REPLACED_PERCENT = 30


@dataclass(slots=True)
class Down:
    """A device, or an entity without one, that is wholly or partly unavailable."""

    thing: str
    name: str
    since: datetime
    entity_ids: list[str] = field(default_factory=list)
    is_whole: bool = True
    is_unloaded: bool = False
    """Its integration is not running."""


@dataclass(frozen=True, slots=True)
class Battery:
    """A battery that is low, or has not been replaced since it was."""

    entity_id: str
    name: str
    percent: float | None
    is_low: bool


@dataclass(frozen=True, slots=True)
class Survey:
    """What was found. `down` is by integration."""

    down: dict[str, list[Down]] = field(default_factory=dict)
    batteries: list[Battery] = field(default_factory=list)
    updates: list[dict[str, str]] = field(default_factory=list)


async def async_survey(hass: HomeAssistant) -> Survey:
    """Look at every entity, off the event loop: states and registry entries are immutable."""
    running = {
        e.entry_id
        for e in hass.config_entries.async_entries()
        if e.state is ConfigEntryState.LOADED
    }
    return await hass.async_add_executor_job(
        partial(
            _survey,
            hass.states.async_all(),
            er.async_get(hass),
            dr.async_get(hass),
            running,
        )
    )


def _survey(
    states: list[State],
    entities: er.EntityRegistry,
    devices: dr.DeviceRegistry,
    running: set[str],
) -> Survey:
    silent = []
    gauges: defaultdict[str, list[State]] = defaultdict(list)
    updates, alive = [], set()
    for state in states:
        entry = entities.entities.data.get(state.entity_id)
        thing = (entry and entry.device_id) or state.entity_id
        kind = state.attributes.get("device_class")
        if state.state == STATE_UNAVAILABLE:
            if not _is_ghost(state, entry, running):
                silent.append((entry.platform if entry else state.domain, thing, state))
            continue
        alive.add(thing)
        if kind == "battery":
            gauges[thing].append(state)
        elif state.domain == "update" and state.state == "on":
            versions = {
                k: _short(str(state.attributes.get(f"{k}_version")))
                for k in ("installed", "latest")
            }
            updates.append(
                {"name": _short(state.attributes.get("title") or state.name)} | versions
            )
    return Survey(
        _grouped(silent, alive, devices),
        [battery for found in gauges.values() if (battery := _battery(found))],
        updates,
    )


def _is_ghost(state: State, entry: er.RegistryEntry | None, running: set[str]) -> bool:
    """Tell whether an entity is only left over, from an integration that runs without it."""
    if entry is None or not state.attributes.get("restored"):
        return False
    return not entry.config_entry_id or entry.config_entry_id in running


def _grouped(
    silent: list[tuple[str, str, State]], alive: set[str], devices: dr.DeviceRegistry
) -> dict[str, list[Down]]:
    down: defaultdict[str, dict[str, Down]] = defaultdict(dict)
    for integration, thing, state in silent:
        if thing not in down[integration]:
            device = devices.async_get(thing)
            name = (device and (device.name_by_user or device.name)) or state.name
            down[integration][thing] = Down(
                thing,
                _short(name),
                state.last_changed,
                is_whole=thing not in alive,
                is_unloaded=bool(state.attributes.get("restored")),
            )
        down[integration][thing].entity_ids.append(state.entity_id)
    return {integration: list(group.values()) for integration, group in down.items()}


def _battery(gauges: list[State]) -> Battery | None:
    """Read one device's gauges. Its own warning counts, whatever its percentage."""
    levels = [
        (percent, state)
        for state in gauges
        if state.attributes.get("unit_of_measurement") in ("%", None)
        and (percent := as_number(state.state)) is not None
    ]
    warning = next((state for state in gauges if state.state == "on"), None)
    if not levels:
        return (
            Battery(warning.entity_id, _short(warning.name), None, True)
            if warning
            else None
        )
    percent, state = min(levels, key=lambda level: level[0])
    if warning is None and percent >= _REPLACED_PERCENT:
        return None
    is_low = warning is not None or percent <= LOW_PERCENT
    return Battery(state.entity_id, _short(state.name), percent, is_low)


def _short(text: str) -> str:
    return shorten(one_line(text), 80)
