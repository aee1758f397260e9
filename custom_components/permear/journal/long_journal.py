"""The long journal: takes the days that leave the week, and keeps them as long as chosen."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util

from ..const import CONF_KEEP_TALK, DEFAULTS, JOURNAL_FOLDER, TALK_DAYS
from ..errors import StorageError
from ..memory.repeats import Repeats
from ..recall.keys import key_of
from ..storage.records import Records
from ..util.repairs import Issues, describe_broken
from ..util.text import as_code
from ..util.translations import Translations
from .archive import Archive
from .entries import Entry, Turn, is_lasting
from .index import JournalIndex

MAX_LONG_ENTRIES = 200_000
_NEARLY_FULL = 0.95


@dataclass(frozen=True, slots=True)
class HandedOver:
    """The days that the week still holds and that were archived, so that it is done once."""

    id: str
    folder: str
    days: dict[str, str]
    """For each day, a hash of its entries' ids."""


class LongJournal:
    """The archive, as the event loop uses it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        folder: Path,
        index: JournalIndex,
        translations: Translations,
    ) -> None:
        self.archive = Archive(folder / JOURNAL_FOLDER, index.set_file)
        self.records = Records(hass, "handed_over", HandedOver)
        self._run = hass.async_add_executor_job
        self._index = index
        self._translations = translations
        self._talk_days = TALK_DAYS[(DEFAULTS | entry.options)[CONF_KEEP_TALK]]
        self._lock = asyncio.Lock()
        self._broken = Issues(
            hass, "broken_file", ir.IssueSeverity.ERROR, group="archive"
        )
        self._unwritable = Issues(hass, "journal_unwritable", ir.IssueSeverity.ERROR)
        self._nearly_full = Issues(hass, "journal_nearly_full", is_fixable=True)
        entry.async_on_unload(self._async_close)
        entry.async_on_unload(
            hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_close)
        )

    @property
    def is_full(self) -> bool:
        """Tell whether it has reached its limit."""
        return len(self.archive) >= MAX_LONG_ENTRIES

    @property
    def oldest_day(self) -> date | None:
        """Return the first day that has a file."""
        return min(
            (file.date for file in list(self.archive.files.values())), default=None
        )

    async def async_take(self, days: dict[date, list[Entry]]) -> bool:
        """Keep what lasts of some days, and tell whether that worked."""
        record = self.records.get("last")
        folder = str(self.archive.folder)
        done = record.days if record and record.folder == folder else {}
        hashes = await self._run(_hashes, days) if days else {}
        if not (fresh := [d for d in days if done.get(str(d)) != hashes[str(d)]]):
            return True
        if self.is_full:
            return False
        try:
            for day in fresh:
                await self._run(
                    self.archive.add, day, list(filter(self._keeps, days[day]))
                )
        except StorageError as err:
            self._async_show_trouble(err)
            return False
        self._async_show_trouble(None)
        await self.records.async_note(HandedOver("last", folder, hashes))
        return True

    async def async_refresh(self, *, afresh: bool = False) -> None:
        """Take in people's edits, and delete the talk that has had its time."""
        async with self._lock:
            if afresh:
                await self._run(self._index.clear)
            await self._run(partial(self.archive.refresh, afresh=afresh))
            self._index.is_loaded = not self.archive.is_closed
        try:
            await self._run(self.archive.drop_talk, self._talk_since())
        except StorageError as err:
            self._async_show_trouble(err)
        self._async_publish()

    async def async_drop_oldest_year(self) -> None:
        """Make room."""
        if day := self.oldest_day:
            await self._run(self.archive.drop_year, day.year)
        self._async_publish()

    async def async_rewrite(
        self, repeats: Repeats, source_of: str, change: Callable[[Entry], Entry | None]
    ) -> list[tuple[int, Entry]]:
        """Change the entries of the days that may hold a memory, and return those removed."""
        await self.async_refresh()
        async with self._lock:
            files = await self._run(
                self._index.files_holding, *repeats.clues, source_of
            )
        return await self._run(self.archive.rewrite, sorted(files), change)

    async def async_put_back(self, entry: Entry) -> None:
        """Undo a removal, for an entry that is old enough to be here."""
        if (
            self._keeps(entry)
            and (dt_util.now().date() - entry.day).days >= TALK_DAYS["week"]
        ):
            await self._run(self.archive.add, entry.day, [entry])

    def _keeps(self, entry: Entry) -> bool:
        is_spent = isinstance(entry, Turn) and entry.day < self._talk_since()
        return is_lasting(entry) and not is_spent

    def _talk_since(self) -> date:
        return dt_util.now().date() - timedelta(days=self._talk_days - 1)

    @callback
    def _async_close(self, _: Event | None = None) -> None:
        self.archive.is_closed = True

    @callback
    def _async_show_trouble(self, error: StorageError | None) -> None:
        reason = error and (error.translation_placeholders or {})["reason"]
        self._unwritable.async_set(
            {
                "folder": as_code(str(self.archive.folder)),
                "reason": self._translations().phrase(reason),
            }
            if reason
            else None
        )

    @callback
    def _async_publish(self) -> None:
        top = self.archive.folder.parent
        broken = {
            f.relative_to(top).as_posix(): why
            for f, why in list(self.archive.broken.items())
        }
        self._broken.async_show(describe_broken(broken, self._translations()))
        count, oldest = len(self.archive), self.oldest_day
        self._nearly_full.async_set(
            {
                "count": str(count),
                "limit": str(MAX_LONG_ENTRIES),
                "year": str(oldest.year),
            }
            if oldest and count >= _NEARLY_FULL * MAX_LONG_ENTRIES
            else None
        )


def _hashes(days: dict[date, list[Entry]]) -> dict[str, str]:
    return {
        str(
            day
        ): f"{key_of(' '.join(sorted(e.id for e in entries if is_lasting(e)))):x}"
        for day, entries in days.items()
    }
