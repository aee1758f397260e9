"""The entities, actions and states that a sentence names."""

from typing import Any

from homeassistant.core import State

from ..runtime.parts import Runtime
from ..util.spoken_time import parse_number
from .grammar import Match, keys_of
from .uncertain import UncertainError, require

_SWITCHED = (
    "light",
    "switch",
    "fan",
    "media_player",
    "climate",
    "humidifier",
    "input_boolean",
)
_ACTIONS = {
    "turn_on": {domain: f"{domain}.turn_on" for domain in _SWITCHED},
    "turn_off": {domain: f"{domain}.turn_off" for domain in _SWITCHED},
    "open": {"cover": "cover.open_cover", "valve": "valve.open_valve"},
    "close": {"cover": "cover.close_cover", "valve": "valve.close_valve"},
    "lock": {"lock": "lock.lock"},
    "unlock": {"lock": "lock.unlock"},
    "start": {
        "vacuum": "vacuum.start",
        "switch": "switch.turn_on",
        "fan": "fan.turn_on",
    },
}
_ON_OFF = ("binary_sensor", *set(_SWITCHED) - {"climate"})
_STATES = {
    "open": {"binary_sensor": "on", "cover": "open", "valve": "open"},
    "closed": {"binary_sensor": "off", "cover": "closed", "valve": "closed"},
    "on": dict.fromkeys(_ON_OFF, "on") | {"vacuum": "cleaning"},
    "off": dict.fromkeys(_ON_OFF, "off"),
    "finished": {"binary_sensor": "off", "switch": "off", "vacuum": "docked"},
    "locked": {"lock": "locked"},
    "unlocked": {"lock": "unlocked"},
}
# What appliances call the end of their programme, the surest first.
_FINISHED = (
    "finished",
    "finish",
    "done",
    "complete",
    "completed",
    "end",
    "ended",
    "idle",
)


def action_fields(runtime: Runtime, match: Match) -> dict[str, Any]:
    """Return the action that a sentence asks for, and its targets."""
    slots = match.slots
    verb = slots.get("state") or slots.get("verb") or slots["infinitive"]
    actions = _ACTIONS[verb]
    found = runtime.entities.exactly(
        slots["name"], lambda state: state.domain in actions
    )
    meant = {actions[state.domain] for state in found}
    require(len(meant) == 1 or (meant and verb.startswith("turn_")))
    return {
        "action": meant.pop() if len(meant) == 1 else verb,
        "target": [state.entity_id for state in found],
    }


def watch_fields(runtime: Runtime, match: Match) -> dict[str, Any]:
    """Return the entity that a sentence waits for, and its condition."""
    slots, entities = match.slots, runtime.entities
    name, fields = slots["watch"], {"repeat": "each" in slots}
    if move := slots.get("move"):
        person = (
            "me"
            if match.language.is_one_of("me", name)
            else entities.person_called(name)
        )
        require(person == "me" or (person and entities.is_shared(person)))
        return fields | {"watch": person, "to": move}
    if side := slots.get("side"):
        found = entities.exactly(name, _is_measured) or entities.thermometers_of(name)
        require(len(found) == 1)
        return fields | {"watch": found[0].entity_id, side: number_in(match)}
    change = slots.get("change") or slots["someone"]
    found = entities.exactly(name, lambda state: bool(_state_for(state, change)))
    require(len(found) == 1)
    return fields | {"watch": found[0].entity_id, "to": _state_for(found[0], change)}


def number_in(match: Match) -> float:
    """Read a sentence's number, in digits or words, with or without its unit."""
    language, words = (
        match.language,
        match.slots["number"].removesuffix("%").split("°")[0].split(),
    )
    keys = keys_of(" ".join(words))
    minus, end = (
        language.leading("minus", keys),
        len(words) - language.trailing("units", keys),
    )
    if (number := parse_number(" ".join(words[minus:end]))) is None:
        raise UncertainError
    return -number if minus else number


def _state_for(state: State, change: str) -> str | None:
    if change == "finished" and state.domain == "sensor":
        options = {
            str(o).casefold(): str(o) for o in state.attributes.get("options") or ()
        }
        return next((options[name] for name in _FINISHED if name in options), None)
    return _STATES[change].get(state.domain)


def _is_measured(state: State) -> bool:
    return "unit_of_measurement" in state.attributes
