"""Decides which of Telegram's events are for PERMEAR, and who they are from."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
import re

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError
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
from .albums import Album, Albums
from .arrivals import ARRIVALS, Data
from .bot import Bots
from .buttons import Buttons, is_ours, keyboard_of
from .commands import COMMANDS, Command
from .downloads import Downloads, File
from .exposure import async_watch_event_entities
from .keeping import asks_to_keep, only_asks_to_keep
from .memory import ChatMemory
from .photos import Photos
from .queues import MOST_QUEUED, Job, Queues
from .talk import Said, Talk
from .voice import async_transcribe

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
        self._photos = Photos(runtime, self._bots, self._downloads, self._memory)
        self._albums = Albums()
        self._arrivals = hass.data[ARRIVALS]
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
        self._entry.async_on_unload(self._arrivals.register_receiver(self._async_heard))

    @callback
    def async_start(self) -> None:
        """Begin to answer."""
        async_watch_event_entities(self._runtime.hass, self._entry, self._chosen())
        self._talk.async_start()
        self._entry.async_create_background_task(
            self._runtime.hass, self._async_catch_up(), "Telegram backlog"
        )

    async def _async_catch_up(self) -> None:
        missed = await self._arrivals.async_missed() if self._chosen() else []

        def add_missed() -> None:
            for kind, data in missed:
                self._async_heard(kind, data)

        self._queues.async_start(add_missed)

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
    def _async_heard(self, kind: str, data: Data) -> None:
        chat = Chat(
            data.get("bot", {}).get("config_entry_id", ""), data.get("chat_id", 0)
        )
        # Core also passes on a listed user's messages in a group that is not listed.
        if "user_id" not in data or chat not in self._chosen():
            return
        if kind == "telegram_callback":
            if is_ours(data.get("data")):
                # Not behind a slow turn.
                self._queues.async_add(
                    (chat, "buttons"), partial(self._async_pressed, chat, data)
                )
            return
        is_service_message = kind == "telegram_text" and not data.get("text")
        chat = self._memory.in_topic(chat, data.get("message_thread_id"))
        if (
            not is_service_message
            and self._memory.is_new(chat, data["id"])
            and (job := self._job_for(kind, chat, data))
        ):
            self._enqueue(chat, data, job)

    def _job_for(self, kind: str, chat: Chat, data: Data) -> Job | None:
        if kind == "telegram_command":
            name, at, bot = data["command"].partition("@")
            is_for_us = name.lower() in COMMANDS and (
                not at or _mention(data).fullmatch(f"@{bot}")
            )
            return (
                partial(self._async_command, chat, data, name.lower())
                if is_for_us
                else None
            )
        replied_to = self._memory.sent(chat, data.get("reply_to_message_id"))
        text, file = data.get("text") or "", File.of(data)
        is_for_us = bool(
            chat.is_private or replied_to is not None or _mention(data).search(text)
        )
        said = Said(_without_mention(text, data), replied_to)
        if file.mime_type and not file.is_voice:
            return self._job_for_part(chat, data, said, is_for_us=is_for_us)
        if not is_for_us:
            return None
        if file.is_voice:
            return partial(self._async_voice, chat, data, said)
        if text:
            return self._job_for_text(chat, data, replace(said, text=said.text or text))
        return (
            partial(self._async_notice, chat, data, "text_only")
            if chat.is_private
            else None
        )

    def _job_for_part(
        self, chat: Chat, data: Data, said: Said, *, is_for_us: bool
    ) -> Job | None:
        """Return one job for a whole album, with the first of its parts that is for PERMEAR."""
        album = self._albums.add(chat, data)
        if album.is_taken:
            self._memory.async_note_handled(chat, data["id"], is_owed_answer=False)
        elif is_for_us:
            album.is_taken = True
            return partial(self._async_album, chat, data, album, said)
        return None

    def _job_for_text(self, chat: Chat, data: Data, said: Said) -> Job:
        """Return a turn, unless the text asks to keep a photo that came before it."""
        album = self._albums.replied_to(chat, data.get("reply_to_message_id"))
        if album is None and only_asks_to_keep(said.text):
            album = self._albums.just_sent(chat, data["user_id"])
        self._albums.note_talk(chat, data["user_id"])
        if album and album.pictures and asks_to_keep(said.text):
            return partial(self._async_keep, chat, data, album, said.text)
        return partial(self._async_text, chat, data, said)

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

    async def _async_album(
        self, chat: Chat, data: Data, album: Album, said: Said
    ) -> None:
        await album.async_wait_until_whole()
        caption = _without_mention("\n".join(album.captions), data)
        if caption and not asks_to_keep(caption):
            await self._async_text(
                chat, data, replace(said, text=caption, is_caption=True)
            )
        elif not album.pictures:
            await self._async_notice(chat, data, "text_only")
        elif caption:
            album.is_passed = True
            await self._async_keep(chat, data, album, caption)
        elif not album.is_passed:
            await self._async_notice(chat, data, "photo_hint")

    async def _async_keep(
        self, chat: Chat, data: Data, album: Album, text: str
    ) -> None:
        caller = await self._async_caller(chat, data)
        await self._photos.async_keep(chat, caller, album.pictures, text)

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


def _mention(data: Data) -> re.Pattern[str]:
    name = re.escape(data["bot"].get("username") or "?")
    return re.compile(rf"(?<!\w)@{name}\b", re.IGNORECASE)


def _without_mention(text: str, data: Data) -> str:
    return _mention(data).sub("", text).strip(" ,:")
