"""Brings PERMEAR 9's files over, item by item, and keeps the one notice about it."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.util import dt as dt_util

from ..const import DEFAULT_FOLDER, DOMAIN
from ..errors import BrokenFileError, PermearError, RefusedError
from ..monitoring.rules import tie_to_exposure
from ..profile.files import ProfileFile
from ..runtime.parts import Runtime
from ..util.repairs import Issues
from ..util.text import clean_text, one_line
from ..util.timers import Timers
from ..util.translations import Words
from . import notice
from .database import DATABASE, read_rows
from .progress import PROGRESS, Progress, Tally, read_progress, write_progress
from .registry import async_remove_dead_entities
from .rows import async_take_row
from .settings import NAME, PREDECESSOR, old_settings
from .standing_rules import RULES, async_take_rule, name_of, read_rules

_RETRY_AFTER = timedelta(minutes=5)
# These are no fault of the item, which is taken once they are put right.
_PASSING_REFUSALS = ("file_broken", "too_many_memories", "too_many_tasks")
_MOST_NAMED = 50


class Takeover:
    """The move from PERMEAR 9.

    Each item is stored and then ticked off. After a kill at most one is stored again,
    which changes nothing.
    """

    _file: Path
    _source: Path

    def __init__(self, runtime: Runtime, entry: ConfigEntry) -> None:
        self._runtime = runtime
        self._hass = runtime.hass
        self._entry = entry
        self._timers = Timers(runtime.hass, entry)
        self._done = Issues(runtime.hass, "taken_over")
        self._unfinished = Issues(runtime.hass, "takeover_unfinished")
        self._progress: Progress | None = None
        self._cleared: dict[str, int] = {}
        self._troubles: dict[str, str] = {}

    async def async_prepare(self) -> None:
        """Do what must come before our entities are added and the folder is opened."""
        self._cleared |= async_remove_dead_entities(self._hass, self._entry)
        self._troubles = {}
        with self._reported(PROGRESS):
            self._progress = self._progress or await self._hass.async_add_executor_job(
                self._find
            )
        if not (progress := self._progress):
            return
        # Not added up: after a kill, the registry may hold the same ones again.
        progress.counts |= self._cleared
        for file, take in (
            (ProfileFile.MONITORED, self._async_take_monitors),
            (ProfileFile.SOUL, self._async_take_name),
        ):
            if file not in progress.finished:
                with self._reported(file):
                    await take(progress)
                    await self._async_finish(progress, file.value)

    async def async_run(self) -> None:
        """Bring the rest over, now that the house's entities are there."""
        if progress := self._progress:
            scratch = Path(self._hass.config.cache_path(DOMAIN, "takeover"))
            await self._async_take_file(
                progress,
                DATABASE,
                read=partial(read_rows, scratch=scratch),
                take=async_take_row,
                name=lambda _: DATABASE,
            )
            await self._async_take_file(
                progress, RULES, read=read_rules, take=async_take_rule, name=name_of
            )
        self._tell()
        if self._troubles:
            again = dt_util.utcnow() + _RETRY_AFTER
            self._timers.async_set("retry", again, self._async_retry)

    async def _async_retry(self) -> None:
        await self.async_prepare()
        await self.async_run()

    def _find(self) -> Progress | None:
        """Look for the old files in the chosen folder, then where PERMEAR 9 kept them."""
        default = Path(self._hass.config.path(DEFAULT_FOLDER))
        folders = (self._runtime.folder.path, default)

        def holding(*names: str) -> Path | None:
            return next((f for f in folders for n in names if (f / n).is_file()), None)

        source, noted = holding(DATABASE, RULES), holding(PROGRESS)
        if not (source or noted or self._cleared or PREDECESSOR in self._entry.data):
            return None
        self._source = source or default
        self._file = (noted or self._source) / PROGRESS
        return read_progress(self._file) or Progress(entry_id=self._entry.entry_id)

    async def _async_take_monitors(self, progress: Progress) -> None:
        if self._source != self._runtime.folder.path:
            return  # Then the list is not PERMEAR 9's.
        tied: list[str] = []
        await self._runtime.folder.async_update(
            ProfileFile.MONITORED,
            lambda value: tied.extend(tie_to_exposure(value["entities"])),
            keep=True,
        )
        is_exposed = self._runtime.entities.is_exposed
        progress.hidden = [i for i in tied if not is_exposed(i)]
        progress.count(Tally.MONITORS, len(tied) - len(progress.hidden))

    async def _async_take_name(self, progress: Progress) -> None:
        if not (name := one_line(clean_text(old_settings(self._entry).get(NAME, "")))):
            return

        def change(soul: dict[str, Any]) -> None:
            soul["name"] = soul.get("name") or name

        await self._runtime.folder.async_update(ProfileFile.SOUL, change)
        if self._runtime.folder.profile[ProfileFile.SOUL]["name"] == name:
            progress.counts[NAME] = 1

    async def _async_take_file[T](
        self,
        progress: Progress,
        file: str,
        *,
        read: Callable[[Path], list[T] | None],
        take: Callable[[Runtime, T], Awaitable[Tally]],
        name: Callable[[T], str],
    ) -> None:
        if file in progress.finished:
            return
        with self._reported(file):
            items = await self._hass.async_add_executor_job(read, self._source / file)
            if items is None:
                return
            for position in range(progress.handled.get(file, 0), len(items)):
                try:
                    tally = await take(self._runtime, items[position])
                except RefusedError as err:
                    if err.translation_key in _PASSING_REFUSALS:
                        raise
                    tally = Tally.REFUSED
                    self._note_refusal(progress, name(items[position]), err)
                progress.count(tally)
                progress.handled[file] = position + 1
                if tally is not Tally.PASSING:
                    await self._async_save(progress)
            await self._async_finish(progress, file)

    def _note_refusal(self, progress: Progress, name: str, error: RefusedError) -> None:
        def say(words: Words) -> str:
            return f"{name}: {words.error(error)}"

        line = self._runtime.translations.in_each_language(say)
        if line not in progress.left and len(progress.left) < _MOST_NAMED:
            progress.left.append(line)

    async def _async_finish(self, progress: Progress, file: str) -> None:
        progress.finished.append(file)
        await self._async_save(progress)

    async def _async_save(self, progress: Progress) -> None:
        await self._hass.async_add_executor_job(write_progress, self._file, progress)

    @contextmanager
    def _reported(self, file: str) -> Iterator[None]:
        """Note why a file could not be dealt with, and carry on with the others."""
        words = self._runtime.translations()
        try:
            yield
        except BrokenFileError as err:
            self._troubles[file] = words.phrase(err.reason)
        except PermearError as err:
            self._troubles[file] = words.error(err)

    def _tell(self) -> None:
        progress, lists = self._progress, {"came": "", "left": ""}
        if progress:
            words = self._runtime.translations()
            lists = notice.describe(self._hass, self._entry, progress, words)
        is_ours = progress is not None and progress.entry_id == self._entry.entry_id
        troubles = [f"{file}: {reason}" for file, reason in self._troubles.items()]
        self._done.async_set(lists if is_ours and not troubles else None)
        self._unfinished.async_set(
            lists | {"troubles": notice.as_list(troubles)} if troubles else None
        )
