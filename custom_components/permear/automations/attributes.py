"""Refuses a test of an attribute that can never hold, since Home Assistant compares by type."""

from collections.abc import Mapping
from typing import Any

from homeassistant.const import MATCH_ALL, STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import State
from homeassistant.helpers import config_validation as cv

from ..actions.steps import as_list
from ..errors import RefusedError
from ..house.conditions import as_number
from ..util.text import shorten
from .normalize import Config


def check_attribute(node: Config, state: State) -> None:
    """Check a trigger or a condition against what its attribute holds now."""
    attribute = str(node["attribute"])
    value = state.attributes.get(attribute)
    held = _type_of(value)
    if held is None or value in (STATE_UNAVAILABLE, STATE_UNKNOWN):
        return
    match node.get("trigger") or node.get("condition"):
        case "numeric_state" if "value_template" not in node:
            can_hold = held == "number" or as_number(value) is not None
        case "state":
            tests = (as_list(node.get(key)) for key in ("to", "from", "state"))
            can_hold = all(
                any(_may_equal(held, each) for each in wanted)
                for wanted in tests
                if wanted
            )
        case _:
            return
    if not can_hold:
        raise RefusedError(
            f"attribute_is_{held}", attribute=shorten(attribute, 60), name=state.name
        )


def _may_equal(held: str, wanted: Any) -> bool:
    is_helper = isinstance(wanted, str) and cv.INPUT_ENTITY_ID.match(wanted)
    return bool(is_helper) or wanted == MATCH_ALL or _type_of(wanted) in (held, None)


def _type_of(value: Any) -> str | None:
    if isinstance(value, list | tuple | set | Mapping):
        return "list"
    if isinstance(value, int | float):
        return "number"
    return "text" if isinstance(value, str) else None
