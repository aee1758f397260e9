"""An action that repeats is an automation. This writes it, from a task's definition."""

from typing import Any

from homeassistant.const import (
    STATE_HOME,
    STATE_NOT_HOME,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
)
from homeassistant.core import HomeAssistant

from ..actions.plan import Call
from ..actions.steps import is_template, leaves
from ..actions.undo import undo_of
from ..errors import RefusedError
from ..house.conditions import Condition
from ..util.spoken_time import UnclearTime, as_triggers
from ..util.times import local_time
from .model import Task
from .triggers import At, Check, OnChange, PresenceCheck

type Config = dict[str, Any]

_UNKNOWN = [STATE_UNAVAILABLE, STATE_UNKNOWN]


def as_automation(hass: HomeAssistant, task: Task, alias: str) -> Config:
    """Return the automation that runs a repeating task's actions."""
    triggers, conditions = _when(task)
    if task.only_if:
        conditions.append(_condition(task.only_if))
    steps = list(map(_step, task.calls))
    config: Config = {"alias": alias, "triggers": triggers, "conditions": conditions}
    if task.act and task.act.undo_seconds:
        steps.append({"delay": {"seconds": task.act.undo_seconds}})
        steps += map(_step, undo_of(hass, task.calls))
        config["mode"] = "restart"
    return config | {"actions": steps}


def _when(task: Task) -> tuple[list[Config], list[Config]]:
    trigger = task.trigger
    conditions: list[Config] = []
    if isinstance(trigger, OnChange):
        triggers, limits = (
            [_trigger(trigger)],
            ((">=", trigger.starts), ("<", trigger.expires)),
        )
    elif isinstance(trigger, At) and trigger.repeat:
        try:
            triggers, conditions = as_triggers(trigger.repeat)
        except UnclearTime as err:
            raise RefusedError("repeat_never") from err
        limits = ((">=", None), ("<", trigger.until))
    else:
        raise RefusedError("time_missing")
    conditions += (
        {
            "condition": "template",
            "value_template": f"{{{{ now() {side} as_datetime('{local_time(moment)}') }}}}",
        }
        for side, moment in limits
        if moment
    )
    return triggers, conditions


def _trigger(trigger: OnChange) -> Config:
    condition, config = trigger.condition, {"entity_id": trigger.entity_id}
    held = {"for": {"seconds": condition.for_seconds}} if condition.for_seconds else {}
    if condition.to is None:
        return {"trigger": "numeric_state", **config, **_range(condition), **held}
    if trigger.entity_id.startswith("event."):
        options = {"event_type": [condition.to]}
        return {"trigger": "event.received", "target": config, "options": options}
    if condition.to == STATE_NOT_HOME:  # Also straight into another zone.
        return {
            "trigger": "state",
            **config,
            "from": STATE_HOME,
            "not_to": _UNKNOWN,
            **held,
        }
    return {
        "trigger": "state",
        **config,
        "to": condition.to,
        "not_from": _UNKNOWN,
        **held,
    }


def _condition(check: Check) -> Config:
    if isinstance(check, PresenceCheck):
        count = {"above": 0} if check.somebody else {"below": 1}
        return {"condition": "numeric_state", "entity_id": "zone.home", **count}
    if check.condition.to is None:
        return {
            "condition": "numeric_state",
            "entity_id": check.entity_id,
            **_range(check.condition),
        }
    return {
        "condition": "state",
        "entity_id": check.entity_id,
        "state": check.condition.to,
    }


def _range(condition: Condition) -> Config:
    limits = {"above": condition.above, "below": condition.below}
    return {side: limit for side, limit in limits.items() if limit is not None}


def _step(call: Call) -> Config:
    if any(map(is_template, leaves(call.data))):
        raise RefusedError("template_not_allowed")  # A task's data is never rendered.
    target = {"target": {"entity_id": call.entity_ids}} if call.entity_ids else {}
    return {"action": call.action, **target, "data": call.data}
