"""Which entities' pasts are a person's comings and goings, and who may know them."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.group import expand_entity_ids

from ..people.callers import Caller

_DOMAINS = frozenset({"device_tracker", "person", "zone"})
# A phone's sensors have its address and its Wi-Fi network.
_INTEGRATIONS = frozenset({"mobile_app", "private_ble_device", "proximity"})
_WAYS_IN = frozenset({"alarm_control_panel", "cover", "lock"})


def tells_whereabouts(hass: HomeAssistant, entity_id: str) -> bool:
    """Tell whether an entity, or any member of a group, follows a person."""

    def follows(member: str) -> bool:
        state, entry = hass.states.get(member), er.async_get(hass).async_get(member)
        return (
            member.partition(".")[0] in _DOMAINS
            or bool(entry and entry.platform in _INTEGRATIONS)
            or bool(state and state.attributes.get("device_class") == "presence")
        )

    return any(map(follows, {entity_id, *expand_entity_ids(hass, [entity_id])}))


def may_know_past(hass: HomeAssistant, caller: Caller, entity_id: str) -> bool:
    """Tell whether a caller who may see an entity may also know what it was before."""
    return (
        not caller.is_guest
        or entity_id == caller.person
        or not tells_whereabouts(hass, entity_id)
    )


def may_know_who(caller: Caller, entity_id: str) -> bool:
    """Tell whether a caller may know who changed an entity. Who unlocked a door came home."""
    return not caller.is_guest or entity_id.partition(".")[0] not in _WAYS_IN
