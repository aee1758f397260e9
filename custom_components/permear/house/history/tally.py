"""Counting how often, how long and when last an entity was in each state."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from .coverage import Coverage, Span, stretches
from .meanings import Changes, Meanings


@dataclass(slots=True)
class Total:
    """The times that a state was entered, the time spent in it, and the last entry."""

    count: int = 0
    seconds: float = 0
    last: float | None = None


@dataclass(slots=True)
class Tally:
    """An entity's totals for a stretch of time."""

    totals: defaultdict[str, Total] = field(default_factory=lambda: defaultdict(Total))
    coverage: Coverage = field(default_factory=Coverage)
    closing: Meanings | None = None
    """The last state that was known by the end, which may be from before the start."""

    @classmethod
    def steady(cls, span: Span, meanings: Meanings) -> Tally:
        """Return the tally of a span in which nothing changed."""
        tally = cls(closing=meanings)
        tally.coverage.add(*span)
        for meaning in meanings:
            tally.totals[meaning].seconds = span.end - span.start
        return tally

    def is_steady(self, span: Span) -> bool:
        """Tell whether the entity was known throughout a span, and never changed."""
        return self.closing is not None and self == self.steady(span, self.closing)

    def add(self, other: Tally) -> None:
        """Take in the totals of another stretch of time."""
        covered = other.coverage
        self.coverage.add(covered.start, covered.end, covered.seconds)
        for meaning, theirs in other.totals.items():
            total = self.totals[meaning]
            total.count += theirs.count
            total.seconds += theirs.seconds
            total.last = max(filter(None, (total.last, theirs.last)), default=None)


def count(
    changes: Changes, down: list[Span], spans: list[Span], before: Meanings | None
) -> list[Tally]:
    """Return a tally for each of some spans, which are in order.

    A state is entered when the last known one was another. So a light that drops off
    the network and comes back on was not switched on, and the gap counts as nothing.
    """
    tallies, ends = [Tally() for _ in spans], [span.end for span in spans]
    for since, until, meanings in stretches(changes, down, ends[-1]):
        entered = meanings - before if meanings and before else frozenset()
        before = meanings or before
        for index in range(bisect_right(ends, since), len(spans)):
            span, tally = spans[index], tallies[index]
            if span.start > until:
                break
            tally.closing = before
            start, end = max(since, span.start), min(until, span.end)
            if not meanings or (start == end and since < span.start):
                continue
            tally.coverage.add(start, end)
            for meaning in meanings:
                total = tally.totals[meaning]
                total.seconds += end - start
                if meaning in entered and since >= span.start:
                    total.count, total.last = total.count + 1, since
    return tallies
