"""The vectors of the texts seen so far, cached on disk by content."""

from collections.abc import Sequence
import logging
from pathlib import Path
from typing import Any, override
import zlib

import numpy as np
from numpy.typing import NDArray

from .keys import MISSING, Keys

type Matrix = NDArray[np.float32]

_LOGGER = logging.getLogger(__name__)
_CHUNK = 512
# The best step for sixteen levels of a bell curve, in standard deviations.
_STEP = 0.335


class Vectors:
    """A growing table of unit vectors, mirrored in an append-only file.

    Each record has a checksum, so a damaged one costs only its own rebuilding.
    """

    is_rough = False
    """True if `estimate` is only good for choosing what to look at."""

    def __init__(self, file: Path, width: int) -> None:
        self.width = width
        self.keys = Keys()
        self._file = file
        self._table = self._pack(np.empty((0, width), np.float32))
        stored = "<f2" if self._table.dtype == np.float32 else self._table.dtype
        self._record = np.dtype(
            [("key", "<u8"), ("vector", stored, self._table.shape[1:]), ("crc", "<u4")]
        )
        self._unsaved = 0
        self._must_rewrite = False

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, places: NDArray[np.integer]) -> Matrix:
        """Return some of the vectors."""
        vectors: Matrix = self._table[places]
        return vectors

    def estimate(self, direction: Matrix) -> Matrix:
        """Return how far each vector points in a direction."""
        estimate: Matrix = self._table[: len(self)] @ direction
        return estimate

    def load(self) -> None:
        """Read the records that are whole."""
        size = self._record.itemsize
        try:
            self._reserve(self._file.stat().st_size // size)
            with self._file.open("rb") as file:
                while data := file.read(_CHUNK * size):
                    records = np.frombuffer(data, self._record, len(data) // size)
                    whole = records[records["crc"] == self._checksums(records)]
                    self._append(whole["key"].tolist(), whole["vector"])
                    self._must_rewrite |= len(whole) * size != len(data)
        except OSError:
            self._must_rewrite = True
        self._unsaved = 0

    def add(self, keys: Sequence[int], vectors: Matrix) -> None:
        """Keep vectors in RAM, until `take_unsaved` takes them to the disk."""
        self._append(keys, self._pack(vectors))

    def keep_only(self, places: NDArray[np.integer]) -> None:
        """Drop the vectors of texts that are gone."""
        kept = np.array(self.keys.in_order)[places]
        self._table, self.keys = self._table[places], Keys()
        self.keys.extend(kept.tolist())
        self._must_rewrite = True

    def take_unsaved(self) -> tuple[bytes, bool]:
        """Return what `save` has to write, and whether it replaces the file."""
        rewrite = self._must_rewrite
        count = len(self) if rewrite else self._unsaved
        records = np.zeros(count, self._record)
        records["key"] = self.keys.in_order[len(self) - count :]
        records["vector"] = self._table[len(self) - count : len(self)]
        records["crc"] = self._checksums(records)
        self._unsaved, self._must_rewrite = 0, False
        return records.tobytes(), rewrite

    def save(self, data: bytes, rewrite: bool) -> None:
        """Write to the cache. If that fails, the vectors are only computed again."""
        try:
            if data or rewrite:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with self._file.open("wb" if rewrite else "ab") as file:
                    file.write(data)
        except OSError as err:
            _LOGGER.debug("Cannot write the vector cache: %s", err)
            self._must_rewrite = True

    def _pack(self, vectors: Matrix) -> NDArray[Any]:
        return vectors

    def _append(self, keys: Sequence[int], packed: NDArray[Any]) -> None:
        fresh = {
            keys[row]: row for row in np.flatnonzero(self.keys.find(keys) == MISSING)
        }
        start = len(self)
        self._reserve(start + len(fresh))
        self._table[start : start + len(fresh)] = packed[list(fresh.values())]
        self.keys.extend(list(fresh))
        self._unsaved += len(fresh)

    def _reserve(self, rows: int) -> None:
        if rows > len(self._table):
            # In place, since the allocator would hold on to the room of a freed copy.
            # No view of the table outlives a call.
            shape = (rows + rows // 32 + 64, *self._table.shape[1:])
            self._table.resize(shape, refcheck=False)

    def _checksums(self, records: NDArray[np.void]) -> list[int]:
        data, size = records.tobytes(), self._record.itemsize
        return [
            zlib.crc32(data[at : at + size - 4]) for at in range(0, len(data), size)
        ]


class PackedVectors(Vectors):
    """Vectors with four bits to a number, in an eighth of the room.

    Each bit has a plane of its own. The first holds the signs, which give a quick estimate.
    """

    is_rough = True

    @override
    def take(self, places: NDArray[np.integer]) -> Matrix:
        planes = np.unpackbits(self._table[places], axis=2, count=self.width)
        levels = planes[:, 0] * 8 + planes[:, 1] * 4 + planes[:, 2] * 2 + planes[:, 3]
        vectors: Matrix = levels.astype(np.float32)
        vectors -= 7.5
        vectors *= _STEP / self.width**0.5
        return vectors

    @override
    def estimate(self, direction: Matrix) -> Matrix:
        # The direction's larger half counts: the signs of the rest are mostly noise.
        sizes = np.abs(direction)
        counted = sizes >= np.median(sizes)
        signs, mask = _bits(np.stack([direction >= 0, counted])).view(np.uint64)
        differing = np.zeros(len(self), np.uint16)
        for column, bits in enumerate(self._table[: len(self), 0].view(np.uint64).T):
            differing += np.bitwise_count((bits ^ signs[column]) & mask[column])
        agreement = np.count_nonzero(counted) - 2 * differing.astype(np.float32)
        estimate: Matrix = agreement * (1.4 * sizes[counted].mean() / self.width**0.5)
        return estimate

    @override
    def _pack(self, vectors: Matrix) -> NDArray[np.uint8]:
        levels = np.clip(vectors * (self.width**0.5 / _STEP) + 8, 0, 15).astype(
            np.uint8
        )
        return _bits(levels[:, None] & np.array([[8], [4], [2], [1]], np.uint8))


def _bits(values: NDArray[Any]) -> NDArray[np.uint8]:
    """Pack the last axis into whole 64-bit words."""
    padding = [(0, 0)] * (values.ndim - 1) + [(0, -values.shape[-1] % 64)]
    return np.packbits(np.pad(values, padding), axis=-1)
