"""Finds out whether an automation's own actions could fire one of its triggers."""

from collections.abc import Iterable

from homeassistant.core import HomeAssistant

from ..actions.plan import Call
from ..actions.sensitive import members_of
from ..actions.steps import as_list
from .spelling import Config

_OWN_EVENTS = frozenset({"*", "automation_triggered", "call_service", "state_changed"})
_NUMBERS = ("counter.", "input_number.", "number.")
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


def sets_itself_off(
    hass: HomeAssistant, trigger: Config, watched: set[str], calls: list[Call]
) -> bool:
    """Tell whether it could, given the entities that a trigger reads. In doubt, it could."""
    kind = trigger["trigger"]
    if kind == "event":
        return not _OWN_EVENTS.isdisjoint(map(str, as_list(trigger.get("event_type"))))
    watched = _with_members(hass, watched)
    if not (
        own := [
            call for call in calls if watched & _with_members(hass, call.entity_ids)
        ]
    ):
        return False
    if kind == "numeric_state":
        # A value has to leave the range and come back.
        return (
            len(own) > 1
            if "attribute" in trigger
            else any(i.startswith(_NUMBERS) for i in watched)
        )
    results = [_result_of(call) for call in own]
    if None in results or "attribute" in trigger:
        return True
    caused = {state for result in results for state in result or ()}
    if kind == "template":
        return len({call.action for call in own}) > 1
    if wanted := as_list(
        trigger.get("to") or _STATE_OF_TRIGGER.get(kind.partition(".")[2])
    ):
        # Setting the brightness of a light that has just come on changes no state.
        only_adjusts = caused == {"on"} and all(call.data for call in own)
        return not (caused.isdisjoint(wanted) or only_adjusts)
    return not caused.issuperset(as_list(trigger.get("from")) or ["any"])


def _result_of(call: Call) -> set[str] | None:
    """Return the states that a call can cause, or None for any."""
    name = call.action.partition(".")[2]
    if named := {str(call.data[key]) for key in _NAMED_IN_DATA if key in call.data}:
        return None if any("{" in state for state in named) else named
    return set() if name.startswith(_ONLY_ADJUSTS) else _RESULTS.get(name)


def _with_members(hass: HomeAssistant, entity_ids: Iterable[str]) -> set[str]:
    found: set[str] = set()
    pending = list(entity_ids)
    while pending:
        if (entity_id := pending.pop()) not in found and (
            state := hass.states.get(entity_id)
        ):
            found.add(entity_id)
            pending += members_of(state)
    return found
