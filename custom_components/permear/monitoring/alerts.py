"""Tells each person of an incident once, unless they have muted it."""

from collections import defaultdict
from collections.abc import Collection, Coroutine, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ..journal.entries import Event
from ..journal.journal import Journal
from ..outbox.message import (
    ADMINS,
    HOUSEHOLD,
    Audience,
    Button,
    Kind,
    Urgency,
)
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..util.timers import Timers
from ..util.translations import Translations, Words
from .alarms import Alarms
from .findings import Finding, Problem
from .incidents import Alert, Incidents, Key, Outcome
from .mutes import Mutes
from .reach import Listeners, Reach

type Worded = Mapping[str, str]
"""The model's words for a finding, by language."""
type _Line = tuple[Alert, Worded | None]
"""An alert, with the model's words for it."""

_MOST_LINES = 15
_TEST_TRIED_FOR = timedelta(minutes=5)


class Alerts:
    """The sender of alerts. It decides which findings are news, and for whom."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        household: Household,
        mutes: Mutes,
        outbox: Outbox,
        journal: Journal,
        translations: Translations,
    ) -> None:
        self.incidents = Incidents(hass, entry, translations)
        self.records = self.incidents.records
        self._hass = hass
        self._entry = entry
        self._household = household
        self._mutes = mutes
        self._outbox = outbox
        self._journal = journal
        self._translations = translations
        self._timers = Timers(hass, entry)
        self._alarms = Alarms(
            hass,
            entry,
            incidents=self.incidents,
            household=household,
            outbox=outbox,
            listeners=self.async_listeners,
        )

    async def async_start(self) -> None:
        """Follow the mutes, so that a critical alert comes back when its mute ends."""
        self._entry.async_on_unload(
            self._mutes.register_listener(lambda: self._spawn(self._async_review()))
        )
        self._alarms.async_start()
        await self._async_review()

    async def async_listeners(self) -> Listeners:
        """Return who can be told now."""
        members = await self._household.async_members()
        return Listeners(members, self._mutes, self._outbox.routes)

    def is_told(self, problem: Problem, thing: str) -> bool:
        """Tell whether an incident that is still going on has been dealt with."""
        alert = self.incidents.async_latest((problem, thing, ""))
        return (
            alert is not None
            and not alert.ended
            and alert.outcome in (Outcome.SENT, Outcome.DISMISSED)
        )

    @callback
    def async_raise(self, finding: Finding) -> None:
        """Send a finding now that is critical or was asked for. Keep any other for the next pre-briefing."""
        earlier = self.incidents.async_earlier(finding)
        if earlier is None:
            self.incidents.async_hold(finding, Outcome.WAITING)
        elif earlier.is_closed:
            # Everyone has heard that it was over, so this is a new alarm.
            self.incidents.async_end(earlier.keys[0])
            self.incidents.async_forget(earlier)
            self.incidents.async_hold(finding, Outcome.WAITING)
        else:
            self._reopen(earlier, finding)
        self._spawn(self._async_take(finding))

    @callback
    def async_end(self, problem: Problem, thing: str, condition: str = "") -> None:
        """Note that a problem is over."""
        self.incidents.async_end(key := (problem, thing, condition))
        self._alarms.async_follow(key)

    @callback
    def async_lose_sight(self, key: Key) -> bool:
        """Note that a danger's entity is silent. Tell whether the danger held till now."""
        held = self.incidents.async_lose_sight(key)
        self._alarms.async_follow(key)
        return held

    async def async_test(self, name: str) -> None:
        """Ring as a danger would, so that a family can check their phones."""
        await self._outbox.async_send(
            Kind.ALERT,
            lambda words: words("test_alert", name=name),
            HOUSEHOLD,
            Urgency.CRITICAL,
            tried_until=dt_util.utcnow() + _TEST_TRIED_FOR,
        )

    @callback
    def async_end_conditions(self, *, but: Collection[Key]) -> None:
        """End the alerts of conditions that are no longer set."""
        for key in self.incidents.conditions(but=but):
            self.async_end(*key)

    async def async_sift(self, findings: list[Finding]) -> list[Finding]:
        """End what is no longer found, and return what somebody has yet to hear of."""
        listeners = await self.async_listeners()
        await self._async_narrow(
            findings, [p for p in Problem if not p.is_event_driven], listeners
        )
        due = [finding for finding in findings if finding.is_due]
        for finding in due:
            if earlier := self.incidents.async_earlier(finding):
                self._reopen(earlier, finding)
        held = [
            alert.as_finding()
            for alert in self.records.all()
            if _is_held(alert)
            and (alert.problem.is_event_driven or _is_told_outage(alert))
        ]
        new = [f for f in (*held, *due) if self._owed(f, listeners)]
        await self.incidents.async_prune()
        return new

    async def async_send_urgent(self, findings: list[Finding]) -> None:
        """Take in a scan between pre-briefings, and send what cannot wait for one."""
        listeners = await self.async_listeners()
        await self._async_narrow(
            findings, [p for p in Problem if p.is_found_by_scan], listeners
        )
        await self.async_send(
            dict.fromkeys(f for f in findings if f.is_due and f.is_pressing)
        )

    async def _async_narrow(
        self, findings: list[Finding], problems: list[Problem], listeners: Listeners
    ) -> None:
        """End what is no longer found. Whoever heard of a serious fault hears that it is over."""
        for alert in self.incidents.async_narrow(findings, problems):
            was_told = alert.problem.is_serious and alert.outcome is Outcome.SENT
            if was_told and (reach := listeners.reach(alert.as_finding())):
                await self._outbox.async_send(
                    Kind.ALERT,
                    partial(_say_over, alert),
                    HOUSEHOLD,
                    Urgency.URGENT
                    if alert.problem is Problem.STILLNESS
                    else Urgency.ORDINARY,
                    routes=reach.routes,
                )

    async def async_send(self, worded: Mapping[Finding, Worded | None]) -> list[Alert]:
        """Send findings, in the model's words or else in fixed ones.

        Those that go to the same places make one message.
        """
        listeners, batch = await self.async_listeners(), ulid_now()
        groups: dict[tuple[Audience, Urgency, tuple[str, ...]], list[_Line]] = (
            defaultdict(list)
        )
        sent = []
        for finding, text in worded.items():
            if not (reach := self._owed(finding, listeners)):
                continue
            sent.append(alert := self._note_sent(finding, reach, batch))
            if (urgency := _urgency_of(finding)) is Urgency.CRITICAL:
                await self._alarms.async_ring(alert, reach.routes)
            else:
                audience = ADMINS if finding.problem.is_for_admins else HOUSEHOLD
                groups[audience, urgency, reach.routes].append((alert, text))
        for (audience, urgency, routes), lines in groups.items():
            await self._outbox.async_send(
                Kind.ALERT,
                partial(_compose, lines),
                audience,
                urgency,
                buttons=_buttons([alert for alert, _ in lines[:_MOST_LINES]]),
                routes=routes,
            )
        for alert in (alert for alert in sent if not alert.problem.is_for_admins):
            self._journal.async_add(
                Event(type="alert", detail=self.describe(alert, self._translations()))
            )
        return sent

    async def async_withhold(self, alert_ids: Iterable[str]) -> None:
        """Have alerts told again to whoever has muted them, once that mute ends."""
        listeners = await self.async_listeners()
        for alert in filter(None, map(self.records.get, alert_ids)):
            withheld = listeners.silenced(alert.as_finding()).union(alert.withheld)
            if withheld != set(alert.withheld) and not alert.is_over:
                self.incidents.async_keep(replace(alert, withheld=sorted(withheld)))

    def describe(self, alert: Alert, words: Words) -> str:
        """Say what an alert was about, without any log text."""
        if alert.problem in (Problem.ERROR, Problem.CRITICAL_ERROR):
            return words(f"problem_{alert.problem}", name=alert.name)
        return words.pick(alert.text)

    async def _async_take(self, finding: Finding) -> None:
        if finding.problem.is_critical or finding.is_asked_for:
            await self.async_send({finding: None})
        else:
            self._owed(finding, await self.async_listeners())

    async def _async_review(self) -> None:
        """Tell of the dangers that outlasted their mutes, and wait for the next to end."""
        if ends := [
            m.until for m in self._mutes.current() if m.is_critical and m.until
        ]:
            self._timers.async_set("mutes", min(ends), self._async_review)
        await self.async_withhold(
            [alert.id for alert in self.records.all() if alert.problem.is_critical]
        )
        held = (a for a in self.records.all() if a.problem.is_critical and _is_held(a))
        await self.async_send(dict.fromkeys(alert.as_finding() for alert in held))

    def _reopen(self, alert: Alert, finding: Finding) -> None:
        seen = replace(
            alert,
            ended=None,
            unseen_since=None,
            owners=list(finding.owners),
            came_back=alert.came_back or bool(alert.ended and alert.rang),
        )
        if seen != alert:
            self.incidents.async_keep(seen)
            self._alarms.async_follow(seen.keys[0])

    def _owed(self, finding: Finding, listeners: Listeners) -> Reach | None:
        """Return where a finding has yet to go. One that all have muted is noted as such."""
        earlier = self.incidents.async_earlier(finding)
        outcome = earlier.outcome if earlier else None
        if earlier and outcome is Outcome.SENT:
            if not earlier.withheld:
                return None
            return listeners.reach(finding, only=earlier.withheld)
        is_worse = earlier and finding.is_pressing and not earlier.is_pressing
        if outcome is Outcome.DISMISSED and not (is_worse or finding.is_asked_for):
            return None
        if (reach := listeners.reach(finding)) is None and outcome is not Outcome.MUTED:
            self.incidents.async_hold(finding, Outcome.MUTED)
        return reach

    def _note_sent(self, finding: Finding, reach: Reach, batch: str) -> Alert:
        alert = self.incidents.async_hold(finding, Outcome.SENT)
        return self.incidents.async_keep(
            replace(
                alert,
                message=batch,
                told=alert.told | dict.fromkeys(reach.told, alert.time),
                withheld=sorted(reach.withheld),
            )
        )

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._entry.async_create_task(self._hass, work)


def _say_over(alert: Alert, words: Words) -> str:
    return words(f"over_{alert.problem}", name=alert.name)


def _is_held(alert: Alert) -> bool:
    """Tell whether somebody may have yet to hear of an alert."""
    if alert.outcome is Outcome.WAITING:
        return True
    is_muted = alert.outcome is Outcome.MUTED or bool(alert.withheld)
    return is_muted and not (alert.ended or alert.unseen_since)


def _is_told_outage(alert: Alert) -> bool:
    """Tell whether a look leaves an alert out, as it does with devices that were told."""
    return alert.problem is Problem.OUTAGE and alert.outcome is Outcome.SENT


def _urgency_of(finding: Finding) -> Urgency:
    if finding.problem is Problem.DANGER:
        return Urgency.CRITICAL
    if finding.is_asked_for:
        return Urgency.ASKED
    return Urgency.URGENT if finding.is_pressing else Urgency.ORDINARY


def _buttons(alerts: list[Alert]) -> list[Button]:
    return [
        Button(verb, alert.id, alert.name if len(alerts) > 1 else None)
        for alert in alerts
        if not alert.problem.is_critical
        for verb in ("irrelevant", "snooze_alert")
    ]


def _compose(worded: list[_Line], words: Words) -> str:
    lines = [
        (text or {}).get(words.language) or words.pick(alert.text)
        for alert, text in worded[:_MOST_LINES]
    ]
    if rest := [alert.name for alert, _ in worded[_MOST_LINES:]]:
        lines.append(words("also_found", names=words.names(rest)))
    return "\n".join(dict.fromkeys(lines))
