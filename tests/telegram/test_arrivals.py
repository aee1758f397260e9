"""Messages that the bot fetches while PERMEAR is not listening yet."""

from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import CoreState
import pytest

from tests.helpers.bot_api import ANN, install_in_hass


@pytest.fixture
def mock_recorder_before_hass(async_test_recorder):
    """Let the recorder's database be made first."""


async def test_what_came_before_permear_loaded_is_answered_first(
    recorder_mock, bare_home, telegram
):
    home, hass, bot = bare_home, bare_home.hass, telegram.add_bot()
    async with install_in_hass(hass, bot, ANN):
        hass.set_state(CoreState.not_running)
        bot.say(ANN, ANN, "First")
        await bot.delivered()
        await home.settle()
        await home.start(
            telegram_chats=[str(ANN.id)], conversation_agent=home.agent.entity_id
        )
        bot.say(ANN, ANN, "Second")
        await bot.delivered()
        hass.set_state(CoreState.running)
        hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
        await bot.until(lambda: len(home.agent.turns) == 2, "both turns")
        assert [turn.text for turn in home.agent.turns] == ["First", "Second"]
        await bot.until(lambda: len(bot.sent(ANN)) >= 2, "both replies")


async def test_what_comes_during_a_reload_is_answered(home, bot):
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    bot.say(ANN, ANN, "Are you there?")
    await bot.delivered()
    await home.hass.config_entries.async_setup(home.entry.entry_id)
    assert (await bot.next_message(ANN)).text == "OK."
