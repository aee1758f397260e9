"""Stretches of time, and how much of one the data covers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """The time from one timestamp up to, but not including, another."""

    start: float
    end: float

    def holds(self, other: Span) -> bool:
        """Tell whether another span lies wholly inside this one."""
        return self.start <= other.start and other.end <= self.end

    def without(self, others: Iterable[Span]) -> Iterator[Span]:
        """Yield what is left when some spans, sorted by their starts, are taken out."""
        start = self.start
        for other in others:
            if start < (end := min(other.start, self.end)):
                yield Span(start, end)
            start = max(start, other.end)
        if start < self.end:
            yield Span(start, self.end)


@dataclass(slots=True)
class Coverage:
    """The first and last moment with data, and how many seconds between them have it."""

    start: float = 0
    end: float = 0
    seconds: float = 0

    def add(self, start: float, end: float, seconds: float | None = None) -> None:
        """Take in a stretch that has data throughout, or for some of its seconds."""
        if seconds is None:
            seconds = end - start
        if seconds > 0:
            self.start = min(self.start, start) if self.seconds else start
            self.end = max(self.end, end)
            self.seconds += seconds


def stretches[T](
    changes: list[tuple[float, T | None]], down: Iterable[Span], end: float
) -> Iterator[tuple[float, float, T | None]]:
    """Yield each value with the times between which it held. None is an unknown value.

    Once Home Assistant has been down, an entity is unknown until it is recorded again.
    """
    if not changes:
        return
    first = changes[0][0]
    stops = [(max(gap.start, first), None) for gap in down if gap.end > first]
    ordered = sorted([*changes, *stops], key=lambda change: change[0])
    ends = [*(moment for moment, _ in ordered[1:]), end]
    for (since, value), until in zip(ordered, ends, strict=True):
        if since < end:
            yield since, min(until, end), value
