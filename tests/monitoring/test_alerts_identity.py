"""What counts as the same incident, and what as another."""

import json
import logging

from homeassistant.helpers import device_registry as dr, entity_registry as er
import pytest

DOOR, CELLAR = "binary_sensor.door", "sensor.cellar"


@pytest.fixture(autouse=True)
async def house(clock, bare_home):
    clock.jump("09:00")
    bare_home.put(DOOR, "off", device_class="door", friendly_name="Back door")
    bare_home.put(CELLAR, "15", friendly_name="Cellar")


async def reboot(home, entity_id):
    """Restart as Home Assistant does, which renews an entity's time of change."""
    state = home.hass.states.get(entity_id).state
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    await home.change(entity_id, "unknown", state)
    await home.restart()


def monitor(home, *entries):
    home.write("monitored_entities.json", json.dumps({"entities": entries}))
    return home.cycle("prebriefing")


@pytest.mark.parametrize("critical", [False, True])
async def test_two_conditions_on_one_entity_are_two_incidents(home, clock, critical):
    await home.call("monitor_set", target="Cellar", above=25, critical=critical)
    await home.call("monitor_set", target="Cellar", below=5, critical=critical)
    for value in ("30", "2", "3"):
        await home.change(CELLAR, value)
        await clock.tick(minutes=30)
    assert ["above 25" in home.told()[0], "below 5" in home.told()[1]] == [True, True]
    assert len(home.told()) == 2


async def test_a_moved_limit_alerts_afresh(home, clock):
    for limit in (20, 30):
        await home.call("monitor_set", target="Cellar", above=limit)
        await home.change(CELLAR, str(limit + 1))
        await clock.tick(minutes=30)
    assert "above 30" in home.told()[1]


async def test_a_removed_critical_monitor_is_not_left_unresolved(home):
    await home.call("monitor_set", target="Cellar", above=10, critical=True)
    await home.call("monitor_set", target="Cellar", enabled=False)
    assert [alert["ongoing"] for alert in await home.status("alerts")] == [False]


async def test_a_monitored_state_is_told_once_across_restarts(home, clock):
    await home.call("monitor_set", target="Door", to="on", for_seconds=2400)
    await home.change(DOOR, "on")
    for _ in range(6):
        await clock.tick(minutes=30)
        await reboot(home, DOOR)
    await clock.tick(minutes=30)
    assert len(home.told()) == 1


async def test_a_restart_does_not_shorten_how_long_a_door_was_open(home, clock):
    await clock.tick(minutes=1)
    await home.change(DOOR, "on")
    await clock.tick(minutes=24)
    await reboot(home, DOOR)
    await clock.until("09:30")
    assert home.told() == ["Back door has been open for 28 minutes."]


async def test_a_door_that_stood_open_for_two_days_running_is_a_habit(home, clock):
    for _ in range(4):
        await home.change(DOOR, "on")
        await clock.tick(step=60, hours=7)
        await reboot(home, DOOR)
        await clock.tick(step=60, hours=1)
        await home.change(DOOR, "off")
        await clock.until("09:00", step=240)
    assert len(home.told()) == 2


async def test_what_the_model_dismissed_is_told_once_all_have_left(home, model, clock):
    model.answers["prebriefing"] = {"alerts": []}
    await home.change(DOOR, "on")
    await clock.tick(step=30, hours=1)
    home.put("person.ann", "not_home")
    await clock.tick(step=30, hours=2)
    (told,) = home.told()
    assert "Nobody is home" in told
    assert len(model.prompts("prebriefing")) == 1


async def test_a_monitor_on_a_leak_sensor_adds_no_second_message(home, clock):
    home.put("binary_sensor.leak", "off", device_class="moisture")
    await home.call("monitor_set", target="binary_sensor.leak", to="on")
    await home.change("binary_sensor.leak", "on")
    await clock.tick(minutes=30)
    assert len(home.told()) == 1


async def test_an_event_with_no_state_alerts_on_any_change(home):
    await monitor(home, {"entity_id": DOOR, "events": [{"critical": True}]})
    await home.change(DOOR, "on", "off")
    assert [text[:14] for text in home.told()] == ["Critical alert"] * 2


async def test_an_entity_listed_twice_keeps_both_conditions_and_can_be_stopped(home):
    await monitor(
        home,
        {"entity_id": CELLAR, "monitor": True, "events": {"above": 25, "alert": True}},
        {"entity_id": CELLAR, "events": [{"below": 5, "alert": True}]},
    )
    assert len((await home.status("monitors"))[0]["conditions"]) == 2
    await home.call("monitor_set", target="Cellar", enabled=False)
    assert await home.status("monitors") == []


async def test_a_critical_error_is_not_told_again_as_a_recurring_one(home, clock):
    for _ in range(3):
        logging.getLogger("homeassistant.components.recorder").critical("Disk full")
    await clock.tick(minutes=30)
    assert len(home.told()) == 1


async def test_the_model_cannot_drop_permears_own_error(home, model, clock):
    model.answers["prebriefing"] = {"alerts": []}
    logging.getLogger("homeassistant.components.telegram_bot").error("Timed out")
    await clock.tick(minutes=30)
    assert "Check the connection" in home.told()[0]
    assert not model.tasks


def register(home, name, domain="sensor", device_id=None):
    entry = er.async_get(home.hass).async_get_or_create(
        domain, "zha", name, suggested_object_id=name, device_id=device_id
    )
    return entry.entity_id


async def test_devices_that_drop_one_by_one_or_relapse_are_one_outage(home, clock):
    first, second = register(home, "garage"), register(home, "attic")
    await home.call("alert_mute", topic="garage")
    await home.change(first, "unavailable")
    await clock.tick(minutes=20)
    await home.change(second, "unavailable")
    await clock.tick(step=10, minutes=70)
    for state in ("1", "unavailable"):
        await home.change(second, state)
        await clock.tick(step=30, hours=1)
    (told,) = home.told()
    assert told.startswith("zha: 2 entities")


async def test_a_devices_own_battery_warning_counts_and_volts_do_not(home, clock):
    device = dr.async_get(home.hass).async_get_or_create(
        config_entry_id=home.agent_entry.entry_id, identifiers={("zha", "lock")}
    )
    level = register(home, "level", device_id=device.id)
    warning = register(home, "low", "binary_sensor", device.id)
    home.put(warning, "on", device_class="battery")
    home.put("sensor.cell", "3.1", device_class="battery", unit_of_measurement="V")
    for percent in ("25", "10"):
        home.put(level, percent, device_class="battery", friendly_name="Lock")
        await clock.tick(minutes=30)
    assert home.told() == ["Low battery: Lock (25 %)."]
