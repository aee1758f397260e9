"""A danger wakes everyone, repeats until somebody answers, and says how it ended."""

import logging

from homeassistant.helpers import device_registry as dr, entity_registry as er
import pytest

from tests.helpers.bot_api import ANN, FAMILY, STRANGER
from tests.helpers.home import refused

SMOKE, WET = "binary_sensor.smoke", "binary_sensor.wet"
ALARM = "Smoke detected: Hall (03:00)."
TAKEN = "Bob is checking the alarm from Hall."
OVER = "The alarm is over: Hall is clear again."
ON_IT = "I’m on it"


@pytest.fixture(autouse=True)
async def night(clock, bare_home):
    clock.jump("03:00")
    bare_home.put(
        SMOKE, "off", exposed=False, device_class="smoke", friendly_name="Hall"
    )


def rings(push):
    """Tell whether a push gets through Do Not Disturb, on iOS or on Android."""
    data = push["data"]
    level = data.get("push", {}).get("interruption-level")
    return level == "critical" or data.get("channel") == "alarm_stream"


async def test_smoke_wakes_everyone_with_nothing_set_up(
    home, anns, bobs, kitchen, bedroom
):
    await home.change(SMOKE, "on")
    assert anns.texts == bobs.texts == kitchen.said == bedroom.said == [ALARM]
    assert home.notifications == [ALARM]
    assert anns.pushes[0]["data"]["push"] == {
        "interruption-level": "critical",
        "sound": {"name": "default", "critical": 1, "volume": 1.0},
    }
    android = {"ttl": 0, "priority": "high", "channel": "alarm_stream"}
    assert bobs.pushes[0]["data"].items() >= android.items()


async def test_it_rings_five_times_in_one_notification(home, bobs, kitchen, clock):
    await home.change(SMOKE, "on")
    counts = []
    for _ in range(4):
        await clock.tick(minutes=4)
        counts.append(len(bobs.texts))
        await home.restart()
        await clock.tick(minutes=1)
    await clock.tick(step=5, hours=1)
    assert counts == [1, 2, 3, 4]
    assert bobs.texts == kitchen.said == [ALARM] * 5
    assert all(map(rings, bobs.pushes))
    assert bobs.screen == home.notifications == home.told() == [ALARM]


async def test_everyone_hears_who_answered_and_then_that_it_is_over(
    home, anns, bobs, bedroom, chat, clock
):
    await home.change(SMOKE, "on")
    await home.press(home.bob, bobs.pushes[0], ON_IT)
    await home.press(home.ann, anns.pushes[0], ON_IT)
    await home.restart()
    await clock.tick(step=5, minutes=30)
    assert anns.screen == bobs.screen == [TAKEN]

    await home.change(SMOKE, "off")
    await clock.tick(step=1, minutes=10)
    assert anns.texts == bobs.texts == chat(FAMILY) == [ALARM, TAKEN, OVER]
    assert list(map(rings, anns.pushes)) == [True, False, False]
    assert bedroom.said == [ALARM, TAKEN]


async def test_only_a_member_answers_in_telegram(home, bot, chat, clock):
    await home.change(SMOKE, "on")
    (alarm,) = bot.sent(FAMILY)
    assert (alarm.text, alarm.silent, chat(ANN)) == (ALARM, False, [ALARM])
    await bot.answer_to(guests := bot.press(alarm, ON_IT, STRANGER))
    assert guests.alert
    await clock.tick(minutes=5)
    await bot.answer_to(bot.press(alarm, ON_IT, ANN))
    await bot.until(lambda: alarm.edits, "the edit")
    await clock.tick(step=5, minutes=20)
    assert chat(FAMILY)[1:] == [ALARM, "Ann is checking the alarm from Hall."]


@pytest.mark.parametrize(
    ("state", "ending"),
    [("off", OVER), ("unavailable", "Hall stopped reporting during its alarm.")],
)
async def test_it_ends_with_its_sensor(home, bobs, bedroom, clock, state, ending):
    await home.change(SMOKE, "on", state)
    await clock.tick(step=1, minutes=30)
    assert bobs.texts == bedroom.said
    assert bobs.texts[0] == ALARM
    (last,) = bobs.texts[1:]
    assert last.startswith(ending)
    assert bobs.screen == [last]


async def test_a_flapping_sensor_is_one_alarm_and_a_later_trip_another(
    home, bobs, clock
):
    await home.change(SMOKE, "on", "off", "on", "off", "on", "off")
    await clock.tick(minutes=2)
    await home.change(SMOKE, "on")
    assert bobs.texts == [ALARM, OVER, "Smoke detected: Hall (03:02)."]
    await clock.tick(minutes=5)
    assert list(map(rings, bobs.pushes)) == [True, False, True, True]


async def test_a_phone_that_was_offline_is_not_woken_by_what_is_over(home, bobs, clock):
    bobs.trouble = "offline"
    await home.change(SMOKE, "on")
    await clock.tick(step=1, minutes=7)
    await home.change(SMOKE, "off")
    await clock.tick(step=1, minutes=2)
    bobs.trouble = None
    await clock.tick(step=1, minutes=10)
    assert bobs.texts == [OVER]


async def test_only_an_admin_makes_a_monitor_ring(home, anns, bobs, kitchen, clock):
    home.put("sensor.freezer", "-18", friendly_name="Freezer", unit_of_measurement="°C")
    monitor = {"target": "Freezer", "above": -5, "critical": True}
    with refused("ringing_needs_admin"):
        await home.call("monitor_set", home.bob, **monitor)
    assert (await home.tool("monitor_set", None, kitchen.device_id, **monitor)).error
    await home.call("monitor_set", home.ann, **monitor)
    await home.change("sensor.freezer", "2")
    await clock.tick(step=5, minutes=30)
    assert anns.texts == bobs.texts == kitchen.said
    assert list(map(rings, bobs.pushes)) == [True]


async def test_an_error_never_rings_and_waits_for_the_morning(
    home, anns, bobs, kitchen, clock
):
    logging.getLogger("homeassistant.components.zwave_js").critical("Stick is gone")
    await home.settle()
    await clock.until("06:59", step=60)
    assert not anns.texts
    await clock.until("07:00")
    (push,) = anns.pushes
    assert "Stick is gone" in push["message"]
    assert not rings(push)
    assert bobs.texts == kitchen.said == []


async def test_an_admins_test_alert_rings_once(home, anns, bobs, kitchen, chat, clock):
    with refused("admin_only"):
        await home.call("alert_test", home.bob)
    await home.call("alert_test", home.ann)
    await home.settle()
    await clock.tick(step=5, minutes=30)
    assert anns.texts == bobs.texts == kitchen.said == chat(FAMILY)
    (push,) = bobs.pushes
    assert rings(push)
    assert "test alert from Ann" in push["message"]


async def test_a_test_alert_does_not_ring_hours_later(home, bobs, clock):
    bobs.trouble = "offline"
    await home.call("alert_test", home.ann)
    await home.settle()
    await clock.tick(step=1, minutes=20)
    bobs.trouble = None
    await clock.tick(step=5, minutes=30)
    assert not bobs.texts
    assert home.repairs("delivery_failed")


@pytest.mark.parametrize(
    ("name", "is_at_a_station", "is_leak"),
    [
        ("Rain", False, False),
        ("Regensensor", False, False),
        ("Sensor de chuva", False, False),
        ("Weather station rain", False, False),
        ("Garden Rain", True, False),
        ("Rain shower", False, True),
        ("Rain barrel overflow", True, True),
        ("Drain", False, True),
        ("Cellar", True, True),
    ],
)
async def test_rain_is_no_leak_and_a_guess_silences_none(
    home, name, is_at_a_station, is_leak
):
    device = dr.async_get(home.hass).async_get_or_create(
        config_entry_id=home.agent_entry.entry_id, identifiers={("scripted", "box")}
    )
    add = er.async_get(home.hass).async_get_or_create
    add("binary_sensor", "box", "1", device_id=device.id, suggested_object_id="wet")
    if is_at_a_station:
        add(
            "sensor",
            "box",
            "2",
            device_id=device.id,
            original_device_class="wind_speed",
        )
    home.put(WET, "off", device_class="moisture", friendly_name=name)
    await home.change(WET, "on")
    assert home.told() == [f"Water leak detected: {name} (03:00)."] * is_leak
