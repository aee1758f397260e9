"""Keeps in sight what no channel carries: in the sidebar, or for admins in Repairs."""

from collections.abc import Callable
from datetime import timedelta

from homeassistant.components import persistent_notification
from homeassistant.components.persistent_notification import Notification, UpdateType
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..const import DOMAIN, NAME
from ..people.household import Household, member_with
from ..util.repairs import Issues
from ..util.text import as_code, as_markdown
from ..util.translations import Translations
from .channels import NOTIFICATION
from .message import OVERDUE_AFTER_ROUNDS, Kind, Message, Urgency
from .routes import Routes

_SHOWN_FOR = timedelta(days=1)
_WAITING = f"{DOMAIN}_waiting_"


class Sidebar:
    """The notifications and repairs that the stored messages call for.

    Home Assistant forgets notifications at a restart, so they are made from the messages.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        household: Household,
        routes: Routes,
        translations: Translations,
        on_dismiss: Callable[[str], None],
    ) -> None:
        self._hass = hass
        self._household = household
        self._routes = routes
        self._translations = translations
        self._on_dismiss = on_dismiss
        self._shown: dict[str, tuple[str, str]] = {}
        self._failing = Issues(hass, "delivery_failed")
        self._for_admins = Issues(hass, "message_for_admins", most=10)
        entry.async_on_unload(
            persistent_notification.async_register_callback(hass, self._async_changed)
        )

    async def async_show(self, messages: list[Message]) -> None:
        """Show exactly what these messages call for."""
        self._show_repairs(messages)
        members, wanted = await self._household.async_members(), {}
        for message in filter(_belongs_in_sidebar, messages):
            if await self._routes.async_may_show(message.audience):
                wanted[message.tag or message.id] = message.id, message.text
            elif member := member_with(members, message.audience.member):
                words = self._translations(member.language)
                text = words("private_message_waiting", name=member.name)
                wanted[f"{_WAITING}{member.key}"] = message.id, text
        before, self._shown = self._shown, wanted
        for key in before.keys() - wanted.keys():
            persistent_notification.async_dismiss(self._hass, key)
        for key, (message_id, text) in wanted.items():
            if before.get(key) != (message_id, text):
                persistent_notification.async_create(
                    self._hass, as_markdown(text), NAME, key
                )

    @callback
    def _async_changed(
        self, kind: UpdateType, changed: dict[str, Notification]
    ) -> None:
        # Anyone can dismiss the notice of a private message, so that leaves the message.
        for key in changed:
            if (
                kind is UpdateType.REMOVED
                and key in self._shown
                and not key.startswith(_WAITING)
            ):
                self._on_dismiss(key)

    def _show_repairs(self, messages: list[Message]) -> None:
        since = dt_util.utcnow() - _SHOWN_FOR
        recent = [message for message in messages if message.time > since]
        failing: dict[str, str] = {}
        for delivery in (d for message in recent for d in message.deliveries):
            if delivery.sent_by or delivery.rounds >= OVERDUE_AFTER_ROUNDS:
                failing |= delivery.errors
            failing.pop(delivery.sent_by or "", None)
        self._failing.async_show(
            {
                route: {
                    "target": as_code(route.partition(":")[2]),
                    "reason": as_code(error),
                }
                for route, error in failing.items()
            }
        )
        # An approval is a repair already.
        unseen = [
            m
            for m in recent
            if m.audience.admins and m.undelivered and m.kind != Kind.APPROVAL
        ]
        self._for_admins.async_show(
            {m.id: {"text": as_markdown(m.text)} for m in unseen[-10:]}
        )


def _belongs_in_sidebar(message: Message) -> bool:
    if message.dismissed or message.audience.admins:
        return False
    deliveries = message.deliveries
    # An alarm does not wait for the retries before it shows somewhere.
    is_alarm_stuck = message.urgency is Urgency.CRITICAL and any(
        d.errors for d in deliveries
    )
    return (
        message.undelivered
        or is_alarm_stuck
        or any(d.sent_by == NOTIFICATION for d in deliveries)
    )
