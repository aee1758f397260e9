"""The last seven days, held in RAM and written in batches."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.util import dt as dt_util

from ..const import DOMAIN, SIGNAL_JOURNAL
from ..errors import BrokenFileError, StorageError
from ..storage import disk
from ..util.repairs import Issues, describe_broken
from ..util.timers import Timers
from .days import EVENTS, INTERACTIONS, MEMORIES, WEEKDAYS, Day, Entry, read_changed

MAX_ENTRIES = 5000
_WEEK = timedelta(days=7)
_SOON = timedelta(seconds=5)
# For counts and statistics, which would otherwise wear out an SD card.
_EVENTUALLY = timedelta(minutes=15)
_STAND_IN = ".new.json"


class Journal:
    """A day outlives its file by a day, so that a compile sees a whole week."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, folder: Path) -> None:
        self._hass = hass
        self._folder = folder / "daily"
        self._eighth_day = Path(hass.config.path(STORAGE_DIR, DOMAIN, "journal.json"))
        self._days: dict[Path, Day] = {}
        self._stamps: dict[Path, disk.Stamp | None] = {}
        self._broken: dict[Path, BrokenFileError] = {}
        self._today: Day | None = None
        self._lock = asyncio.Lock()
        self._flush_at: datetime | None = None
        self._timers = Timers(hass, entry)
        self._issues = Issues(
            hass, "broken_file", ir.IssueSeverity.ERROR, group="journal"
        )
        entry.async_on_unload(self.async_try_flush)
        entry.async_on_unload(
            hass.bus.async_listen(EVENT_HOMEASSISTANT_FINAL_WRITE, self.async_try_flush)
        )

    def days(self) -> list[Day]:
        """Return today and the seven days before it, oldest first."""
        today = dt_util.now().date()
        by_date = self._by_date()
        return [by_date[d] for d in sorted(by_date) if today - _WEEK <= d <= today]

    def on(self, when: date) -> Day:
        """Return a day to read, which may be empty."""
        return self._by_date().get(when) or Day.blank(when)

    def today(self) -> Day:
        """Return the day to write to."""
        today = dt_util.now().date()
        if self._today is None or self._today.date != today:
            self._today = self.on(today)
            if self._today not in self._days.values():
                self._place(self._today)
        return self._today

    @callback
    def async_add(self, section: str, **fields: Any) -> Entry | None:
        """Add an event or an interaction. On a full day it is only counted."""
        day = self.today()
        if self.is_full():
            counts = day.table("not_logged")
            counts[section] = 1 + (
                n if isinstance(n := counts.get(section), int) else 0
            )
            self.async_changed(day, soon=False)
            return None
        entry = {"time": f"{dt_util.now():%H:%M}"} | {
            k: v for k, v in fields.items() if v is not None
        }
        self.async_append(day, section, entry)
        return entry

    def is_full(self) -> bool:
        """Tell whether today has reached its limit."""
        data = self.today().data
        return len(data[EVENTS]) + len(data[INTERACTIONS]) >= MAX_ENTRIES

    @callback
    def async_append(self, day: Day, section: str, item: Any) -> None:
        """Add to one of a day's lists."""
        day.data[section].append(item)
        day.unsaved.append((section, item))
        self.async_changed(day)

    async def async_remove(
        self, section: str, is_unwanted: Callable[[Any], bool]
    ) -> list[tuple[date, int, Any]]:
        """Take items out of every day, and return each with its day and position.

        The test runs in another thread.
        """
        removed = []
        for day in list(self._days.values()):
            items = list(day.data[section])
            if gone := await self._hass.async_add_executor_job(
                _ids_of, filter(is_unwanted, items)
            ):
                removed += [
                    (day.date, at, item)
                    for at, item in enumerate(items)
                    if id(item) in gone
                ]
                day.data[section] = [
                    item for item in day.data[section] if id(item) not in gone
                ]
                day.unsaved = [pair for pair in day.unsaved if id(pair[1]) not in gone]
                self.async_changed(day)
        return removed

    @callback
    def async_insert(self, when: date, section: str, at: int, item: Any) -> None:
        """Put a removed item back, if its day is still kept."""
        if day := self._by_date().get(when):
            day.data[section].insert(at, item)
            day.unsaved.append((section, item))
            self.async_changed(day)

    @callback
    def async_changed(self, day: Day, *, soon: bool = True) -> None:
        """Have a day written, after something in it was changed."""
        day.is_dirty = True
        self._flush_within(_SOON if soon else _EVENTUALLY)
        if soon:
            async_dispatcher_send(self._hass, SIGNAL_JOURNAL)

    async def async_refresh(self) -> None:
        """Take in the files as they are now."""
        async with self._lock:
            await self._async_read()

    async def async_flush(self) -> None:
        """Write what is unsaved, or raise."""
        async with self._lock:
            self._timers.async_cancel("flush")
            self._flush_at = None
            await self._async_read()
            # Oldest first: a day moves out before another takes its file.
            for file, day in sorted(
                self._days.items(), key=lambda pair: (pair[1].date, _rank(pair))
            ):
                if day.is_dirty:
                    await self._async_write(file, day)
                elif file.name.endswith(_STAND_IN) and day not in self.days():
                    await self._hass.async_add_executor_job(disk.remove, file)

    async def async_try_flush(self, _: Event | None = None) -> None:
        """Write what is unsaved, or else keep it for a later try."""
        with suppress(StorageError):
            await self.async_flush()

    def _by_date(self) -> dict[date, Day]:
        """Of several files with one date, such as a copy, take the weekday's own."""
        ranked = sorted(self._days.items(), key=_rank, reverse=True)
        return {day.date: day for _, day in ranked}

    def _merge_stand_ins(self) -> None:
        """Move what was noted while a file was broken into the mended file."""
        for file, spare in self._days.items():
            if (
                file.name.endswith(_STAND_IN)
                and (day := self.on(spare.date)) is not spare
            ):
                spare.is_dirty, spare.unsaved = False, []
                for section in (EVENTS, INTERACTIONS, MEMORIES):
                    known = set(map(repr, day.data[section]))
                    for item in spare.data[section]:
                        if repr(item) not in known:
                            self.async_append(day, section, item)

    def _flush_within(self, delay: timedelta) -> None:
        when = dt_util.utcnow() + delay
        if self._flush_at is None or when < self._flush_at:
            self._flush_at = when
            self._timers.async_set("flush", when, self.async_try_flush)

    def _place(self, day: Day) -> None:
        file = self._folder / f"{WEEKDAYS[day.date.weekday()]}.json"
        if file in self._broken:
            file = file.with_suffix(_STAND_IN)
        if outgoing := self._days.get(file):
            outgoing.is_dirty = True
            self._days[self._eighth_day] = outgoing
        self._days[file] = day

    async def _async_write(self, file: Path, day: Day) -> None:
        text, saved = disk.json_text(day.data), len(day.unsaved)
        day.is_dirty = False
        try:
            await self._hass.async_add_executor_job(disk.write_text, file, text)
        except StorageError:
            self.async_changed(day, soon=False)
            raise
        del day.unsaved[:saved]
        self._stamps[file] = await self._hass.async_add_executor_job(disk.stamp, file)

    async def _async_read(self) -> None:
        changed = await self._hass.async_add_executor_job(
            lambda: read_changed(
                [self._eighth_day, *self._folder.glob("*.json")], self._stamps
            )
        )
        unsaved = []
        for file, (stamp, found) in changed.items():
            self._stamps[file] = stamp
            self._broken.pop(file, None)
            if (old := self._days.pop(file, None)) and old.unsaved:
                unsaved.append(old)
            if isinstance(found, Day):
                self._days[file] = found
            elif found and file.stem in WEEKDAYS:  # Others may be another program's.
                self._broken[file] = found
        for old in unsaved:
            if (day := self.on(old.date)) not in self._days.values():
                self._place(day)
            for section, item in old.unsaved:
                self.async_append(day, section, item)
        if changed:
            self._merge_stand_ins()
            self._today = None
            async_dispatcher_send(self._hass, SIGNAL_JOURNAL)
        self._issues.async_show(
            describe_broken({f"daily/{f.name}": why for f, why in self._broken.items()})
        )


def _rank(pair: tuple[Path, Day]) -> tuple[bool, bool]:
    file, day = pair
    return file.stem != WEEKDAYS[day.date.weekday()], not file.name.endswith(_STAND_IN)


def _ids_of(items: Iterable[Any]) -> set[int]:
    return set(map(id, items))
