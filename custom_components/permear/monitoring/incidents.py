"""The record of each incident: when it began, what became of it and when it ended."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..house.conditions import is_known
from ..storage.records import Records, outdated
from ..util.translations import Translations
from .findings import SAME_INCIDENT_WITHIN, Finding, Problem

type Key = tuple[Problem, str, str]

_KEPT_FOR = timedelta(days=7)
_MOST_KEPT = 500


class Outcome(StrEnum):
    """What became of a finding."""

    SENT = "sent"
    WAITING = "waiting"
    MUTED = "muted"
    DISMISSED = "dismissed"
    """The model judged that it deserves no message."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Alert:
    """One incident. It covers its things until it has ended."""

    id: str
    problem: Problem
    things: list[str]
    name: str
    time: datetime
    text: dict[str, str]
    """In each language."""
    outcome: Outcome
    message: str | None = None
    """Shared by the alerts that went out together."""
    ended: datetime | None = None
    condition: str = ""
    is_pressing: bool = False
    owners: list[str] = field(default_factory=list)
    told: dict[str, datetime] = field(default_factory=dict)
    """When each listener was last sent it."""
    withheld: list[str] = field(default_factory=list)
    """The listeners that are told when their mute ends, if it still holds then."""
    unseen_since: datetime | None = None
    """Since when nobody knows whether a danger still holds."""
    rings: int = 0
    """How often a danger has rung, the last time at `rang`."""
    rang: datetime | None = None
    came_back: bool = False
    """It cleared and tripped again since it last rang."""
    acknowledged: bool = False
    is_closed: bool = False
    """Everyone was told that a danger is over, or that its sensor went silent."""

    @property
    def keys(self) -> list[Key]:
        """Return what it is known by."""
        return [(self.problem, thing, self.condition) for thing in self.things]

    @property
    def is_over(self) -> bool:
        """Tell whether it ended so long ago that the same problem is a new incident."""
        within = SAME_INCIDENT_WITHIN[self.problem]
        return self.ended is not None and dt_util.utcnow() - self.ended >= within

    def as_finding(self) -> Finding:
        """Return it to be judged again."""
        return Finding(
            self.problem,
            tuple(self.things),
            self.name,
            lambda words: words.pick(self.text),
            condition=self.condition,
            is_pressing=self.is_pressing,
            owners=tuple(self.owners),
        )


class Incidents:
    """The stored alerts. Each change is made in RAM at once, which settles any race."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, translations: Translations
    ) -> None:
        self.records = Records(hass, "alerts", Alert)
        self._hass = hass
        self._entry = entry
        self._translations = translations
        self._latest: dict[Key, Alert] = {}
        self._last_id = 0
        entry.async_on_unload(self._async_look_away)
        entry.async_on_unload(
            hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_look_away)
        )

    async def async_load(self) -> None:
        """Read the stored alerts."""
        await self.records.async_load()
        for alert in sorted(self.records.all(), key=lambda alert: int(alert.id[1:])):
            self._latest |= dict.fromkeys(alert.keys, alert)
            self._last_id = int(alert.id[1:])
        # After a power cut, all that is certain is that it held when it was told.
        for alert in self._dangers_in_sight():
            self.async_keep(replace(alert, unseen_since=alert.time))

    @callback
    def async_latest(self, key: Key) -> Alert | None:
        """Return the last alert of a key. A danger that was unseen too long has ended."""
        alert = self._latest.get(key)
        if alert and alert.unseen_since:
            ended = replace(alert, ended=alert.unseen_since, unseen_since=None)
            if ended.is_over:
                return self.async_keep(ended)
        return alert

    @callback
    def async_earlier(self, finding: Finding) -> Alert | None:
        """Return the record of the same incident."""
        alert = self.async_latest(
            (finding.problem, finding.things[0], finding.condition)
        )
        if alert is None or not set(finding.things) <= set(alert.things):
            return None
        return None if alert.is_over and alert.outcome is not Outcome.WAITING else alert

    @callback
    def async_hold(self, finding: Finding, outcome: Outcome) -> Alert:
        """Record what became of a finding."""
        earlier = self.async_earlier(finding)
        if earlier is None:
            self._last_id += 1
        alert = Alert(
            id=earlier.id if earlier else f"a{self._last_id}",
            rings=earlier.rings if earlier else 0,
            acknowledged=bool(earlier and earlier.acknowledged),
            problem=finding.problem,
            things=list(finding.things),
            name=finding.name,
            time=dt_util.utcnow(),
            text=self._translations.in_each_language(finding.say),
            outcome=outcome,
            message=earlier.message if earlier else None,
            ended=earlier.ended if earlier else None,
            condition=finding.condition,
            is_pressing=finding.is_pressing,
            owners=list(finding.owners),
            told=earlier.told if earlier else {},
            unseen_since=earlier.unseen_since if earlier else None,
        )
        return self.async_keep(alert)

    @callback
    def async_keep(self, alert: Alert) -> Alert:
        """Store an alert. A full disk must not keep it from going out."""
        if old := self.records.get(alert.id):
            self._unindex(old)
        for key in alert.keys:
            if key not in self._latest or self._latest[key].time <= alert.time:
                self._latest[key] = alert
        self._entry.async_create_task(self._hass, self.records.async_note(alert))
        return alert

    @callback
    def async_forget(self, alert: Alert) -> None:
        """Have the same problem count as a new incident from now on."""
        self._unindex(alert)

    @callback
    def async_end(self, key: Key) -> None:
        """Note that a problem is over."""
        if (alert := self.async_latest(key)) and not alert.ended:
            self.async_keep(replace(alert, ended=dt_util.utcnow(), unseen_since=None))

    @callback
    def async_lose_sight(self, key: Key) -> bool:
        """Note that a danger's entity is silent. Tell whether the danger held till now."""
        alert = self._latest.get(key)
        if alert is None or alert.ended:
            return False
        if not alert.unseen_since:
            self.async_keep(replace(alert, unseen_since=dt_util.utcnow()))
        return True

    def conditions(self, *, but: Collection[Key]) -> list[Key]:
        """Return the keys of alerts that come from conditions."""
        return [key for key in self._latest if key[2] and key not in but]

    @callback
    def async_narrow(
        self, findings: list[Finding], problems: Collection[Problem]
    ) -> list[Alert]:
        """End and return the alerts of some problems that a look no longer finds."""
        present = {(f.problem, thing) for f in findings for thing in f.things}
        going_on = []
        for alert in self.records.all():
            if alert.unseen_since:
                self.async_latest(
                    alert.keys[0]
                )  # A danger that is long unseen ends too.
            elif not alert.ended and alert.problem in problems:
                going_on.append(alert.id)
                self._narrow(alert, present)
        return [
            alert for alert_id in going_on if (alert := self.records[alert_id]).ended
        ]

    async def async_prune(self) -> None:
        """Delete alerts that ended long ago."""
        over = sorted(
            (a for a in self.records.all() if a.ended), key=lambda alert: alert.time
        )
        old = outdated(over, lambda alert: alert.ended, _KEPT_FOR, _MOST_KEPT)
        for alert in old:
            self._unindex(alert)
        await self.records.async_prune(old)

    def _narrow(self, alert: Alert, present: set[tuple[Problem, str]]) -> None:
        """End an alert once all its things are well. Until then, one that relapses is no news."""
        if not any(
            (alert.problem, thing) in present or self._is_unsure(alert, thing)
            for thing in alert.things
        ):
            self.async_keep(replace(alert, ended=dt_util.utcnow()))
        elif dt_util.utcnow() - alert.time >= SAME_INCIDENT_WITHIN[alert.problem]:
            left = [t for t in alert.things if (alert.problem, t) in present]
            if left and left != alert.things:
                self.async_keep(replace(alert, things=left))

    def _is_unsure(self, alert: Alert, thing: str) -> bool:
        """Tell whether a thing is silent: a flat battery that is has not been replaced."""
        state = self._hass.states.get(thing)
        return (
            alert.problem is not Problem.OUTAGE
            and state is not None
            and not is_known(state)
        )

    def _dangers_in_sight(self) -> list[Alert]:
        return [
            alert
            for alert in self.records.all()
            if alert.problem is Problem.DANGER
            and not (alert.ended or alert.unseen_since)
        ]

    async def _async_look_away(self, _: Event | None = None) -> None:
        for alert in self._dangers_in_sight():
            await self.records.async_note(replace(alert, unseen_since=dt_util.utcnow()))

    def _unindex(self, alert: Alert) -> None:
        for key in alert.keys:
            if key in self._latest and self._latest[key].id == alert.id:
                del self._latest[key]
