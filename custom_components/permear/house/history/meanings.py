"""What people take a state to mean: a TV that plays is on, and so is a thermostat that heats."""

from collections.abc import Iterable

from homeassistant.components.lock import LockEntityFeature, LockState
from homeassistant.const import (
    STATE_HOME,
    STATE_OFF,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
)
from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util

from ...errors import RefusedError
from ...util.text import name_key
from ..conditions import async_state_meant, wider_states
from ..recorder import Row

type Meanings = frozenset[str]
type Changes = list[tuple[float, Meanings | None]]
"""What an entity was from each timestamp on. None means that nobody knows."""

HVAC_ACTION = "hvac_action"

_WORKING = frozenset(
    {"heating", "preheating", "cooling", "drying", "fan", "defrosting"}
)
_ACTIONS = _WORKING | {"idle"}
# The state of these is the time at which they last happened.
_MOMENTARY = frozenset({"button", "event", "input_button", "scene"})
_MOMENT_SECONDS = 5
_ON_OR_OFF = (
    "binary_sensor climate fan group humidifier input_boolean light media_player "
    "remote schedule script siren switch water_heater"
)
_ACTIVE = {
    **dict.fromkeys((*_ON_OR_OFF.split(), *_MOMENTARY), STATE_ON),
    "alarm_control_panel": "triggered",
    "cover": "open",
    "device_tracker": STATE_HOME,
    "lawn_mower": "mowing",
    "lock": "unlocked",
    "person": STATE_HOME,
    "timer": "active",
    "vacuum": "cleaning",
    "valve": "open",
}


def has_few_states(state: State) -> bool:
    """Tell whether an entity is on or off, or else one of a short list of things."""
    return state.domain in _ACTIVE or "options" in state.attributes


def is_momentary(state: State) -> bool:
    """Tell whether an entity happens, as a doorbell does, and so has no duration."""
    return state.domain in _MOMENTARY


async def async_meaning(hass: HomeAssistant, state: State, said: str | None) -> str:
    """Return the state that is asked about. With none said, it is the active one."""
    key, active = name_key(said or STATE_ON), _ACTIVE.get(state.domain)
    if active and (key in (STATE_ON, "running") or is_momentary(state)):
        return active
    if said is None:
        states = ", ".join(map(str, state.attributes.get("options") or [state.state]))
        raise RefusedError("history_state_missing", name=state.name, states=states)
    if state.domain == "climate" and key in _ACTIONS:
        if HVAC_ACTION in state.attributes:
            return key
        # It does not say what it is doing, so its mode has to answer.
        said = {"heating": "heat", "cooling": "cool"}.get(key, said)
    meant = (await async_state_meant(hass, state, said)).casefold()
    if (state.domain, meant) == ("lock", LockState.OPEN):
        # Only a lock that can pull its latch is ever open. Of others, people mean unlocked.
        features = state.attributes.get("supported_features", 0)
        return meant if features & LockEntityFeature.OPEN else _ACTIVE["lock"]
    return meant


def changes_in(rows: Iterable[Row], like: State) -> Changes:
    """Read an entity's recorded rows."""
    if is_momentary(like):
        return _pulses(rows)
    known: dict[tuple[str, str | None], Meanings | None] = {}
    changes: Changes = []
    for moment, value, attributes in rows:
        if (key := (value, attributes.get(HVAC_ACTION))) not in known:
            known[key] = _meanings(like.domain, *key)
        changes.append((moment, known[key]))
    return changes


def _meanings(domain: str, value: str, action: str | None) -> Meanings | None:
    if value in ("", STATE_UNAVAILABLE, STATE_UNKNOWN):
        return None
    meanings = wider_states(domain, value)
    if domain in ("climate", "water_heater"):
        if action in _ACTIONS:
            meanings.add(str(action))
        if action in _WORKING if action else value != STATE_OFF:
            meanings.add(STATE_ON)
    return frozenset(meanings)


def _pulses(rows: Iterable[Row]) -> Changes:
    changes: Changes = []
    before = None
    for moment, value, _ in rows:
        if value in ("", STATE_UNAVAILABLE):
            changes.append((moment, None))
            continue
        changes.append((moment, frozenset({STATE_OFF})))
        # After a restart, it is recorded again with the time that it had before.
        happened = dt_util.parse_datetime(value) if value != before else None
        if happened and abs(happened.timestamp() - moment) < _MOMENT_SECONDS:
            changes += [(moment, frozenset({STATE_ON})), changes[-1]]
        before = value
    return changes
