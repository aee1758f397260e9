"""The week as numbered lines, which a model cites and code can check."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from itertools import starmap

from homeassistant.core import HomeAssistant

from ..house.entities import Entities
from ..journal.entries import Event, Learned, Turn
from ..journal.journal import Journal
from ..people.household import Household
from .turns import is_shared, said_on

_MOST_LINES = 300
_TIMES_A_DAY = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """A line of evidence: all that happened in the same way, or one thing that was said."""

    text: str
    shown: str
    days: frozenset[date]
    entity_id: str | None = None
    said: Turn | None = None
    is_written: bool = False
    """True for a note, a task or a learned fact, whose words come from people."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """The week as lines that a model can cite. It holds shared data only."""

    lines: dict[str, Line]
    events: list[Event]
    names: dict[str, str]
    """Members' names, by their keys in users.json."""
    only_resident: str | None


async def gather(
    hass: HomeAssistant, journal: Journal, entities: Entities, household: Household
) -> Evidence:
    """Read the last seven days."""
    days, resident = journal.days(), await household.async_only_resident()
    names = await household.async_profile_names()
    events: list[Event] = []
    learned: list[Event] = []
    said: list[Turn] = []
    for day in days:
        events += entities.shown(journal.entries(Event, day))
        learned += (
            Event(time=fact.time, type="note", detail=fact.text)
            for fact in journal.entries(Learned, day)
        )
        said += (turn for turn in said_on(journal, [day]) if is_shared(turn, resident))
        await asyncio.sleep(0)

    def build() -> Evidence:
        lines = {
            f"e{n}": line for n, line in enumerate(_grouped([*events, *learned]), 1)
        }
        statements_first = sorted(said, key=lambda turn: not turn.command)[::-1]
        lines |= {
            f"t{n}": _spoken(turn)
            for n, turn in enumerate(statements_first[:_MOST_LINES], 1)
        }
        return Evidence(lines, events, names, resident.key if resident else None)

    return await hass.async_add_executor_job(build)


def _grouped(events: list[Event]) -> list[Line]:
    """Return a line for each of the things that happened on the most days."""
    alike: defaultdict[str, list[Event]] = defaultdict(list)
    for event in events:
        alike[event.detail].append(event)
    groups = nlargest(
        _MOST_LINES, alike.values(), key=lambda group: len({e.day for e in group})
    )
    return list(map(_happened, groups))


def _happened(events: list[Event]) -> Line:
    by_day: defaultdict[date, list[Event]] = defaultdict(list)
    for event in events:
        by_day[event.day].append(event)
    last = events[-1]
    return Line(
        text=last.detail,
        shown=f"{last.detail} ({'; '.join(starmap(_on_a_day, by_day.items()))})",
        days=frozenset(by_day),
        entity_id=last.entity_id,
        is_written=last.is_written,
    )


def _on_a_day(day: date, events: list[Event]) -> str:
    times = " ".join(f"{event.time:%H:%M}" for event in events[:_TIMES_A_DAY])
    more = f" +{len(events) - _TIMES_A_DAY}" if len(events) > _TIMES_A_DAY else ""
    return f"{day:%a} {times}{more}"


def _spoken(turn: Turn) -> Line:
    shown = f"{turn.day:%a} {turn.time:%H:%M} {turn.name or 'Someone'}: {turn.summary}"
    return Line(text=turn.summary, shown=shown, days=frozenset({turn.day}), said=turn)
