"""Searching the memories and the journal at once."""

from dataclasses import replace

from probatio import Optional, Schema

from ..const import ToolGroup
from ..errors import RefusedError
from ..journal.entries import Entry
from ..journal.index import text_of
from ..profile.files import ProfileFile
from ..recall.passages import passages_of
from ..recall.ranking import Query
from ..recall.words import best_texts
from ..storage.keys import texts
from ..util.spoken_time import Period
from ..util.words import stems
from .base import READS, Operation, Request, Response
from .fields import LINE, TEXT, whole_number
from .journal import async_search_journal, dated_item, timestamps_of
from .memory import found_item
from .past import still_true, topic_stems, without_talking
from .prompt import query_for

_MOST_PATTERNS = 5


async def _search(
    request: Request, *, query: str = "", period: str | None = None, limit: int = 10
) -> Response:
    runtime, caller = request.runtime, request.caller
    if not (query or period):
        raise RefusedError("search_needs_words")
    asked = query_for(runtime, caller, query)
    when, topic = runtime.clock.period_in(query)
    when = runtime.clock.period(period) if period else when
    if when and not topic_stems(topic):
        return await _list(request, asked, when, limit)
    entries = await async_search_journal(
        runtime,
        caller,
        runtime.journal_search.index.search,
        replace(asked, text=without_talking(topic) if topic_stems(topic) else topic),
        period=when,
        limit=limit,
        is_strict=bool(period),
    )
    if when and not period:
        entries = _narrowed(entries, when, topic)
    run = runtime.hass.async_add_executor_job
    if caller.is_guest:
        entries = await run(still_true, runtime, asked, entries)
    found = await run(runtime.recall.search, asked, limit)
    patterns = await run(
        best_texts,
        asked.text,
        await _async_patterns(request),
        asked.language or runtime.hass.config.language,
    )
    response: Response = {
        "results": [found_item(request, passage) for passage in found],
        "journal": list(map(dated_item, entries)),
    }
    return (
        response
        | ({"patterns": patterns[:_MOST_PATTERNS]} if patterns else {})
        | _shown(when if period else None)
    )


def _narrowed(entries: list[Entry], period: Period, topic: str) -> list[Entry]:
    """Keep to a period that a question names, if the period clearly has the answer.

    It may not: people tell of things afterwards, and "the bins on Tuesday" is no date.
    """
    start, end = timestamps_of(period)
    inside = [entry for entry in entries if start <= entry.time.timestamp() < end]
    wanted = topic_stems(topic)

    def most_words(among: list[Entry]) -> int:
        return max((len(wanted & stems(text_of(e))) for e in among), default=0)

    enough = max(most_words(entries), len(wanted) / 2)
    return inside if most_words(inside) >= enough else entries


async def _list(request: Request, asked: Query, period: Period, limit: int) -> Response:
    """Return what was saved and what happened in a period, the latest first."""
    runtime = request.runtime
    saved = await runtime.hass.async_add_executor_job(
        runtime.folder.store.written_in, period, asked.reader
    )
    entries = await async_search_journal(
        runtime,
        request.caller,
        runtime.journal_search.index.latest,
        asked,
        period=period,
        limit=limit,
    )
    return {
        "results": [
            found_item(request, next(passages_of(memory))) for memory in saved[:limit]
        ],
        "journal": list(map(dated_item, entries)),
        "saved": len(saved),
    } | _shown(period)


async def _async_patterns(request: Request) -> list[str]:
    """Return the learned habits that the caller's agent is told of too."""
    profile, household = request.runtime.folder.profile, request.runtime.household
    users = profile[ProfileFile.USERS]
    speaker = await household.async_speaker(request.caller)
    own = (speaker.key, speaker.profile) if speaker else ()
    holders = (
        users.get(key or "") for key in (*household.shared_profiles(users), *own)
    )
    return [
        *texts(profile[ProfileFile.INSIGHTS].get("detected_patterns")),
        *(
            pattern
            for holder in holders
            if isinstance(holder, dict)
            for pattern in texts(holder.get("observed_patterns"))
        ),
    ]


def _shown(period: Period | None) -> Response:
    """Say how a period was read."""
    if period is None:
        return {}
    return {"period": f"{period.start:%Y-%m-%d %H:%M} to {period.end:%Y-%m-%d %H:%M}"}


OPERATIONS = (
    Operation(
        name="memory_search",
        description="Also past talk and events.",
        schema=Schema(
            {
                Optional("query"): TEXT,
                Optional("period"): LINE,
                Optional("limit"): whole_number(1, 100),
            }
        ),
        handler=_search,
        groups=(ToolGroup.MEMORY,),
        annotations=READS,
        not_offered=("limit",),
        padded=frozenset({"period"}),
        example={"query": "spare key"},
    ),
)
