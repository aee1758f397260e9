"""Sends through `telegram_bot`'s actions: in order, in parts, and waiting out rate limits."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from html import escape
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ..errors import PermearError
from ..people.chats import BOT_DOMAIN, Chat
from ..util.actions import async_call_unrecorded
from ..util.text import shorten
from .markup import as_html, split
from .memory import ChatMemory

type Keyboard = list[list[list[str]]]
"""Rows of buttons, each a label and its data."""

_CALL_SECONDS = 30
_MOST_TRIES = 6
_TYPING_SECONDS = 4
_LONGEST_ANSWER = 190


class Bots:
    """The sender to every bot's chats. It never relies on a bot's own parse mode."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, memory: ChatMemory
    ) -> None:
        self._entry = entry
        self._hass = hass
        self._memory = memory
        self._sending: defaultdict[Chat, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def async_send(
        self,
        chat: Chat,
        text: str,
        keyboard: Keyboard | None = None,
        *,
        markdown: str = "",
        above: str = "",
        kept_as: str = "",
    ) -> None:
        """Send a model's `markdown` between `above` and `text`, which stay as they are.

        Whoever replies to it is taken to reply to `kept_as`, if that is given.
        """
        if len(parts := list(split(_paragraphs(above, markdown, text)))) == 1:
            html = _paragraphs(
                escape(above, quote=False), as_html(markdown), escape(text, quote=False)
            )
            messages = [(parts[0], html if markdown else None)]
        else:
            messages = [
                *((part, None) for part in split(above)),
                *((part, as_html(part)) for part in split(markdown)),
                *((part, None) for part in split(text)),
            ]
        async with self._sending[chat.whole]:
            for number, (plain, marked_up) in enumerate(messages, 1):
                buttons = keyboard if number == len(messages) else None
                sent = await self._async_send_part(chat, plain, marked_up, buttons)
                self._memory.async_note_sent(
                    chat, sent["chats"][0]["message_id"], kept_as or plain
                )

    @contextmanager
    def typing(self, chat: Chat) -> Iterator[None]:
        """Show the typing indicator for the length of a block."""
        done = asyncio.Event()
        self._entry.async_create_background_task(
            self._hass, self._async_keep_typing(chat, done), "typing"
        )
        try:
            yield
        finally:
            done.set()

    async def async_download(self, chat: Chat, file_id: str, name: str) -> None:
        """Fetch a file into `telegram_bot`'s own folder."""
        await self._async_call(
            chat, "download_file", chat_id=None, file_id=file_id, file_name=name
        )

    async def _async_keep_typing(self, chat: Chat, done: asyncio.Event) -> None:
        with suppress(HomeAssistantError):
            while not done.is_set():
                await self._async_call(
                    chat,
                    "send_chat_action",
                    chat_action="typing",
                    message_thread_id=chat.topic,
                )
                with suppress(TimeoutError):
                    await asyncio.wait_for(done.wait(), _TYPING_SECONDS)

    async def async_edit(
        self, chat: Chat, message_id: int, text: str, keyboard: Keyboard
    ) -> None:
        """Replace a message's text and buttons."""
        await self._async_call(
            chat,
            "edit_message",
            message_id=message_id,
            message=text,
            parse_mode="plain_text",
            disable_web_page_preview=True,
            inline_keyboard=keyboard or None,
        )

    async def async_set_buttons(
        self, chat: Chat, message_id: int, keyboard: Keyboard
    ) -> None:
        """Replace a message's buttons."""
        await self._async_call(
            chat, "edit_replymarkup", message_id=message_id, inline_keyboard=keyboard
        )

    async def async_answer(
        self, chat: Chat, press_id: str, text: str, *, is_refusal: bool
    ) -> None:
        """Answer the person who pressed a button, and nobody else."""
        await self._async_call(
            chat,
            "answer_callback_query",
            chat_id=None,
            callback_query_id=press_id,
            message=shorten(text, _LONGEST_ANSWER),
            show_alert=is_refusal,
        )

    async def _async_send_part(
        self, chat: Chat, plain: str, html: str | None, keyboard: Keyboard | None
    ) -> Any:
        # With no previews, Telegram fetches no address that a model wrote.
        fields = {"inline_keyboard": keyboard or None, "disable_web_page_preview": True}
        last = {"message": plain, "parse_mode": "plain_text"}
        # Telegram may refuse the markup, or a topic that is gone.
        tries = [
            *([{"message": html, "parse_mode": "html"}] if html else []),
            *([last] if chat.topic else []),
        ]
        for text in tries:
            try:
                return await self._async_call(
                    chat, "send_message", message_thread_id=chat.topic, **text, **fields
                )
            except HomeAssistantError as err:
                if type(err.__cause__).__name__ != "BadRequest":
                    raise
        return await self._async_call(chat, "send_message", **last, **fields)

    async def _async_call(self, chat: Chat, action: str, /, **fields: Any) -> Any:
        fields = {"config_entry_id": chat.bot, "chat_id": chat.id} | fields
        data = {key: value for key, value in fields.items() if value is not None}
        tries = 0
        while True:
            try:
                async with asyncio.timeout(_CALL_SECONDS):
                    return await async_call_unrecorded(
                        self._hass,
                        BOT_DOMAIN,
                        action,
                        data,
                        return_response=action == "send_message",
                    )
            except TimeoutError as err:
                raise PermearError("target_unavailable", name="Telegram") from err
            except HomeAssistantError as err:
                wait = getattr(err.__cause__, "retry_after", None)
                if wait is None or (tries := tries + 1) == _MOST_TRIES:
                    raise
            await asyncio.sleep(
                wait.total_seconds() if isinstance(wait, timedelta) else wait
            )


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts)).strip()
