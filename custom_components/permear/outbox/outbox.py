"""Takes messages for people, stores them, and answers their buttons."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.script import script_stack_cv
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ..const import DOMAIN, EVENT_MESSAGE
from ..errors import RefusedError, reported_elsewhere
from ..people.callers import Caller
from ..people.household import Household
from ..storage.records import Records
from ..util.callbacks import Handlers
from ..util.translations import Say, Translations, Words
from .channels import Channel, built_in_channels
from .courier import Courier
from .message import (
    Audience,
    Button,
    Delivery,
    DeliveryState,
    Kind,
    Message,
    Press,
    Urgency,
)
from .phones import ACTION_PREFIX, BUTTON_PREFIX, async_clear
from .routes import Recipient, Routes
from .sidebar import Sidebar
from .timing import QuietHours

type PressHandler = Callable[[str, Press], Awaitable[str]]
"""Acts on a button's subject, and says what came of it."""

_KEPT_FOR = timedelta(days=7)
_MOST_KEPT = 500


class Outbox:
    """The only way to reach a person. Its urgency decides when and where a message goes."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        household: Household,
        translations: Translations,
    ) -> None:
        self.messages = Records(hass, "messages", Message)
        self.routes = Routes(hass, entry, household)
        self._hass = hass
        self._entry = entry
        self._household = household
        self._translations = translations
        self._quiet = QuietHours.of(entry)
        self._channels = Handlers(built_in_channels(hass))
        self._buttons: Handlers[PressHandler] = Handlers()
        self._pressing = asyncio.Lock()
        self._is_show_queued = False
        self._sidebar = Sidebar(
            hass,
            entry,
            household=household,
            routes=self.routes,
            translations=translations,
            on_dismiss=self._async_dismissed,
        )
        self._courier = Courier(
            hass,
            entry,
            messages=self.messages,
            channels=self._channels,
            routes=self.routes,
            translations=translations,
            on_change=self._async_changed,
        )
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
            self._courier.async_carry(message)
        self._async_changed()

    async def async_send(
        self,
        kind: Kind,
        text: Say,
        audience: Audience,
        urgency: Urgency = Urgency.ORDINARY,
        *,
        buttons: Sequence[Button] = (),
        once: str | None = None,
        tag: str | None = None,
        is_follow_up: bool = False,
        useless_after: datetime | None = None,
        tried_until: datetime | None = None,
        in_public: str | None = None,
        for_admins: Say | None = None,
        details: str | None = None,
        routes: Sequence[str] | None = None,
    ) -> None:
        """Queue a message. A second one with the same `once` is dropped.

        It replaces an earlier one with its `tag`. A follow-up, such as an alarm's repeat, fires
        no event. It does not wait out the quiet hours if it is `useless_after` their end.
        `in_public` takes the text's place in the event, which the recorder keeps, and
        `for_admins` in an admin's own channels. `routes` replace the audience's usual ones.
        """

        def delivery_to(recipient: Recipient) -> Delivery:
            words, member = self._translations(recipient.language), recipient.member
            say = for_admins if for_admins and member and member.is_admin else text
            return Delivery(
                routes=recipient.routes,
                text=say(words),
                language=words.language,
                is_shared=member is None,
            )

        recipients = await self.routes.async_for(audience, urgency, routes)
        if once in self.messages:
            return
        message_id = once or ulid_now()
        message = Message(
            id=message_id,
            kind=kind,
            urgency=urgency,
            time=dt_util.utcnow(),
            text=text(self._translations(audience.language)),
            audience=audience,
            tag=f"{DOMAIN}_{tag or message_id}",
            not_before=self._quiet.hold(urgency, useless_after),
            tried_until=tried_until,
            buttons=list(buttons),
            details=details,
            deliveries=list(map(delivery_to, recipients)),
        )
        replaced = self._tagged(tag) if tag else []
        # Even a full disk must not keep an alarm from going out.
        if urgency is not Urgency.RECORD:
            await self.messages.async_note(message)
        if not (audience.private or is_follow_up):
            with reported_elsewhere():
                self._hass.bus.async_fire(
                    EVENT_MESSAGE,
                    {"kind": kind.value, "text": in_public or message.text},
                )
        self._courier.async_carry(message)
        for earlier in replaced:
            await self._async_end(earlier.id, dismissed=True)
        self._async_changed()

    async def async_withdraw(self, subject: str) -> None:
        """Take back the messages whose buttons are about something that is now settled."""
        for message in self.messages.all():
            if not message.answered and any(
                b.subject == subject for b in message.buttons
            ):
                await self._async_end(message.id, answered=True, dismissed=True)
                self._entry.async_create_task(self._hass, self._async_clear(message))
                self._async_changed()

    async def async_waiting_for(self, caller: Caller) -> list[Message]:
        """Return the messages that reached nobody, as far as a caller may read them."""
        reader = await self._household.async_member(caller.reader)
        return [
            message
            for message in self.messages.all()
            if message.undelivered
            and message.kind is not Kind.APPROVAL  # It is a repair, and in the panel.
            and (not message.audience.admins or (caller.is_admin and caller.is_private))
            and (
                not message.audience.private
                or (reader and message.audience.member in reader.keys)
            )
        ]

    async def async_dismiss(self, caller: Caller, message_id: str) -> None:
        """Note that a caller has read a waiting message."""
        if message_id not in (m.id for m in await self.async_waiting_for(caller)):
            raise RefusedError("button_outdated")
        await self._async_end(message_id, dismissed=True)
        self._async_changed()

    async def async_act(self, verb: str, subject: str, press: Press) -> str:
        """Do what a button does, for someone who has no message before them."""
        return await self._buttons[verb](subject, press)

    async def async_press(self, message_id: str, key: str, press: Press) -> str:
        """Act on a message's button, unless it is used up, and say what came of it."""
        async with self._pressing:
            message = self.messages.get(message_id)
            buttons = message.buttons if message and not message.answered else []
            button = next((b for b in buttons if b.key == key), None)
            if message is None or button is None:
                raise RefusedError("button_outdated")
            if message.audience.private:
                presser = await self._household.async_member(press.key)
                if not (presser and message.audience.member in presser.keys):
                    raise RefusedError("button_outdated")
            outcome = await self._buttons[button.verb](button.subject, press)
            if not message.is_answered_by_each:
                await self._async_end(message_id, answered=True)
            return outcome

    def _tagged(self, tag: str) -> list[Message]:
        tag = f"{DOMAIN}_{tag}"
        return [m for m in self.messages.all() if m.tag == tag and not m.dismissed]

    async def _async_end(
        self, message_id: str, *, answered: bool = False, dismissed: bool = False
    ) -> None:
        """Stop sending a message to those who do not have it yet."""
        if (message := self.messages.get(message_id)) is None:
            return
        ended = replace(
            message,
            answered=message.answered or answered,
            dismissed=message.dismissed or dismissed,
            deliveries=[
                replace(d, state=DeliveryState.FAILED)
                if d.state is DeliveryState.PENDING
                else d
                for d in message.deliveries
            ],
        )
        if ended != message:
            await self.messages.async_note(ended)

    async def _async_clear(self, message: Message) -> None:
        for delivery in message.deliveries:
            action = (delivery.sent_by or "").removeprefix("notify:")
            if message.tag and action.startswith(ACTION_PREFIX):
                # If it stays, its buttons say that they are outdated.
                with suppress(HomeAssistantError), reported_elsewhere():
                    await async_clear(self._hass, action, message.tag)

    @callback
    def _async_dismissed(self, key: str) -> None:
        """Note that a notification was dismissed. Its message still goes where it is owed."""
        for message in self.messages.all():
            if key in (message.tag, message.id) and not message.dismissed:
                note = self.messages.async_note(replace(message, dismissed=True))
                self._entry.async_create_task(self._hass, note)

    @callback
    def _async_changed(self) -> None:
        """Tidy up and redraw, once for a burst of changes."""
        if not self._is_show_queued:
            self._is_show_queued = True
            self._entry.async_create_task(
                self._hass, self._async_show(), eager_start=False
            )

    async def _async_show(self) -> None:
        self._is_show_queued = False
        await self._sidebar.async_show(self.messages.all())
        messages, oldest = self.messages.all(), dt_util.utcnow() - _KEPT_FOR
        await self.messages.async_prune(
            [
                message
                for position, message in enumerate(messages)
                if message.time < oldest
                or (position < len(messages) - _MOST_KEPT and not message.is_owed)
            ]
        )

    async def _async_app_pressed(self, event: Event) -> None:
        if script_stack_cv.get() is not None:
            return  # An event step, which a model can run in an admin's name, is no press.
        match str(event.data.get("action")).split(" "):
            case [prefix, message_id, key] if prefix == BUTTON_PREFIX:
                user = await self._hass.auth.async_get_user(event.context.user_id or "")
                press = Press(user, self._translations(), shows_outcome=False)
                try:
                    await self.async_press(message_id, key, press)
                except HomeAssistantError as err:
                    if user:
                        reason = partial(Words.error, error=err)
                        audience = Audience(member=user.id, private=True)
                        await self.async_send(
                            Kind.TASK, reason, audience, Urgency.ASKED
                        )
