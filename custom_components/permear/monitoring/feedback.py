"""Turns "that's irrelevant" into a mute of exactly what was meant."""

from dataclasses import replace
from datetime import datetime, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..outbox.message import Press
from ..outbox.outbox import Outbox
from ..util.text import name_key, shorten
from ..util.translations import Translations
from .alerts import Alerts
from .incidents import Alert
from .mutes import Mute, Mutes, keys_of
from .owners import GUESTS, Actor, Actors

_SNOOZE = timedelta(hours=2)
_RECENT = timedelta(days=1)
_MOST_OFFERED = 8


class Feedback:
    """The handler of what people say of alerts, in words or with a button."""

    def __init__(
        self,
        entry: ConfigEntry,
        *,
        alerts: Alerts,
        mutes: Mutes,
        owners: Actors,
        outbox: Outbox,
        translations: Translations,
    ) -> None:
        self._alerts = alerts
        self._mutes = mutes
        self._owners = owners
        self._translations = translations
        entry.async_on_unload(
            outbox.register_buttons(
                {
                    "irrelevant": self._async_irrelevant,
                    "snooze_alert": self._async_snooze,
                }
            )
        )

    def visible(self, *, is_admin: bool) -> list[Alert]:
        """Return the alerts that someone may know of, newest first."""
        alerts = (
            a
            for a in self._alerts.records.all()
            if is_admin or not a.problem.is_for_admins
        )
        return sorted(
            alerts, key=lambda alert: (alert.time, int(alert.id[1:])), reverse=True
        )

    def last_sent(self, actor: Actor) -> list[Alert]:
        """Return the alerts of the last message that someone was sent."""
        sent = [
            (time, alert)
            for alert in self.visible(is_admin=actor.is_admin)
            if (time := _sent_to(alert, actor))
        ]
        if not sent:
            return []
        latest, last = max(sent, key=lambda pair: pair[0])
        return [
            alert
            for time, alert in sent
            if alert.message == last.message and latest - time < timedelta(minutes=1)
        ]

    def meant(self, said: str | None, actor: Actor) -> Alert:
        """Return the alert with an id or a name, or else the one that "that" can mean."""
        alerts = self.visible(is_admin=actor.is_admin)
        if said is None:
            return self._obvious(actor, alerts)
        found = next(
            (a for a in alerts if a.id in (said.lower(), f"a{said}")), None
        ) or self.named(said, is_admin=actor.is_admin)
        if found is None:
            raise RefusedError("alert_unknown", alerts=_offer(alerts))
        return found

    def named(self, name: str, *, is_admin: bool) -> Alert | None:
        """Return the last alert about a name or an entity id."""
        alerts = self.visible(is_admin=is_admin)
        return next(
            (
                a
                for a in alerts
                if name_key(name) == name_key(a.name) or [name] == a.things
            ),
            None,
        )

    def exact_mute(self, alerts: list[Alert]) -> Mute:
        """Return the mute of these alerts and no others."""
        words = self._translations()
        return Mute(
            text=shorten(
                "; ".join(words(f"problem_{a.problem}", name=a.name) for a in alerts),
                200,
            ),
            alerts=[key for alert in alerts for key in keys_of(alert.as_finding())],
        )

    def _obvious(self, actor: Actor, alerts: list[Alert]) -> Alert:
        if not alerts:
            raise RefusedError("alert_unknown", alerts="-")
        last, since = self.last_sent(actor), dt_util.utcnow() - _RECENT
        recent = [a for a in last if (_sent_to(a, actor) or since) > since]
        is_critical = any(alert.problem.is_critical for alert in recent)
        if is_critical and not actor.is_admin:
            raise RefusedError("critical_needs_admin")
        if is_critical or len(recent) != 1:
            raise RefusedError("alert_which", alerts=_offer(recent or alerts))
        return recent[0]

    async def _async_irrelevant(self, subject: str, press: Press) -> str:
        actor, words = await self._owners.async_presser(press), press.words
        mute = self.exact_mute(self._pressed(subject))
        await self._mutes.async_add(mute, actor)
        name = actor.member.name if actor.member else words("mute_for_shared")
        return words("muted_for", name=name, what=mute.text)

    async def _async_snooze(self, subject: str, press: Press) -> str:
        actor, alerts = await self._owners.async_presser(press), self._pressed(subject)
        until = dt_util.utcnow() + _SNOOZE
        mute = replace(self.exact_mute(alerts), until=until)
        # A snooze must not cut a longer mute short.
        if not any(
            old.holds_for(actor)
            and old.subject == mute.subject
            and (old.until or until) >= until
            for old in self._mutes.current()
        ):
            await self._mutes.async_add(mute, actor)
        await self._alerts.async_withhold(alert.id for alert in alerts)
        return press.words("snoozed_until", time=press.words.when(until))

    def _pressed(self, subject: str) -> list[Alert]:
        """Return a button's alert. One of an earlier release names a whole message."""
        alerts = [
            alert
            for alert in self._alerts.records.all()
            if subject in (alert.id, alert.message) and not alert.problem.is_critical
        ]
        if not alerts:
            raise RefusedError("button_outdated")
        return alerts


def _sent_to(alert: Alert, actor: Actor) -> datetime | None:
    """Return when someone last got an alert. An unknown speaker may be anybody."""
    listeners = (actor.key, GUESTS) if actor.member else alert.told
    times = (time for listener, time in alert.told.items() if listener in listeners)
    return max(times, default=None)


def _offer(alerts: list[Alert]) -> str:
    return ", ".join(f"{a.id} ({a.name})" for a in alerts[:_MOST_OFFERED]) or "-"
