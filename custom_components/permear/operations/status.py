"""What is going on, by topic. Each list holds only what the caller may see."""

from collections.abc import Awaitable, Callable

from homeassistant.util import dt as dt_util
from probatio import Required, Schema

from ..const import ToolGroup
from ..journal.entries import Learned, Turn
from ..monitoring.health import verdict
from ..util.bounded import bounded
from ..util.slices import async_listed
from ..util.times import local_time
from . import alerts, automations, monitoring, tasks
from .base import READS, Operation, Request, Response
from .fields import one_of
from .journal import journal_item, visible_events

_MODEL_CHARS = 6000


async def _health(request: Request) -> Response:
    health, caller = request.runtime.caretaker.health, request.caller
    await health.async_refresh()
    report = health.report(
        request.runtime.translations(caller.language), with_text=caller.is_admin
    )
    return {
        "items": [{"kind": kind} | item for kind in report for item in report[kind]],
        "state": verdict(report),
    }


async def _today(request: Request) -> Response:
    runtime = request.runtime
    runtime.conversations.async_catch_up()
    journal, day = runtime.journal, dt_util.now().date()
    events = visible_events(runtime, request.caller, day)
    turns = journal.entries(Turn, day, request.caller.reader)
    return {
        "items": await async_listed(map(journal_item, reversed(events)), 200),
        "interactions": [journal_item(entry) for entry in reversed(turns)],
        "daily_memories": [fact.text for fact in journal.entries(Learned, day)],
        "not_logged": journal.not_logged(day),
        "briefing": (await _briefing(request))["items"][0]["text"],
    }


async def _briefing(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    briefing, words = runtime.cycles.briefing, runtime.translations(caller.language)
    last, now = briefing.last, dt_util.now()
    items = [{"time": local_time(last.time), "text": last.text}] if last else []
    if not (last and dt_util.as_local(last.time).date() == now.date()):
        items.insert(
            0, {"time": local_time(now), "text": await briefing.async_plain(words)}
        )
    if caller.is_admin and (note := briefing.system_note(words)):
        items[0]["text"] += f"\n{note}"
    return {"items": items}


TOPICS: dict[str, Callable[[Request], Awaitable[Response]]] = {
    "tasks": tasks.async_list,
    "automations": automations.async_list,
    "monitors": monitoring.async_list_monitors,
    "alerts": alerts.async_list,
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
        description="List.",
        schema=Schema({Required("topic"): one_of(TOPICS)}),
        handler=_status,
        annotations=READS,
        groups=(ToolGroup.TASKS, ToolGroup.MONITORING, ToolGroup.AUTOMATIONS),
    ),
)
