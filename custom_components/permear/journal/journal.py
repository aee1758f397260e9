"""The last seven days, held in RAM and written in batches."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.util import dt as dt_util

from ..const import DAILY_FOLDER, DOMAIN, SIGNAL_JOURNAL
from ..errors import BrokenFileError, StorageError
from ..storage import disk
from ..util.repairs import Issues, describe_broken
from ..util.timers import Timers
from ..util.translations import Translations
from .days import SECTIONS, WEEKDAYS, Day, Extremes, read_changed, write_day
from .entries import Briefed, Entry

type HandOver = Callable[[dict[date, list[Entry]]], Awaitable[bool]]
"""Takes the days that are a week old or more, and tells whether they are safe."""

MAX_ENTRIES = 5000
_WEEK = timedelta(days=7)
_SOON = timedelta(seconds=5)
# For counts and statistics, which would otherwise wear out an SD card.
_EVENTUALLY = timedelta(minutes=15)
_STAND_IN = ".new.json"


class Journal:
    """The entries of today and the seven days before it.

    A day that has lost its weekday's file waits among the records, until it has left the
    week and the long journal has it.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        folder: Path,
        translations: Translations,
        hand_over: HandOver,
    ) -> None:
        self.changes = 0
        """A number that grows whenever anything changes."""
        self._hand_over = hand_over
        self._hass = hass
        self._translations = translations
        self._folder = folder / DAILY_FOLDER
        self._waiting = Path(hass.config.path(STORAGE_DIR, DOMAIN))
        self._days: dict[Path, Day] = {}
        self._stamps: dict[Path, disk.Stamp | None] = {}
        self._broken: dict[Path, BrokenFileError] = {}
        self._current: Day | None = None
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

    def days(self) -> list[date]:
        """Return those of the days that have anything, oldest first."""
        today = dt_util.now().date()
        return [d for d in sorted(self._by_date()) if today - _WEEK <= d <= today]

    def entries[T: Entry](
        self, kind: type[T], day: date, reader: str | None = None
    ) -> list[T]:
        """Return a day's entries of one kind that a reader may see, oldest first."""
        return [e for e in self.all_entries(kind, day) if e.private in (None, reader)]

    def all_entries[T: Entry](self, kind: type[T], day: date) -> list[T]:
        """Return a day's entries of one kind, everyone's private ones too."""
        return [e for e in self._on(day).entries.values() if isinstance(e, kind)]

    def week(self) -> dict[date, list[Entry]]:
        """Return everything, by day."""
        return {day: list(self._on(day).entries.values()) for day in self.days()}

    def latest[T: Entry](self, entry: T) -> T | None:
        """Return an entry as it is now, unless it was removed."""
        found = self._on(entry.day).entries.get(entry.id)
        return found if isinstance(found, type(entry)) else None

    def not_logged(self, day: date) -> dict[str, int]:
        """Return how many entries came after a day was full."""
        return dict(self._on(day).not_logged)

    def is_full(self) -> bool:
        """Tell whether today has reached its limit."""
        return len(self._today().entries) >= MAX_ENTRIES

    def extremes(self, table: str, day: date) -> Extremes:
        """Return what `async_widen` noted on a day."""
        return self._on(day).tables.get(table, {})

    @callback
    def async_add(self, entry: Entry) -> bool:
        """Add an entry to its day. On a full day it is only counted."""
        day = (
            self._today() if entry.day == dt_util.now().date() else self._on(entry.day)
        )
        if len(day.entries) >= MAX_ENTRIES:
            section = SECTIONS[type(entry)]
            day.not_logged[section] = day.not_logged.get(section, 0) + 1
            self._changed(day, soon=False)
            return False
        self._append(day, entry)
        return True

    @callback
    def async_update[T: Entry](
        self, entry: T, change: Callable[[T], T], *, soon: bool = True
    ) -> None:
        """Put a changed copy in an entry's place, unless it was removed."""
        if (old := self.latest(entry)) and (new := change(old)) != old:
            day = self._on(entry.day)
            day.entries[entry.id] = new
            self._changed(day, soon=soon)

    async def async_remove(
        self, is_unwanted: Callable[[Entry], bool]
    ) -> list[tuple[int, Entry]]:
        """Take entries out of every day, and return each with its position.

        The test runs in another thread.
        """
        held = [(day, day.in_file_order()) for day in self._days.values()]
        found = await self._hass.async_add_executor_job(
            lambda: [
                (day, position, entry)
                for day, entries in held
                for position, entry in enumerate(entries)
                if is_unwanted(entry)
            ]
        )
        for day, _, entry in found:
            day.entries.pop(entry.id, None)
            self._changed(day)
        return [(position, entry) for _, position, entry in found]

    @callback
    def async_put_back(self, position: int, entry: Entry) -> None:
        """Undo a removal, if the entry's day is still kept."""
        if day := self._by_date().get(entry.day):
            self._append(day, day.insert(position, entry))

    @callback
    def async_widen(self, table: str, entity_id: str, value: float) -> None:
        """Have today's lowest and highest figure of an entity take in a value."""
        day = self._today()
        known = day.tables.setdefault(table, {}).get(entity_id)
        if known is None or not known[0] <= value <= known[1]:
            values = (*(known or ()), value)
            day.tables[table][entity_id] = min(values), max(values)
            self._changed(day, soon=False)

    @callback
    def async_mark_briefed(self, text: str) -> None:
        """Keep today's briefing, and note for people's own scripts that it was sent."""
        self._today().rest["briefing_sent"] = True
        self.async_add(Briefed(text=text))

    async def async_refresh(self) -> None:
        """Take in the files as they are now."""
        async with self._lock:
            await self._async_read()

    async def async_hand_over(self) -> None:
        """Pass on the days that have grown old, even if nothing is written today."""
        async with self._lock:
            await self._async_read()
            with suppress(StorageError):
                await self._async_hand_over()

    async def async_flush(self) -> None:
        """Write what is unsaved, or raise."""
        async with self._lock:
            self._timers.async_cancel("flush")
            self._flush_at = None
            await self._async_read()
            await self._async_hand_over()
            # A day moves out before another takes its file.
            for file, day in sorted(
                self._days.items(),
                key=lambda pair: (pair[0].parent != self._waiting, _rank(pair)),
            ):
                if day.is_dirty:
                    await self._async_write(file, day)
                elif file.name.endswith(_STAND_IN) and (
                    day is not self._on(day.date) or day.date not in self.days()
                ):
                    await self._hass.async_add_executor_job(disk.remove, file)

    async def async_try_flush(self, _: Event | None = None) -> None:
        """Write what is unsaved, or else keep it for a later try."""
        with suppress(StorageError):
            await self.async_flush()

    async def _async_hand_over(self) -> None:
        last = dt_util.now().date() - _WEEK
        old = {when: day for when, day in self._by_date().items() if when <= last}
        if await self._hand_over(
            {d: list(day.entries.values()) for d, day in old.items()}
        ):
            for file, day in list(self._days.items()):
                if file.parent == self._waiting and day.date < last:
                    await self._hass.async_add_executor_job(disk.remove, file)
                    del self._days[file]
                    self._stamps.pop(file, None)

    def _on(self, when: date) -> Day:
        if self._current and self._current.date == when:
            return self._current
        return self._by_date().get(when) or Day(when)

    def _today(self) -> Day:
        today = dt_util.now().date()
        if self._current is None or self._current.date != today:
            self._current = self._on(today)
            if self._current not in self._days.values():
                self._place(self._current)
        return self._current

    def _append(self, day: Day, entry: Entry) -> None:
        day.entries[entry.id] = entry
        day.unsaved.append(entry.id)
        self._changed(day)

    def _changed(self, day: Day, *, soon: bool = True) -> None:
        day.is_dirty = True
        self.changes += 1
        self._flush_within(_SOON if soon else _EVENTUALLY)
        if soon:
            async_dispatcher_send(self._hass, SIGNAL_JOURNAL)

    def _by_date(self) -> dict[date, Day]:
        """Of several files with one date, such as a copy, take the weekday's own."""
        ranked = sorted(self._days.items(), key=_rank, reverse=True)
        return {day.date: day for _, day in ranked}

    def _merge_stand_ins(self) -> None:
        """Move what was noted while a file was broken into the mended file."""
        for file, spare in self._days.items():
            if (
                file.name.endswith(_STAND_IN)
                and (day := self._on(spare.date)) is not spare
            ):
                spare.is_dirty, spare.unsaved = False, []
                known = {repr(replace(entry, id="")) for entry in day.entries.values()}
                for entry in spare.entries.values():
                    if repr(replace(entry, id="")) not in known:
                        self._append(day, replace(entry, id=f"{entry.id}+"))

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
            self._days[self._waiting / f"journal_{outgoing.date}.json"] = outgoing
        self._days[file] = day

    async def _async_write(self, file: Path, day: Day) -> None:
        saved = len(day.unsaved)
        copy = replace(
            day,
            entries=dict(day.entries),
            tables={name: dict(table) for name, table in day.tables.items()},
            not_logged=dict(day.not_logged),
            rest=dict(day.rest),
        )
        day.is_dirty = False
        try:
            await self._hass.async_add_executor_job(write_day, file, copy)
        except StorageError:
            self._changed(day, soon=False)
            raise
        del day.unsaved[:saved]
        self._stamps[file] = await self._hass.async_add_executor_job(disk.stamp, file)

    async def _async_read(self) -> None:
        changed = await self._hass.async_add_executor_job(
            lambda: read_changed(
                [*self._waiting.glob("journal*.json"), *self._folder.glob("*.json")],
                self._stamps,
            )
        )
        unsaved = []
        if changed:
            self._current = None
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
            if (day := self._on(old.date)) not in self._days.values():
                self._place(day)
            for entry in filter(None, map(old.entries.get, old.unsaved)):
                self._append(day, entry)
        if changed:
            self.changes += 1
            self._merge_stand_ins()
            async_dispatcher_send(self._hass, SIGNAL_JOURNAL)
        self._issues.async_show(
            describe_broken(
                {f"{DAILY_FOLDER}/{f.name}": why for f, why in self._broken.items()},
                self._translations(),
            )
        )


def _rank(pair: tuple[Path, Day]) -> tuple[bool, bool]:
    file, day = pair
    return file.stem != WEEKDAYS[day.date.weekday()], not file.name.endswith(_STAND_IN)
