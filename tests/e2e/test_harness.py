"""The parts of the harness that the other tests would not notice breaking."""

import socket

from playwright.async_api import expect
import psutil
import pytest

from demo import isolation
from demo.client import ApiError
from demo.model.chat import Failure, ToolCall
from demo.waiting import wait_for
from tests.helpers.bot_api import ANN, FAMILY, install_in_home


@pytest.mark.skipif(not isolation.is_isolated(), reason="No network namespaces here")
def test_only_loopback_has_an_address():
    addressed = {
        name
        for name, addresses in psutil.net_if_addrs().items()
        if any(a.family in (socket.AF_INET, socket.AF_INET6) for a in addresses)
    }
    assert addressed == {"lo"}


async def test_the_stand_in_drives_the_house_through_ollama(home, model, ollama):
    agent = await ollama.add_agent(apis=["assist"])
    task = await ollama.add_ai_task()

    async def turn_on_the_porch(request):
        (tool,) = (name for name in request.tools if name.endswith("TurnOn"))
        return ToolCall(tool, {"name": "Porch"})

    model.script(turn_on_the_porch, "It is on.", {"rooms": 3}, Failure())

    assert (await home.api.converse(agent, "Light, please")).speech == "It is on."
    assert (await home.api.state("light.porch"))["state"] == "on"
    prompt = model.requests[-1].system_prompt
    for exposed in ("Heater", "Front door", "Living room temperature"):
        assert exposed in prompt
    assert "Front door lock" not in prompt

    result = await home.api.ask(
        "ai_task.generate_data",
        entity_id=task,
        task_name="count",
        instructions="Count the rooms",
        structure={"rooms": {"selector": {"number": {}}}},
    )
    assert result["data"] == {"rooms": 3}
    assert "rooms" in model.requests[-1].body["format"]["properties"]

    with pytest.raises(ApiError, match="scripted to fail"):
        await home.api.converse(agent, "Hello")

    async def failure_is_logged():
        return any("scripted to fail" in x for x in home.process.complaints("ollama"))

    # The log is written by a thread of its own, so it can trail the reply.
    await wait_for(failure_is_logged, "the failure to be logged")

    await home.api.call("input_boolean.turn_on", entity_id="input_boolean.front_door")

    async def door_is_open():
        return (await home.api.state("binary_sensor.front_door"))["state"] == "on"

    await wait_for(door_is_open, "the door sensor to follow its helper")


async def test_the_real_telegram_bot_polls_the_stand_in(bot_api, home):
    bot = bot_api.add_bot()
    entities = await install_in_home(home.api, bot, ANN, FAMILY)
    await home.api.call("notify.send_message", entity_id=entities[FAMILY], message="Hi")
    assert (await bot.next_message(FAMILY)).text == "Hi"

    echo = {
        "triggers": {"trigger": "event", "event_type": "telegram_text"},
        "actions": {
            "action": "notify.send_message",
            "target": {"entity_id": entities[ANN]},
            "data": {"message": "Heard {{ trigger.event.data.text }}"},
        },
    }
    await home.api.post("/api/config/automation/config/echo", echo)
    await home.restart()
    bot.say(ANN, ANN, "hello")
    assert (await bot.next_message(ANN)).text == "Heard hello"
    assert not home.process.complaints("telegram")


async def test_the_browser_opens_a_page_as_the_owner_and_as_a_user(browser, home):
    bob = await home.add_user("Bob")
    with pytest.raises(ApiError, match="unauthorized"):
        await bob.ws("config/auth/list")

    owner = await browser.open("/profile")
    guest = await browser.open(
        "/profile", user=bob, phone=True, dark=True, language="de"
    )

    seen = """({hass}) => [
        hass.user.id, hass.user.is_admin, hass.themes.darkMode, hass.language, innerWidth
    ]"""
    for tab, name, words, expected in (
        (
            owner,
            "owner",
            "Log out",
            [await home.api.user_id(), True, False, "en", 1280],
        ),
        (guest, "user", "Abmelden", [await bob.user_id(), False, True, "de", 390]),
    ):
        await expect(tab.page.get_by_text(words).first).to_be_visible()
        assert await tab.page.locator("home-assistant").evaluate(seen) == expected
        picture = await tab.screenshot(f"profile-{name}")
        assert picture.read_bytes().startswith(b"\x89PNG")
        assert tab.errors == []

    async with owner.page.expect_event("pageerror"):
        await owner.page.add_script_tag(
            content="console.error('logged'); throw new Error('thrown')"
        )
    assert "logged" in owner.errors[0]
    assert any("Error: thrown" in error for error in owner.errors)
