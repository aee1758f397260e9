"""One pass over every entity: outages, low batteries and updates."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import device_registry as dr, entity_registry as er

from ..house.conditions import as_number
from ..util.slices import in_slices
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
    """Look at every entity, some at a time. A thread would only contend with the event loop."""
    running = {
        e.entry_id
        for e in hass.config_entries.async_entries()
        if e.state is ConfigEntryState.LOADED
    }
    entries = er.async_get(hass).entities.data
    silent: list[tuple[str, str, State]] = []
    gauges: defaultdict[str, list[State]] = defaultdict(list)
    updates, alive = [], set()
    async for states in in_slices(hass.states.async_all()):
        for state in states:
            entry = entries.get(state.entity_id)
            thing = (entry and entry.device_id) or state.entity_id
            if state.state == STATE_UNAVAILABLE:
                if not _is_ghost(state, entry, running):
                    source = entry.platform if entry else state.domain
                    silent.append((source, thing, state))
                continue
            alive.add(thing)
            if state.attributes.get("device_class") == "battery":
                gauges[thing].append(state)
            elif state.domain == "update" and state.state == "on":
                updates.append(_update(state))
    batteries: list[Battery] = []
    async for devices in in_slices(gauges.values()):
        batteries += filter(None, map(_battery, devices))
    down = await _async_grouped(silent, alive, dr.async_get(hass))
    return Survey(down, batteries, updates)


def _update(state: State) -> dict[str, str]:
    return {"name": _short(state.attributes.get("title") or state.name)} | {
        key: _short(str(state.attributes.get(f"{key}_version")))
        for key in ("installed", "latest")
    }


def _is_ghost(state: State, entry: er.RegistryEntry | None, running: set[str]) -> bool:
    """Tell whether an entity is only left over, from an integration that runs without it."""
    if entry is None or not state.attributes.get("restored"):
        return False
    return not entry.config_entry_id or entry.config_entry_id in running


async def _async_grouped(
    silent: list[tuple[str, str, State]], alive: set[str], devices: dr.DeviceRegistry
) -> dict[str, list[Down]]:
    down: defaultdict[str, dict[str, Down]] = defaultdict(dict)
    async for some in in_slices(silent):
        for integration, thing, state in some:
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
