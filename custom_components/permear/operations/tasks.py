"""Setting and cancelling one-shot tasks."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required, Schema

from ..actions.plan import Plan
from ..const import ToolGroup
from ..errors import Phrase, RefusedError
from ..house.conditions import async_make_condition
from ..outbox.message import HOUSEHOLD, Audience
from ..runtime.parts import Runtime
from ..tasks.model import Task
from ..util import yaml_input
from ..util.text import name_key
from ..util.times import FURTHEST, deadline, future_time, local_time
from .base import ACTS, Operation, Request, Response
from .fields import LINE, NUMBER, STATE, STRUCTURED, TEXT, whole_number

_MOST_RECENT = 10
_WATCH_FOR = timedelta(hours=24)
_EVERYONE = frozenset({"everyone", "everybody", "all", "us", "household", "family"})


async def async_plan(request: Request, action: str, target: Any, data: Any) -> Plan:
    """Put an action through the guard."""
    fields = {} if data is None else yaml_input.load(data)
    if not isinstance(fields, dict):
        raise RefusedError(
            "data_invalid", action=action, reason=Phrase("write it as `key: value`")
        )
    return await request.runtime.guard.async_plan(
        request.caller, action, target, fields
    )


def task_item(runtime: Runtime, task: Task, language: str | None = None) -> Response:
    """Return a task as responses, lists and the sensor show it."""
    times = {"due": task.due, "expires": task.expires, "finished": task.finished}
    return {
        "id": task.id,
        "status": task.status.value,
        "summary": task.outcome or runtime.tasks.describe(task, language),
    } | {key: local_time(time) for key, time in times.items() if time}


async def async_add_task(request: Request, task: Task, notes: list[str]) -> Response:
    """Store a task, and tell the caller what there is to know about it."""
    runtime = request.runtime
    task, is_new = await runtime.tasks.async_add(task)
    if not is_new:
        notes.append("This task exists already, so no second one was made.")
    audience = task.recipient or Audience.of(task.asker)
    if task.message and not await runtime.outbox.routes.async_for(audience):
        notes.append(
            "There is no private way to reach this person. When it is due, a notice without"
            " the text appears in Home Assistant, and status (tasks) has the text."
        )
    response = task_item(runtime, task, request.caller.language)
    return response | ({"note": " ".join(notes)} if notes else {})


async def _draft(
    request: Request,
    *,
    action: str | None = None,
    target: Any = None,
    data: Any = None,
    message: str | None = None,
    recipient: str | None = None,
) -> Task:
    """Return a task that knows what to do, but not yet when."""
    if action is None and (message is None or target or data):
        raise RefusedError("nothing_to_do")
    return Task(
        asker=request.caller.as_owner(),
        created=dt_util.utcnow(),
        plan=await async_plan(request, action, target, data) if action else None,
        message=message,
        recipient=await _recipient(request, recipient) if recipient else None,
    )


async def _recipient(request: Request, name: str) -> Audience | None:
    caller = request.caller
    if name_key(name) in ("me", "myself"):
        return None
    if name_key(name) in _EVERYONE:
        return HOUSEHOLD
    member = await request.runtime.household.async_named(name)
    if member.key == caller.reader:
        return None
    if caller.is_private and not (member.user or member.notify):
        # They have no account in which the text could wait for them.
        raise RefusedError("member_unreachable", name=member.name)
    return Audience(member=member.key, private=caller.is_private)


async def _schedule(
    request: Request, *, delay_seconds: int = 0, at: str | None = None, **what: Any
) -> Response:
    if bool(delay_seconds) == bool(at):
        raise RefusedError("time_missing")
    task = await _draft(request, **what)
    if at:
        due = future_time(at)
    elif delay_seconds > FURTHEST.total_seconds():
        raise RefusedError("time_too_far")
    else:
        due = task.created + timedelta(seconds=delay_seconds)
    return await async_add_task(
        request, replace(task, due=due, delay_seconds=delay_seconds), []
    )


async def _watch(
    request: Request, *, watch: str, expires: str | None = None, **fields: Any
) -> Response:
    runtime, caller = request.runtime, request.caller
    state = await runtime.entities.async_find_one(caller, watch, hidden=caller.is_admin)
    wanted = {str(key): fields.pop(str(key)) for key in CONDITION if str(key) in fields}
    condition = await async_make_condition(runtime.hass, state, **wanted)
    if condition.to:
        condition = replace(
            condition, label=runtime.entities.label(state.entity_id, condition.to)
        )
    task = await _draft(request, **fields)
    held_for = timedelta(seconds=condition.for_seconds)
    until = deadline(expires) if expires else task.created + _WATCH_FOR + held_for
    notes = []
    may_know = not caller.is_model or (
        await runtime.entities.async_readable_by(caller)
    )(state.entity_id)
    if may_know and condition.holds(state):
        notes.append(
            "This is so already. The task waits until it stops and starts again."
        )
    task = replace(task, watch=state.entity_id, condition=condition, expires=until)
    return await async_add_task(request, task, notes)


async def _cancel(request: Request, *, id: str) -> Response:  # noqa: A002
    task_id = id.lower().removeprefix("task").strip(" #").removesuffix(".0")
    await request.runtime.tasks.async_cancel(request.caller, task_id)
    return {"id": task_id, "status": "cancelled"}


async def async_list(request: Request) -> Response:
    """Return the tasks and the undelivered messages that a caller may see."""
    runtime, caller = request.runtime, request.caller
    mine = runtime.tasks.seen_by(caller)
    over = sorted(
        (t for t in mine if t.finished), key=lambda t: t.finished or t.created
    )
    waiting = [
        {"id": message.id, "time": local_time(message.time), "text": message.text}
        for message in await runtime.outbox.async_waiting_for(caller)
    ]
    return {
        "items": [
            task_item(runtime, t, caller.language) for t in mine if not t.finished
        ],
        "undelivered": waiting[::-1],
        "recent": [
            task_item(runtime, t, caller.language) for t in over[::-1][:_MOST_RECENT]
        ],
    }


TARGET: dict[Any, Any] = {
    Optional("target", description="Entity, name or area"): STRUCTURED,
    Optional("data", description="YAML fields"): STRUCTURED,
}
CONDITION: dict[Any, Any] = {
    Optional("to", description="A state"): STATE,
    Optional("above"): NUMBER,
    Optional("below"): NUMBER,
    Optional("for_seconds"): whole_number(0, 30 * 86400),
}
_WHAT: dict[Any, Any] = {
    Optional("action", description="Such as light.turn_off"): LINE,
    **TARGET,
    Optional("message", description="A reminder"): All(TEXT, Length(max=2000)),
    Optional("recipient", description="If not the speaker"): LINE,
}

OPERATIONS = (
    Operation(
        name="task_schedule",
        description="Run an action or send a reminder once, after a delay or at a time.",
        schema=Schema(
            {
                Optional("delay_seconds"): whole_number(0),
                Optional("at", description="Local HH:MM or YYYY-MM-DD HH:MM"): LINE,
                **_WHAT,
            }
        ),
        handler=_schedule,
        annotations=ACTS,
        groups=(ToolGroup.TASKS,),
    ),
    Operation(
        name="task_watch",
        description="Run an action or send a reminder once, when an entity changes.",
        schema=Schema(
            {
                Required(
                    "watch", description='Entity or name; "me" is the speaker'
                ): LINE,
                **CONDITION,
                Optional(
                    "expires", description="Such as 07:00 or 3 days; default 24 h"
                ): LINE,
                **_WHAT,
            }
        ),
        handler=_watch,
        annotations=ACTS,
        groups=(ToolGroup.TASKS,),
    ),
    Operation(
        name="task_cancel",
        description="Cancel a task.",
        schema=Schema({Required("id"): LINE}),
        handler=_cancel,
        groups=(ToolGroup.TASKS,),
    ),
)
