"""Keeps the journal's index in step with the week and the long journal, and asks it."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util import dt as dt_util

from ..recall.indexer import Indexer
from .entries import Entry
from .index import JournalIndex
from .journal import Journal
from .long_journal import LongJournal

_TIDY_EVERY = timedelta(minutes=5)
_LONG_ENTRIES = 200


class JournalSearch:
    """The way to search the whole journal as its files are now."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        journal: Journal,
        long_journal: LongJournal,
        index: JournalIndex,
        indexer: Indexer,
    ) -> None:
        self.index = index
        self._hass = hass
        self._entry = entry
        self._journal = journal
        self._long = long_journal
        self._indexer = indexer
        self._lock = asyncio.Lock()
        self._changes = -1
        self._day = dt_util.now().date()

    @callback
    def async_start(self) -> None:
        """Load the index in the background, and follow changes."""
        hass, entry = self._hass, self._entry
        entry.async_on_unload(
            async_track_time_interval(
                hass, self._async_tidy, _TIDY_EVERY, cancel_on_shutdown=True
            )
        )
        entry.async_create_background_task(hass, self._async_tidy(), "load the journal")

    async def async_catch_up(self) -> None:
        """Have the index hold the journal as it is now."""
        if not self.index.is_loaded or self._day != dt_util.now().date():
            await self._async_tidy()
        await self._async_follow_week()

    async def async_ask(self, ask: Callable[[], list[Entry]]) -> list[Entry]:
        """Ask the index in another thread, and again if someone has changed the files."""

        def ask_and_check() -> list[Entry] | None:
            found = ask()
            is_stale = self._long.archive.is_stale({entry.day for entry in found})
            return found if self.index.is_loaded and not is_stale else None

        run = self._hass.async_add_executor_job
        if (found := await run(ask_and_check)) is None:
            await self._async_tidy()
            found = await run(ask)
        return found

    async def _async_tidy(self, _: datetime | None = None) -> None:
        today = dt_util.now().date()
        await self._journal.async_hand_over()
        await self._long.async_refresh(afresh=self.index.is_wasteful)
        self._day = today
        await self._async_follow_week(anyway=True)

    async def _async_follow_week(self, *, anyway: bool = False) -> None:
        async with self._lock:
            if anyway or self._changes != self._journal.changes:
                self._changes, week = self._journal.changes, self._journal.week()
                await self._hass.async_add_executor_job(self.index.set_week, week)
                self._indexer.async_journal_changed(
                    is_long=self.index.written >= _LONG_ENTRIES
                )
