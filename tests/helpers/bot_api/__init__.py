"""A Telegram Bot API on loopback, for Home Assistant's real `telegram_bot` to poll."""

from tests.helpers.bot_api.bot import Bot
from tests.helpers.bot_api.chats import ANN, BOB, FAMILY, FORUM, STRANGER, Group, User
from tests.helpers.bot_api.install import install_in_hass, install_in_home
from tests.helpers.bot_api.server import BotApi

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
