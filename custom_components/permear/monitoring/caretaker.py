"""The caretaker's parts, put together."""

from collections.abc import Callable, Iterable

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..actions.describe import Describer
from ..actions.runner import Runner
from ..house.causes import Causes
from ..house.entities import Entities
from ..journal.journal import Journal
from ..memory.folder import MemoryFolder
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..util.translations import Translations
from .alerts import Alerts
from .baseline import Baseline
from .changes import ChangeLog
from .dangers import async_watch_dangers
from .feedback import Feedback
from .findings import Finding
from .health import Health
from .monitors import Monitors
from .mutes import Mutes
from .observer import ObserverParts, Observers
from .owners import Actors
from .scan import Scan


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
        self.health = Health(hass, entry, entities, runner, own_automations)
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
        self._baseline = Baseline(journal)
        log = ChangeLog(hass, entry, journal, entities, causes)
        self._observers = Observers(
            entry,
            self.monitors,
            ObserverParts(hass, entities, describer, log, self._baseline, self.alerts),
        )

    async def async_load(self) -> None:
        """Read what was told and muted."""
        await self.mutes.async_load()
        await self.alerts.incidents.async_load()

    async def async_start(self) -> None:
        """Begin to watch."""
        async_watch_dangers(
            self._hass, self._entry, self._entities, self.health.errors, self.alerts
        )
        self._observers.async_start()
        await self.alerts.async_start()
        await self.health.async_start()

    async def async_news(self) -> list[Finding]:
        """Look round, and return what is neither told nor muted."""
        await self.mutes.async_lift_ended()
        await self.health.async_refresh()
        scan = Scan(self._hass, self._entities, self._baseline)
        findings = await scan.async_findings(self._observers.by_entity.values())
        return await self.alerts.async_sift(
            [*findings, *self.health.findings(self.alerts.is_told)]
        )
