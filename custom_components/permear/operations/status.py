"""What is going on, by topic. Each list holds only what the caller may see."""

from collections.abc import Awaitable, Callable

from probatio import Required, Schema

from ..bounded import bounded
from ..const import ToolGroup
from .base import READS, Operation, Request, Response
from .fields import one_of
from .tasks import local_time, task_item

_MODEL_CHARS = 6000
_MOST_RECENT = 10


async def _tasks(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    mine = [
        task
        for task in runtime.tasks.records.all()
        if task.is_visible_to(caller.reader)
    ]
    over = sorted(
        (t for t in mine if t.finished), key=lambda t: t.finished or t.created
    )
    waiting = [
        {"time": local_time(message.time), "text": message.text}
        for message in runtime.outbox.messages.all()
        if message.undelivered
        and (not message.audience.admins or (caller.is_admin and caller.is_private))
        and (
            not message.audience.private
            or (caller.reader or "") == message.audience.member
        )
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


TOPICS: dict[str, Callable[[Request], Awaitable[Response]]] = {"tasks": _tasks}


async def _status(request: Request, *, topic: str) -> Response:
    response = await TOPICS[topic](request)
    if not request.caller.is_model:
        return response
    return {
        key: bounded(value, _MODEL_CHARS if key == "items" else _MODEL_CHARS // 2)
        for key, value in response.items()
    }


OPERATIONS = (
    Operation(
        name="status",
        description="List what is pending or has happened.",
        schema=Schema({Required("topic"): one_of(TOPICS)}),
        handler=_status,
        annotations=READS,
        groups=(ToolGroup.TASKS,),
    ),
)
