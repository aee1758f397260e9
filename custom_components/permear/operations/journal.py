"""Reading the journal as one caller may, and adding to it."""

import asyncio
from datetime import date, timedelta

from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required, Schema

from ..errors import RefusedError, StorageError
from ..journal.entries import Event, Turn
from ..journal.journal import MAX_ENTRIES
from ..people.callers import Caller
from ..recall.journal_search import best_matches
from ..runtime.parts import Runtime
from ..util.times import local_time
from .base import READS, Operation, Request, Response
from .fields import LINE, whole_number

_MOST_FOUND = 5
_DAYS = 7
_PAGE = 200


def visible_events(runtime: Runtime, caller: Caller, day: date) -> list[Event]:
    """Return the events that a caller may see."""
    events = runtime.journal.entries(Event, day, caller.reader)
    return runtime.entities.shown(events, caller)


def _visible(runtime: Runtime, caller: Caller, day: date) -> list[Event | Turn]:
    turns = runtime.journal.entries(Turn, day, caller.reader)
    return [*visible_events(runtime, caller, day), *turns]


def journal_item(entry: Event | Turn) -> Response:
    """Return an entry as responses and the sensor show it."""
    shown: Response = {"time": f"{entry.time:%H:%M}"}
    if isinstance(entry, Event):
        shown |= {
            k: getattr(entry, k) for k in ("type", "detail", "cause", "by", "count")
        }
        shown["until"] = entry.until and f"{entry.until:%H:%M}"
    else:
        shown |= {k: getattr(entry, k) for k in ("channel", "name", "summary", "reply")}
    return {key: value for key, value in shown.items() if value}


async def async_search_journal(request: Request, query: str) -> list[Response]:
    """Return the past turns and events that match."""
    runtime, caller = request.runtime, request.caller
    runtime.conversations.async_catch_up()
    asking, today = runtime.conversations.current(), dt_util.now().date()
    languages = (runtime.translations(caller.language), runtime.translations("en"))
    entries: list[Event | Turn] = []
    day_names = {}
    for day in runtime.journal.days():
        keys = [
            f"weekday_{day.weekday()}",
            *{0: ["today"], 1: ["yesterday"]}.get((today - day).days, ()),
        ]
        day_names[day] = " ".join(words(key) for words in languages for key in keys)
        entries += _visible(runtime, caller, day)
        await asyncio.sleep(0)

    def search() -> list[Response]:
        found = best_matches(
            query,
            [entry for entry in entries if not (asking and entry.id == asking.id)],
            _words_of,
            lambda entry: day_names[entry.day],
            _MOST_FOUND,
        )
        return [{"date": f"{e.day:%A %Y-%m-%d}"} | journal_item(e) for e in found]

    return await runtime.hass.async_add_executor_job(search)


def _words_of(entry: Event | Turn) -> str:
    if isinstance(entry, Event):
        return entry.detail
    return f"{entry.summary} {entry.reply or ''}"


async def _add(request: Request, *, text: str) -> Response:
    journal = request.runtime.journal
    if journal.is_full():
        raise RefusedError("journal_full", limit=MAX_ENTRIES)
    journal.async_add(note := Event(type="note", detail=text))
    try:
        await journal.async_flush()
    except StorageError:
        await journal.async_remove(lambda entry: entry.id == note.id)
        raise
    return {"time": local_time(dt_util.utcnow())}


async def _day(request: Request, *, days_ago: int = 0, limit: int = _PAGE) -> Response:
    runtime = request.runtime
    runtime.conversations.async_catch_up()
    day = dt_util.now().date() - timedelta(days=days_ago)
    entries = sorted(_visible(runtime, request.caller, day), key=lambda e: e.time)
    return {
        "days": [
            (dt_util.now().date() - timedelta(days=ago)).isoformat()
            for ago in range(_DAYS)
        ],
        "items": [journal_item(entry) for entry in entries[: -limit - 1 : -1]],
        "total": len(entries),
    }


OPERATIONS = (
    Operation(
        name="journal_day",
        description="One day of the journal, latest first.",
        schema=Schema(
            {
                Optional("days_ago"): whole_number(0, _DAYS),
                Optional("limit"): whole_number(1, 5000),
            }
        ),
        handler=_day,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="journal_add",
        description="Add a note to today's journal.",
        schema=Schema({Required("text"): All(LINE, Length(max=1000))}),
        handler=_add,
    ),
)
