"""A press is judged by who pressed, and the message then shows what came of it."""

import asyncio
from contextlib import suppress
from typing import Any

from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..const import DOMAIN
from ..errors import RefusedError
from ..operations import BY_NAME
from ..outbox.message import Message, Press
from ..people.callers import Caller
from ..people.chats import Chat
from ..runtime.parts import Runtime
from ..util.text import shorten
from ..util.translations import Words
from .bot import Bots, Keyboard
from .memory import ChatMemory
from .receipts import async_undo

_LONGEST_OUTCOME = 180
_OVER = frozenset({"button_outdated", "approval_unknown", "task_over"})


def button_data(subject: str, verb: str) -> str:
    """Return what a button sends back. Telegram allows 64 bytes."""
    return f"{DOMAIN} {subject} {verb}"


def keyboard_of(message: Message, words: Words) -> Keyboard:
    """Return the buttons of a message from the outbox."""
    return [
        [[button.label(words), button_data(message.id, button.key)] for button in row]
        for row in message.button_rows
    ]


def is_ours(data: object) -> bool:
    """Tell PERMEAR's buttons from those of people's own automations."""
    return str(data).startswith(f"{DOMAIN} ") and str(data).count(" ") == 2


class Buttons:
    """The handler of presses on the outbox's buttons, on receipts and on offered reminders."""

    def __init__(self, runtime: Runtime, bots: Bots, memory: ChatMemory) -> None:
        self._runtime = runtime
        self._bots = bots
        self._memory = memory
        self._lock = asyncio.Lock()

    async def async_pressed(
        self, chat: Chat, caller: Caller, press: dict[str, Any]
    ) -> None:
        """Act once, and show the outcome."""
        words = self._runtime.translations(caller.language)
        _, subject, verb = press["data"].split(" ")
        message = press["message"]
        try:
            if verb == "undo":
                outcome = await self._async_undo(chat, caller, subject, words)
            elif verb == "offer":
                outcome = await self._async_remind(chat, caller, subject, words)
            else:
                outcome = await self._runtime.outbox.async_press(
                    subject, verb, Press(caller.user, words, caller.person)
                )
        except HomeAssistantError as err:
            await self._bots.async_answer(
                chat, press["id"], words.error(err), is_refusal=True
            )
            if err.translation_key in _OVER:
                # Not the text: a second tap must not wipe out the first one's outcome.
                with suppress(HomeAssistantError):
                    await self._bots.async_set_buttons(
                        chat, message["message_id"], _without(message, subject)
                    )
            return
        # A press that is answered late, as after a restart, is still shown.
        with suppress(HomeAssistantError):
            await self._bots.async_answer(chat, press["id"], outcome, is_refusal=False)
        text, outcome = message.get("text", ""), shorten(outcome, _LONGEST_OUTCOME)
        sent = self._runtime.outbox.messages.get(subject)
        if not (sent and sent.is_answered_by_each):
            keyboard = _without(message, subject)
        elif outcome in text:
            return
        else:
            keyboard = _without(message, None)
        await self._bots.async_edit(
            chat, message["message_id"], f"{text}\n\n{outcome}", keyboard
        )

    async def _async_remind(
        self, chat: Chat, caller: Caller, offer_id: str, words: Words
    ) -> str:
        async with self._lock:
            offer = self._memory.offer(chat, offer_id)
            if offer is None or offer.at <= dt_util.utcnow():
                raise RefusedError("button_outdated")
            task = await BY_NAME["reminder_set"].async_run(
                self._runtime,
                caller,
                {"message": offer.message, "at": offer.at.isoformat()},
            )
            self._memory.async_use_up(chat, offer)
        return words("receipt_scheduled", id=task["id"], text=task["summary"])

    async def _async_undo(
        self, chat: Chat, caller: Caller, undo_id: str, words: Words
    ) -> str:
        async with self._lock:
            if (undo := self._memory.undo(chat, undo_id)) is None:
                raise RefusedError("button_outdated")
            await async_undo(self._runtime, caller, undo)
            self._memory.async_use_up(chat, undo)
        return (
            words("undone")
            if undo.revision
            else words("task_cancelled", id=undo.fields["id"])
        )


def _without(message: dict[str, Any], subject: str | None) -> Keyboard:
    """Return a message's buttons, less those about one subject."""
    return [
        [[button["text"], button["callback_data"]] for button in row]
        for row in message.get("reply_markup", {}).get("inline_keyboard", ())
        if subject is None or f" {subject} " not in row[0]["callback_data"]
    ]
