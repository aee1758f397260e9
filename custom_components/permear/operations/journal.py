"""Reading the journal as one caller may, and adding to it."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
import math

from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required, Schema

from ..errors import RefusedError, StorageError
from ..journal.entries import Briefed, Entry, Event, Turn
from ..journal.index import Scope
from ..journal.journal import MAX_ENTRIES
from ..journal.long_journal import MAX_LONG_ENTRIES
from ..people.callers import Caller
from ..recall.ranking import Query
from ..runtime.parts import Runtime
from ..util.spoken_time import Period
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


def journal_item(entry: Entry) -> Response:
    """Return an entry as responses and the sensor show it."""
    shown: Response = {"time": f"{entry.time:%H:%M}"}
    match entry:
        case Event():
            shown |= {
                k: getattr(entry, k) for k in ("type", "detail", "cause", "by", "count")
            }
            shown["until"] = entry.until and f"{entry.until:%H:%M}"
        case Turn():
            shown |= {
                k: getattr(entry, k) for k in ("channel", "name", "summary", "reply")
            }
        case Briefed():
            shown |= {"type": "briefing", "detail": entry.text}
    return {key: value for key, value in shown.items() if value}


def dated_item(entry: Entry) -> Response:
    """Return an entry that was found."""
    return {"date": f"{entry.day:%A %Y-%m-%d}"} | journal_item(entry)


def timestamps_of(period: Period | None) -> tuple[float, float]:
    """Return a period's bounds. One that ends now takes in this very second."""
    if period is None:
        return -math.inf, math.inf
    end = period.end.timestamp()
    return period.start.timestamp(), end + (end > dt_util.utcnow().timestamp() - 1)


async def async_search_journal(
    runtime: Runtime,
    caller: Caller,
    ask: Callable[[Query, Scope, int], list[Entry]],
    query: Query,
    *,
    period: Period | None,
    limit: int,
    is_strict: bool = True,
) -> list[Entry]:
    """Put a question to the part of the journal that a caller may see."""
    search = runtime.journal_search
    runtime.conversations.async_catch_up()
    asking = runtime.conversations.current()
    await search.async_catch_up()
    is_limited = caller.is_guest and not await runtime.household.async_only_resident()
    may_read = await runtime.entities.async_readable_by(caller)
    scope = Scope(
        between=timestamps_of(period),
        is_strict=is_strict,
        talk_since=dt_util.now().date() - timedelta(days=_DAYS)
        if is_limited
        else date.min,
        entities=list(filter(may_read, search.index.entity_ids)),
        without=asking.id if asking else None,
    )
    return await search.async_ask(partial(ask, query, scope, limit))


async def _add(request: Request, *, text: str) -> Response:
    journal = request.runtime.journal
    if journal.is_full():
        raise RefusedError("journal_full", limit=MAX_ENTRIES)
    if request.runtime.long_journal.is_full:
        raise RefusedError("long_journal_full", limit=MAX_LONG_ENTRIES)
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
