"""A bot that Ann, Bob and their groups talk to."""

import pytest

from tests.helpers.bot_api import ANN, BOB, FAMILY, FORUM, STRANGER, install_in_hass
from tests.helpers.forms import set_options


@pytest.fixture
def expected_lingering_timers():
    """Core leaves the polling timer of a platform whose last entity was disabled."""
    return True


@pytest.fixture
async def bot(home, telegram):
    bot = telegram.add_bot()
    async with install_in_hass(home.hass, bot, ANN, BOB, STRANGER, FAMILY, FORUM):
        home.add_member(home.ann, telegram_id=ANN.id)
        home.add_member(home.bob, telegram_id=BOB.id)
        chats = [str(chat.id) for chat in (ANN, BOB, FAMILY, FORUM)]
        await set_options(
            home, telegram_chats=chats, conversation_agent=home.agent.entity_id
        )
        await home.settle()
        yield bot


@pytest.fixture
def ask(home, bot):
    async def ask_in(chat, user, text, *calls, **how):
        home.agent.calls = list(calls)
        bot.say(chat, user, text, **how)
        return await bot.next_message(chat)

    return ask_in
