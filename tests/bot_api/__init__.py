"""A Telegram Bot API on loopback, for Home Assistant's real `telegram_bot` to poll."""

from .bot import Bot
from .chats import ANN, BOB, FAMILY, FORUM, STRANGER, Group, User
from .install import install_in_hass, install_in_home
from .server import BotApi

__all__ = [
    "ANN",
    "BOB",
    "FAMILY",
    "FORUM",
    "STRANGER",
    "Bot",
    "BotApi",
    "Group",
    "User",
    "install_in_hass",
    "install_in_home",
]
