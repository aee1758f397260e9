"""Setting, changing, cancelling and listing tasks."""

from datetime import timedelta
from typing import Any

from homeassistant.util import dt as dt_util
from probatio import Optional, Schema

from ..const import ToolGroup
from ..errors import RefusedError
from ..outbox.message import Audience
from ..runtime.parts import Runtime
from ..tasks.model import Task
from ..tasks.recurring import as_automation
from ..tasks.triggers import At, Now, OnChange, Trigger
from ..util.slices import async_listed
from ..util.spoken_time import describe_repeat
from ..util.text import shorten
from ..util.times import local_time
from ..util.when import FURTHEST, within_reach
from . import automations
from .base import ACTS, Operation, Request, Response
from .fields import LINE, whole_number
from .task_fields import (
    PADDED,
    WATCH,
    WHAT,
    async_check,
    async_on_change,
    async_steps,
    news_of,
    taken,
)

_MOST_RECENT = 10
_MOST_RECENT_FOR_MODEL = 3


def task_item(runtime: Runtime, task: Task, language: str | None = None) -> Response:
    """Return a task as responses, lists and the sensor show it."""
    trigger, end = task.trigger, task.end
    times = {
        "due": task.next_time if task.run and not (end or task.repeats) else task.due,
        "starts": trigger.starts if isinstance(trigger, OnChange) else None,
        "expires": task.expires,
        "until": trigger.until if isinstance(trigger, At) else None,
        "finished": end and end.time,
    }
    item: Response = {
        "id": task.id,
        "status": task.status.value,
        "summary": (end and end.text) or runtime.tasks.describe(task, language),
    }
    if isinstance(trigger, At) and trigger.repeat:
        item["repeat"] = describe_repeat(trigger.repeat, runtime.translations(language))
    elif task.repeats:
        item["repeat"] = True
    return item | {key: local_time(time) for key, time in times.items() if time}


async def async_add_task(request: Request, task: Task, notes: list[str]) -> Response:
    """Store a task, and tell the caller what there is to know about it."""
    runtime, language = request.runtime, request.caller.language
    calls = task.calls
    task, is_new = await runtime.tasks.async_add(task)
    if not is_new:
        notes.append("note_task_exists")
    audience = task.recipient or Audience.of(task.asker)
    if task.tell and not await runtime.outbox.routes.async_for(audience):
        notes.append("note_no_private_way")
    note = " ".join(map(runtime.translations(language), notes))
    response = task_item(runtime, task, language) | ({"note": note} if note else {})
    if task.end and (undo := runtime.tasks.undo_of(calls)):
        response |= {
            "due": local_time(undo.next_time),
            "undo": task_item(runtime, undo, language),
        }
    return response


async def _async_draft(
    request: Request, trigger: Trigger, only_if: str | None = None, **what: Any
) -> Task:
    task = Task(
        asker=request.caller.as_owner(),
        created=dt_util.utcnow(),
        trigger=trigger,
        steps=await async_steps(request, **what),
        only_if=await async_check(request, only_if) if only_if else None,
    )
    if isinstance(trigger, Now) and task.act and not task.act.undo_seconds:
        raise RefusedError("time_missing")
    return task


async def _async_set(request: Request, task: Task, notes: list[str]) -> Response:
    """Store a task, or for an action that repeats propose an automation."""
    if not (task.repeats and task.act):
        return await async_add_task(request, task, notes)
    response = await _async_propose(request, task.with_steps(task.act))
    if task.tell:  # The reminder needs nobody's approval.
        response["reminder"] = await async_add_task(
            request, task.with_steps(task.tell), notes
        )
    return response


async def _async_propose(request: Request, task: Task) -> Response:
    runtime, words = request.runtime, request.runtime.translations()
    trigger = task.trigger
    if isinstance(trigger, At) and trigger.repeat:
        when = describe_repeat(trigger.repeat, words)
        alias = f"{runtime.describer.calls(task.calls, words)} {when}"
    else:
        alias = runtime.tasks.describe(task)
    config = as_automation(
        runtime.hass, task, shorten(alias[0].upper() + alias[1:], 100)
    )
    response = await automations.async_propose(request, config=config)
    item = task_item(runtime, task, request.caller.language)
    return response | {key: item[key] for key in ("repeat", "due") if key in item}


async def async_draft_timed(
    request: Request,
    *,
    delay_seconds: int = 0,
    at: str | None = None,
    repeat: str | None = None,
    until: str | None = None,
    **what: Any,
) -> Task:
    """Return a task for a time, or for now, without storing it."""
    clock, now = request.runtime.clock, dt_util.utcnow()
    if (delay_seconds and (at or repeat)) or (until and not repeat):
        raise RefusedError("time_missing")
    trigger: Trigger = Now()
    if repeat:
        rule, end = clock.repeat(repeat, at), clock.end(until) if until else None
        trigger = At(due=clock.first(rule, end), repeat=rule, until=end)
    elif delay_seconds:
        delay = timedelta(seconds=min(delay_seconds, 2 * FURTHEST.total_seconds()))
        trigger = At(due=within_reach(now + delay), delay_seconds=delay_seconds)
    elif at:
        due = clock.moment(at)
        trigger = At(due=due, delay_seconds=clock.delay_in(at))
    return await _async_draft(request, trigger, **what)


async def async_draft_watch(request: Request, **fields: Any) -> Task:
    """Return a task for when an entity changes, without storing it."""
    trigger = await async_on_change(request, **taken(fields, WATCH))
    return await _async_draft(
        request, trigger, news=news_of(request, trigger), **fields
    )


async def async_schedule(request: Request, **fields: Any) -> Response:
    """Set a task for a time, or for now."""
    return await _async_set(request, await async_draft_timed(request, **fields), [])


async def async_watch(request: Request, **fields: Any) -> Response:
    """Set a task for when an entity changes."""
    task = await async_draft_watch(request, **fields)
    return await _async_set(request, task, await async_notes(request, task))


async def async_notes(request: Request, task: Task) -> list[str]:
    """Warn of a task that waits for something that holds already."""
    runtime, caller, trigger = request.runtime, request.caller, task.trigger
    if not isinstance(trigger, OnChange) or trigger.starts:
        return []
    readable = await runtime.entities.async_readable_by(caller)
    may_know = not caller.is_model or readable(trigger.entity_id)
    state = runtime.hass.states.get(trigger.entity_id)
    return ["note_holds_already"] if may_know and trigger.condition.holds(state) else []


async def async_list(request: Request) -> Response:
    """Return the tasks, in order of time, and the undelivered messages that a caller may see."""
    runtime, caller = request.runtime, request.caller
    mine = runtime.tasks.seen_by(caller)
    items = await async_listed(
        task_item(runtime, t, caller.language) for t in mine if not t.end
    )
    return {"items": items} | await async_aftermath(request, mine)


async def async_aftermath(request: Request, mine: list[Task]) -> Response:
    """Return the last of some tasks to have ended, and the caller's undelivered messages."""
    runtime, caller = request.runtime, request.caller
    over = sorted(((t.end.time, int(t.id), t) for t in mine if t.end), reverse=True)
    recent = [task_item(runtime, t, caller.language) for *_, t in over[:_MOST_RECENT]]
    if caller.is_model:
        recent = [
            {key: shorten(item[key], 100) for key in ("id", "status", "summary")}
            for item in recent[:_MOST_RECENT_FOR_MODEL]
        ]
    return {
        "undelivered": [
            {"id": message.id, "time": local_time(message.time), "text": message.text}
            for message in reversed(await runtime.outbox.async_waiting_for(caller))
        ],
        "recent": recent,
    }


OPERATIONS = (
    Operation(
        name="task_schedule",
        description="A device action, later or for a while.",
        schema=Schema(
            {
                Optional("at"): LINE,
                Optional("delay_seconds"): whole_number(0),
                **WHAT,
                Optional("repeat"): LINE,
                Optional("until"): LINE,
            }
        ),
        handler=async_schedule,
        annotations=ACTS,
        groups=(ToolGroup.TASKS,),
        padded=PADDED,
        not_offered=("delay_seconds", "message", "nag"),
        example={"at": "in 20 minutes", "action": "turn_off", "target": "Heater"},
    ),
    Operation(
        name="task_watch",
        description="A device action, on a change.",
        schema=Schema(WATCH | WHAT),
        handler=async_watch,
        annotations=ACTS,
        groups=(ToolGroup.TASKS,),
        padded=PADDED,
        not_offered=("above", "below", "for_seconds", "message", "nag"),
        example={
            "watch": "Hall temperature",
            "to": "below 17",
            "action": "turn_on",
            "target": "Heater",
        },
    ),
)
