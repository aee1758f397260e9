"""The vectors of the texts seen so far, cached on disk by content."""

from collections.abc import Collection, Iterable
import hashlib
import logging
from pathlib import Path
import zlib

import numpy as np
from numpy.typing import NDArray

type Matrix = NDArray[np.float32]

_LOGGER = logging.getLogger(__name__)
_CHUNK = 512


def key_of(text: str) -> int:
    """Return the key under which a text's vector is kept."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


class Vectors:
    """A growing matrix, mirrored in an append-only file.

    Each record has a checksum, so a damaged one costs only its own rebuilding.
    """

    def __init__(self, file: Path, width: int) -> None:
        self.rows: dict[int, int] = {}
        self._file = file
        self._record = np.dtype(
            [("key", "<u8"), ("vector", "<f2", width), ("crc", "<u4")]
        )
        self._matrix = np.empty((0, width), np.float32)
        self._unsaved = 0
        self._must_rewrite = False

    @property
    def matrix(self) -> Matrix:
        """Return the vectors, in the order of `rows`."""
        return self._matrix[: len(self.rows)]

    def load(self) -> None:
        """Read the records that are whole."""
        size = self._record.itemsize
        try:
            self._reserve(self._file.stat().st_size // size)
            with self._file.open("rb") as file:
                while data := file.read(_CHUNK * size):
                    records = np.frombuffer(data, self._record, len(data) // size)
                    whole = records[records["crc"] == self._checksums(records)]
                    self.add(whole["key"].tolist(), whole["vector"])
                    self._must_rewrite |= len(whole) * size != len(data)
        except OSError:
            self._must_rewrite = True
        self._unsaved = 0

    def add(self, keys: Iterable[int], vectors: NDArray[np.floating]) -> None:
        """Keep vectors in RAM, until `unsaved` takes them to the disk."""
        fresh = {key: place for place, key in enumerate(keys) if key not in self.rows}
        start = len(self.rows)
        self._reserve(start + len(fresh))
        self._matrix[start : start + len(fresh)] = vectors[list(fresh.values())]
        self.rows.update(zip(fresh, range(start, start + len(fresh)), strict=True))
        self._unsaved += len(fresh)

    def keep_only(self, keys: Collection[int]) -> None:
        """Drop the vectors of texts that are gone."""
        kept = {key: row for key, row in self.rows.items() if key in keys}
        self._matrix = self._matrix[list(kept.values())]
        self.rows = {key: row for row, key in enumerate(kept)}
        self._must_rewrite = True

    def take_unsaved(self) -> tuple[bytes, bool]:
        """Return what `save` has to write, and whether it replaces the file."""
        rewrite = self._must_rewrite
        start = 0 if rewrite else len(self.rows) - self._unsaved
        records = np.zeros(len(self.rows) - start, self._record)
        records["key"] = list(self.rows)[start:]
        records["vector"] = self.matrix[start:]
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

    def _reserve(self, rows: int) -> None:
        if rows > len(self._matrix):
            # Untouched pages cost no RAM, so spare room is free.
            larger = np.empty((2 * rows, self._matrix.shape[1]), np.float32)
            larger[: len(self.rows)] = self.matrix
            self._matrix = larger

    def _checksums(self, records: NDArray[np.void]) -> list[int]:
        data, size = records.tobytes(), self._record.itemsize
        return [
            zlib.crc32(data[at : at + size - 4]) for at in range(0, len(data), size)
        ]
