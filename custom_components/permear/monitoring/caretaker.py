"""The caretaker's parts, put together."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers.event import async_track_time_interval

from ..actions.describe import Describer
from ..actions.runner import Runner
from ..house.causes import Causes
from ..house.entities import Entities
from ..house.roles import Role
from ..journal.journal import Journal
from ..memory.folder import MemoryFolder
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..util.slices import in_slices
from ..util.translations import Translations
from .alerts import Alerts
from .baseline import Baseline
from .changes import ChangeLog
from .dangers import async_watch_dangers
from .dead_rules import DeadRules
from .feedback import Feedback
from .findings import Finding
from .health import Health
from .monitors import Monitors
from .mutes import Mutes
from .observer import ObserverParts, Observers
from .owners import Actors
from .roles import Roles
from .scan import Scanner

_AT_A_TIME = 50
_LOOK_EVERY = timedelta(minutes=5)


class Caretaker:
    """The parts that watch the house. They find, sift and tell, with no model."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        folder: MemoryFolder,
        journal: Journal,
        household: Household,
        entities: Entities,
        causes: Causes,
        describer: Describer,
        runner: Runner,
        own_automations: Callable[[], Iterable[str]],
        outbox: Outbox,
        translations: Translations,
    ) -> None:
        self.actors = Actors(household, outbox)
        self.monitors = Monitors(hass, entry, folder, entities)
        self.baseline = Baseline(hass, journal)
        self.roles = Roles(hass, entry, self.monitors, self.baseline)
        self.health = Health(
            hass,
            entry,
            entities=entities,
            roles=self.roles,
            runner=runner,
            own_automations=own_automations,
        )
        self.mutes = Mutes(hass, entry, folder, translations)
        self.alerts = Alerts(
            hass,
            entry,
            household=household,
            mutes=self.mutes,
            outbox=outbox,
            journal=journal,
            translations=translations,
        )
        self.feedback = Feedback(
            entry,
            alerts=self.alerts,
            mutes=self.mutes,
            owners=self.actors,
            outbox=outbox,
            translations=translations,
        )
        self._hass = hass
        self._entry = entry
        self._entities = entities
        self._scanner = Scanner(
            hass,
            entry,
            entities=entities,
            describer=describer,
            baseline=self.baseline,
            roles=self.roles,
        )
        self._looking = asyncio.Lock()
        self._dead_rules = DeadRules(hass, entry, self.monitors, translations)
        log = ChangeLog(hass, entry, journal, entities, causes)
        self._observers = Observers(
            entry,
            self.monitors,
            ObserverParts(
                hass, entities, describer, log, self.baseline, self.alerts, self.roles
            ),
        )

    async def async_load(self) -> None:
        """Read what was told and muted."""
        await self.mutes.async_load()
        await self.alerts.incidents.async_load()

    async def async_start(self) -> None:
        """Begin to watch."""
        async_watch_dangers(
            self._hass,
            self._entry,
            entities=self._entities,
            roles=self.roles,
            errors=self.health.errors,
            alerts=self.alerts,
        )
        self._observers.async_start()
        await self.alerts.async_start()
        await self.health.async_start()
        self._entry.async_on_unload(
            async_track_time_interval(
                self._hass, self._async_tick, _LOOK_EVERY, cancel_on_shutdown=True
            )
        )

    async def async_news(self) -> list[Finding]:
        """Look round, and return what is neither told nor muted."""
        await self.mutes.async_lift_ended()
        await self.health.async_refresh()
        async with self._looking:
            await self._dead_rules.async_check()
            findings = await self._async_scan()
            return await self.alerts.async_sift(
                [*findings, *self.health.findings(self.alerts.is_told)]
            )

    async def async_cast(self) -> list[tuple[State, Role]]:
        """Return each monitored entity with its role."""
        watched = [monitor.entity_id for monitor in self.monitors.watched()]
        await self.baseline.async_prepare(watched)
        cast: list[tuple[State, Role]] = []
        async for some in in_slices(watched, _AT_A_TIME):
            cast += (
                (s, self.roles.of(s)) for s in map(self._hass.states.get, some) if s
            )
        return cast

    @callback
    def _async_tick(self, _: datetime) -> None:
        self._entry.async_create_task(self._hass, self._async_look(), "look")

    async def _async_look(self) -> None:
        """Tell what is urgent, at any hour."""
        async with self._looking:
            await self.alerts.async_send_urgent(await self._async_scan())
            await self._dead_rules.async_check_if_edited()

    async def _async_scan(self) -> list[Finding]:
        findings = await self._scanner.async_findings(
            [*self._observers.by_entity.values()]
        )
        self.baseline.frozen = frozenset(
            entity_id
            for finding in findings
            if finding.is_due or self.alerts.is_told(finding.problem, finding.things[0])
            for entity_id in finding.at_fault
        )
        return findings
