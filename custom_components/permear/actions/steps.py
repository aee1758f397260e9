"""Walks every branch of a script or an automation."""

from collections.abc import Iterator, Mapping
from typing import Any

from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import is_template_string

TARGET_KEYS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
CONTROL_FLOW = frozenset(
    {
        cv.SCRIPT_ACTION_CHECK_CONDITION,
        cv.SCRIPT_ACTION_CHOOSE,
        cv.SCRIPT_ACTION_DELAY,
        cv.SCRIPT_ACTION_IF,
        cv.SCRIPT_ACTION_PARALLEL,
        cv.SCRIPT_ACTION_REPEAT,
        cv.SCRIPT_ACTION_SEQUENCE,
        cv.SCRIPT_ACTION_SET_CONVERSATION_RESPONSE,
        cv.SCRIPT_ACTION_STOP,
        cv.SCRIPT_ACTION_VARIABLES,
        cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER,
        cv.SCRIPT_ACTION_WAIT_TEMPLATE,
    }
)
"""The kinds of step that do nothing to the house by themselves."""


def as_list(value: Any) -> list[Any]:
    """Read a place where Home Assistant takes one item, several or none."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set) else [value]


def is_template(value: Any) -> bool:
    """Tell whether any value is text with a template in it."""
    return isinstance(value, str) and is_template_string(value)


def walk(
    sequence: Any, trigger_id: str | None = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each step with its kind, whether it was validated or is as written.

    With a trigger's id, the branches that are only for other triggers are left out.
    """
    for step in as_list(sequence):
        if isinstance(step, list):
            yield from walk(step, trigger_id)
            continue
        kind = cv.determine_script_action(step)
        yield kind, step
        if kind not in CONTROL_FLOW:
            continue
        branches = [
            (step.get("if"), step.get("then")),
            *((None, step.get(k)) for k in ("sequence", "parallel", "else", "default")),
            *(
                (branch.get("conditions"), branch.get("sequence"))
                for branch in (
                    *as_list(step.get("choose")),
                    *as_list(step.get("repeat")),
                )
            ),
        ]
        for conditions, steps in branches:
            if trigger_id is None or _admits(conditions, trigger_id):
                yield from walk(steps, trigger_id)


def _admits(conditions: Any, trigger_id: str) -> bool:
    return all(
        trigger_id in map(str, as_list(condition.get("id")))
        for condition in as_list(conditions)
        if isinstance(condition, dict)
        and condition.get("condition") == "trigger"
        and condition.get("enabled", True) is True
    )


def leaves(value: Any) -> Iterator[Any]:
    """Yield every key and plain value in nested data."""
    if isinstance(value, Mapping):
        yield from value
        yield from leaves(list(value.values()))
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from leaves(item)
    else:
        yield value
