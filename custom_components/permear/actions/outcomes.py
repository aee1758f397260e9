"""The states that an action can cause, and those that a trigger waits for."""

from collections.abc import Mapping
from typing import Any

from .plan import Call
from .steps import as_list

_RESULTS = {
    "turn_on": {"on"},
    "turn_off": {"off"},
    "lock": {"locking", "locked"},
    "unlock": {"unlocking", "unlocked"},
    "open_cover": {"opening", "open"},
    "close_cover": {"closing", "closed"},
    "open_valve": {"opening", "open"},
    "close_valve": {"closing", "closed"},
    "start": {"cleaning", "active"},
    "return_to_base": {"returning", "docked"},
    "media_play": {"playing"},
    "media_pause": {"paused"},
    "media_stop": {"idle"},
}
_NAMED_IN_DATA = ("hvac_mode", "option", "operation_mode")
_ONLY_ADJUSTS = (
    "volume_",
    "set_temperature",
    "set_humidity",
    "set_fan_",
    "set_preset_",
    "set_swing_",
    "select_s",
)
# Triggers such as `light.turned_on` name their state.
_STATE_OF_TRIGGER = {
    "turned_on": "on",
    "turned_off": "off",
    "opened": "open",
    "closed": "closed",
    "locked": "locked",
    "unlocked": "unlocked",
}


def states_caused_by(call: Call) -> set[str] | None:
    """Return the states that a call can cause, or None for any."""
    name = call.action.partition(".")[2]
    if named := {str(call.data[key]) for key in _NAMED_IN_DATA if key in call.data}:
        return None if any("{" in state for state in named) else named
    return set() if name.startswith(_ONLY_ADJUSTS) else _RESULTS.get(name)


def states_awaited_by(trigger: Mapping[str, Any]) -> list[Any]:
    """Return the states that a trigger waits for. Empty means any change."""
    kind = str(trigger.get("type") or trigger.get("trigger")).rpartition(".")[2]
    return as_list(trigger.get("to") or _STATE_OF_TRIGGER.get(kind))
