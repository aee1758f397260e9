"""What an entity's states and attributes are called."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ...util.text import one_line, shorten, unquoted_state
from ..steps import as_list
from .catalog import spaced
from .phrases import KEY, NUMBER, Phrases

_LONGEST_STATE = 80
_TEMPERATURES = frozenset(
    {"temperature", "current_temperature", "target_temp_high", "target_temp_low"}
)
_PERCENTAGES = frozenset(
    {
        "battery_level",
        "brightness_pct",
        "brightness_step_pct",
        "current_humidity",
        "current_position",
        "humidity",
        "percentage",
        "position",
        "tilt_position",
    }
)
# Their states are mostly nouns, which keep their capital in German.
_NAMED_BY_NOUNS = (
    "climate.",
    "media_player.",
    "select.",
    "sensor.",
    "vacuum.",
    "water_heater.",
)


def unit_of(say: Phrases, entity_id: str, field: str | None = None) -> str:
    """Return the unit of an entity's state, or of one of its attributes or fields."""
    state = say.hass.states.get(entity_id)
    attributes: Mapping[str, Any] = state.attributes if state else {}
    if field in (None, "value"):
        return str(attributes.get("unit_of_measurement") or "")
    if unit := attributes.get(f"{field}_unit"):
        return str(unit)
    if field in _TEMPERATURES:
        return say.hass.config.units.temperature_unit
    if field in _PERCENTAGES:
        return "%"
    return "K" if field == "color_temp_kelvin" else ""


def current_state(say: Phrases, entity_id: str, value: str) -> str:
    """Say a reading, rounded as the frontend rounds it."""
    entry = er.async_get(say.hass).async_get(entity_id)
    options: Mapping[str, Any] = entry.options.get("sensor", {}) if entry else {}
    digits = options.get(
        "display_precision", options.get("suggested_display_precision")
    )
    state = say.hass.states.get(entity_id)
    if NUMBER.fullmatch(value) and digits is not None:
        value = f"{float(value):z.{digits}f}"
    elif NUMBER.fullmatch(value) and "." in value:
        return say.number(float(f"{float(value):z.12g}"), unit_of(say, entity_id))
    elif (
        state
        and state.attributes.get("device_class") == "timestamp"
        and (moment := dt_util.parse_datetime(value))
    ):
        return say.words.when(moment)
    return state_text(say, entity_id, value)


def state_text(say: Phrases, entity_id: str, value: Any) -> str:
    """Say one state: "open" for a door's "on"."""
    text = str(unquoted_state(value))
    labels = say.catalog.states(entity_id)
    if label := labels.get(text):
        is_noun = say.capitalizes_nouns and (
            " " in label or entity_id.startswith(_NAMED_BY_NOUNS)
        )
        return (
            label if is_noun or label[1:2].isupper() else label[0].lower() + label[1:]
        )
    is_own = text in ("unavailable", "unknown") or (
        text in ("on", "off") and not labels
    )
    if is_own:
        return say.words(f"state_{text}")
    if NUMBER.fullmatch(text):
        return say.number(text, unit_of(say, entity_id))
    if not say.is_exact:
        plain = spaced(text) if KEY.fullmatch(text) else one_line(text)
        return shorten(plain, _LONGEST_STATE)
    return spaced(text) if KEY.fullmatch(text) and not labels else say.number(text)


def attribute_value(say: Phrases, entity_id: str, attribute: str, value: Any) -> str:
    """Say the value of an attribute, where the number 5 is not the text "5"."""
    if isinstance(value, int | float):
        return say.number(value, unit_of(say, entity_id, attribute))
    labels = say.catalog.states(entity_id, attribute)
    if isinstance(value, str) and value in labels:
        return say.label(labels[value])
    return say.value(value)


def subject(say: Phrases, names: str, entity_id: str, attribute: str | None) -> str:
    """Name some entities, or an attribute of theirs."""
    if attribute is None:
        is_zone = entity_id.startswith("zone.")
        return say.words("value_people_in", name=names) if is_zone else names
    label = say.key(attribute, say.catalog.attributes(entity_id))
    return say.words("value_attribute", attribute=label, name=names)


def by_states(
    say: Phrases, entity_ids: list[str], attribute: str | None, wanted: list[Any]
) -> dict[tuple[str, ...], list[str]]:
    """Say each list of states in `wanted`, and group the entities for which they read alike.

    A door's "on" is a garage's "open", so neither is told the state that is the other's.
    """
    labels = {i: say.catalog.states(i) for i in entity_ids}
    known = {state for own in labels.values() for state in own}

    def texts(entity_id: str, states: list[Any]) -> list[str]:
        if attribute is not None:
            return [attribute_value(say, entity_id, attribute, s) for s in states]
        others = known - labels[entity_id].keys() if labels[entity_id] else set()
        own = [state for state in states if str(state) not in others]
        return [state_text(say, entity_id, state) for state in own or states]

    groups = defaultdict(list)
    for entity_id in entity_ids:
        said = tuple(say.any(texts(entity_id, as_list(states))) for states in wanted)
        groups[said].append(entity_id)
    return groups


def shared_unit(say: Phrases, entity_ids: list[str], attribute: str | None) -> str:
    """Return the unit of some entities, if they have the same one."""
    units = {unit_of(say, entity_id, attribute) for entity_id in entity_ids}
    return units.pop() if len(units) == 1 else ""
