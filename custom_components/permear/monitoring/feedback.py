"""Turns "that's irrelevant" into a mute of exactly what was meant."""

from dataclasses import replace
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..outbox.message import Press
from ..outbox.outbox import Outbox
from ..text import name_key, shorten
from ..wording import Wording
from .alerts import Alert, Alerts, Outcome
from .mutes import HOUSEHOLD_PROFILE, Mute, Mutes, keys_of

_SNOOZE = timedelta(hours=2)


class Feedback:
    """Finds the alert that a person means, and answers the buttons under alerts."""

    def __init__(
        self, alerts: Alerts, mutes: Mutes, outbox: Outbox, wording: Wording
    ) -> None:
        self._alerts = alerts
        self._mutes = mutes
        self._wording = wording
        outbox.on_press |= {
            "irrelevant": self._async_irrelevant,
            "snooze_alert": self._async_snooze,
        }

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

    def meant(self, said: str | None, *, is_admin: bool) -> list[Alert]:
        """Return the alert with an id or a name, or else those of the last message."""
        alerts = self.visible(is_admin=is_admin)
        if said is None:
            last = next((alert.message for alert in alerts if alert.message), "")
            found = [alert for alert in alerts if alert.message == last]
        else:
            named = self.named(said, is_admin=is_admin)
            found = [a for a in alerts if a.id in (said.lower(), f"a{said}")] or (
                [named] if named else []
            )
        if not found:
            recent = ", ".join(f"{alert.id} ({alert.name})" for alert in alerts[:8])
            raise RefusedError("alert_unknown", alerts=recent or "-")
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

    def exact_mute(
        self, alerts: list[Alert], user_id: str | None, *, is_admin: bool
    ) -> Mute:
        """Return the mute of these alerts and no others."""
        if not is_admin and any(
            a.problem.is_critical or a.problem.is_for_admins for a in alerts
        ):
            raise RefusedError("critical_needs_admin")
        words = self._wording()
        return Mute(
            text=shorten(
                "; ".join(words(f"problem_{a.problem}", name=a.name) for a in alerts),
                200,
            ),
            profile=user_id or HOUSEHOLD_PROFILE,
            by_admin=is_admin,
            alerts=[key for alert in alerts for key in keys_of(alert.as_finding())],
        )

    async def _async_irrelevant(self, message: str, press: Press) -> str:
        mute, _ = await self._async_pressed(message, press, None)
        return press.words("muted", what=mute.text)

    async def _async_snooze(self, message: str, press: Press) -> str:
        until = dt_util.utcnow() + _SNOOZE
        _, alerts = await self._async_pressed(message, press, until)
        for alert in alerts:  # So that it is told again, if it is still so by then.
            self._alerts.async_keep(
                replace(self._alerts.records[alert.id], outcome=Outcome.MUTED)
            )
        return press.words("snoozed_until", time=press.words.when(until))

    async def _async_pressed(
        self, message: str, press: Press, until: datetime | None
    ) -> tuple[Mute, list[Alert]]:
        if not (
            alerts := [a for a in self._alerts.records.all() if a.message == message]
        ):
            raise RefusedError("button_outdated")
        user = press.user
        mute = self.exact_mute(
            alerts, user.id if user else None, is_admin=bool(user and user.is_admin)
        )
        # A snooze must not cut a longer mute short.
        if not (
            until and all(self._mutes.covers(alert.as_finding()) for alert in alerts)
        ):
            mute = await self._mutes.async_add(replace(mute, until=until))
        return mute, alerts
