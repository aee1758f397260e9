"""Brings an automation as it was written into today's spelling."""

from collections.abc import Iterator
from copy import deepcopy
from textwrap import dedent
from typing import Any

from homeassistant.helpers import config_validation as cv

from ..actions.steps import as_list, walk
from ..errors import Phrase, RefusedError
from ..util import yaml_input
from ..util.text import one_line, shorten

type Config = dict[str, Any]

_KEYS = (
    "alias",
    "description",
    "triggers",
    "conditions",
    "actions",
    "variables",
    "trigger_variables",
    "mode",
    "max",
    "max_exceeded",
    "initial_state",
)
_OLDER = {"trigger": "triggers", "condition": "conditions", "action": "actions"}
_LONGEST_ALIAS = 100


def read(source: Any, *, is_stored: bool = False) -> Config:
    """Parse a proposal. Its id is left out, so that it can never replace another."""
    if isinstance(source, str):
        source = dedent(source)
    # A stored one met the limits as it was written, and has grown an id and lists since.
    config = deepcopy(source) if is_stored else yaml_input.load(source)
    if isinstance(config, dict) and config.keys() == {"automation"}:
        config = config["automation"]
    if isinstance(config, list) and len(config) == 1:
        config = config[0]
    if not isinstance(config, dict):
        raise invalid(Phrase("give one automation, with alias, triggers and actions"))
    config.pop("id", None)
    for old, new in _OLDER.items():
        _rename(config, old, new)
    if unknown := [key for key in config if key not in _KEYS]:
        raise invalid(
            Phrase(
                "{key} is not allowed; the keys are {keys}",
                key=brief(unknown[0]),
                keys=", ".join(_KEYS),
            )
        )
    if missing := [
        key for key in ("alias", "triggers", "actions") if not config.get(key)
    ]:
        raise invalid(Phrase("{key} is missing", key=missing[0]))
    if not 0 < len(alias := one_line(str(config["alias"]))) <= _LONGEST_ALIAS:
        raise invalid(
            Phrase("alias needs 1 to {limit} characters", limit=_LONGEST_ALIAS)
        )
    config |= {key: as_list(config.get(key)) for key in _OLDER.values()} | {
        "alias": alias
    }
    try:
        _respell(config)
    except (AttributeError, TypeError, ValueError) as err:
        raise invalid(
            Phrase(
                "each trigger needs `trigger:`, and each step `action:`, `delay:`, `choose:` or the like"
            )
        ) from err
    return {key: config[key] for key in _KEYS if key in config}


def invalid(reason: Phrase) -> RefusedError:
    """Return the refusal of a malformed automation."""
    return RefusedError("automation_invalid", reason=reason)


def brief(value: object) -> str:
    """Fit a library's complaint, or what somebody wrote, into a refusal."""
    return shorten(one_line(str(value)), 400)


def all_triggers(config: Config) -> Iterator[Config]:
    """Yield the triggers that start it, then those that it waits for."""
    yield from config["triggers"]
    for _, step in walk(config["actions"]):
        yield from step.get("wait_for_trigger", ())


def _respell(config: Config) -> None:
    config["triggers"] = _flat_triggers(config["triggers"])
    for kind, step in walk(config["actions"]):
        if kind == cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER:
            step["wait_for_trigger"] = _flat_triggers(step["wait_for_trigger"])
        elif kind == cv.SCRIPT_ACTION_ACTIVATE_SCENE:
            step |= {
                "action": "scene.turn_on",
                "target": {"entity_id": step.pop("scene")},
            }
        elif kind == cv.SCRIPT_ACTION_CALL_SERVICE:
            for old in ("service", "service_template"):
                _rename(step, old, "action")
            _rename(step, "data_template", "data")


def _flat_triggers(triggers: Any) -> list[Config]:
    flat = []
    for trigger in as_list(triggers):
        if trigger.keys() == {"triggers"}:
            flat += _flat_triggers(trigger["triggers"])
        else:
            _rename(trigger, "platform", "trigger")
            if not isinstance(trigger.get("trigger"), str):
                raise TypeError
            flat.append({"trigger": trigger["trigger"]} | trigger)
    return flat


def _rename(values: Config, old: str, new: str) -> None:
    if old in values and new in values:
        raise invalid(
            Phrase("it has both {old} and {new}; use only {new}", old=old, new=new)
        )
    if old in values:
        values[new] = values.pop(old)
