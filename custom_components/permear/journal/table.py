"""Numbers the journal's entries, and holds them in little RAM."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntFlag, auto
from functools import partial
import pickle
import zlib

import numpy as np
from numpy.typing import NDArray

from ..recall.words import Mask
from .entries import Briefed, Entry, Event, Turn

_BLOCK = 32
_SAME_EXCHANGE_SECONDS = 900
_NONE = -1


class Flag(IntFlag):
    """What a row can be filtered by."""

    LIVE = auto()
    ARCHIVED = auto()
    TALK = auto()
    """What was said: by people, or to them in a briefing."""
    CHANGE = auto()
    QUOTABLE = auto()
    """Fit to be put before a model that has not asked for it."""


class Table:
    """One row for each entry added. A removed entry's row stays, marked as gone."""

    def __init__(self) -> None:
        self._flags = array("B")
        self._times = array("d")
        self._days = array("I")
        self._previous = array("i")
        self._labels: defaultdict[str, array[int]] = defaultdict(partial(array, "H"))
        self._numbers: dict[str | None, int] = {None: 0}
        self._blocks: list[bytes] = []
        self._last_block: list[Entry] = []

    def __len__(self) -> int:
        return len(self._flags)

    def append(self, entry: Entry, flags: Flag, after: tuple[int, Entry] | None) -> int:
        """Add a row. `after` is the one before it in its day."""
        self._flags.append(flags | _flags_of(entry))
        self._times.append(entry.time.timestamp())
        self._days.append(entry.day.toordinal())
        self._previous.append(
            after[0] if after and _follows(after[1], entry) else _NONE
        )
        for field in ("private", "user", "entity_id"):
            label = getattr(entry, field, None)
            self._labels[field].append(
                self._numbers.setdefault(label, len(self._numbers))
            )
        self._last_block.append(entry)
        if len(self._last_block) == _BLOCK:
            self._blocks.append(zlib.compress(pickle.dumps(self._last_block)))
            self._last_block = []
        return len(self) - 1

    def remove(self, rows: Iterable[int]) -> None:
        """Mark rows as gone."""
        for row in rows:
            self._flags[row] = 0

    def entries(self, rows: Iterable[int]) -> Iterator[Entry]:
        """Yield the entries of some rows."""
        opened = _NONE
        block: Sequence[Entry] = ()
        for row in rows:
            number, place = divmod(row, _BLOCK)
            if number != opened:
                opened = number
                block = (
                    self._last_block
                    if number == len(self._blocks)
                    # These bytes were made above, and never leave RAM.
                    else pickle.loads(zlib.decompress(self._blocks[number]))
                )
            yield block[place]

    def flagged(self, flag: Flag) -> Mask:
        """Mark the rows that have a flag."""
        mask: Mask = np.array(self._flags) & flag.value != 0
        return mask

    def having(self, field: str, labels: Collection[str | None]) -> Mask:
        """Mark the rows whose owner, speaker or entity is one of these."""
        wanted = np.zeros(len(self._numbers), np.bool_)
        wanted[[self._numbers[label] for label in labels if label in self._numbers]] = (
            True
        )
        return wanted[np.array(self._labels[field], np.intp)]

    def times(self) -> NDArray[np.float64]:
        """Return when each entry was written."""
        return np.array(self._times)

    def days(self) -> NDArray[np.uint32]:
        """Return the ordinal of each entry's day."""
        return np.array(self._days)

    def neighbours(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the row before and the row after each in its exchange, or else -1.

        Both end in a -1 of their own, so that a missing neighbour has none either.
        """
        before = np.append(np.array(self._previous, np.intp), _NONE)
        after = np.full_like(before, _NONE)
        later = np.flatnonzero(before != _NONE)
        after[before[later]] = later
        return before, after


def _flags_of(entry: Entry) -> Flag:
    match entry:
        case Turn():
            # An old reading of the house would mislead, and a memory may be corrected since.
            is_spent = entry.command or entry.memories
            return Flag.TALK if is_spent else Flag.TALK | Flag.QUOTABLE
        case Event() if entry.is_change:
            return Flag.CHANGE
    return Flag.TALK if isinstance(entry, Briefed) else Flag.QUOTABLE


def _follows(earlier: Entry, later: Entry) -> bool:
    """Tell whether two entries are parts of one exchange."""
    if abs((later.time - earlier.time).total_seconds()) > _SAME_EXCHANGE_SECONDS:
        return False
    match earlier, later:
        case Turn(conversation=first), Turn(conversation=second):
            return first == second
        case Event(type="note"), Event(type="note"):
            return True
    return False
