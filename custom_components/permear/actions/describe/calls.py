"""Actions in words, as something to do or as something that was done."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from ..effects import entity_run_by
from ..plan import Call
from ..steps import as_list, is_template
from .catalog import spaced
from .phrases import NUMBER, Phrases
from .states import attribute_value, shared_unit, state_text

type Tense = Literal["do", "done"]

# By an action's whole name or its second half. No two of one domain may share a verb.
_VERBS = {
    **{
        name: name
        for name in (
            "alarm_arm_away",
            "alarm_arm_home",
            "alarm_arm_night",
            "alarm_disarm",
            "lock",
            "media_pause",
            "media_play",
            "open",
            "press",
            "return_to_base",
            "start",
            "stop",
            "toggle",
            "turn_off",
            "turn_on",
            "unlock",
        )
    },
    **{
        f"{domain}.{verb}_{domain}": verb
        for domain in ("cover", "valve")
        for verb in ("open", "close", "stop")
    },
    "media_player.media_stop": "stop",
    "scene.turn_on": "activate",
    "script.turn_on": "start",
    "script.turn_off": "stop",
}
# Each with the field that holds its value. Within a domain, the unit tells them apart.
_VALUE_VERBS = {
    "climate.set_hvac_mode": ("set", "hvac_mode"),
    "fan.set_percentage": ("set", "percentage"),
    "media_player.volume_set": ("set_volume", "volume_level"),
    "notify.send_message": ("notify", "message"),
    "select_option": ("set", "option"),
    "set_cover_position": ("set", "position"),
    "set_humidity": ("set", "humidity"),
    "set_preset_mode": ("set_preset", "preset_mode"),
    "set_temperature": ("set", "temperature"),
    "set_value": ("set", "value"),
    "set_valve_position": ("set", "position"),
    "tts.speak": ("say_with", "message"),
}
_APP = "mobile_app_"
_LENGTHS = ("transition", "duration")


@dataclass(frozen=True, slots=True)
class _Clause:
    """A verb with what it needs. It is the key of a message, less the tense."""

    verb: str
    names: tuple[str, ...]
    value: str = ""
    notes: tuple[str, ...] = ()

    def text(self, say: Phrases, tense: Tense) -> str:
        names = say.all(self.names)
        text = say.words(f"{tense}_{self.verb}", names=names, value=self.value)
        return say.noted(text, list(self.notes))


def describe_calls(say: Phrases, calls: list[Call], tense: Tense) -> str:
    """Word some calls. Neighbours that do the same thing share their verb."""
    clauses: list[_Clause] = []
    for call in calls:
        new = _clause(say, call.action, {"entity_id": call.entity_ids}, call.data)
        if clauses and new.names and replace(clauses[-1], names=new.names) == new:
            new = replace(new, names=clauses.pop().names + new.names)
        clauses.append(new)
    return "; ".join(clause.text(say, tense) for clause in clauses)


def describe_action(
    say: Phrases, action: str, target: Mapping[str, Any], data: Mapping[str, Any]
) -> str:
    """Word one step of an automation that calls an action."""
    return _clause(say, action, target, data).text(say, "do")


def _clause(
    say: Phrases, action: str, target: Mapping[str, Any], data: Mapping[str, Any]
) -> _Clause:
    rest, entity_ids = dict(data), as_list(target.get("entity_id"))
    names = tuple(say.targets(target))
    say_value = partial(_field_value, say, action, entity_ids)
    domain, _, name = action.partition(".")
    # A bare verb would not say which of an area's or a group's entities it works.
    own = [i for i in entity_ids if i.startswith(f"{domain}.")]
    is_direct = bool(names) and (domain == "homeassistant" or len(own) == len(names))
    verb, field = _VALUE_VERBS.get(action) or _VALUE_VERBS.get(name, ("", ""))
    has_value = field in rest and not (verb == "set" and is_template(rest[field]))
    if is_direct and has_value:
        clause = _Clause(verb, names, say_value(field, rest.pop(field)))
    elif is_direct and (plain := _VERBS.get(action) or _VERBS.get(name)):
        clause = _Clause(plain, names)
    elif not names and (script := entity_run_by(say.hass, action)):
        clause = _Clause("run_script", (say.name(script),))
    elif not names and domain == "tts" and rest.keys() >= {"entity_id", "message"}:
        speakers = tuple(say.targets({"entity_id": rest.pop("entity_id")}))
        clause = _Clause("say", speakers, say.value(rest.pop("message")))
        rest.setdefault("voice", spaced(name.removesuffix("_say")))
    elif not names and domain == "notify" and "message" in rest:
        clause = _Clause(
            "notify_app" if name.startswith(_APP) else "notify",
            (say.quoted(spaced(name.removeprefix(_APP))),),
            say.value(rest.pop("message")),
        )
    else:
        label = action if is_template(action) else say.catalog.name("services", action)
        clause = _Clause("other_on" if names else "other", names, say.value(label))
    labels = say.catalog.fields("services", action)
    return replace(clause, notes=tuple(say.fields(rest, labels, say_value)))


def _field_value(
    say: Phrases, action: str, entity_ids: list[str], key: str, value: Any
) -> str:
    first = entity_ids[0] if entity_ids else ""
    is_number = NUMBER.fullmatch(str(value))
    if is_number and key == "volume_level":
        return say.number(float(Decimal(str(value)) * 100), "%")
    if key in _LENGTHS and (key == "transition" or action.startswith("timer.")):
        return say.duration(value)
    if is_number and (unit := shared_unit(say, entity_ids, key)):
        return say.number(value, unit)
    if (items := as_list(value)) and all(map(say.is_entity, items)):
        return say.all(map(say.name, items))
    if not isinstance(value, str) or is_template(value) or key.endswith("_id"):
        return say.field_value(key, value)
    if key == "hvac_mode" or (key == "option" and value in say.catalog.states(first)):
        return state_text(say, first, value)
    options = say.catalog.labels(action.partition(".")[0], "selector", f"{key}.options")
    if value in options:
        return say.label(options[value])
    return attribute_value(say, first, key, value) if first else say.value(value)
