"""Decides which of Telegram's events are for PERMEAR, and who they are from."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
import re
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Event, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.script import script_stack_cv
from homeassistant.util import dt as dt_util

from ..const import CONF_TELEGRAM_CHATS
from ..errors import PermearError
from ..outbox.message import Message
from ..people.callers import Caller
from ..people.chats import CHANNEL, Chat, chosen_chats, entities_showing
from ..people.household import Member
from ..runtime.parts import Runtime
from ..sentences.listener import Sentences
from ..sentences.promises import Promises
from ..util.text import one_line, shorten
from ..util.translations import Words
from .bot import Bots
from .buttons import Buttons, is_ours, keyboard_of
from .commands import COMMANDS, Command
from .downloads import Downloads, File
from .exposure import async_watch_event_entities
from .memory import ChatMemory
from .queues import MOST_QUEUED, Job, Queues
from .talk import Said, Talk
from .voice import async_transcribe

type Data = Mapping[str, Any]

_STALE_AFTER = timedelta(minutes=10)


class Telegram:
    """Telegram as a way in, and as the outbox's channel. It needs no bot to be there."""

    def __init__(
        self,
        runtime: Runtime,
        entry: ConfigEntry,
        sentences: Sentences,
        promises: Promises,
    ) -> None:
        hass = runtime.hass
        self._memory = ChatMemory(hass, entry)
        self._runtime = runtime
        self._entry = entry
        self._chosen = partial(
            chosen_chats, hass, entry.options.get(CONF_TELEGRAM_CHATS, ())
        )
        self._bots = Bots(hass, entry, self._memory)
        self._downloads = Downloads(hass, self._bots)
        self._talk = Talk(
            runtime,
            entry,
            bots=self._bots,
            memory=self._memory,
            sentences=sentences,
            promises=promises,
        )
        self._buttons = Buttons(runtime, self._bots, self._memory)
        self._queues = Queues(hass, entry)
        self._told_of_flood: set[Chat] = set()
        self._told_of_exposure: dict[Chat, date] = {}
        self._told_of_delay: dict[tuple[Chat, int], datetime] = {}
        for undo in (
            runtime.outbox.register_channels({CHANNEL: self._async_deliver}),
            runtime.outbox.routes.register_finders({CHANNEL: self}),
            runtime.forgetting.register_holders({CHANNEL: self._memory}),
        ):
            entry.async_on_unload(undo)

    async def async_listen(self) -> None:
        """Listen already, since a bot fetches its backlog before Home Assistant has started."""
        await self._memory.records.async_load()
        await self._downloads.async_clear()
        for chat in self._memory.unanswered():
            self._memory.async_note_answered(chat)
            if chat.whole in self._chosen():
                self._notify(chat, {"user_id": chat.id}, "was_interrupted")
        for kind in ("text", "command", "attachment", "callback"):
            self._entry.async_on_unload(
                self._runtime.hass.bus.async_listen(
                    f"telegram_{kind}", self._async_heard
                )
            )

    @callback
    def async_start(self) -> None:
        """Begin to answer."""
        async_watch_event_entities(self._runtime.hass, self._entry, self._chosen())
        self._talk.async_start()
        self._queues.async_start()

    def shared_routes(self) -> list[str]:
        """Return the chats that get household messages."""
        return [chat.route for chat in self._chosen()]

    def private_routes(self, member: Member) -> list[str]:
        """Return a member's own chat, if nobody else sees it."""
        return [
            chat.route
            for chat in self._chosen()
            if chat.id == member.telegram_id and self._is_unseen(chat)
        ][:1]

    def group_routes(self, member: Member) -> list[str]:
        """Return the household's groups, which every linked member is taken to be in."""
        return [
            c.route for c in self._chosen() if member.telegram_id and not c.is_private
        ]

    def _is_unseen(self, chat: Chat) -> bool:
        """Tell whether only one person sees a chat."""
        return chat.is_private and not entities_showing(self._runtime.hass, chat)

    async def _async_deliver(
        self, address: str, text: str, message: Message, words: Words
    ) -> None:
        if message.audience.private and not self._is_unseen(Chat.at(address)):
            raise PermearError("target_unavailable", name="Telegram")
        text = f"{text}\n\n{message.details}" if message.details else text
        await self._bots.async_send(
            Chat.at(address), text, keyboard_of(message, words) or None
        )

    @callback
    def _async_heard(self, event: Event) -> None:
        data = event.data
        chat = Chat(
            data.get("bot", {}).get("config_entry_id", ""), data.get("chat_id", 0)
        )
        # Core also passes on a listed user's messages in a group that is not listed.
        if "user_id" not in data or chat not in self._chosen():
            return
        if event.event_type == "telegram_callback":
            # An event step, which a model can run, is no press.
            if is_ours(data.get("data")) and not script_stack_cv.get():
                # Not behind a slow turn.
                self._queues.async_add(
                    (chat, "buttons"), partial(self._async_pressed, chat, data)
                )
            return
        is_service_message = event.event_type == "telegram_text" and not data.get(
            "text"
        )
        chat = self._memory.in_topic(chat, data.get("message_thread_id"))
        if (
            not is_service_message
            and self._memory.is_new(chat, data["id"])
            and (job := self._job_for(str(event.event_type), chat, data))
        ):
            self._enqueue(chat, data, job)

    def _job_for(self, kind: str, chat: Chat, data: Data) -> Job | None:
        mention = re.compile(
            rf"(?<!\w)@{re.escape(data['bot'].get('username') or '?')}\b", re.IGNORECASE
        )
        if kind == "telegram_command":
            name, at, bot = data["command"].partition("@")
            is_for_us = name.lower() in COMMANDS and (
                not at or mention.fullmatch(f"@{bot}")
            )
            return (
                partial(self._async_command, chat, data, name.lower())
                if is_for_us
                else None
            )
        replied_to = self._memory.sent(chat, data.get("reply_to_message_id"))
        text = data.get("text") or ""
        if not (chat.is_private or replied_to is not None or mention.search(text)):
            return None
        said = Said(mention.sub("", text).strip(" ,:"), replied_to)
        if File.of(data).is_voice:
            return partial(self._async_voice, chat, data, said)
        if text:
            return partial(
                self._async_text, chat, data, replace(said, text=said.text or text)
            )
        return (
            partial(self._async_notice, chat, data, "text_only")
            if chat.is_private
            else None
        )

    def _enqueue(self, chat: Chat, data: Data, job: Job) -> None:
        if not self._queues.is_busy(chat.whole):
            self._told_of_flood.discard(chat.whole)
        is_stale = self._refuse_if_stale(chat, data)
        if is_stale or self._queues.has_room(chat.whole):
            self._memory.async_note_handled(
                chat, data["id"], is_owed_answer=not is_stale
            )
            if not is_stale:
                self._queues.async_add(
                    chat.whole, partial(self._async_work, chat, data, job)
                )
        elif chat.whole not in self._told_of_flood:
            self._told_of_flood.add(chat.whole)
            self._notify(chat, data, "too_many_messages")

    async def _async_work(self, chat: Chat, data: Data, job: Job) -> None:
        if not self._refuse_if_stale(chat, data):
            await job()
            await self._async_warn_if_seen(chat, data)
        if not self._queues.waiting(chat.whole):
            self._memory.async_note_answered(chat)

    async def _async_warn_if_seen(self, chat: Chat, data: Data) -> None:
        """Tell a member, once a day, why their own chat is not private."""
        today = dt_util.now().date()
        if (
            entities_showing(self._runtime.hass, chat)
            and self._told_of_exposure.get(chat.whole) != today
            and (await self._async_caller(chat, data)).user
        ):
            self._told_of_exposure[chat.whole] = today
            await self._async_notice(chat, data, "chat_not_private")

    def _refuse_if_stale(self, chat: Chat, data: Data) -> bool:
        now, sent, sender = dt_util.utcnow(), data.get("date"), (chat, data["user_id"])
        if not isinstance(sent, datetime) or now - dt_util.as_utc(sent) <= _STALE_AFTER:
            return False
        if sender not in self._told_of_delay or now - self._told_of_delay[
            sender
        ] > timedelta(minutes=1):
            self._told_of_delay[sender] = now
            self._notify(chat, data, "too_old")
        return True

    def _notify(self, chat: Chat, data: Data, key: str) -> None:
        """Send a notice, but not behind a slow turn."""
        self._queues.async_add(
            (chat.whole, "notices"), partial(self._async_notice, chat, data, key)
        )

    async def _async_caller(self, chat: Chat, data: Data) -> Caller:
        is_alone = chat.id == data["user_id"] and self._is_unseen(chat)
        return await self._runtime.household.async_chat_caller(
            data["user_id"], chat.route, is_alone=is_alone
        )

    async def _async_voice(self, chat: Chat, data: Data, caption: Said) -> None:
        hass = self._runtime.hass
        language = (await self._async_caller(chat, data)).language
        try:
            with self._bots.typing(chat):
                heard = await async_transcribe(
                    hass,
                    self._downloads,
                    chat,
                    File.of(data),
                    language or hass.config.language,
                )
        except PermearError as err:
            await self._bots.async_send(
                chat, self._runtime.translations(language).error(err)
            )
            return
        text = f"{caption.text}\n{heard}".strip()
        await self._async_text(chat, data, replace(caption, text=text, was_spoken=True))

    async def _async_text(self, chat: Chat, data: Data, said: Said) -> None:
        caller = await self._async_caller(chat, data)
        name = (
            caller.user and caller.user.name
        ) or f"Guest {data.get('from_first') or ''}"
        await self._talk.async_turn(chat, caller, shorten(one_line(name), 40), said)

    async def _async_command(self, chat: Chat, data: Data, name: str) -> None:
        caller = await self._async_caller(chat, data)
        words = self._runtime.translations(caller.language)
        command = Command(
            self._runtime,
            caller,
            words,
            chat,
            data["user_id"],
            " ".join(data.get("args") or ()),
        )
        try:
            answer = await COMMANDS[name](command)
        except HomeAssistantError as err:
            answer = words.error(err)
        await self._bots.async_send(chat, answer)

    async def _async_pressed(self, chat: Chat, data: Data) -> None:
        await self._buttons.async_pressed(
            chat, await self._async_caller(chat, data), dict(data)
        )

    async def _async_notice(self, chat: Chat, data: Data, key: str) -> None:
        words = self._runtime.translations(
            (await self._async_caller(chat, data)).language
        )
        await self._bots.async_send(chat, words(key, limit=MOST_QUEUED))
