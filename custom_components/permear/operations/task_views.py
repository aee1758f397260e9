"""What the panel reads to list tasks and to fill in its form for one."""

import asyncio
from datetime import datetime
from typing import Any

from homeassistant.helpers import area_registry as ar
from homeassistant.util import dt as dt_util
from probatio import Optional, Required, Schema

from ..actions.owners import is_owner
from ..actions.plan import masked
from ..house.conditions import Condition
from ..outbox.message import Audience
from ..tasks.model import Task
from ..tasks.triggers import At, Check, OnChange, PresenceCheck
from ..util.spoken_time import describe_repeat
from ..util.times import local_time
from ..util.when import Clock
from . import task_changes, tasks
from .base import READS, Operation, Request, Response
from .fields import LINE, one_of

_TIMES_SHOWN = 3
_PREVIEWED = {
    operation.name: operation
    for operation in (*tasks.OPERATIONS, *task_changes.OPERATIONS)
    if operation.name in ("task_schedule", "task_watch", "task_change")
}


async def _list(request: Request) -> Response:
    runtime, caller, now = request.runtime, request.caller, dt_util.utcnow()
    seen = runtime.tasks.seen_by(caller)
    listing: Response = {"items": [], "open": []}
    for task in seen:
        if not task.end:
            listing["items"].append(_row(request, task, now))
        if task.tell and task.is_open(now):
            listing["open"].append(_row(request, task, now))
        await asyncio.sleep(0)
    return listing | await tasks.async_aftermath(request, seen)


def _row(request: Request, task: Task, now: datetime) -> Response:
    runtime, caller, trigger = request.runtime, request.caller, task.trigger
    is_timed = isinstance(trigger, At)
    return tasks.task_item(runtime, task, caller.language) | {
        "title": runtime.tasks.title(task, caller.language),
        "sent": task.run and local_time(task.run.started),
        "is_nagging": bool(task.run and task.run.next_nag),
        # An outline is all that the caller sees of it.
        "can_change": task.is_pending and task == runtime.tasks.records.get(task.id),
        "can_skip": is_timed and task.repeats,
        "can_finish": bool(task.tell) and task.is_undone(now),
    }


async def _open(request: Request, *, id: str) -> Response:  # noqa: A002
    """Return a task in the fields that would make it. Codes are blanked."""
    runtime, caller = request.runtime, request.caller
    task = (await runtime.tasks.async_find(caller, id))[0]
    task = runtime.tasks.access.for_caller(caller, task) or task.with_steps()
    words, trigger = runtime.translations(caller.language), task.trigger
    form: Response = {
        "is_owner": is_owner(caller, task.asker),
        "only_if": task.only_if and _check(task.only_if),
    }
    if task.tell or task.recipient:
        form["recipient"] = await _async_recipient(request, task.recipient)
    if tell := task.tell:
        form |= {"message": "" if tell.is_news else tell.message, "nag": tell.nags}
    if (act := task.act) and (calls := task.calls):
        is_plain = len({call.action for call in calls}) == 1
        form |= {
            "action": calls[0].action if is_plain else "",
            "target": [i for call in calls for i in call.entity_ids],
            "data": masked(calls[0].data),
            "undo_after": words.exact_duration(act.undo_seconds)
            if act.undo_seconds
            else "",
        }
    if isinstance(trigger, At):
        form |= {
            "due": local_time(trigger.due),
            "repeat": trigger.repeat and describe_repeat(trigger.repeat, words),
            "until": trigger.until and local_time(trigger.until),
        }
    elif isinstance(trigger, OnChange):
        form |= {
            "watch": _comparison(trigger.entity_id, trigger.condition),
            "every_time": trigger.repeats,
            "until": trigger.expires and local_time(trigger.expires),
        }
    return form


def _check(check: Check) -> Response:
    if isinstance(check, PresenceCheck):
        return {"somebody": check.somebody}
    return _comparison(check.entity_id, check.condition)


def _comparison(entity_id: str, condition: Condition) -> Response:
    keys = ("to", "above", "below", "for_seconds")
    return {"entity_id": entity_id} | {key: getattr(condition, key) for key in keys}


async def _async_recipient(request: Request, audience: Audience | None) -> str:
    """Return an audience as `task_recipients` has it."""
    if audience is None or (
        audience.member and audience.member == request.caller.reader
    ):
        return "me"
    if audience.member:
        member = await request.runtime.household.async_member(audience.member)
        return (member.person or member.name) if member else "me"
    return audience.area_id or "everyone"


async def _recipients(request: Request) -> Response:
    """Return the other people, and the rooms that can speak."""
    household = request.runtime.household
    return {
        "people": [
            {"value": member.person or member.name, "name": member.name}
            for member in await household.async_members()
            if member.key != request.caller.reader
        ],
        "rooms": [
            {"value": area.id, "name": area.name}
            for area in ar.async_get(request.runtime.hass).async_list_areas()
            if household.satellites(area.id)
        ],
    }


async def _preview(request: Request, *, of: str, fields: dict[str, Any]) -> Response:
    """Say what an operation would make, and refuse what it would refuse."""
    runtime, caller = request.runtime, request.caller
    fields = _PREVIEWED[of].validate(fields, caller)
    if of == "task_change":
        found = (await runtime.tasks.async_find(caller, fields.pop("id")))[0]
        fields = {k: v for k, v in fields.items() if k not in ("done", "snooze")}
        change = await task_changes.async_read_change(request, **fields)
        task = runtime.tasks.changed(caller, found, change)
    elif of == "task_watch":
        task = await tasks.async_draft_watch(request, **fields)
    else:
        task = await tasks.async_draft_timed(request, **fields)
    words = runtime.translations(caller.language)
    return {
        "summary": runtime.tasks.describe(task, caller.language),
        "times": [local_time(time) for time in _next_times(task, runtime.clock)],
        "expires": task.expires and local_time(task.expires),
        "is_automation": bool(task.repeats and task.act),
        "needs_approval": bool(task.act and task.act.plan.concerns),
        "notes": [words(key) for key in await tasks.async_notes(request, task)],
    }


def _next_times(task: Task, clock: Clock) -> list[datetime]:
    times: list[datetime] = []
    trigger, due = task.trigger, None if task.end else task.due
    while isinstance(trigger, At) and due and len(times) < _TIMES_SHOWN:
        times.append(due)
        due = trigger.next_after(due, clock.sun)
    return times


OPERATIONS = (
    Operation(
        name="task_list",
        description="The tasks, with what the caller can do to each.",
        schema=Schema({}),
        handler=_list,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="task_open",
        description="A task, to be edited.",
        schema=Schema({Required("id"): LINE}),
        handler=_open,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="task_recipients",
        description="Whom a reminder can be for.",
        schema=Schema({}),
        handler=_recipients,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="task_preview",
        description="What setting or changing a task would give.",
        schema=Schema(
            {Required("of"): one_of(_PREVIEWED), Optional("fields", default={}): dict}
        ),
        handler=_preview,
        annotations=READS,
        is_action=False,
    ),
)
