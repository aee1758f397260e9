"""Notices edits to the journal's files."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import override

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant, callback
import watchfiles

from ..const import DAILY_FOLDER, JOURNAL_FOLDER
from ..memory.watcher import FolderWatcher
from .journal import Journal
from .long_journal import LongJournal

_LOOK_SECONDS = 2


@callback
def async_follow_edits(
    hass: HomeAssistant, entry: ConfigEntry, journal: Journal, long_journal: LongJournal
) -> None:
    """Have the week and the long journal read their files whenever those change."""
    stale: set[str] = set()
    reading: asyncio.Task[None] | None = None
    is_stopped = False

    @callback
    def note(folders: set[str]) -> None:
        nonlocal reading
        stale.update(folders)
        if not is_stopped and (reading is None or reading.done()):
            reading = entry.async_create_background_task(
                hass, async_read(), "read the journal's edits"
            )

    def report(folders: set[str] | None) -> None:
        # Unwatched, the long journal has too many files to look at every few seconds.
        hass.loop.call_soon_threadsafe(note, folders or {DAILY_FOLDER})

    async def async_read() -> None:
        while stale:
            reader = journal if stale.pop() == DAILY_FOLDER else long_journal
            await reader.async_refresh()

    async def async_stop(_: Event | None = None) -> None:
        nonlocal is_stopped
        is_stopped = True
        await hass.async_add_executor_job(watcher.stop)

    watcher = _JournalWatcher(long_journal.archive.folder.parent, report)
    entry.async_on_unload(async_stop)
    entry.async_on_unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, async_stop))
    watcher.start()


class _JournalWatcher(FolderWatcher):
    """A thread that reports which of the journal's two folders had a change."""

    def __init__(self, folder: Path, report: Callable[[set[str] | None], None]) -> None:
        super().__init__(folder, report, subfolders=False)

    @override
    def _watch(self) -> bool:
        watched = self._inodes()
        batches = watchfiles.watch(
            self._folder,
            *watched,
            recursive=False,
            watch_filter=None,
            rust_timeout=_LOOK_SECONDS * 1000,
            yield_on_timeout=True,
            stop_event=self._stopping,
            raise_interrupt=False,
        )
        both = {DAILY_FOLDER, JOURNAL_FOLDER}
        for number, batch in enumerate(batches):
            if self._inodes() != watched:
                return True
            # Edits made before the watch began give no event.
            if number == 0:
                self._report(both)
            elif changed := {
                top
                for top in both
                for _, path in batch
                if Path(path).is_relative_to(self._folder / top)
            }:
                self._report(changed)
        return False

    def _inodes(self) -> dict[Path, int]:
        """Return the folders that hold the files, in a way that shows a replaced one."""
        long = self._folder / JOURNAL_FOLDER
        found = {}
        for folder in (self._folder / DAILY_FOLDER, long, *long.glob("[0-9]*/")):
            with suppress(FileNotFoundError):
                found[folder] = folder.stat().st_ino
        return found
