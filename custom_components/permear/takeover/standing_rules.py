"""Turns PERMEAR 9's standing rules into reminders that repeat."""

from pathlib import Path
from typing import Any

from homeassistant.core import Context, valid_entity_id
from homeassistant.util import dt as dt_util

from ..errors import BrokenFileError, Phrase, RefusedError
from ..operations.tasks import OPERATIONS
from ..people.callers import VIA_ACTION, Caller
from ..runtime.parts import Runtime
from ..storage import disk
from ..util.text import clean_text, one_line, shorten, unquoted_state
from .progress import Tally

RULES = "standing_rules.json"
_OPERATIONS = {operation.name: operation for operation in OPERATIONS}


def read_rules(file: Path) -> list[dict[str, Any]] | None:
    """Return the rules, or None with no file."""
    if (rules := disk.read_json(file)) is None:
        return None
    if not isinstance(rules, list):
        raise BrokenFileError(Phrase("it is not well formed"))
    return [rule if isinstance(rule, dict) else {"alias": rule} for rule in rules]


def name_of(rule: dict[str, Any]) -> str:
    """Return what people know a rule by."""
    name = rule.get("alias") or rule.get("message") or rule.get("id") or "?"
    return shorten(one_line(clean_text(str(name))), 80)


async def async_take_rule(runtime: Runtime, rule: dict[str, Any]) -> Tally:
    """Set a rule's reminder as a guest would, since nothing says who asked for it."""
    operation, fields = _trigger(rule.get("trigger"))
    fields |= {"message": rule.get("message"), "only_if": _check(rule.get("condition"))}
    guest = Caller(context=Context(), via=VIA_ACTION)
    await _OPERATIONS[operation].async_run(runtime, guest, fields)
    return Tally.RULES


def _trigger(trigger: Any) -> tuple[str, dict[str, Any]]:
    match _without_kind(trigger):
        case {"at": str(at), **rest} if not rest and (time := dt_util.parse_time(at)):
            return "task_schedule", {"at": f"{time:%H:%M}", "repeat": "daily"}
        case {"entity_id": entity_id, "to": str() | int() as to, **rest} if not rest:
            watch = {"watch": _entity(entity_id), "to": str(unquoted_state(to))}
            return "task_watch", watch | {"repeat": True}
    raise RefusedError("old_rule_unclear")


def _check(condition: Any) -> str | None:
    """Return a condition as `only_if`. Without all of it, a rule would fire when it should not."""
    if not condition:
        return None
    match _without_kind(condition):
        case {"entity_id": entity_id, "state": str() | int() as to, **rest} if not rest:
            return f"{_entity(entity_id)} is {unquoted_state(to)}"
        case {"entity_id": entity_id, **rest} if rest and rest.keys() <= {
            "above",
            "below",
        }:
            limits = " and ".join(f"{side} {limit}" for side, limit in rest.items())
            return f"{_entity(entity_id)} {limits}"
    raise RefusedError("old_rule_unclear")


def _without_kind(value: Any) -> dict[str, Any] | None:
    """Return a lone trigger's or condition's fields, which tell its kind by themselves."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, dict):
        return None
    return {
        key: item
        for key, item in value.items()
        if item is not None and key not in ("platform", "trigger", "condition", "type")
    }


def _entity(value: Any) -> str:
    if not (isinstance(value, str) and valid_entity_id(value)):
        raise RefusedError("old_rule_unclear")
    return value
