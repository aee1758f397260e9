"""Finds out whether an automation's own actions could fire one of its triggers."""

from collections.abc import Iterable

from homeassistant.core import HomeAssistant

from ..actions.effects import members_of
from ..actions.outcomes import states_awaited_by, states_caused_by
from ..actions.plan import Call
from ..actions.steps import as_list
from .normalize import Config

_OWN_EVENTS = frozenset({"*", "automation_triggered", "call_service", "state_changed"})
_NUMBERS = ("counter.", "input_number.", "number.")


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
    results = [states_caused_by(call) for call in own]
    if None in results or "attribute" in trigger:
        return True
    caused = {state for result in results for state in result or ()}
    if kind == "template":
        return len({call.action for call in own}) > 1
    if wanted := states_awaited_by(trigger):
        # Setting the brightness of a light that has just come on changes no state.
        only_adjusts = caused == {"on"} and all(call.data for call in own)
        return not (caused.isdisjoint(wanted) or only_adjusts)
    return not caused.issuperset(as_list(trigger.get("from")) or ["any"])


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
