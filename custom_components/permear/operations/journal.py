"""Reading the journal as one caller may, and adding to it."""

import asyncio
from datetime import date, timedelta
from typing import Any

from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required, Schema

from ..errors import RefusedError, StorageError
from ..journal.days import EVENTS, INTERACTIONS, Day, Entry
from ..journal.journal import MAX_ENTRIES
from ..people.callers import Caller
from ..recall.journal_search import best_matches
from ..runtime.parts import Runtime
from ..util.times import local_time
from .base import READS, Operation, Request, Response
from .fields import LINE, whole_number

_SHOWN = (
    "time",
    "type",
    "detail",
    "cause",
    "by",
    "count",
    "until",
    "channel",
    "name",
    "summary",
    "reply",
)
_MOST_FOUND = 5
_DAYS = 7
_PAGE = 200


def visible(
    runtime: Runtime, caller: Caller | None, day: Day, section: str
) -> list[Entry]:
    """Return the entries that a caller may see, or with no caller, that all may."""
    return runtime.entities.shown(
        day.entries(section, caller.reader if caller else None), caller
    )


def journal_item(entry: Entry) -> dict[str, Any]:
    """Return an entry without its bookkeeping."""
    return {key: entry[key] for key in _SHOWN if key in entry}


async def async_search_journal(request: Request, query: str) -> list[Response]:
    """Return the past turns and events that match."""
    runtime, caller = request.runtime, request.caller
    runtime.conversations.async_catch_up()
    asking, today = runtime.conversations.current(), dt_util.now().date()
    languages = (runtime.translations(caller.language), runtime.translations("en"))
    sections: list[tuple[date, list[Entry]]] = []
    day_names = {}
    for day in runtime.journal.days():
        keys = [
            f"weekday_{day.date.weekday()}",
            *{0: ["today"], 1: ["yesterday"]}.get((today - day.date).days, ()),
        ]
        day_names[day.date] = " ".join(
            words(key) for words in languages for key in keys
        )
        sections += (
            (day.date, visible(runtime, caller, day, section))
            for section in (EVENTS, INTERACTIONS)
        )
        await asyncio.sleep(0)

    def search() -> list[Response]:
        items = [
            (day, entry)
            for day, entries in sections
            for entry in entries
            if entry is not asking
        ]
        found = best_matches(
            query,
            items,
            lambda item: _words_of(item[1]),
            lambda item: day_names[item[0]],
            _MOST_FOUND,
        )
        return [
            {"date": f"{day:%A %Y-%m-%d}"} | journal_item(entry) for day, entry in found
        ]

    return await runtime.hass.async_add_executor_job(search)


def _words_of(entry: Entry) -> str:
    return (
        f"{entry.get('detail', '')} {entry.get('summary', '')} {entry.get('reply', '')}"
    )


async def _add(request: Request, *, text: str) -> Response:
    journal = request.runtime.journal
    if journal.is_full():
        raise RefusedError("journal_full", limit=MAX_ENTRIES)
    entry = journal.async_add(EVENTS, type="note", detail=text)
    try:
        await journal.async_flush()
    except StorageError:
        await journal.async_remove(EVENTS, lambda other: other is entry)
        raise
    return {"time": local_time(dt_util.utcnow())}


async def _day(request: Request, *, days_ago: int = 0, limit: int = _PAGE) -> Response:
    runtime = request.runtime
    runtime.conversations.async_catch_up()
    day = runtime.journal.on(dt_util.now().date() - timedelta(days=days_ago))
    entries = [
        entry
        for section in (EVENTS, INTERACTIONS)
        for entry in visible(runtime, request.caller, day, section)
    ]
    entries.sort(key=lambda entry: str(entry.get("time")))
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
