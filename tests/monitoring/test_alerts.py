"""The pre-briefing tells what is new and wrong, once."""

import logging

from homeassistant.helpers import area_registry as ar, entity_registry as er
import pytest

from tests.helpers.home import refused

GARAGE, FRONT, LEAK = "cover.garage", "binary_sensor.front", "binary_sensor.leak"


@pytest.fixture(autouse=True)
async def house(clock, bare_home):
    clock.jump("09:00")
    put = bare_home.put
    put(GARAGE, "closed", device_class="garage", friendly_name="Garage door")
    put(FRONT, "off", device_class="door", friendly_name="Front door")
    put("binary_sensor.window", "off", device_class="window", friendly_name="Window")
    put("climate.lounge", "off")
    put("sensor.freezer", "-18", device_class="temperature", friendly_name="Freezer")
    put(
        "sensor.remote",
        "80",
        exposed=False,
        device_class="battery",
        friendly_name="Remote",
    )
    put(LEAK, "off", exposed=False, device_class="moisture", friendly_name="Sink")


async def test_an_uneventful_day_costs_nothing(home, model, clock):
    for _ in range(24):
        await home.change(FRONT, "on")
        await clock.tick(minutes=2)
        await home.change(FRONT, "off")
        await clock.tick(step=29, minutes=58)
    assert (model.prompts("prebriefing"), home.told()) == ([], [])


async def test_a_door_left_open_is_told_once_for_each_time(home, clock):
    await home.change(FRONT, "on")
    await clock.tick(step=30, hours=1)
    await home.restart()
    await home.change(FRONT, "unavailable", "on")
    await clock.tick(step=30, hours=2)
    assert home.told() == ["Front door has been open for 30 minutes."]
    await home.change(FRONT, "off", "on")
    await clock.tick(minutes=30)
    assert len(home.told()) == 2


async def test_an_empty_house_or_the_heating_makes_it_urgent(home, clock):
    home.put("climate.lounge", "heat")
    await home.change("binary_sensor.window", "on")
    await clock.tick(minutes=20)
    await home.cycle("prebriefing")
    home.put("person.ann", "not_home", exposed=False)
    await home.change(GARAGE, "open")
    await clock.tick(minutes=6)
    await home.cycle("prebriefing")
    assert ["heating" in home.told()[0], "Nobody is home" in home.told()[1]] == [
        True,
        True,
    ]


async def test_heating_in_another_room_does_not(home, clock):
    for domain, name, area in (
        ("climate", "attic", "Attic"),
        ("binary_sensor", "hatch", "Cellar"),
    ):
        entry = er.async_get(home.hass).async_get_or_create(
            domain, "scripted", name, suggested_object_id=name
        )
        er.async_get(home.hass).async_update_entity(
            entry.entity_id, area_id=ar.async_get(home.hass).async_create(area).id
        )
    home.put("climate.attic", "heat")
    home.put("binary_sensor.hatch", "on", device_class="window")
    await home.cycle("discovery")
    await clock.tick(step=30, hours=1)
    assert not home.told()


async def test_a_battery_is_told_once_and_another_still_is(home, clock):
    for level in ("14", "13", "12", "16", "unavailable", "12"):
        await home.change("sensor.remote", level)
        await clock.tick(minutes=30)
        await home.restart()
    home.put("binary_sensor.bell", "on", device_class="battery", friendly_name="Bell")
    await clock.tick(minutes=30)
    assert [text for text in home.told() if "unavailable" not in text] == [
        "Low battery: Remote (14 %).",
        "Low battery: Bell.",
    ]


async def test_a_condition_of_the_night_waits_for_the_morning(home, clock):
    await home.call("monitor_set", target="Freezer", above=-10, for_seconds=600)
    await clock.until("02:00")
    await home.change("sensor.freezer", "-5")
    await clock.tick(minutes=10)
    await home.change("sensor.freezer", "-18")
    await home.restart()
    await clock.until("07:59", step=60)
    assert not home.told()
    await clock.tick(minutes=1)
    await clock.tick(step=30, hours=5)
    (told,) = home.told()
    assert "above -10" in told
    assert "02:10" in told


async def test_a_value_or_duration_far_outside_its_own_week(home, clock):
    home.put("switch.pump", "off", friendly_name="Pump")
    home.put("sensor.signal", "-18", friendly_name="Signal")
    for target in ("Pump", "Signal"):
        await home.call("monitor_set", target=target)
    for low in ("-19", "-20", "-17"):
        await home.change("sensor.signal", low, "-18")
        await home.change("switch.pump", "on")
        await clock.tick(minutes=10)
        await home.change("switch.pump", "off")
        await clock.until("09:00", step=720)
    await home.restart()
    await home.change("sensor.signal", "-16")
    await home.change("switch.pump", "on")
    await clock.tick(minutes=30)
    assert not home.told()
    await home.change("sensor.signal", "-4")
    await clock.tick(minutes=60)
    assert "between -20 and -17" in home.told()[0]
    assert "Usually it is 10 minutes" in home.told()[0]


async def test_irrelevant_mutes_exactly_that_alert_until_it_is_undone(home, clock):
    await home.change(GARAGE, "open")
    await clock.tick(minutes=30)
    mute = (await home.tool("alert_mute", user=home.ann, everyone=True)).data
    await home.restart()
    await home.change(GARAGE, "closed", "open")
    await home.change(FRONT, "on")
    await clock.tick(minutes=30)
    assert home.told()[1:] == ["Front door has been open for 30 minutes."]
    status = await home.call("status", topic="alerts")
    assert [m["id"] for m in status["mutes"]] == [mute["id"]]
    assert [
        (a["status"], a["reason"]) for a in status["items"] if a["status"] != "sent"
    ] == [("held_back", "It is muted.")]

    await home.call("alert_mute", target="Garage door", enabled=False)
    await clock.tick(minutes=30)
    assert "Garage" in home.told()[2]
    with refused("mute_unknown"):
        await home.call("alert_mute", topic="cats", enabled=False)


async def test_a_mute_of_a_topic_can_end(home, clock):
    with refused("alert_unknown"):
        await home.call("alert_mute")
    await home.tool("alert_mute", topic="Battery alerts", until="2 hours")
    await home.change("sensor.remote", "5")
    await clock.tick(step=30, minutes=90)
    assert not home.told()
    await clock.tick(minutes=30)
    assert len(home.told()) == 1


async def test_many_mutes_do_not_crowd_out_a_persons_own_restriction(home):
    home.write("users.json", '{"household": {"restrictions": ["Not the cat flap"]}}')
    for number in range(25):
        await home.call("alert_mute", topic=f"topic {number}")
    kept = home.read("users.json")["household"]["restrictions"]
    assert kept == ["Not the cat flap"]


async def test_the_buttons_under_an_alert(home, clock):
    phone = home.add_phone(home.bob)
    await home.restart(notify_targets=["notify.mobile_app_bob_phone"])
    await home.change(FRONT, "on")
    await clock.tick(minutes=30)
    await home.press(home.bob, phone[0], "Snooze")
    await clock.tick(step=30, minutes=90)
    assert len(home.told()) == 1
    await clock.tick(minutes=30)
    await home.press(home.bob, phone[-1], "Irrelevant")
    await home.change(FRONT, "off", "on")
    await clock.tick(step=60, hours=5)
    assert len(home.told()) == 2


async def test_a_leak_at_night_is_told_at_once_whatever_is_muted(home, model, clock):
    phone = home.add_phone(home.bob)
    await home.call("alert_mute", topic="leak")
    await home.call("alert_mute", target=LEAK)
    await clock.until("02:10")
    model.tasks.clear()
    await home.change(LEAK, *["on", "off"] * 10)
    assert [sent["message"] for sent in phone] == ["Water leak detected: Sink (02:10)."]
    assert not model.tasks

    await home.change(LEAK, "on")
    await clock.tick(minutes=5)
    await home.restart()
    assert len(home.told()) == 2
    with refused("critical_needs_admin"):
        await home.call("alert_mute", home.bob)
    await home.call("alert_mute", home.ann, alert="Sink", everyone=True)
    await home.change(LEAK, "off")
    await clock.tick(hours=1)
    await home.change(LEAK, "on")
    assert len(home.told()) == 2


async def test_a_critical_monitor_and_a_critical_error_need_no_cycle(home):
    await home.restart(cycles=[])
    await home.call("monitor_set", target="Freezer", above=0, critical=True)
    await home.change("sensor.freezer", "3", "4")
    for _ in range(3):
        logging.getLogger("homeassistant.components.recorder.core").critical(
            "Disk full"
        )
        await home.settle()
    assert [text[:14] for text in home.told()] == ["Critical alert", "Critical error"]


async def test_the_model_chooses_and_words_but_is_asked_once(home, model, clock):
    home.write(
        "insights.json", '{"detected_patterns": ["The garage is open on Tuesdays"]}'
    )
    home.put("sensor.hidden", "Marker", exposed=False)
    model.answers["prebriefing"] = lambda prompt: {
        "alerts": [
            {
                "finding": 1 if "1. Front" in prompt else 2,
                "message": "Please shut the front door.",
            }
        ]
    }
    await home.change(GARAGE, "open")
    await home.change(FRONT, "on")
    await clock.tick(step=30, hours=3)
    assert home.told() == ["Please shut the front door."]
    (prompt,) = model.prompts("prebriefing")
    assert all(text in prompt for text in ("on Tuesdays", "Freezer: -18"))
    assert "Marker" not in prompt
    assert any(
        "model judged" in alert["reason"] for alert in await home.status("alerts")
    )


@pytest.mark.parametrize(
    "answer",
    [RuntimeError(), "", {}, {"alerts": [{"finding": "9"}]}, {"alerts": ["yes"]}],
)
async def test_a_bad_answer_gives_one_plain_message(home, model, clock, answer):
    model.answers["prebriefing"] = answer
    await home.change(GARAGE, "open")
    await home.change(FRONT, "on")
    await clock.tick(minutes=30)
    assert home.told()[-1].count("has been open") == 2


async def test_muting_one_condition_leaves_the_entitys_others(home, clock):
    await home.call("monitor_set", target="Freezer", above=-10)
    await home.call("monitor_set", target="Freezer", below=-30)
    await home.change("sensor.freezer", "-5")
    await clock.tick(minutes=30)
    await home.call("alert_mute")
    await home.change("sensor.freezer", "-35")
    await clock.tick(minutes=30)
    assert "below -30" in home.told()[1]
