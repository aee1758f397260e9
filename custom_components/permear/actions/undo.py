"""The calls that reverse some calls: the opposite action, or the value from before."""

from collections.abc import Iterator
from typing import Any

from homeassistant.core import HomeAssistant, State

from ..errors import RefusedError
from ..house.conditions import PASSING_STATES, is_known
from .outcomes import states_caused_by
from .plan import Call

_PAIRS = {
    "turn_on": "turn_off",
    "lock": "unlock",
    "open_cover": "close_cover",
    "open_cover_tilt": "close_cover_tilt",
    "open_valve": "close_valve",
    "media_play": "media_pause",
}
_OPPOSITES = {
    **_PAIRS,
    **{second: first for first, second in _PAIRS.items()},
    "toggle": "toggle",
    "start": "return_to_base",
    "start_mowing": "dock",
}
# For each field that sets a value, the attribute that shows it. None is the state itself.
_VALUES: dict[str, str | None] = {
    **dict.fromkeys(("hvac_mode", "operation_mode", "option", "value")),
    **{
        name: name
        for name in """brightness color_temp_kelvin fan_mode fan_speed humidity is_volume_muted
        mode oscillating percentage preset_mode rgb_color source swing_mode target_temp_high
        target_temp_low temperature volume_level""".split()  # noqa: SIM905
    },
    "position": "current_position",
    "tilt_position": "current_tilt_position",
}
_SAME_AS = {
    "brightness_pct": "brightness",
    "color_name": "rgb_color",
    "hs_color": "rgb_color",
}


def undo_of(hass: HomeAssistant, calls: list[Call]) -> list[Call]:
    """Return what reverses some calls that are about to run, or refuse."""
    undos: list[Call] = []
    for undo in (undo for call in calls for undo in _undo(hass, call)):
        if undos and (undos[-1].action, undos[-1].data) == (undo.action, undo.data):
            undos[-1].entity_ids.extend(undo.entity_ids)
        else:
            undos.append(undo)
    return undos


def is_overridden(call: Call, old: State, new: State) -> bool:
    """Tell whether a change takes an entity away from what a call had set."""
    if not (is_known(old) and is_known(new)):
        return False
    caused = states_caused_by(call)
    if caused and old.state in caused and new.state not in caused:
        return True
    return new.state not in PASSING_STATES and any(
        _is_same(_value(old, field), value) and _value(new, field) != _value(old, field)
        for field, value in call.data.items()
        if field in _VALUES
    )


def _undo(hass: HomeAssistant, call: Call) -> Iterator[Call]:
    domain, _, name = call.action.partition(".")
    fields = {_SAME_AS.get(field, field) for field in call.data} & _VALUES.keys()
    opposite = _OPPOSITES.get(name)
    if not call.entity_ids or domain in ("scene", "script"):
        raise RefusedError("undo_unknown", action=call.action)
    for entity_id in call.entity_ids:
        state = hass.states.get(entity_id)
        was = (
            {f: _value(state, f) for f in sorted(fields)}
            if state and is_known(state)
            else {}
        )
        # What was off goes off again, whatever values it was switched on with.
        was_off = state is not None and state.state == "off"
        if was and None not in was.values() and not (opposite and was_off):
            yield Call(call.action, [entity_id], was)
        elif opposite and hass.services.has_service(domain, opposite):
            code = {key: value for key, value in call.data.items() if key == "code"}
            yield Call(f"{domain}.{opposite}", [entity_id], code)
        elif was_off and hass.services.has_service(domain, "turn_off"):
            yield Call(f"{domain}.turn_off", [entity_id])
        else:
            raise RefusedError("undo_unknown", action=call.action)


def _value(state: State, field: str) -> Any:
    attribute = _VALUES[field]
    value = state.attributes.get(attribute) if attribute else state.state
    return list(value) if isinstance(value, tuple) else value


def _is_same(shown: Any, asked: Any) -> bool:
    return str(shown).removesuffix(".0") == str(asked).removesuffix(".0")
