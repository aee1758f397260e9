"""What does harm is told in time, at any hour. What only looks odd is not."""

import json

import pytest

CELSIUS = {"device_class": "temperature", "unit_of_measurement": "°C"}
ROOMS = ("Kitchen", "Office", "Bedroom", "Lounge")


async def test_a_door_at_night_and_a_window_when_all_leave(home, model, clock, anns):
    home.put(
        "binary_sensor.window", "on", device_class="window", friendly_name="Window"
    )
    home.put("person.ann", "home", exposed=False, user_id=home.ann.id)
    await home.restart(cycles=["discovery"])
    await home.cycle("discovery")
    await clock.until("20:34", step=120)
    await home.change("person.ann", "not_home")
    await clock.tick(minutes=15, step=5)
    await home.change("person.ann", "home")
    await clock.until("23:00", step=30)
    await home.change("binary_sensor.front", "on")
    await clock.tick(hours=2, step=5)
    window, door = (push["message"] for push in anns)
    assert window.endswith("Nobody is home.")
    assert door.startswith("Front has been open for 1")
    assert not model.tasks


@pytest.mark.parametrize(("per_hour", "step"), [(0.1, 120), (4, 5)])
async def test_a_thawing_freezer_is_told_once_in_time_and_when_it_is_over(
    home, clock, per_hour, step
):
    await home.restart(cycles=[])
    await home.change("sensor.freezer", "-9")  # A defrost cycle.
    await clock.tick(minutes=25, step=5)
    for minute in range(0, round(8 / per_hour * 60), step):
        await home.change("sensor.freezer", f"{-18 + per_hour * minute / 60:.1f}")
        await clock.tick(minutes=step)
    assert [text[:10] for text in home.told()] == ["Freezer is"]
    await home.restart()
    await clock.tick(hours=3, step=30)
    await home.change("sensor.freezer", "-18")
    await clock.tick(minutes=5)
    assert home.told()[1:] == ["Freezer is cold enough again."]


async def warm_to(home, clock, *temperatures):
    for temperature in temperatures:
        for room in ROOMS:
            home.put(
                f"sensor.{room.lower()}",
                f"{temperature:g}",
                friendly_name=room,
                **CELSIUS,
            )
        await clock.tick(hours=1, step=30)


async def test_cooling_rooms_are_one_message_that_names_the_heating(home, clock):
    home.put("climate.house", "heat", temperature=20)
    await warm_to(home, clock, 21)
    await home.cycle("discovery")
    await warm_to(home, clock, *(21 - n / 4 for n in range(40)))
    (told,) = home.told()
    assert all(
        words in told
        for words in ("heating seems to be off", "Kitchen 1", "20 °C", "boiler")
    )
    await warm_to(home, clock, 15, 19, 21)
    assert home.told()[1:] == ["The house is warm again."]


async def test_a_house_that_is_turned_down_and_up_again_is_fine(home, clock):
    home.put("climate.house", "heat", temperature=12)
    await warm_to(home, clock, 20)
    await home.cycle("discovery")
    await warm_to(home, clock, 17, 14, 13, 13.1, 13, 12.9)
    home.put("climate.house", "heat", temperature=21)
    await warm_to(home, clock, 13.4, 14, 15, 16, 17, 18, 19, 20)
    assert home.told() == []


@pytest.mark.parametrize(
    ("name", "attributes", "value", "hours", "told"),
    [
        ("Bathroom", {"device_class": "humidity"}, "87", 4, None),
        ("Bathroom", {"device_class": "humidity"}, "87", 7, "It stays damp"),
        ("Garden", {"device_class": "humidity"}, "99", 9, None),
        ("Garage", CELSIUS, "2", 1, "Risk of frost"),
        ("Garage", {**CELSIUS, "unit_of_measurement": "°F"}, "35", 1, "Risk of frost"),
        ("Garden", CELSIUS, "-20", 3, None),
        ("Oven", CELSIUS, "200", 3, None),
        ("Fridge", CELSIUS, "12", 3, "Fridge is at 12"),
    ],
)
async def test_each_role_has_its_limits(
    home, clock, name, attributes, value, hours, told
):
    home.put("sensor.it", value, friendly_name=name, **attributes)
    await home.cycle("discovery")
    await clock.tick(hours=hours, step=30)
    assert [text[: len(told or "")] for text in home.told()] == ([told] if told else [])


async def test_a_sensor_that_stops_and_a_plug_that_does_not(home, clock):
    home.put("switch.rail", "off", friendly_name="Towel rail")
    readings = {"temperature": 20, "humidity": 40}
    for kind, value in readings.items():
        home.put(
            f"sensor.{kind}",
            str(value),
            device_class=kind,
            friendly_name=f"Office {kind}",
        )
    await home.cycle("discovery")
    for step in range(16):
        for kind, value in readings.items():
            home.put(f"sensor.{kind}", str(value + step % 3))
        await home.change("switch.rail", "on")
        await clock.tick(hours=1)
        await home.change("switch.rail", "off")
        await clock.tick(hours=5)
    assert home.told() == []
    await home.change("switch.rail", "on")
    await clock.tick(hours=10, step=60)
    stuck, plug = home.told()
    assert stuck.startswith("Office")
    assert "no change" in stuck
    assert plug.startswith("Towel rail: on for")


async def test_lights_that_vanish_are_fine_and_a_flaky_sensor_is_told_once(
    home, clock, anns
):
    for entity_id in ("light.one", "light.two", "media_player.tv"):
        home.put(entity_id, "unavailable")
    home.put("sensor.shed", "3", friendly_name="Shed")
    for turn in range(12):
        await home.change("sensor.shed", "unavailable")
        await clock.tick(hours=1, step=30)
        await home.change("sensor.shed", "3")
        await clock.tick(hours=3, step=90)
        if turn == 6:
            await home.restart()
    assert [push["message"][:23] for push in anns] == ["Shed keeps dropping out"]
    assert home.sensor("health").state == "ok"


@pytest.mark.parametrize("is_on", [True, False])
async def test_a_morning_with_no_sign_of_life(home, clock, is_on):
    home.put("person.ann", "home", friendly_name="Ann")
    home.put("binary_sensor.hall", "off", device_class="motion")
    await home.restart(stillness=is_on, cycles=[])
    await clock.until("2027-03-03 10:55+01:00", step=120)
    assert home.told() == []
    await clock.tick(minutes=10, step=5)
    await home.change("binary_sensor.hall", "on", "off")
    await clock.tick(minutes=5)
    assert [text[:14] for text in home.told()] == [
        "Ann is at home",
        "There are sign",
    ] * is_on


async def test_a_limit_outlives_a_change_of_unit(home, clock):
    home.put("sensor.office", "20", friendly_name="Office", **CELSIUS)
    await home.call("monitor_set", home.bob, target="Office", above=30)
    home.put("sensor.office", "68", unit_of_measurement="°F")
    await home.restart()
    assert home.told() == []
    await home.change("sensor.office", "90")
    assert "above 86 °F" in home.told()[0]


async def test_a_wait_counts_from_the_first_real_state(home, clock):
    await home.call("monitor_set", home.bob, target="Back", to="on", for_seconds=600)
    await home.change("binary_sensor.back", "unknown")
    await home.restart(cycles=[])
    await clock.tick(minutes=15)
    await home.change("binary_sensor.back", "on")
    await clock.tick(minutes=9, step=1)
    assert home.told() == []
    await clock.tick(minutes=1)
    assert len(home.told()) == 1


@pytest.mark.parametrize(
    ("entity_id", "event", "reason"),
    [
        ("binary_sensor.frnot", {"to": "on"}, "no entity"),
        ("binary_sensor.front", {"to": "open"}, "Write “on”"),
        ("binary_sensor.front", {"trigger_type": "stat", "to": "on"}, "stat"),
    ],
)
async def test_a_rule_that_can_never_alert_is_named(
    home, clock, entity_id, event, reason
):
    entry = {"entity_id": entity_id, "events": [event | {"alert": True}]}
    home.write("monitored_entities.json", json.dumps({"entities": [entry]}))
    await home.restart()
    await clock.tick(minutes=5)
    (repair,) = home.repairs("dead_monitor")
    assert entity_id in repair.translation_placeholders["entity"]
    assert reason in repair.translation_placeholders["reason"]


async def test_ticking_persons_and_locks_takes_effect_at_once(home):
    home.put("lock.back", "locked", exposed=False)
    await home.restart(monitor_people=True)
    assert "lock.back" in [item["entity_id"] for item in await home.status("monitors")]


async def test_rules_are_checked_after_an_edit_and_not_at_every_look(home, clock):
    home.put("binary_sensor.hatch", "off")
    await home.call("monitor_set", target="binary_sensor.hatch", to="on")
    await clock.tick(minutes=5)
    home.hass.states.async_remove(
        "binary_sensor.hatch"
    )  # as while its integration reloads
    await clock.tick(minutes=5)
    assert not home.repairs("dead_monitor")
    await home.cycle("prebriefing")
    assert home.repairs("dead_monitor")
    home.put("binary_sensor.hatch", "off")
    await home.call("monitor_set", target="binary_sensor.hatch", to="off")
    await clock.tick(minutes=5)
    assert not home.repairs("dead_monitor")
