"""Numbers the memories, and says which rows a reader may see."""

from array import array
from collections import Counter, defaultdict
from functools import partial
import math

from homeassistant.util import dt as dt_util
import numpy as np
from numpy.typing import NDArray

from ..memory.model import Memory
from ..util.times import end_of
from .passages import Passage
from .selection import is_short
from .words import Mask

LONG = "long"
_GONE = 0
_NOBODY = 1


class Table:
    """One row for each passage added. A removed memory's rows stay, marked as gone."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.rows: dict[str, range] = {}
        self.owners: Counter[str | None] = Counter()
        self._user_numbers: dict[str | None, int] = {None: _NOBODY}
        self._owners = array("I")
        self._savers = array("I")
        self._ends = array("d")
        self._modified = array("d")
        self._kinds: defaultdict[str | None, array[int]] = defaultdict(
            partial(array, "I")
        )

    def extend(self, passages: list[Passage]) -> None:
        """Append rows. A memory's passages come together, and in order."""
        for row, passage in enumerate(passages, len(self.passages)):
            memory = passage.memory
            first = self.rows[memory.path].start if passage.start else row
            self.rows[memory.path] = range(first, row + 1)
            if not passage.start:
                self.owners[memory.owner] += 1
                for kind in (None, *memory.kinds, *[LONG] * (not is_short(memory))):
                    self._kinds[kind].append(row)
        self.passages += passages
        memories = [passage.memory for passage in passages]
        self._owners.extend(self._number(m.owner) for m in memories)
        self._savers.extend(self._number(m.owner or m.origin.user) for m in memories)
        self._ends.extend(
            end_of(m.expires).timestamp() if m.expires else math.inf for m in memories
        )
        self._modified.extend(m.modified for m in memories)

    def remove(self, memory: Memory) -> None:
        """Mark a memory's rows as gone."""
        for row in self.rows.pop(memory.path):
            self._owners[row] = _GONE
        self.owners[memory.owner] -= 1

    def live(self) -> Mask:
        """Mark the rows that are not gone."""
        live: Mask = np.array(self._owners) != _GONE
        return live

    def whole(self, reader: str | None, kind: str | None = None) -> Mask:
        """Mark one row for each visible memory: all, or the pinned, or of a type and so on."""
        mask = np.zeros(len(self.passages), np.bool_)
        mask[np.array(self._kinds[kind], np.intp)] = True
        return mask & self.visible(reader)

    def visible(self, reader: str | None) -> Mask:
        """Mark what is still true, and the household's or the reader's own."""
        owners = np.array(self._owners)
        own = self._user_numbers.get(reader, _NOBODY)
        current = np.array(self._ends) > dt_util.utcnow().timestamp()
        visible: Mask = ((owners == _NOBODY) | (owners == own)) & current
        return visible

    def saved_by(self, user_id: str) -> Mask:
        """Mark the rows that come from a user."""
        saved: Mask = np.array(self._savers) == self._user_numbers.get(user_id, _GONE)
        return saved

    def modified(self) -> NDArray[np.float64]:
        """Return when each row's file was last written."""
        return np.array(self._modified)

    def _number(self, user_id: str | None) -> int:
        return self._user_numbers.setdefault(user_id, len(self._user_numbers) + 1)
