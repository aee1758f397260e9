"""Errors, outages and updates, with no log file and no set-up."""

import logging

from homeassistant.components.recorder.db_schema import StateAttributes
from homeassistant.components.recorder.util import session_scope
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er, issue_registry as ir
from homeassistant.setup import async_setup_component
import pytest
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

ZHA = logging.getLogger("homeassistant.components.zha.core")


@pytest.fixture
def morning(clock):
    clock.jump("09:00")
    return clock


async def test_a_recurring_error_is_told_to_admins_without_its_secrets(
    morning, home, model
):
    ann, bob = home.add_phone(home.ann), home.add_phone(home.bob)
    text = "Login failed, password=hunter2 at https://me:pw123@hub.example/api?token=abcDEF123"
    ZHA.error(text)
    await morning.tick(minutes=30)
    assert not home.told()
    assert "zha" in (await home.status("briefing"))[0]["text"]
    for _ in range(4):
        ZHA.error(text)
        await morning.tick(minutes=30)
    assert ("Login failed" in ann[0]["message"], len(ann), bob, home.notifications) == (
        True,
        1,
        [],
        [],
    )
    assert home.sensor("health").state == "warning"
    assert home.sensor("health").attributes["errors"][0].keys() == {"source", "count"}
    for topic in ("health", "alerts", "today"):
        assert "Login" not in str(await home.status(topic, home.bob))
    seen = str([ann, model.prompts(), await home.status("health", home.ann)])
    assert not any(secret in seen for secret in ("hunter2", "pw123", "abcDEF123"))


async def test_errors_from_before_the_set_up_are_found(bare_home):
    assert await async_setup_component(bare_home.hass, "system_log", {})
    ZHA.error("No radio")
    await bare_home.start()
    assert (await bare_home.status("health"))[0]["text"] == "No radio"
    logging.root.removeHandler(bare_home.hass.data["system_log"])


async def test_its_own_error_comes_with_the_last_action_and_a_fix(morning, home):
    home.put("light.hall", "off")
    home.device_action("light.turn_on")
    await home.call("action_run", action="light.turn_on", target="hall")
    logging.getLogger("homeassistant.components.telegram_bot.bot").error("Timed out")
    logging.getLogger("homeassistant.components.automation.mine").error("Not PERMEAR's")
    await home.settle()
    await morning.tick(minutes=30)
    (told,) = home.told()
    assert all(
        text in told for text in ("Timed out", "light.turn_on", "Check the connection")
    )
    assert home.sensor("health").state == "error"


async def test_an_error_in_sending_an_alert_causes_no_other(morning, home):
    assert await async_setup_component(home.hass, "system_log", {})

    async def fail(_):
        logging.getLogger("homeassistant.components.notify").critical("Cannot send")
        raise HomeAssistantError

    home.hass.services.async_register("notify", "broken", fail)
    await home.restart(notify_targets=["notify.broken"])
    home.put("sensor.remote", "3", device_class="battery")
    await morning.tick(step=5, hours=2)
    await home.restart()
    await morning.tick(minutes=30)
    logging.root.removeHandler(home.hass.data["system_log"])
    assert len(home.told()) == 1
    assert home.sensor("health").attributes["self_errors"][0]["source"] == "notify"


async def test_an_outage_is_one_notice_and_a_blip_is_none(morning, home):
    ann = home.add_phone(home.ann)
    registry = er.async_get(home.hass)
    ids = [
        registry.async_get_or_create("sensor", "zha", str(n)).entity_id
        for n in range(400)
    ]

    async def become(state, minutes):
        for entity_id in ids:
            home.hass.states.async_set(entity_id, state)
        await morning.tick(step=15, minutes=minutes)

    await become("1", 29)
    await become("unavailable", 3)
    await become("1", 58)
    assert not ann
    await become("unavailable", 60)
    await home.restart()
    await morning.tick(step=30, hours=1)
    assert home.sensor("health").attributes["unavailable"] == [
        {"name": "zha", "count": 400}
    ]
    await become("1", 60)
    (notice,) = ann
    assert notice["message"].startswith("zha: 400 entities")


async def test_updates_and_repairs_wait_for_the_briefing(morning, home):
    home.put(
        "update.core", "on", title="Core", installed_version="1", latest_version="2"
    )
    await home.cycle("prebriefing")
    assert home.sensor("health").state == "ok"
    ir.async_create_issue(
        home.hass, "zha", "x", is_fixable=False, severity="error", translation_key="x"
    )
    await home.cycle("prebriefing")
    assert not home.told()
    text = (await home.cycle("briefing"))["text"]
    assert "Core 2" in text
    assert "zha" not in text
    assert "repairs (zha)" in (await home.status("briefing", home.ann))[0]["text"]
    assert "zha" not in (await home.status("briefing", home.bob))[0]["text"]


@pytest.fixture
def mock_recorder_before_hass(async_test_recorder):
    """The recorder's fixtures have to come first."""


async def test_a_habit_from_before_the_set_up_is_known(
    recorder_mock, morning, bare_home
):
    home, doors = bare_home, {"binary_sensor.pantry": 8, "binary_sensor.front": 0.1}
    await morning.tick(minutes=1)
    for door, hours in [*doors.items()] * 2:
        home.put(door, "on", device_class="door", friendly_name=door[14:].title())
        await morning.tick(hours=hours)
        await home.change(door, "off")
        await morning.until("09:00")
    await async_wait_recording_done(home.hass)
    await home.start()
    for door in doors:
        await home.change(door, "on")
    await morning.tick(minutes=25)
    await home.cycle("prebriefing")
    assert home.told() == ["Front has been open for 25 minutes."]


async def test_the_recorder_holds_no_memory_text(recorder_mock, bare_home, caplog):
    home = bare_home
    home.write_all(f"Marker fact number {number}" for number in range(500))
    home.put("binary_sensor.door", "off", device_class="door")
    await home.start()
    await home.call("journal_add", text="Marker note")
    for number in range(10_000):
        home.hass.states.async_set(
            "binary_sensor.door", ("on", "off")[number % 2], {"device_class": "door"}
        )
    await home.cycle("briefing")
    await async_wait_recording_done(home.hass)

    def attributes():
        with session_scope(hass=home.hass, read_only=True) as session:
            return [row.shared_attrs for row in session.query(StateAttributes)]

    recorded = await recorder_mock.async_add_executor_job(attributes)
    assert any("PERMEAR" in text for text in recorded)
    assert not any("Marker" in text for text in recorded)
    assert not any(
        words in caplog.text for words in ("exceed maximum size", "blocking call")
    )
