"""The open memory folder: loads it, follows edits to it and keeps it tidy."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import partial
import logging
from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.storage import STORAGE_DIR

from ..const import CONF_SUBFOLDERS, DOMAIN, SIGNAL_UPDATED
from ..errors import StorageError
from ..profile.files import Change, Profile, ProfileFile
from ..storage import disk
from ..util.callbacks import Listeners
from ..util.translations import Translations
from .catalog import ChangeListener
from .index_file import IndexFile
from .model import Memory
from .notices import FolderNotices
from .paths import is_memory_path
from .store import MemoryStore
from .watcher import FolderWatcher

_LOGGER = logging.getLogger(__name__)
_INDEX_COOLDOWN_SECONDS = 2
# Also catches the edits that give no event, as on a network share.
_TIDY_EVERY = timedelta(minutes=5)
_PRUNE_EVERY = timedelta(days=1)


class MemoryFolder:
    """The open folder, as the event loop uses it: its memories and its profile files."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        path: Path,
        profile: Profile,
        *,
        translations: Translations,
        on_change: ChangeListener,
    ) -> None:
        self.path = path
        self.store = MemoryStore(path, self._changed)
        self.store.catalog.subfolders = subfolders = entry.options.get(CONF_SUBFOLDERS)
        self.profile = profile
        self.loaded = asyncio.Event()
        self._listeners: Listeners[[]] = Listeners()
        self._hass = hass
        self._entry = entry
        self._on_change = on_change
        self._watcher = FolderWatcher(path, self._edited, subfolders=bool(subfolders))
        self._index = IndexFile(self.store.catalog)
        self._index_is_stale = True
        self._closed = False
        self._trouble: str | None = None
        self._index_writer = Debouncer(
            hass,
            _LOGGER,
            cooldown=_INDEX_COOLDOWN_SECONDS,
            immediate=True,
            function=self.async_flush,
        )
        self._notices = FolderNotices(hass, path, translations)
        self._had_memories = False
        self._is_lost = False

    def register_listener(self, listener: Callable[[], None]) -> CALLBACK_TYPE:
        """Call back when any file may have changed."""
        return self._listeners.register(listener)

    async def async_open(self) -> None:
        """Load the folder and start following it. Trouble becomes a repair."""
        self._entry.async_on_unload(self._async_close)
        self._entry.async_on_unload(
            self._hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_close)
        )
        for action, interval in (
            (self._async_tidy, _TIDY_EVERY),
            (self._async_prune, _PRUNE_EVERY),
        ):
            self._entry.async_on_unload(
                async_track_time_interval(
                    self._hass, action, interval, cancel_on_shutdown=True
                )
            )
        try:
            await self._async_tidy()
        finally:
            self.loaded.set()
        if not self._closed:
            self._watcher.start()
            self._async_publish()
            await self._async_prune()

    async def async_flush(self) -> None:
        """Write what was being batched."""
        if self._index_is_stale and self.loaded.is_set():
            self._index_is_stale = False
            if not await self._async_try(self._write_index):
                self._index_is_stale = True

    async def async_update(
        self, file: ProfileFile, change: Change, *, keep: bool = False
    ) -> int | None:
        """Change a profile file. `change` runs in another thread, on what the disk holds."""
        kept = await self._hass.async_add_executor_job(
            partial(self.profile.update, file, change, keep=keep)
        )
        self._async_publish()
        return kept

    async def async_restore(self, file: ProfileFile, version: int | None) -> None:
        """Bring back an earlier version of a profile file."""
        await self._hass.async_add_executor_job(self.profile.restore, file, version)
        self._async_publish()

    async def async_refresh_profile(self) -> None:
        """Take in an edit that the watcher has not reported yet."""
        await self._hass.async_add_executor_job(self.profile.refresh)
        self._async_publish()

    async def _async_close(self, _: Event | None = None) -> None:
        self._closed = True
        self._index_writer.async_shutdown()
        await self._hass.async_add_executor_job(self._watcher.stop)
        await self.async_flush()

    async def _async_tidy(self, _: datetime | None = None) -> None:
        if await self._async_try(self._tidy) and not self._index_is_stale:
            self._async_set_trouble(None)
        self._async_publish()

    async def _async_prune(self, _: datetime | None = None) -> None:
        await self._async_try(self._prune)

    async def _async_try(self, job: Callable[[], None]) -> bool:
        try:
            await self._hass.async_add_executor_job(disk.storage_errors()(job))
        except StorageError as err:
            self._async_set_trouble((err.translation_placeholders or {})["reason"])
            return False
        return True

    @callback
    def _async_set_trouble(self, reason: str | None) -> None:
        if reason and not self._trouble:
            _LOGGER.info("The memory folder is unusable: %s", reason)
        elif self._trouble and not reason:
            _LOGGER.info("The memory folder is usable again")
        self._trouble = reason
        self._notices.async_set_unusable(reason)

    def _tidy(self) -> None:
        self.profile.refresh()
        self._refresh(None)
        self.profile.create_missing()
        self.store.tidy()
        if self._index.broken:
            self._write_index()

    def _refresh(self, paths: Iterable[str] | None) -> None:
        """Take in edits, and notice if everything went, the constitution included."""
        before = len(self.store.catalog)
        self.store.refresh(paths)
        if (count := len(self.store.catalog)) > before:
            self._is_lost = False
        elif self._had_memories and not count:
            self._is_lost |= not (self.path / ProfileFile.GUIDELINES).exists()

    def _prune(self) -> None:
        config = Path(self._hass.config.config_dir)
        disk.sweep(self.path)
        disk.sweep(config / STORAGE_DIR / DOMAIN)
        for beside_automations in (config, config / "automations"):
            disk.sweep(beside_automations, deep=False)
        self.store.prune()

    def _write_index(self) -> None:
        was_broken = self._index.broken.keys()
        self._index.write()
        if self._index.broken.keys() != was_broken:
            self._hass.loop.call_soon_threadsafe(self._async_publish)
        self._hass.loop.call_soon_threadsafe(self._async_set_trouble, None)

    def _edited(self, paths: set[str] | None) -> None:
        """Take in edits. Runs in the watcher's thread."""
        if paths is None or not all(map(is_memory_path, paths)):
            self.profile.refresh()
        try:
            self._refresh(paths and filter(is_memory_path, paths))
        except OSError as err:
            _LOGGER.debug("Cannot list %s: %s", self.path, err.strerror)
        self._hass.loop.call_soon_threadsafe(self._async_publish)

    def _changed(self, gone: list[Memory], come: list[Memory]) -> None:
        """Pass a change on. Runs in the thread that made it."""
        self._on_change(gone, come)
        self._had_memories = True
        self._index_is_stale = True
        self._hass.loop.call_soon_threadsafe(self._async_publish)

    @callback
    def _async_publish(self) -> None:
        if self._closed or not self.loaded.is_set():
            return
        catalog = self.store.catalog
        self._notices.async_show_broken(
            {**catalog.broken, **self.profile.broken, **self._index.broken}
        )
        self._notices.async_show_unread(catalog)
        self._notices.async_set_lost(is_lost=self._is_lost)
        if self._index_is_stale:
            self._index_writer.async_schedule_call()
        self._listeners.notify()
        async_dispatcher_send(self._hass, SIGNAL_UPDATED)
