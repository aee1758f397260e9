"""Numbers the texts that have a vector, in a tenth of a dictionary's RAM."""

from array import array
from collections.abc import Sequence
import hashlib

import numpy as np
from numpy.typing import NDArray

MISSING = -1
_MOST_UNSORTED = 2048


def key_of(text: str) -> int:
    """Return the key under which a text's vector is kept."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


class Keys:
    """A list of distinct keys that can say where one is. All but the newest are kept sorted."""

    def __init__(self) -> None:
        self.in_order = array("Q")
        self._sorted = np.empty(0, np.uint64)
        self._places = np.empty(0, np.int32)
        self._newest: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.in_order)

    def extend(self, keys: Sequence[int]) -> None:
        """Append keys that it does not have."""
        self._newest.update((key, place) for place, key in enumerate(keys, len(self)))
        self.in_order.extend(keys)
        if len(self._newest) > _MOST_UNSORTED:
            keys_so_far = np.array(self.in_order)
            self._places = np.argsort(keys_so_far).astype(np.int32)
            self._sorted, self._newest = keys_so_far[self._places], {}

    def find(self, keys: Sequence[int]) -> NDArray[np.int32]:
        """Return each key's place, or `MISSING`."""
        places = np.fromiter((self._newest.get(key, MISSING) for key in keys), np.int32)
        if len(self._sorted):
            wanted = np.array(keys, np.uint64)
            near = np.searchsorted(self._sorted, wanted) % len(self._sorted)
            places = np.where(self._sorted[near] == wanted, self._places[near], places)
        return places
