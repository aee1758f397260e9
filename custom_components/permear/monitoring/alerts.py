"""What was told and what was held back, so that nothing is told twice."""

from collections.abc import Collection, Coroutine, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..house.conditions import is_known
from ..journal import Journal
from ..memory.days import EVENTS
from ..outbox.message import ADMINS, EVERYONE, HOUSEHOLD, Audience, Button, Kind
from ..outbox.outbox import Outbox
from ..records import Records, outdated
from ..timers import Timers
from ..wording import Wording, Words
from .findings import SAME_INCIDENT_WITHIN, Finding, Problem
from .mutes import Mutes

type _Key = tuple[Problem, str, str]

_KEPT_FOR = timedelta(days=7)
_MOST_KEPT = 500
_MOST_LINES = 15
# These are raised and ended by events. The others are there while a look finds them.
_EVENT_DRIVEN = frozenset(
    {Problem.DANGER, Problem.CRITICAL_ERROR, Problem.CONDITION, Problem.THRESHOLD}
)


class Outcome(StrEnum):
    """What became of a finding."""

    SENT = "sent"
    WAITING = "waiting"
    MUTED = "muted"
    DISMISSED = "dismissed"
    """The model judged that it deserves no message."""


_DEALT_WITH = (Outcome.SENT, Outcome.DISMISSED)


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

    @property
    def keys(self) -> list[_Key]:
        """Return what it is known by."""
        return [(self.problem, thing, self.condition) for thing in self.things]

    def as_finding(self) -> Finding:
        """Return it to be judged again."""
        return Finding(
            self.problem,
            tuple(self.things),
            self.name,
            lambda words: self.text[words.language],
            condition=self.condition,
        )


class Alerts:
    """Each change is made in RAM before anything is awaited, which settles any race."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        mutes: Mutes,
        outbox: Outbox,
        journal: Journal,
        wording: Wording,
    ) -> None:
        self.records = Records(hass, "alerts", Alert)
        self._hass = hass
        self._entry = entry
        self._mutes = mutes
        self._outbox = outbox
        self._journal = journal
        self._wording = wording
        self._timers = Timers(hass, entry)
        self._latest: dict[_Key, Alert] = {}
        self._last_id = 0

    async def async_load(self) -> None:
        """Read the stored alerts."""
        await self.records.async_load()
        for alert in sorted(self.records.all(), key=lambda alert: int(alert.id[1:])):
            self._latest |= dict.fromkeys(alert.keys, alert)
            self._last_id = int(alert.id[1:])

    def is_told(self, problem: Problem, thing: str) -> bool:
        """Tell whether an incident that is still going on has been dealt with."""
        alert = self._latest.get((problem, thing, ""))
        return alert is not None and not alert.ended and alert.outcome in _DEALT_WITH

    @callback
    def async_raise(self, finding: Finding) -> None:
        """Send a critical finding now. Keep any other for the next pre-briefing."""
        earlier = self._earlier(finding)
        if earlier and earlier.ended and finding.problem is Problem.DANGER:
            # Flapping is one incident, but a danger that is back to stay is told again.
            again = dt_util.utcnow() + SAME_INCIDENT_WITHIN[finding.problem]
            self._timers.async_set(
                f"{finding.things[0]} {finding.condition}",
                again,
                partial(self.async_raise, finding),
            )
        elif self._is_news(finding):
            if finding.problem.is_critical:
                self._spawn(self.async_send({finding: None}))
            elif not (earlier and earlier.outcome is Outcome.WAITING):
                self.async_hold(finding, Outcome.WAITING)

    @callback
    def async_end(self, problem: Problem, thing: str, condition: str = "") -> None:
        """Note that a problem is over."""
        if (alert := self._latest.get((problem, thing, condition))) is None:
            return
        if problem is Problem.DANGER:
            self._timers.async_cancel(f"{thing} {condition}")
        if not alert.ended:
            self.async_keep(replace(alert, ended=dt_util.utcnow()))

    @callback
    def async_end_conditions(self, *, but: Collection[_Key]) -> None:
        """End the alerts of conditions that are no longer set."""
        for key in [key for key in self._latest if key[2] and key not in but]:
            self.async_end(*key)

    async def async_sift(self, findings: list[Finding]) -> list[Finding]:
        """End what is no longer found, and return what is new and not muted."""
        present = {(f.problem, thing) for f in findings for thing in f.things}
        for alert in self.records.all():
            if not alert.ended and alert.problem not in _EVENT_DRIVEN:
                self._narrow(alert, present)
        held = [
            alert.as_finding()
            for alert in self.records.all()
            if alert.problem in _EVENT_DRIVEN
            and (
                alert.outcome is Outcome.WAITING
                or (alert.outcome is Outcome.MUTED and not alert.ended)
            )
        ]
        new = [
            f
            for f in (*held, *findings)
            if f.is_due and self._is_news(f, reopen=f not in held)
        ]
        await self._async_prune()
        return new

    @callback
    def async_hold(self, finding: Finding, outcome: Outcome) -> Alert:
        """Record what became of a finding."""
        earlier = self._earlier(finding)
        if earlier is None:
            self._last_id += 1
        alert = Alert(
            id=earlier.id if earlier else f"a{self._last_id}",
            problem=finding.problem,
            things=list(finding.things),
            name=finding.name,
            time=dt_util.utcnow(),
            text=self._wording.in_each_language(finding.say),
            outcome=outcome,
            ended=earlier.ended if earlier else None,
            condition=finding.condition,
            is_pressing=finding.is_pressing,
        )
        return self.async_keep(alert)

    @callback
    def async_keep(self, alert: Alert) -> Alert:
        """Store an alert. A full disk must not keep it from going out."""
        if old := self.records.get(alert.id):
            self._unindex(old)
        self._latest |= dict.fromkeys(alert.keys, alert)
        self._spawn(self.records.async_note(alert))
        return alert

    async def async_send(self, worded: Mapping[Finding, str | None]) -> list[Alert]:
        """Send findings, in the model's words or else in fixed ones: one message an audience."""
        sent = []
        for audience in (EVERYONE, HOUSEHOLD, ADMINS):
            lines = {
                f: text
                for f, text in worded.items()
                if _audience_of(f.problem) == audience
            }
            if not lines:
                continue
            alerts = [self.async_hold(finding, Outcome.SENT) for finding in lines]
            message = f"alert_{alerts[0].id}_{dt_util.utcnow():%Y%m%d%H%M%S}"
            sent += [
                self.async_keep(replace(alert, message=message)) for alert in alerts
            ]
            buttons = [Button("irrelevant", message), Button("snooze_alert", message)]
            await self._outbox.async_send(
                Kind.ALERT,
                partial(_compose, lines),
                audience,
                buttons=[] if alerts[0].problem.is_critical else buttons,
                once=message,
            )
        for alert in sent:
            self._journal.async_add(
                EVENTS, type="alert", detail=self.describe(alert, self._wording())
            )
        return sent

    def describe(self, alert: Alert, words: Words) -> str:
        """Say what an alert was about, without any log text."""
        if alert.problem in (Problem.ERROR, Problem.CRITICAL_ERROR):
            return words(f"problem_{alert.problem}", name=alert.name)
        return alert.text[words.language]

    def _earlier(self, finding: Finding) -> Alert | None:
        """Return the record of the same incident."""
        alert = self._latest.get(
            (finding.problem, finding.things[0], finding.condition)
        )
        if alert is None or not set(finding.things) <= set(alert.things):
            return None
        return (
            None if _is_over(alert) and alert.outcome is not Outcome.WAITING else alert
        )

    def _is_news(self, finding: Finding, *, reopen: bool = True) -> bool:
        earlier = self._earlier(finding)
        if earlier and earlier.ended and reopen:
            self.async_keep(replace(earlier, ended=None))
        if earlier and earlier.outcome in _DEALT_WITH:
            is_worse = finding.is_pressing and not earlier.is_pressing
            if earlier.outcome is Outcome.SENT or not is_worse:
                return False
        if not self._mutes.covers(finding):
            return True
        if not (earlier and earlier.outcome is Outcome.MUTED):
            self.async_hold(finding, Outcome.MUTED)
        return False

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

    async def _async_prune(self) -> None:
        over = sorted(
            (a for a in self.records.all() if a.ended), key=lambda alert: alert.time
        )
        old = outdated(over, lambda alert: alert.ended, _KEPT_FOR, _MOST_KEPT)
        for alert in old:
            self._unindex(alert)
        await self.records.async_prune(old)

    def _unindex(self, alert: Alert) -> None:
        for key in alert.keys:
            if key in self._latest and self._latest[key].id == alert.id:
                del self._latest[key]

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._entry.async_create_task(self._hass, work)


def _is_over(alert: Alert) -> bool:
    """Tell whether it ended so long ago that the same problem would be a new incident."""
    within = SAME_INCIDENT_WITHIN[alert.problem]
    return alert.ended is not None and dt_util.utcnow() - alert.ended >= within


def _audience_of(problem: Problem) -> Audience:
    return (
        ADMINS
        if problem.is_for_admins
        else EVERYONE
        if problem.is_critical
        else HOUSEHOLD
    )


def _compose(worded: Mapping[Finding, str | None], words: Words) -> str:
    lines: Iterable[str] = [
        text or finding.say(words)
        for finding, text in list(worded.items())[:_MOST_LINES]
    ]
    if rest := [finding.name for finding in list(worded)[_MOST_LINES:]]:
        lines = [*lines, words("also_found", names=words.names(rest))]
    return "\n".join(dict.fromkeys(lines))
