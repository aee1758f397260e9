"""Keeps the monitored list in step with what is exposed, and notices new devices."""

from collections.abc import Collection
from functools import partial
import re
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import device_registry as dr

from ..const import DOMAIN
from ..house.entities import Entities
from ..house.roles import DOORS, WINDOWS
from ..util.slices import in_slices
from ..util.text import name_key
from .monitors import MAX_MONITORED, Entries, Monitors, new_entry
from .rules import is_monitored

_MONITORED_DOMAINS = frozenset({"alarm_control_panel", "climate", "lock", "person"})
_MONITORED_CLASSES = {
    "binary_sensor": DOORS | WINDOWS,
    "cover": DOORS | WINDOWS,
    "sensor": {"temperature", "humidity"},
}
# Only journalled: routines are found in what people switch.
_LOGGED_DOMAINS = frozenset({"cover", "fan", "light", "switch"})
_MOST_LOGGED = 300
# Defaults leave room for what people choose.
_MOST_BY_DEFAULT = MAX_MONITORED * 4 // 5
_SERIAL_NUMBER = re.compile(r"(?=[a-z]*\d)\w*(?:[\da-f]{4}|\d{3})\w*")


async def async_discover(
    hass: HomeAssistant, monitors: Monitors, entities: Entities
) -> dict[str, int]:
    """Bring the file up to date, and return how many entries came and went."""
    present, wanted = {}, []
    own = {f"todo.{DOMAIN}", f"calendar.{DOMAIN}"}
    async for states in in_slices(hass.states.async_all()):
        for state in states:
            present[state.entity_id] = state
            if state.entity_id not in own and (
                monitors.is_offered(state.entity_id)
                or entities.is_exposed(state.entity_id)
            ):
                wanted.append(state)
    return await monitors.async_edit(partial(_merge, present, wanted))


def _merge(
    present: dict[str, State], wanted: list[State], entries: Entries
) -> dict[str, int]:
    before, wanted_ids = len(entries), {state.entity_id for state in wanted}
    entries[:] = [
        entry
        for entry in entries
        if entry["entity_id"] in wanted_ids
        or _holds_a_choice(entry, present.get(entry["entity_id"]))
    ]
    counts = {"added": 0, "removed": before - len(entries), "left_unmonitored": 0}
    known = {entry["entity_id"] for entry in entries}
    room = {
        "monitor": _MOST_BY_DEFAULT - sum(is_monitored(e) for e in entries),
        "events": _MOST_LOGGED - sum(bool(e.get("events")) for e in entries),
    }
    # Doors and locks before thermometers, where there is not room for all.
    for state in sorted(wanted, key=lambda state: state.domain == "sensor"):
        if state.entity_id not in known:
            entries.append(entry := new_entry(state))
            counts["added"] += 1
            for key, value in _defaults(state).items():
                if room[key] > 0:
                    entry[key] = value
                    room[key] -= 1
                else:
                    counts["left_unmonitored"] += 1
    for entry in entries:
        if found := present.get(entry["entity_id"]):
            entry["friendly_name"] = found.name
            _pin_units(entry, found)
    entries.sort(key=lambda entry: entry["entity_id"])
    return counts


def _pin_units(entry: dict[str, Any], state: State) -> None:
    """Note which unit a limit was written in, so that it outlives a change of unit."""
    for event in entry.get("events") or ():
        if (unit := state.attributes.get("unit_of_measurement")) and event.keys() & {
            "above",
            "below",
        }:
            event.setdefault("unit", unit)


def is_monitored_by_default(state: State) -> bool:
    """Tell whether an entity is of a kind that discovery monitors."""
    classes = _MONITORED_CLASSES.get(state.domain, ())
    return (
        state.domain in _MONITORED_DOMAINS
        or state.attributes.get("device_class") in classes
    )


def _defaults(state: State) -> dict[str, Any]:
    if is_monitored_by_default(state):
        return {"monitor": True}
    return (
        {"events": [{"trigger_type": "state"}]}
        if state.domain in _LOGGED_DOMAINS
        else {}
    )


def _holds_a_choice(entry: dict[str, Any], state: State | None) -> bool:
    """Tell whether dropping an entry could lose something that a person set."""
    if entry.get("role") or not entry.get("only_while_exposed"):
        return True
    chosen = {key: entry[key] for key in ("monitor", "events") if entry.get(key)}
    return chosen != (_defaults(state) if state else {})


def unnamed_devices(hass: HomeAssistant, known: Collection[str]) -> list[str]:
    """Describe the devices that are new and still go by what their maker called them."""
    return [
        device.name or device.model or device.id
        for device in dr.async_get(hass).devices
        if device.id not in known
        and not (device.name_by_user or device.entry_type or device.disabled)
        and not _is_a_name(device)
    ]


def _is_a_name(device: dr.DeviceEntry) -> bool:
    words = name_key(device.name or "").split()
    makers = name_key(
        f"{device.manufacturer} {device.model} {device.model_id} unknown device"
    ).split()
    return not set(words) <= set(makers) and not any(
        map(_SERIAL_NUMBER.fullmatch, words)
    )
