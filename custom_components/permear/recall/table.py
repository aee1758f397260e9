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
from .words import Mask

_GONE = 0
_NOBODY = 1


class Table:
    """One row for each memory added. A removed memory's row stays, marked as gone."""

    def __init__(self) -> None:
        self.memories: list[Memory] = []
        self.rows: dict[str, int] = {}
        self.owners: Counter[str | None] = Counter()
        self._user_numbers: dict[str | None, int] = {None: _NOBODY}
        self._owners = array("I")
        self._savers = array("I")
        self._ends = array("d")
        self._modified = array("d")
        self._kinds: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))

    def extend(self, memories: list[Memory]) -> None:
        """Append rows."""
        self.rows.update(
            (m.path, row) for row, m in enumerate(memories, len(self.memories))
        )
        self.memories += memories
        self.owners.update(m.owner for m in memories)
        self._owners.extend(self._number(m.owner) for m in memories)
        self._savers.extend(self._number(m.owner or m.origin.user) for m in memories)
        self._ends.extend(
            end_of(m.expires).timestamp() if m.expires else math.inf for m in memories
        )
        self._modified.extend(m.modified for m in memories)
        for row, memory in enumerate(memories, len(self.memories) - len(memories)):
            for kind in memory.kinds:
                self._kinds[kind].append(row)

    def remove(self, memory: Memory) -> int:
        """Mark a memory's row as gone, and return it."""
        row = self.rows.pop(memory.path)
        self._owners[row] = _GONE
        self.owners[memory.owner] -= 1
        return row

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

    def of_kind(self, kind: str) -> Mask:
        """Mark the rows that are pinned, or of a type, and so on."""
        mask = np.zeros(len(self.memories), np.bool_)
        mask[np.array(self._kinds[kind], np.intp)] = True
        return mask

    def modified(self) -> NDArray[np.float64]:
        """Return when each row's file was last written."""
        return np.array(self._modified)

    def _number(self, user_id: str | None) -> int:
        return self._user_numbers.setdefault(user_id, len(self._user_numbers) + 1)
