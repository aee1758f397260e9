"""Brings meaning search up in the background, once there is more than a prompt holds."""

import asyncio
from enum import StrEnum
import hashlib
import logging
from pathlib import Path
import threading

import aiohttp
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send
from threadpoolctl import threadpool_limits

from ..const import (
    CONF_MEANING_SEARCH,
    CONF_MODEL_FOLDER,
    DOMAIN,
    MEANING_OFF,
    SIGNAL_UPDATED,
)
from ..memory.model import Memory
from ..storage import disk
from ..util.repairs import Issues
from ..util.text import as_code, shorten
from .download import async_download, discard_damaged
from .memories import Recall
from .models import MODEL_FILES, MODELS
from .ranking import SearchIndex
from .vectors import PackedVectors, Vectors

_LOGGER = logging.getLogger(__name__)
_SETTLE_SECONDS = 0.2
_BATCH = 8
_BATCHES_A_JOB = 4
_FIRST_RETRY_SECONDS = 60
_LAST_RETRY_SECONDS = 3600
# What a damaged file can raise on its way through json, numpy and tokenizers.
_LOAD_ERRORS = (OSError, ValueError, LookupError, TypeError, ArithmeticError)


class Step(StrEnum):
    """The stage that background indexing is at."""

    DOWNLOADING = "downloading"
    INDEXING = "indexing"


class Indexer:
    """The background job that supplies the indexes with vectors, and watches the prompt's budget."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        recall: Recall,
        journal: SearchIndex,
    ) -> None:
        self.step: Step | None = None
        self.percent: int | None = None
        self._hass = hass
        self._entry = entry
        self._recall = recall
        self._journal = journal
        self._indexes = (recall, journal)
        choice = entry.options.get(CONF_MEANING_SEARCH, MEANING_OFF)
        own_folder = entry.options.get(CONF_MODEL_FOLDER)
        self._enabled = choice != MEANING_OFF
        self._download = None if own_folder else MODELS.get(choice)
        self._cache = Path(hass.config.cache_path(DOMAIN))
        self._folder = (
            Path(hass.config.path(own_folder)) if own_folder else self._cache / choice
        )
        self._saving = threading.Lock()
        self._changed = asyncio.Event()
        self._outgrown = asyncio.Event()
        self._unavailable = Issues(hass, "meaning_unavailable")
        self._pinned_overflow = Issues(hass, "pinned_overflow")

    @property
    def mode(self) -> str:
        """Return how memories are ranked now."""
        if self._ranks_by_meaning() and self.step is None:
            return "meaning"
        return "indexing" if self.step else "words"

    @callback
    def async_start(self) -> None:
        """Wait for work until the entry is unloaded."""
        entry = self._entry
        self._unavailable.async_set(None)
        self._pinned_overflow.async_set(None)
        if self._enabled:
            entry.async_create_background_task(
                self._hass, self._async_run(), "index memories"
            )

    def memories_changed(self, gone: list[Memory], come: list[Memory]) -> None:
        """Follow a change. Runs in the thread that made it."""
        recall = self._recall
        recall.update(gone, come)
        call_soon = self._hass.loop.call_soon_threadsafe
        if any(memory.pinned for memory in (*gone, *come)):
            overflow = (
                {"budget": str(recall.budget)}
                if recall.overflows(pinned_only=True)
                else None
            )
            call_soon(self._pinned_overflow.async_set, overflow)
        if self._enabled and not self._outgrown.is_set() and recall.overflows():
            call_soon(self._outgrown.set)
        call_soon(self._changed.set)

    @callback
    def async_journal_changed(self, *, is_long: bool) -> None:
        """Follow a change to the journal's index."""
        if is_long:
            self._outgrown.set()
        self._changed.set()

    async def async_purge(self) -> None:
        """Drop the cached vectors of texts that are gone, since a vector hints at its text."""
        await self._hass.async_add_executor_job(self._purge)

    async def _async_run(self) -> None:
        await self._outgrown.wait()
        delay = _FIRST_RETRY_SECONDS
        while not await self._async_try_to_load():
            await asyncio.sleep(delay)
            delay = min(2 * delay, _LAST_RETRY_SECONDS)
        while True:
            self._changed.clear()
            while await self._hass.async_add_executor_job(self._index_some):
                done, total = map(
                    sum, zip(*(i.progress for i in self._indexes), strict=True)
                )
                self._async_report(Step.INDEXING, done / max(total, 1))
            self._async_report(None)
            await self._changed.wait()
            # A save computes its own vector, and a burst of edits is better done at once.
            await asyncio.sleep(_SETTLE_SECONDS)

    async def _async_try_to_load(self) -> bool:
        try:
            if not await self._async_load():
                await self._async_load()
        except (aiohttp.ClientError, TimeoutError, ImportError, *_LOAD_ERRORS) as err:
            _LOGGER.debug("Meaning search is not available", exc_info=True)
            reason = as_code(shorten(str(err) or type(err).__name__, 200))
            self._unavailable.async_set({"reason": reason})
            self._async_report(None)
            return False
        self._unavailable.async_set(None)
        return True

    async def _async_load(self) -> bool:
        """Load the model. Return False if it was damaged and has to be fetched again."""
        run, model = self._hass.async_add_executor_job, self._download
        self._async_report(Step.INDEXING, 0)
        if model is None:
            await run(self._load)
            return True
        await async_download(
            self._hass,
            model,
            self._folder,
            lambda done: self._async_report(Step.DOWNLOADING, done),
        )
        try:
            await run(self._load)
        except _LOAD_ERRORS:
            if await run(discard_damaged, model, self._folder):
                return False
            raise
        # Checking every byte is slow on a Pi, so cached vectors serve meanwhile.
        if self._ranks_by_meaning():
            self._async_report(None)
        if await run(discard_damaged, model, self._folder):
            for index in self._indexes:
                await run(index.stop_meaning)
            return False
        return True

    def _load(self) -> None:
        # Imported here, so that homes that never need it do not pay its RAM.
        from .encoder import Encoder  # noqa: PLC0415

        # BLAS would take every core, and stall a question whenever one is busy.
        # The limit is the whole process's, so overlapping calls cannot set and lift it.
        threadpool_limits(1, "blas")
        encoder = Encoder(self._folder)
        encoder.encode(["A model that cannot encode fails here."])
        if self._download:
            identity = self._download.revision
        else:
            files = [(self._folder / name).stat() for name in MODEL_FILES]
            identity = repr([(file.st_size, file.st_mtime_ns) for file in files])
        digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
        for index, kind, name in (
            (self._recall, Vectors, f"vectors_{digest}"),
            (self._journal, PackedVectors, f"journal_vectors_{digest}"),
        ):
            vectors = kind(self._cache / f"{name}.bin", encoder.width)
            vectors.load()
            index.start_meaning(encoder, vectors)

    def _ranks_by_meaning(self) -> bool:
        return any(index.ranks_by_meaning for index in self._indexes)

    def _index_some(self) -> bool:
        """Do a little for the first index that lacks vectors, and tell whether one did."""
        for index in self._indexes:
            more = all(index.index_some(_BATCH) for _ in range(_BATCHES_A_JOB))
            with self._saving:
                index.save_vectors()
            if more:
                return True
        return False

    def _purge(self) -> None:
        with self._saving, disk.storage_errors():
            # Those of other models too. The ones in use are then written anew.
            for file in self._cache.glob("*vectors_*.bin"):
                file.unlink()
            for index in self._indexes:
                index.save_vectors(purge=True)

    @callback
    def _async_report(self, step: Step | None, done: float = 0) -> None:
        percent = None if step is None else int(100 * done)
        if (step, percent) != (self.step, self.percent):
            self.step, self.percent = step, percent
            async_dispatcher_send(self._hass, SIGNAL_UPDATED)
