"""The week as numbered lines, which a model cites and code can check."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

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
    events = []
    for day in days:
        events += entities.shown(journal.entries(Event, day))
        await asyncio.sleep(0)
    learned = [
        Event(time=fact.time, type="note", detail=fact.text)
        for day in days
        for fact in journal.entries(Learned, day)
    ]
    said = [turn for turn in said_on(journal, days) if is_shared(turn, resident)]

    def build() -> Evidence:
        lines = {
            f"e{n}": line
            for n, line in enumerate(_grouped([*events, *learned])[:_MOST_LINES], 1)
        }
        statements_first = sorted(said, key=lambda turn: not turn.command)[::-1]
        lines |= {
            f"t{n}": _spoken(turn)
            for n, turn in enumerate(statements_first[:_MOST_LINES], 1)
        }
        return Evidence(lines, events, names, resident.key if resident else None)

    return await hass.async_add_executor_job(build)


def _grouped(events: list[Event]) -> list[Line]:
    times: defaultdict[str, defaultdict[date, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    last = {}
    for event in events:
        times[event.detail][event.day].append(f"{event.time:%H:%M}")
        last[event.detail] = event
    lines = [
        Line(
            text=detail,
            shown=f"{detail} ({'; '.join(_on_a_day(day, found) for day, found in by_day.items())})",
            days=frozenset(by_day),
            entity_id=last[detail].entity_id,
            is_written=last[detail].is_written,
        )
        for detail, by_day in times.items()
    ]
    return sorted(lines, key=lambda line: -len(line.days))


def _on_a_day(day: date, times: list[str]) -> str:
    more = f" +{len(times) - _TIMES_A_DAY}" if len(times) > _TIMES_A_DAY else ""
    return f"{day:%a} {' '.join(times[:_TIMES_A_DAY])}{more}"


def _spoken(turn: Turn) -> Line:
    shown = f"{turn.day:%a} {turn.time:%H:%M} {turn.name or 'Someone'}: {turn.summary}"
    return Line(text=turn.summary, shown=shown, days=frozenset({turn.day}), said=turn)
