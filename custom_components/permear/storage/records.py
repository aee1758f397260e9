"""Durable records, one small file each, so that a change costs one small write."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
import logging
import os
from pathlib import Path
import time
from typing import Any, Protocol

from homeassistant.config_entries import current_entry
from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.core import Event, HomeAssistant
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.util import dt as dt_util

from ..const import DOMAIN, SIGNAL_UPDATED
from ..errors import BrokenFileError, NewerDataError, StorageError
from ..util.repairs import Issues
from ..util.text import as_code
from ..util.timers import Timers
from . import disk
from .codec import codec, decode, encode
from .migrations import MIGRATIONS, current_version

_LOGGER = logging.getLogger(__name__)
_RETRY_AFTER = timedelta(seconds=30)


class _Record(Protocol):
    """Anything with an id."""

    @property
    def id(self) -> str: ...


class Records[T: _Record](Mapping[str, T]):
    """Frozen dataclasses by id, under `.storage/permear/<name>/`.

    Home Assistant's `Store` would rewrite all of them, and only logs a failed write.
    """

    def __init__(self, hass: HomeAssistant, name: str, kind: type[T]) -> None:
        self.unreadable: list[str] = []
        self._hass = hass
        self._kind = kind
        self._migrations = MIGRATIONS.get(name, ())
        self._version = current_version(name)
        self._place = f"{STORAGE_DIR}/{DOMAIN}/{name}"
        self._folder = Path(hass.config.path(self._place))
        self._records: dict[str, T] = {}
        self._lock = asyncio.Lock()
        self._issues = Issues(hass, "broken_record", ir.IssueSeverity.ERROR, group=name)
        self._unsaved: set[str] = set()
        self._timers: Timers | None = None
        if entry := current_entry.get():
            self._timers = Timers(hass, entry)
            entry.async_on_unload(self._async_catch_up)
            entry.async_on_unload(
                hass.bus.async_listen(
                    EVENT_HOMEASSISTANT_FINAL_WRITE, self._async_catch_up
                )
            )

    def __getitem__(self, record_id: str) -> T:
        return self._records[record_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def all(self) -> list[T]:
        """Return the records as they are now."""
        return list(self._records.values())

    async def async_load(self) -> None:
        """Read every record. One that cannot be read is set aside and reported."""
        broken = await self._hass.async_add_executor_job(self._load)
        self.unreadable = [name.partition(".")[0] for name in broken]
        self._issues.async_show(
            {name: {"file": as_code(f"{self._place}/{name}")} for name in broken}
        )

    async def async_put(self, record: T) -> None:
        """Store a record, or raise and change nothing."""
        await self._async_write(record)
        self._remember(record)

    async def async_note(self, record: T) -> bool:
        """Change a record at once, and tell whether the disk took the change too.

        If not, it is written once the disk works again.
        """
        self._remember(record)
        try:
            await self._async_write(record)
        except StorageError as err:
            _LOGGER.warning("Cannot write to %s: %s", self._place, err)
            self._unsaved.add(record.id)
            self._retry_later()
            return False
        return True

    async def async_remove(self, record_id: str) -> None:
        """Delete a record, or raise and change nothing."""
        async with self._lock:
            await self._hass.async_add_executor_job(disk.remove, self._file(record_id))
        self._records.pop(record_id, None)
        self._unsaved.discard(record_id)
        async_dispatcher_send(self._hass, SIGNAL_UPDATED)

    async def async_prune(self, records: list[T]) -> None:
        """Delete records that are no longer needed, as far as the disk allows."""
        # Out of RAM at once, so that the next caller does not find the same surplus.
        gone = [r.id for r in records if self._records.pop(r.id, None)]
        if not gone:
            return
        self._unsaved.difference_update(gone)
        async_dispatcher_send(self._hass, SIGNAL_UPDATED)
        async with self._lock:
            files = [self._file(i) for i in gone if i not in self._records]
            with suppress(StorageError):
                await self._hass.async_add_executor_job(disk.remove, *files)

    async def _async_catch_up(self, _: Event | None = None) -> None:
        try:
            for record_id in list(self._unsaved):
                # Looked up under the lock, or it could undo a removal or a newer write.
                async with self._lock:
                    if record_id in self._unsaved and record_id in self._records:
                        await self._async_store(self._records[record_id])
        except StorageError:
            self._retry_later()

    def _retry_later(self) -> None:
        if self._timers:
            again = dt_util.utcnow() + _RETRY_AFTER
            self._timers.async_set("retry", again, self._async_catch_up)

    def _remember(self, record: T) -> None:
        self._records[record.id] = record
        async_dispatcher_send(self._hass, SIGNAL_UPDATED)

    async def _async_write(self, record: T) -> None:
        async with self._lock:
            await self._async_store(record)

    async def _async_store(self, record: T) -> None:
        await self._hass.async_add_executor_job(self._write, record.id, encode(record))
        self._unsaved.discard(record.id)

    def _write(self, record_id: str, data: dict[str, Any]) -> None:
        stored = {"version": self._version, "data": data}
        disk.write_json(self._file(record_id), stored, 0o600)

    def _file(self, record_id: str) -> Path:
        return self._folder / f"{record_id}.json"

    def _read(self, file: Path) -> T:
        stored, status = disk.read_json(file), file.lstat()
        version, data = stored["version"], stored["data"]
        for migrate in self._migrations[version - 1 :]:
            data = migrate(data)
        record: T = decode(self._kind, data)
        if record.id != file.stem or not 1 <= version <= self._version:
            raise BrokenFileError("it is not this record")
        if version < self._version:
            with suppress(StorageError, OSError):  # It is migrated again next time.
                self._write(record.id, encode(record))
                os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        return record

    def _load(self) -> list[str]:
        codec(self._kind)  # Compiled here, off the event loop.
        found, damaged = [], []
        for file in list(self._folder.glob("*.json")):
            try:
                found.append((file.lstat().st_mtime_ns, self._read(file)))
            except BrokenFileError, LookupError, OverflowError, TypeError, ValueError:
                damaged.append(file)
        for file in damaged:
            with suppress(OSError):
                file.rename(file.with_suffix(f".{time.time_ns()}.broken"))
        found.sort(key=lambda pair: pair[0])
        self._records = {record.id: record for _, record in found}
        return [
            file.name
            for file in self._folder.glob("*")
            if file.suffix in (".json", ".broken") and file.stem not in self._records
        ]


async def async_refuse_newer(hass: HomeAssistant) -> None:
    """Raise if any record is from a newer release. Call it before any is loaded."""

    def check() -> None:
        for file in Path(hass.config.path(STORAGE_DIR, DOMAIN)).glob("*/*.json"):
            with suppress(BrokenFileError, LookupError, TypeError):
                if disk.read_json(file)["version"] > current_version(file.parent.name):
                    raise NewerDataError(file.parent)

    await hass.async_add_executor_job(check)


def outdated[T](
    over: list[T], ended: Callable[[T], datetime | None], kept_for: timedelta, most: int
) -> list[T]:
    """Return the finished records that are too old, or come before the last `most`."""
    oldest = dt_util.utcnow() - kept_for
    return [
        r
        for n, r in enumerate(over)
        if n < len(over) - most or (ended(r) or oldest) < oldest
    ]
