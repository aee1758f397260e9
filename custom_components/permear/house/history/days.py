"""The files of daily totals, which outlast the recorder. All of this blocks.

A day is one file, written when the day is over. Its first line has the day's bounds and
the times when Home Assistant was down. Each other line is an entity's id, the end of
its registry id, and its totals, with times in seconds since the day began.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from homeassistant.helpers.json import json_dumps
from homeassistant.util import dt as dt_util
import orjson

from ...errors import BrokenFileError
from ...storage import disk
from ..recorder import day_of
from .coverage import Span
from .tally import Tally, Total

_MAX_BYTES = 16 * 1024 * 1024
_DAMAGE = (BrokenFileError, AttributeError, LookupError, TypeError, ValueError)


class Key(NamedTuple):
    """What an entity's line is found by. The registry's id outlasts a rename."""

    entity_id: str
    registry_id: str | None


@dataclass(frozen=True, slots=True)
class Day:
    """One day's file."""

    span: Span
    down: list[Span]
    lines: str = "\n"

    def tally(self, key: Key) -> Tally | None:
        """Return an entity's totals, if the day has them."""
        found = self.lines.find(f"\t{key.registry_id}\t") if key.registry_id else -1
        if found < 0 and (found := self.lines.find(f"\n{key.entity_id}\t")) < 0:
            return None
        with suppress(*_DAMAGE):
            line = self.lines[found : self.lines.index("\n", found + 1)]
            return _decode(orjson.loads(line.rpartition("\t")[2]), self.span)
        return None


def span_of(day: date) -> Span:
    """Return a day at the home, which has 23 or 25 hours when the clocks change."""
    return Span(
        dt_util.start_of_local_day(day).timestamp(),
        dt_util.start_of_local_day(day + timedelta(days=1)).timestamp(),
    )


class DayFiles:
    """The folder of days."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, day: date) -> Day | None:
        """Return a day. One that cannot be read is a day without data."""
        with suppress(*_DAMAGE):
            if found := disk.read_text(self._file(day), _MAX_BYTES):
                head, _, lines = found[0].partition("\n")
                about = orjson.loads(head)
                span, *down = (
                    Span(float(start), float(end))
                    for start, end in (about["day"], *about["down"])
                )
                return Day(span, down, f"\n{lines.strip()}\n")
        return None

    def during(self, span: Span) -> Iterator[Day]:
        """Yield the days that a span touches, in order."""
        first, last = day_of(span.start), day_of(span.end)
        for year in range(first.year, last.year + 1):
            for name in sorted(f.stem for f in self._folder.glob(f"{year}/*.txt")):
                with suppress(ValueError):
                    day = date.fromisoformat(name)
                    if first <= day <= last and (found := self.read(day)):
                        yield found

    def add(self, day: date, base: Day, tallies: Mapping[Key, Tally]) -> None:
        """Write a day with some more entities."""
        down = [[round(gap.start), round(gap.end)] for gap in base.down]
        lines = [
            json_dumps({"day": [*map(round, base.span)], "down": down}),
            *filter(None, base.lines.split("\n")),
            *(
                f"{key.entity_id}\t{key.registry_id or '-'}\t"
                + json_dumps(_encode(tally, base.span))
                for key, tally in tallies.items()
            ),
        ]
        disk.write_text(self._file(day), "\n".join(lines) + "\n", 0o600)

    def _file(self, day: date) -> Path:
        return self._folder / str(day.year) / f"{day}.txt"


def _encode(tally: Tally, span: Span) -> list[Any]:
    """Return the closing state, then any totals, then any coverage short of the whole day."""
    fields: list[Any] = [sorted(tally.closing or ())]
    if tally.is_steady(span):
        return fields
    fields.append(
        {
            meaning: [total.count, round(total.seconds)]
            + ([int(total.last - span.start)] if total.last else [])
            for meaning, total in sorted(tally.totals.items())
        }
    )
    covered = tally.coverage
    if round(covered.seconds) < span.end - span.start:
        bounds = (
            max(moment - span.start, 0) for moment in (covered.start, covered.end)
        )
        fields.append([*map(round, (*bounds, covered.seconds))])
    return fields


def _decode(fields: list[Any], span: Span) -> Tally:
    closing = frozenset(fields[0])
    if len(fields) == 1:
        return Tally.steady(span, closing)
    tally, length = Tally(closing=closing), span.end - span.start
    for meaning, (entries, seconds, *last) in fields[1].items():
        tally.totals[meaning] = Total(
            int(entries), float(seconds), span.start + last[0] if last else None
        )
    start, end, seconds = fields[2] if len(fields) > 2 else (0, length, length)
    tally.coverage.add(span.start + start, span.start + end, seconds)
    return tally
