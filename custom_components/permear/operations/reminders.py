"""Reminders as a tool of their own: offered an action too, a small model invents one."""

from typing import Any

from probatio import Optional, Schema

from ..const import ToolGroup
from .base import ACTS, Operation, Request, Response
from .fields import FLAG, LINE
from .task_fields import MESSAGE, PADDED, comparison
from .tasks import async_schedule, async_watch


async def _remind(
    request: Request,
    *,
    when: str | None = None,
    at: str | None = None,
    repeat: str | None = None,
    until: str | None = None,
    **what: Any,
) -> Response:
    clock = request.runtime.clock
    if when is None or (clock.is_time(when) and not at):
        return await async_schedule(
            request, at=at or when, repeat=repeat, until=until, **what
        )
    name, to = comparison(when)
    return await async_watch(
        request,
        watch=name,
        to=to,
        repeat=repeat is not None,
        starts=at,
        expires=until,
        **{"recipient": "me"} | what,
    )


OPERATIONS = (
    Operation(
        name="reminder_set",
        description="Remind or tell someone.",
        schema=Schema(
            {
                Optional("message"): MESSAGE,
                Optional("at"): LINE,
                Optional("when"): LINE,
                Optional("repeat"): LINE,
                Optional("until"): LINE,
                Optional("recipient", description="Person or room"): LINE,
                Optional("nag", description="Until done"): FLAG,
                Optional("only_if"): LINE,
            }
        ),
        handler=_remind,
        annotations=ACTS,
        groups=(ToolGroup.TASKS,),
        is_action=False,
        padded=PADDED,
        example={"message": "Call Gran", "at": "Friday 5 pm"},
    ),
)
