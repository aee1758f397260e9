"""What is going on, by topic. Each list holds only what the caller may see."""

from collections.abc import Awaitable, Callable

from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.util import dt as dt_util
from probatio import Required, Schema

from ..bounded import bounded
from ..const import ToolGroup
from ..dates import local_time
from ..memory.days import EVENTS, INTERACTIONS, MEMORIES
from ..memory.keys import texts
from ..memory.monitored import Monitor
from ..monitoring.health import verdict
from ..monitoring.observer import conditions_of
from ..outbox.message import Kind
from ..runtime import Runtime
from . import automations
from .base import READS, Operation, Request, Response
from .fields import one_of
from .journal import journal_item, visible
from .monitoring import mute_item
from .tasks import task_item

_MODEL_CHARS = 6000
_MOST_RECENT = 10


async def _tasks(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    mine = [
        task
        for task in runtime.tasks.records.all()
        if task.is_visible_to(caller.reader)
        and (
            (caller.is_admin and not caller.is_model)
            or (caller.reader and caller.reader == task.asker.user_id)
            or task.is_private
            or runtime.tasks.is_shared(task)
        )
    ]
    over = sorted(
        (t for t in mine if t.finished), key=lambda t: t.finished or t.created
    )
    asked = {task.message_id for task in over}
    waiting = [
        {"time": local_time(message.time), "text": message.text}
        for message in runtime.outbox.messages.all()
        if message.undelivered
        and message.kind is not Kind.APPROVAL  # It is a repair, and in the panel.
        and (not message.audience.admins or (caller.is_admin and caller.is_private))
        and (
            not message.audience.private
            or (caller.reader or "") == message.audience.member
            or message.id in asked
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


def _monitor_item(runtime: Runtime, monitor: Monitor, language: str | None) -> Response:
    state, name = (
        runtime.hass.states.get(monitor.entity_id),
        runtime.entities.name(monitor.entity_id),
    )
    conditions = [
        {
            "text": condition.describe(runtime.wording(language), name),
            "critical": rule.critical,
        }
        for rule in monitor.rules
        if rule.alert
        for condition in conditions_of(rule)
    ]
    item = {
        "entity_id": monitor.entity_id,
        "name": name,
        "state": state and runtime.entities.shown_state(state),
    }
    return item | ({"conditions": conditions} if conditions else {})


async def _monitors(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    watched = sorted(
        runtime.caretaker.monitors.watched(), key=lambda monitor: not monitor.rules
    )
    return {
        "items": [
            _monitor_item(runtime, m, caller.language)
            for m in watched
            if caller.may(POLICY_READ, m.entity_id)
        ]
    }


async def _alerts(request: Request) -> Response:
    caretaker, caller = request.runtime.caretaker, request.caller
    words = request.runtime.wording(caller.language)
    return {
        "items": [
            {
                "id": alert.id,
                "time": local_time(alert.time),
                "text": alert.text[words.language],
                "status": "sent" if alert.message else "held_back",
                "reason": words(
                    f"outcome_{'sent' if alert.message else alert.outcome}"
                ),
                "critical": alert.problem.is_critical,
                "muted": caretaker.mutes.covers(alert.as_finding()),
                "ongoing": alert.ended is None,
            }
            for alert in caretaker.feedback.visible(is_admin=caller.is_admin)
        ],
        "mutes": [mute_item(mute) for mute in caretaker.mutes.current()],
    }


async def _health(request: Request) -> Response:
    health, caller = request.runtime.caretaker.health, request.caller
    await health.async_refresh()
    report = health.report(
        request.runtime.wording(caller.language), with_text=caller.is_admin
    )
    return {
        "items": [{"kind": kind} | item for kind in report for item in report[kind]],
        "state": verdict(report),
    }


async def _today(request: Request) -> Response:
    runtime = request.runtime
    runtime.conversations.async_catch_up()
    day = runtime.journal.on(dt_util.now().date())
    events, turns = (
        visible(runtime, request.caller, day, section)
        for section in (EVENTS, INTERACTIONS)
    )
    return {
        "items": [journal_item(entry) for entry in reversed(events)],
        "interactions": [journal_item(entry) for entry in reversed(turns)],
        "daily_memories": texts(day.data[MEMORIES]),
        "not_logged": day.data.get("not_logged", {}),
        "briefing": (await _briefing(request))["items"][0]["text"],
    }


async def _briefing(request: Request) -> Response:
    runtime = request.runtime
    last, now = runtime.cycles.briefing.last, dt_util.now()
    if last and dt_util.as_local(last.time).date() == now.date():
        return {"items": [{"time": local_time(last.time), "text": last.text}]}
    so_far = {
        "time": local_time(now),
        "text": runtime.cycles.briefing.plain(runtime.wording(request.caller.language)),
    }
    return {
        "items": [
            so_far,
            *([{"time": local_time(last.time), "text": last.text}] if last else []),
        ]
    }


TOPICS: dict[str, Callable[[Request], Awaitable[Response]]] = {
    "tasks": _tasks,
    "automations": automations.async_list,
    "monitors": _monitors,
    "alerts": _alerts,
    "health": _health,
    "today": _today,
    "briefing": _briefing,
}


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
        groups=(ToolGroup.TASKS, ToolGroup.MONITORING, ToolGroup.AUTOMATIONS),
    ),
)
