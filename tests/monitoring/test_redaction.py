"""What a model or a person said is not kept from errors."""

import logging
from pathlib import Path

from homeassistant.exceptions import HomeAssistantError
from homeassistant.setup import async_setup_component
import pytest

REPLY = "Bob is saving for a ring"


async def all_shown(home):
    await home.cycle("prebriefing")
    stored = Path(home.hass.config.path(".storage/permear")).rglob("*.json")
    return str(
        [
            await home.status("health", home.ann),
            await home.status("alerts", home.ann),
            [issue.translation_placeholders for issue in home.repairs()],
            [file.read_text() for file in stored],
            home.messages,
        ]
    )


@pytest.mark.parametrize("is_before_start", [False, True])
@pytest.mark.parametrize(
    ("logger", "logged"),
    [
        ("homeassistant.components.ollama.ai_task", ("Bad: %s", REPLY)),
        ("homeassistant.components.conversation.util", (f"Last content: {REPLY}",)),
        ("homeassistant.components.telegram_bot.bot", ("Cannot send %s", REPLY)),
        ("custom_components.homemade", (f"Odd answer: {REPLY}",)),
        ("some_library", (f"Cannot read ```json {REPLY}",)),
    ],
)
async def test_a_logged_reply_is_only_counted(
    bare_home, logger, logged, is_before_start
):
    home = bare_home
    assert await async_setup_component(home.hass, "system_log", {})
    home.hass.config.components.add("homemade.conversation")
    if not is_before_start:
        await home.start()
    for _ in range(3):
        logging.getLogger(logger).error(*logged)
    if is_before_start:
        await home.start()
    logging.root.removeHandler(home.hass.data["system_log"])
    await home.settle()
    assert (await home.status("health"))[0]["count"] == 3
    assert "saving" not in await all_shown(home)


async def test_a_failed_call_is_told_by_its_cause_alone(home, model):
    def fail(_):
        logging.getLogger("some_library").critical("Got %s", REPLY)
        raise HomeAssistantError(f"Quota exceeded after: {REPLY}")

    model.answers["briefing"] = fail
    await home.call("journal_add", text="The plumber came")
    await home.cycle("briefing")
    await home.settle()
    shown = await all_shown(home)
    assert "quota" in shown
    assert "saving" not in shown
