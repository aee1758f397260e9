"""Which Telegram chats there are, and which of them were chosen."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

BOT_DOMAIN = "telegram_bot"
CHANNEL = "telegram"


@dataclass(frozen=True, slots=True)
class Chat:
    """A chat of one bot, and perhaps one topic in it."""

    bot: str
    """The id of the bot's config entry."""
    id: int
    topic: int | None = None

    @classmethod
    def at(cls, address: str) -> Chat:
        """Return the chat that an outbox address stands for."""
        bot, chat_id, topic = address.split(":")
        return cls(bot, int(chat_id), int(topic) if topic else None)

    @property
    def address(self) -> str:
        """Return what `at` reads."""
        return f"{self.bot}:{self.id}:{self.topic or ''}"

    @property
    def route(self) -> str:
        """Return its route in the outbox."""
        return f"{CHANNEL}:{self.address}"

    @property
    def whole(self) -> Chat:
        """Return the chat without the topic."""
        return Chat(self.bot, self.id)

    @property
    def is_private(self) -> bool:
        """Tell whether it is with one person. Groups have negative ids."""
        return self.id > 0


def allowed_chats(hass: HomeAssistant) -> dict[Chat, str]:
    """Return every bot's allowed chats, with their titles. A bot need not be loaded."""
    return {
        Chat(
            entry.entry_id, int(subentry.data["chat_id"])
        ): f"{subentry.title} ({entry.title})"
        for entry in hass.config_entries.async_entries(
            BOT_DOMAIN, include_disabled=False
        )
        for subentry in entry.subentries.values()
        if "chat_id" in subentry.data
    }


def choices(hass: HomeAssistant) -> dict[str, str]:
    """Return the options' values and labels. A value names the bot only where it must."""
    allowed = allowed_chats(hass)
    bots = Counter(chat.id for chat in allowed)
    return {
        str(chat.id) if bots[chat.id] == 1 else f"{chat.bot}:{chat.id}": title
        for chat, title in allowed.items()
    }


def chosen_chats(hass: HomeAssistant, values: Iterable[object]) -> list[Chat]:
    """Return the chats that were chosen and are still allowed, each with one bot."""
    allowed = allowed_chats(hass)
    found = (
        next((c for c in allowed if str(value) in (str(c.id), f"{c.bot}:{c.id}")), None)
        for value in values
    )
    return list(dict.fromkeys(filter(None, found)))


def entities_showing(hass: HomeAssistant, chat: Chat) -> list[str]:
    """Return the bot's enabled event entities, which show a private chat to every user."""
    entries = er.async_entries_for_config_entry(er.async_get(hass), chat.bot)
    return [
        entry.entity_id
        for entry in entries
        if chat.is_private and entry.domain == "event" and not entry.disabled
    ]
