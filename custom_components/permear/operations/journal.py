"""Reading the journal as one caller may, and adding to it."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
import math

from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Range, Required, Schema

from ..errors import RefusedError, StorageError
from ..journal.entries import Briefed, Entry, Event, Turn
from ..journal.index import Scope, text_of
from ..journal.journal import MAX_ENTRIES
from ..journal.long_journal import MAX_LONG_ENTRIES
from ..people.callers import Caller
from ..recall.ranking import Query
from ..recall.search_box import as_typed, clear_matches
from ..runtime.parts import Runtime
from ..util.spoken_time import Period
from ..util.times import end_of, local_time
from ..util.words import stems
from .base import READS, Operation, Request, Response
from .fields import LINE, TEXT, whole_number

_MOST_FOUND = 5
_DAYS = 7
_PAGE = 200
_FIRST_DAY = date(1900, 1, 1)


def visible_events(runtime: Runtime, caller: Caller, day: date) -> list[Event]:
    """Return the events that a caller may see."""
    events = runtime.journal.entries(Event, day, caller.reader)
    return runtime.entities.shown(events, caller)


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


def _panel_item(entry: Entry) -> Response:
    return {"id": entry.id, "date": entry.day.isoformat()} | journal_item(entry)


async def _day(
    request: Request,
    *,
    day: date | None = None,
    limit: int = _PAGE,
    down_to: str | None = None,
) -> Response:
    """Return a day's latest entries, and as many more as it takes to reach one of them."""
    runtime, caller, today = request.runtime, request.caller, dt_util.now().date()
    day = min(day or today, today)
    found = await async_search_journal(
        runtime,
        caller,
        runtime.journal_search.index.latest,
        Query("", caller.reader),
        period=Period(dt_util.start_of_local_day(day), end_of(day)),
        limit=MAX_ENTRIES,
    )
    entries = sorted(found, key=lambda entry: entry.time)[::-1]
    needed = next((n for n, e in enumerate(entries, 1) if e.id == down_to), 0)
    return {
        "day": day.isoformat(),
        "today": today.isoformat(),
        "items": list(map(_panel_item, entries[: max(limit, needed)])),
        "total": len(entries),
    }


async def _find(
    request: Request, *, query: str = "", limit: int = _MOST_FOUND
) -> Response:
    """Return what matches a search box, and the day that its text names, if any."""
    runtime, caller = request.runtime, request.caller
    index = runtime.journal_search.index

    def ask(query: Query, scope: Scope, limit: int) -> list[Entry]:
        return clear_matches(index, query, index.search(query, scope, limit), text_of)

    when, topic = runtime.clock.period_in(query)
    entries = await async_search_journal(
        runtime,
        caller,
        ask,
        Query(
            as_typed(topic if stems(topic) else query),
            caller.reader,
            language=caller.language,
        ),
        period=when,
        limit=_PAGE,
        is_strict=False,
    )
    return {
        "items": list(map(_panel_item, entries[:limit])),
        "total": len(entries),
        "day": when and when.start.date().isoformat(),
    }


OPERATIONS = (
    Operation(
        name="journal_find",
        description="The entries that match what is being typed, best first.",
        schema=Schema(
            {Optional("query"): TEXT, Optional("limit"): whole_number(1, _PAGE)}
        ),
        handler=_find,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="journal_day",
        description="Any day of the journal, latest first.",
        schema=Schema(
            {
                Optional("day"): All(cv.date, Range(min=_FIRST_DAY)),
                Optional("limit"): whole_number(1, MAX_ENTRIES),
                Optional("down_to"): LINE,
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
