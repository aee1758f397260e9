"""What all cycles share: one run at a time, and each slot exactly once."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
import logging
from typing import Any, Protocol, override

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers.event import async_track_utc_time_change
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed
from homeassistant.util import dt as dt_util

from ..const import CycleName
from ..errors import PermearError
from ..storage.records import Records
from .schedule import Schedule

type Result = dict[str, Any]

_LOGGER = logging.getLogger(__name__)
_RETRY_AFTER = timedelta(hours=2)
_MOST_TRIES = 3
_CLOCK_WAS_WRONG = timedelta(days=8)


@dataclass(frozen=True, slots=True)
class Run:
    """Why a cycle runs: for a slot, or with none because someone asked."""

    slot: str | None = None
    start: datetime = field(default_factory=dt_util.utcnow)
    is_last_try: bool = False


class Work(Protocol):
    """What one cycle does."""

    async def async_run(self, run: Run) -> Result:
        """Do it, and say what was done. With `retry` set, a slot is tried again later."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    """How far a cycle has got, for after a restart."""

    id: str
    slot: str = ""
    time: datetime | None = None
    tries: int = 0


class Cycle(DataUpdateCoordinator[Result]):
    """The coordinator of one cycle: it keeps the schedule, and runs the work in each slot.

    It looks at the clock every minute, so that a clock that jumps misleads no timer. A slot
    is marked after its run, so work has to bear being repeated after a crash.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        name: CycleName,
        *,
        work: Work,
        schedule: Schedule,
        late_by: timedelta,
        progress: Records[Progress],
    ) -> None:
        super().__init__(hass, _LOGGER, config_entry=entry, name=name)
        self._work = work
        self._schedule = schedule
        self._late_by = late_by
        self._progress = progress
        self._running = asyncio.Lock()
        self._run = Run()
        self._entry = entry
        self._scheduled_run: asyncio.Task[None] | None = None

    @callback
    def async_start(self) -> None:
        """Run what was missed, and then whatever falls due."""
        for undo in (
            async_track_utc_time_change(self.hass, self._async_tick, second=0),
            self.hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_stop),
            self._async_stop,
        ):
            self._entry.async_on_unload(undo)
        self._async_tick()

    async def async_skip_past(self) -> None:
        """Owe nothing for the time before PERMEAR was set up."""
        if self.name not in self._progress:
            slot, _ = self._schedule.latest(dt_util.utcnow())
            await self._progress.async_note(Progress(id=self.name, slot=slot))

    async def async_run_now(self) -> Result:
        """Run once, after any run that is under way."""
        async with self._running:
            await self._async_run(Run())
            if not self.last_update_success:
                cause = self.last_exception and self.last_exception.__cause__
                raise (
                    cause
                    if isinstance(cause, PermearError)
                    else PermearError("unexpected", operation=self.name)
                )
            return self.data

    @callback
    def _async_tick(self, _: datetime | None = None) -> None:
        if self._is_due():
            self._scheduled_run = self._entry.async_create_task(
                self.hass, self._async_run_slot(), self.name
            )

    @callback
    def _async_stop(self, _: Event | None = None) -> None:
        """Do not wait for a slow model. The slot is still owed after the restart."""
        if self._scheduled_run:
            self._scheduled_run.cancel()

    def _is_due(self) -> bool:
        """Tell whether a slot is waiting, and not yet too long past."""
        now, done = dt_util.utcnow(), self._done()
        slot, start = self._schedule.latest(now)
        far_ahead, _ = self._schedule.latest(now + _CLOCK_WAS_WRONG)
        is_waiting = slot > done.slot or done.slot > far_ahead
        is_resting = (
            done.tries and done.time and timedelta() <= now - done.time < _RETRY_AFTER
        )
        return (
            is_waiting
            and now - start <= self._late_by
            and not is_resting
            and not self._running.locked()
        )

    async def _async_run_slot(self) -> None:
        """Run the slot that is due."""
        async with self._running:
            done, now = self._done(), dt_util.utcnow()
            slot, start = self._schedule.latest(now)
            is_last_try = done.tries + 1 >= _MOST_TRIES
            await self._async_run(Run(slot, start, is_last_try))
            if is_last_try or not (self.last_update_success and self.data.get("retry")):
                await self._progress.async_note(
                    Progress(id=self.name, slot=slot, time=now)
                )
            else:
                await self._progress.async_note(
                    replace(done, time=now, tries=done.tries + 1)
                )

    def _done(self) -> Progress:
        return self._progress.get(self.name) or Progress(id=self.name)

    async def _async_run(self, run: Run) -> None:
        self._run = run
        await self.async_refresh()

    @override
    async def _async_update_data(self) -> Result:
        try:
            return await self._work.async_run(self._run)
        except PermearError as err:
            raise UpdateFailed(str(err)) from err
