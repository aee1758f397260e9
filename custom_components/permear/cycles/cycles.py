"""The cycles, and when each is due."""

from collections.abc import Mapping
from datetime import time, timedelta
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.helpers import config_validation as cv

from ..automations.manager import Automations
from ..const import (
    CONF_BRIEFING_TIME,
    CONF_COMPILE_TIME,
    CONF_CYCLES,
    CONF_DISCOVERY_TIME,
    CONF_PREBRIEFING_END,
    CONF_PREBRIEFING_MINUTES,
    CONF_PREBRIEFING_START,
    DEFAULTS,
    CycleName,
)
from ..learning.extraction import Extractor
from ..storage.records import Records
from .briefing import Briefing
from .compile import Compile
from .cycle import Cycle, Progress, Work
from .digest import Digests
from .discovery import Discovery
from .morning import Morning
from .parts import Parts
from .prebriefing import Prebriefing
from .schedule import Daily, Every, Schedule

_SUNDAY = 6


class Cycles:
    """The coordinators, with the work that each does."""

    def __init__(
        self,
        entry: ConfigEntry,
        parts: Parts,
        *,
        extractor: Extractor,
        digests: Digests,
        automations: Automations,
    ) -> None:
        hass, options = parts.hass, DEFAULTS | entry.options
        self.briefing = Briefing(parts, extractor, digests)
        self.compile = Compile(parts, automations)
        self.morning = Morning(parts, self.briefing, digests)
        self._discovery = Discovery(parts, entry)
        work: dict[CycleName, Work] = {
            CycleName.DISCOVERY: self._discovery,
            CycleName.PREBRIEFING: Prebriefing(parts),
            CycleName.BRIEFING: self.briefing,
            CycleName.COMPILE: self.compile,
            CycleName.MORNING: self.morning,
        }
        schedules = _schedules(options) | {
            CycleName.MORNING: (self.morning, timedelta(hours=1))
        }
        self.progress = Records(hass, "cycles", Progress)
        self.by_name = {
            name: Cycle(
                hass,
                entry,
                name,
                work=work[name],
                schedule=schedule,
                late_by=late_by,
                progress=self.progress,
            )
            for name, (schedule, late_by) in schedules.items()
        }
        self._enabled = [
            cycle
            for name, cycle in self.by_name.items()
            if name in (*options[CONF_CYCLES], CycleName.MORNING)
        ]

    async def async_load(self) -> None:
        """Read what earlier runs left."""
        for records in (
            self.progress,
            self._discovery.records,
            self.briefing.records,
            self.briefing.mentioned,
            self.morning.records,
            self.compile.records,
            self.compile.weeks,
        ):
            await records.async_load()

    async def async_start(self) -> None:
        """Start those that are switched on."""
        for name in (CycleName.PREBRIEFING, CycleName.BRIEFING, CycleName.COMPILE):
            await self.by_name[name].async_skip_past()
        if self._discovery.is_outdated and CycleName.DISCOVERY in self.progress:
            await self.progress.async_note(Progress(id=CycleName.DISCOVERY))
        for cycle in self._enabled:
            cycle.async_start()


def _schedules(
    options: Mapping[str, Any],
) -> dict[CycleName, tuple[Schedule, timedelta]]:
    """Return each cycle's times, and how late it may still run after an outage."""

    def at(key: str) -> time:
        return cv.time(options[key]).replace(second=0)

    step = timedelta(minutes=int(options[CONF_PREBRIEFING_MINUTES]))
    return {
        CycleName.DISCOVERY: (Daily(at(CONF_DISCOVERY_TIME)), timedelta.max),
        CycleName.PREBRIEFING: (
            Every(step, at(CONF_PREBRIEFING_START), at(CONF_PREBRIEFING_END)),
            step,
        ),
        CycleName.BRIEFING: (Daily(at(CONF_BRIEFING_TIME)), timedelta(hours=3)),
        CycleName.COMPILE: (Daily(at(CONF_COMPILE_TIME), _SUNDAY), timedelta(days=6)),
    }
