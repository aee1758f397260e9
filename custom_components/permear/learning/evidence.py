"""The week as numbered lines, which a model cites and code can check."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from homeassistant.core import HomeAssistant

from ..house.entities import Entities
from ..journal.days import EVENTS, MEMORIES, Entry
from ..journal.journal import Journal
from ..people.household import Household
from ..storage.keys import texts
from .turns import Said, said_on

type Dated = tuple[date, Entry]

_MOST_LINES = 300
_TIMES_A_DAY = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """Everything that happened in the same way, or one thing that a person said."""

    text: str
    shown: str
    days: frozenset[date]
    entity_id: str | None = None
    said: Said | None = None
    is_written: bool = False
    """True for a note, a task or a learned fact, whose words come from people."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Shared data only."""

    lines: dict[str, Line]
    events: list[Dated]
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
        events.append((day.date, entities.shown(day.entries(EVENTS))))
        await asyncio.sleep(0)
    learned = [
        (day.date, {"detail": text, "type": "note"})
        for day in days
        for text in texts(day.data[MEMORIES])
    ]
    said = [turn for turn in said_on(days) if turn.is_shared(resident)]

    def build() -> Evidence:
        shown = [(day, event) for day, entries in events for event in entries]
        lines = {
            f"e{n}": line
            for n, line in enumerate(_grouped([*shown, *learned])[:_MOST_LINES], 1)
        }
        statements_first = sorted(said, key=lambda turn: not turn.entry.get("command"))[
            ::-1
        ]
        lines |= {
            f"t{n}": _spoken(turn)
            for n, turn in enumerate(statements_first[:_MOST_LINES], 1)
        }
        return Evidence(lines, shown, names, resident.key if resident else None)

    return await hass.async_add_executor_job(build)


def _grouped(events: list[Dated]) -> list[Line]:
    times: defaultdict[str, defaultdict[date, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    last = {}
    for day, event in events:
        detail = str(event.get("detail"))
        times[detail][day].append(str(event.get("time", "")))
        last[detail] = event
    lines = [
        Line(
            text=detail,
            shown=f"{detail} ({'; '.join(_on_a_day(day, found) for day, found in by_day.items())})",
            days=frozenset(by_day),
            entity_id=str(last[detail].get("entity_id") or "") or None,
            is_written=last[detail].get("type") in ("note", "task"),
        )
        for detail, by_day in times.items()
    ]
    return sorted(lines, key=lambda line: -len(line.days))


def _on_a_day(day: date, times: list[str]) -> str:
    more = f" +{len(times) - _TIMES_A_DAY}" if len(times) > _TIMES_A_DAY else ""
    return f"{day:%a} {' '.join(times[:_TIMES_A_DAY])}{more}"


def _spoken(turn: Said) -> Line:
    shown = f"{turn.day:%a} {turn.entry.get('time')} {turn.speaker or 'Someone'}: {turn.text}"
    return Line(text=turn.text, shown=shown, days=frozenset({turn.day}), said=turn)
