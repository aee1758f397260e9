"""Sends messages, retries a few times, and keeps what could not be delivered in sight."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
import logging

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.script import script_stack_cv
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ..const import EVENT_MESSAGE
from ..errors import RefusedError, reported_elsewhere
from ..people.household import Household
from ..storage.records import Records
from ..util.callbacks import Handlers
from ..util.repairs import Issues
from ..util.text import as_code, as_markdown, safe_reason
from ..util.timers import Timers
from ..util.translations import Translations, Words
from .channels import BUTTON_PREFIX, NOTIFICATION_CHANNEL, Channel, built_in_channels
from .message import Audience, Button, Delivery, DeliveryState, Kind, Message, Press
from .routes import Routes

type PressHandler = Callable[[str, Press], Awaitable[str]]
"""Acts on a button's subject, and says what came of it."""

_LOGGER = logging.getLogger(__name__)
_RETRY_SECONDS = (20, 120, 600)
_SEND_SECONDS = 180
_KEPT_FOR = timedelta(days=7)
_MOST_KEPT = 500
_SHOWN_FOR = timedelta(days=1)


class Outbox:
    """Private text is never put in a shared place, and admins' text never shown to all."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        household: Household,
        translations: Translations,
    ) -> None:
        self.messages = Records(hass, "messages", Message)
        self.routes = Routes(hass, entry, household)
        self._channels = Handlers(built_in_channels(hass))
        self._buttons: Handlers[PressHandler] = Handlers()
        self._hass = hass
        self._entry = entry
        self._household = household
        self._translations = translations
        self._timers = Timers(hass, entry)
        self._pressing = asyncio.Lock()
        self._failing = Issues(hass, "delivery_failed")
        self._for_admins = Issues(hass, "message_for_admins", most=10)
        entry.async_on_unload(
            hass.bus.async_listen(
                "mobile_app_notification_action", self._async_app_pressed
            )
        )

    def register_buttons(self, handlers: Mapping[str, PressHandler]) -> CALLBACK_TYPE:
        """Say what the buttons with these verbs do."""
        return self._buttons.register(handlers)

    def register_channels(self, channels: Mapping[str, Channel]) -> CALLBACK_TYPE:
        """Add ways of sending, by the names that routes use."""
        return self._channels.register(channels)

    @callback
    def async_start(self) -> None:
        """Carry on with what a restart interrupted."""
        for message in self.messages.all():
            self._deliver(message)
        self._show_repairs()

    async def async_send(
        self,
        kind: Kind,
        text: Callable[[Words], str],
        audience: Audience,
        *,
        buttons: Sequence[Button] = (),
        once: str | None = None,
        in_public: str | None = None,
        details: str | None = None,
        routes: Sequence[str] | None = None,
    ) -> None:
        """Queue a message. A second one with the same `once` is dropped.

        `in_public` takes the text's place in the event, which the recorder keeps.
        `routes` take the place of the audience's usual ones.
        """
        if once in self.messages:
            return
        languages = await self.routes.async_for(audience, routes)
        speakers = {
            route: self._translations(language) for route, language in languages.items()
        }
        message = Message(
            id=once or ulid_now(),
            kind=kind,
            time=dt_util.utcnow(),
            text=text(self._translations(audience.language)),
            audience=audience,
            buttons=list(buttons),
            details=details,
            deliveries=[
                Delivery(route=route, text=text(words), language=words.language)
                for route, words in speakers.items()
            ],
        )
        # Even a full disk must not keep an alarm from going out.
        await self.messages.async_note(message)
        if not audience.private:
            with reported_elsewhere():
                self._hass.bus.async_fire(
                    EVENT_MESSAGE,
                    {"kind": kind.value, "text": in_public or message.text},
                )
        self._deliver(message)
        if message.undelivered:
            await self._async_fall_back(message)
        await self.messages.async_prune(self._outdated())

    async def async_press(self, message_id: str, key: str, press: Press) -> str:
        """Act on a message's button, unless it is used up, and say what came of it."""
        async with self._pressing:
            message = self.messages.get(message_id)
            buttons = message.buttons if message and not message.answered else []
            button = next((b for b in buttons if b.key == key), None)
            if message is None or button is None:
                raise RefusedError("button_outdated")
            audience = message.audience
            if audience.private and audience.member != (press.user and press.user.id):
                raise RefusedError("button_outdated")
            outcome = await self._buttons[button.verb](button.subject, press)
            if not message.is_answered_by_each:
                await self.messages.async_note(
                    replace(self.messages.get(message_id, message), answered=True)
                )
            return outcome

    def _deliver(self, message: Message) -> None:
        for position, delivery in enumerate(message.deliveries):
            if delivery.state is DeliveryState.PENDING:
                self._entry.async_create_task(
                    self._hass, self._async_try(message.id, position)
                )

    async def _async_try(self, message_id: str, position: int) -> None:
        if (message := self.messages.get(message_id)) is None:
            return
        delivery = await self._async_attempt(message, message.deliveries[position])
        # Other routes may have finished meanwhile.
        message = self.messages.get(message_id, message)
        deliveries = list(message.deliveries)
        deliveries[position] = delivery
        await self.messages.async_note(
            message := replace(message, deliveries=deliveries)
        )
        if delivery.state is DeliveryState.PENDING:
            again = dt_util.utcnow() + timedelta(
                seconds=_RETRY_SECONDS[delivery.tries - 1]
            )
            retry = partial(self._async_try, message_id, position)
            self._timers.async_set(f"{message_id} {position}", again, retry)
        # An alarm does not wait for the retries before it shows somewhere.
        if message.undelivered or (delivery.error and message.audience.urgent):
            await self._async_fall_back(message)
        self._show_repairs()

    async def _async_attempt(self, message: Message, delivery: Delivery) -> Delivery:
        channel, _, address = delivery.route.partition(":")
        tries = delivery.tries + 1
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                words = self._translations(delivery.language)
                with reported_elsewhere():
                    await self._channels[channel](
                        address, delivery.text, message, words
                    )
        except Exception as err:  # noqa: BLE001  # Notify platforms raise whatever they like.
            # Neither the text nor the error's is logged: an error often quotes the message.
            _LOGGER.debug("Sending to %s raised %s", delivery.route, type(err).__name__)
            state = (
                DeliveryState.FAILED if tries > len(_RETRY_SECONDS) else delivery.state
            )
            error = type(err).__name__ if message.audience.private else safe_reason(err)
            return replace(delivery, state=state, tries=tries, error=error)
        return replace(delivery, state=DeliveryState.SENT, tries=tries, error=None)

    async def _async_fall_back(self, message: Message) -> None:
        if message.audience.admins:
            self._show_repairs()
            return
        words, text = self._translations(), message.text
        if not await self.routes.async_may_show(message.audience):
            member = await self._household.async_member(message.audience.member)
            if member is None:
                return
            text = words("private_message_waiting", name=member.name)
        await self._channels[NOTIFICATION_CHANNEL]("", text, message, words)

    def _show_repairs(self) -> None:
        since = dt_util.utcnow() - _SHOWN_FOR
        recent = [message for message in self.messages.all() if message.time > since]
        last = {
            d.route: d
            for m in recent
            for d in m.deliveries
            if d.state != DeliveryState.PENDING
        }
        self._failing.async_show(
            {
                route: {
                    "target": as_code(route.partition(":")[2]),
                    "reason": as_code(d.error),
                }
                for route, d in last.items()
                if d.error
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

    def _outdated(self) -> list[Message]:
        messages, oldest = self.messages.all(), dt_util.utcnow() - _KEPT_FOR
        surplus = [m for m in messages[:-_MOST_KEPT] if not m.undelivered]
        return [m for m in messages if m.time < oldest or m in surplus]

    async def _async_app_pressed(self, event: Event) -> None:
        if script_stack_cv.get() is not None:
            return  # An event step, which a model can run in an admin's name, is no press.
        match str(event.data.get("action")).split(" "):
            case [prefix, message_id, key] if prefix == BUTTON_PREFIX:
                user = await self._hass.auth.async_get_user(event.context.user_id or "")
                try:
                    await self.async_press(
                        message_id,
                        key,
                        Press(user, self._translations(), shows_outcome=False),
                    )
                except HomeAssistantError as err:
                    if user:
                        reason = self._translations().error(err)
                        audience = Audience(member=user.id, private=True)
                        await self.async_send(Kind.TASK, lambda _: reason, audience)
