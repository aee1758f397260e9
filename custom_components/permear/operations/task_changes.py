"""Changing and cancelling tasks, and taking that back."""

from dataclasses import replace
from typing import Any

from probatio import Optional, Required, Schema

from ..const import ToolGroup
from ..errors import RefusedError
from ..learning.pending import async_close_pending, pending_items
from ..runtime.parts import Runtime
from ..tasks.changes import Change
from ..tasks.model import Status, Task
from ..util.words import stems
from .base import ACTS, Operation, Request, Response
from .fields import FLAG, LINE
from .task_fields import (
    CONDITION,
    PADDED,
    WHAT,
    async_audience,
    async_check,
    async_on_change,
    async_plan,
    news_of,
    taken,
    undo_seconds,
)
from .tasks import task_item


async def async_read_change(request: Request, **fields: Any) -> Change:
    """Read the fields of a change. "Off" takes away a repeat, an end, a condition or an undo."""
    off = {
        key: fields.pop(key)
        for key in ("repeat", "until", "only_if", "undo_after")
        if key in fields
        and request.runtime.translations.means("words_off", fields[key])
    }
    parts: dict[str, Any] = {}
    if wanted := taken(fields, {"watch": LINE} | CONDITION):
        if "watch" not in wanted:
            raise RefusedError("change_missing")
        repeats, until = bool(fields.pop("repeat", None)), fields.pop("until", None)
        trigger = await async_on_change(
            request, repeat=repeats, expires=until, **wanted
        )
        parts |= {"watch": trigger, "news": news_of(request, trigger)}
    else:
        parts |= {"is_once": "repeat" in off, "is_endless": "until" in off}
    action, target, data = (fields.pop(k, None) for k in ("action", "target", "data"))
    if action:
        parts["plan"] = await async_plan(request, action, target, data)
    elif target or data:
        raise RefusedError("nothing_to_do")
    if (length := fields.pop("undo_after", None)) or "undo_after" in off:
        parts["undo_seconds"] = undo_seconds(request, length) if length else 0
    if (check := fields.pop("only_if", None)) or "only_if" in off:
        parts["only_if"] = await async_check(request, check) if check else None
    if name := fields.pop("recipient", None):
        parts["recipient"] = await async_audience(request, name)
    return Change(**parts, **fields)


def _seen_item(request: Request, task: Task) -> Response:
    runtime, caller = request.runtime, request.caller
    seen = runtime.tasks.access.for_caller(caller, task) or task.with_steps()
    return task_item(runtime, seen, caller.language)


async def _change(
    request: Request,
    *,
    id: str,  # noqa: A002
    done: bool = False,
    snooze: str | None = None,
    **fields: Any,
) -> Response:
    runtime, caller, tasks = request.runtime, request.caller, request.runtime.tasks
    change = await async_read_change(request, **fields)
    if change == Change() and not (done or snooze):
        raise RefusedError("change_missing")
    try:
        found = await tasks.async_find(caller, id)
    except RefusedError:
        if not (done and (item := await _async_close_pending_item(runtime, id))):
            raise
        return item
    if len(found) > 1 and replace(change, pause_until=None) != Change():
        raise RefusedError("change_one_only")
    items = []
    for task in (tasks.records[task.id] for task in found):
        if done:
            with tasks.last_changes.noting(caller, task):
                after = await tasks.async_mark_done(caller, task)
        elif snooze:
            tasks.check_open(caller, task)
            after = await tasks.async_snooze(
                task, task.run_id, runtime.clock.length(snooze)
            )
        else:
            with tasks.last_changes.noting(caller, task):
                after = await tasks.async_change(caller, task, change)
        items.append(_seen_item(request, after))
    return items[0] if len(items) == 1 else {"items": items}


async def _async_close_pending_item(runtime: Runtime, said: str) -> Response | None:
    """Close the one pending item that some words name."""
    wanted = stems(said)
    items = pending_items(runtime.folder).items()
    if (
        not wanted
        or len(found := [item for item in items if wanted <= stems(item[1])]) != 1
    ):
        return None
    item_id, text = found[0]
    await async_close_pending(runtime.folder, item_id)
    return {"id": item_id, "status": Status.DONE.value, "summary": text}


async def _cancel(request: Request, *, id: str) -> Response:  # noqa: A002
    tasks = request.runtime.tasks
    if len(found := await tasks.async_find(request.caller, id)) > 1:
        raise RefusedError("change_one_only")
    seen = tasks.access.for_caller(request.caller, found[0]) or found[0].with_steps()
    with tasks.last_changes.noting(request.caller, found[0]):
        await tasks.async_cancel(request.caller, found[0])
    summary = tasks.describe(seen, request.caller.language)
    return {"id": seen.id, "status": Status.CANCELLED.value, "summary": summary}


async def _undo(request: Request, *, id: str) -> Response:  # noqa: A002
    return _seen_item(
        request, await request.runtime.tasks.async_undo(request.caller, id)
    )


OPERATIONS = (
    Operation(
        name="task_change",
        description="id: or words, last, all.",
        schema=Schema(
            {
                Required("id"): LINE,
                Optional("at"): LINE,
                Optional("repeat"): LINE,
                Optional("until"): LINE,
                Optional("watch"): LINE,
                **CONDITION,
                **WHAT,
                Optional("skip"): FLAG,
                Optional("pause_until"): LINE,
                Optional("done"): FLAG,
                Optional("snooze"): LINE,
            }
        ),
        handler=_change,
        annotations=ACTS,
        groups=(ToolGroup.TASKS,),
        padded=PADDED,
        not_offered=(
            *(key for key in map(str, CONDITION | WHAT) if key != "message"),
            *("until", "watch", "snooze"),
        ),
        example={"id": "dentist", "at": "Friday 5 pm"},
    ),
    Operation(
        name="task_cancel",
        description="Or reminder.",
        schema=Schema({Required("id"): LINE}),
        handler=_cancel,
        groups=(ToolGroup.TASKS,),
        example={"id": "dentist"},
    ),
    Operation(
        name="task_undo",
        description="Take back the last change to a task.",
        schema=Schema({Required("id"): LINE}),
        handler=_undo,
        annotations=ACTS,
    ),
)
