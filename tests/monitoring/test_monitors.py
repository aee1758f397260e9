"""What is monitored, and what the journal makes of it."""

import json
from unittest.mock import patch

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.setup import async_setup_component
import pytest

from custom_components.permear.storage import disk
from tests.helpers.home import refused

FILE = "monitored_entities.json"


@pytest.fixture(autouse=True)
async def house(clock, bare_home):
    bare_home.put(
        "binary_sensor.door", "off", device_class="door", friendly_name="Door"
    )
    bare_home.put("sensor.power", "5", friendly_name="Power")
    bare_home.put("light.hall", "off", friendly_name="Hall")
    bare_home.put("lock.front", "locked", exposed=False, friendly_name="Front lock")


def listed(home):
    return {entry["entity_id"]: entry for entry in home.read(FILE)["entities"]}


async def details(home):
    return [item["detail"] for item in await home.status("today")][::-1]


async def test_set_up_discovers_and_offers_locks(bare_home):
    flows = bare_home.hass.config_entries.flow
    form = await flows.async_init("permear", context={"source": "user"})
    bare_home.entry = (await flows.async_configure(form["flow_id"], {}))["result"]
    await bare_home.settle()
    assert bare_home.sensor("monitored").attributes["entities"] == [
        "binary_sensor.door",
        "lock.front",
    ]
    assert listed(bare_home)["sensor.power"]["monitor"] is False

    await bare_home.restart(monitor_people=False)
    assert bare_home.sensor("monitored").state == "1"


async def test_discovery_keeps_choices_and_follows_exposure_and_renames(home, clock):
    registry = er.async_get(home.hass)
    registry.async_get_or_create("sensor", "scripted", "1", suggested_object_id="tank")
    home.put("sensor.tank", "50")
    await home.call("monitor_set", home.bob, target="tank", below=10)
    await home.call("monitor_set", target="Door", enabled=False)
    home.hass.states.async_remove("sensor.tank")
    registry.async_update_entity("sensor.tank", new_entity_id="sensor.oil")
    home.put("sensor.oil", "50")
    async_expose_entity(home.hass, "conversation", "light.hall", False)
    home.put("climate.attic", "off")
    await clock.until("06:00", step=120)

    entries = listed(home)
    assert sorted(entries) == [
        "binary_sensor.door",
        "climate.attic",
        "sensor.oil",
        "sensor.power",
    ]
    assert entries["sensor.oil"]["events"][0]["below"] == 10
    assert [entries[i]["monitor"] for i in ("binary_sensor.door", "climate.attic")] == [
        False,
        True,
    ]


async def test_unexposing_hides_an_entity_at_once(home):
    await home.change("binary_sensor.door", "on")
    async_expose_entity(home.hass, "conversation", "binary_sensor.door", False)
    await home.change("binary_sensor.door", "off")
    assert await home.status("today") == await home.status("monitors") == []


async def test_a_new_device_without_a_name_is_asked_about_once(home):
    for name in ("0x00158d0001a2b3c4", "Reading lamp"):
        dr.async_get(home.hass).async_get_or_create(
            config_entry_id=home.agent_entry.entry_id,
            identifiers={("scripted", name)},
            name=name,
        )
    await home.cycle("discovery")
    await home.restart()
    await home.cycle("discovery")
    (asked,) = home.told()
    assert "0x00158d" in asked
    assert "lamp" not in asked


async def test_who_may_monitor_what(home):
    with refused("target_unknown"):
        await home.call("monitor_set", home.bob, target="lock.front")
    await home.call("monitor_set", home.ann, target="lock.front")
    with refused("monitor_needs_admin"):
        await home.call("monitor_set", home.bob, target="lock.front", enabled=False)
    with refused("ringing_needs_admin"):
        await home.call("monitor_set", home.bob, target="Door", critical=True)
    await home.call("monitor_set", home.ann, target="Door", critical=True)
    with refused("critical_needs_admin"):
        await home.call("monitor_set", home.bob, target="Door", enabled=False)
    with refused("not_numeric"):
        await home.call("monitor_set", target="Door", above=3)
    with refused("admin_only"):
        await home.call("run_cycle", home.bob, cycle="discovery")


async def test_the_limit_on_monitored_entities(home):
    entries = [{"entity_id": f"sensor.s{n}", "monitor": True} for n in range(1000)]
    home.write(FILE, json.dumps({"entities": entries}))
    with refused("too_many_monitored", "1000"):
        await home.call("monitor_set", target="Power")


async def test_an_edit_to_the_file_takes_effect_and_its_events_only_log(home, clock):
    events = [
        {"Trigger_Type": "numeric_state", "above": "100", "id": "power_high"},
        {"to": "0", "from": "150", "for": "00:01:00", "id": "power_cut"},
    ]
    text = json.dumps(
        {"note": "mine", "entities": [{"entity_id": "Sensor.Power ", "events": events}]}
    )
    home.write(FILE, f"\ufeff{text}\r\n")
    await home.until(lambda: home.sensor("monitored").state == "0")
    await home.change("sensor.power", "120", "150", "0")
    await clock.tick(minutes=1)
    assert await details(home) == ["power_high", "power_cut"]
    await home.cycle("prebriefing")
    await home.cycle("discovery")
    assert not home.told()
    assert home.read(FILE)["note"] == "mine"


@pytest.mark.parametrize(
    "text", ['{"entities": [', '{"entities": [{"entity_id": "door"}]}']
)
async def test_a_broken_file_is_left_alone(home, text):
    file = home.write(FILE, text)
    with refused("file_broken"):
        await home.cycle("discovery")
    await home.until(lambda: home.repairs("broken_file"))
    assert file.read_text() == text
    assert home.sensor("monitored").state == "1"


async def test_the_journal_names_causes(home):
    assert await async_setup_component(
        home.hass, "input_boolean", {"input_boolean": {"fan": None}}
    )
    step = {"action": "input_boolean.turn_off", "entity_id": "input_boolean.fan"}
    automation = {
        "alias": "Night",
        "triggers": {"trigger": "event", "event_type": "dusk"},
        "actions": step,
    }
    assert await async_setup_component(
        home.hass, "automation", {"automation": automation}
    )
    async_expose_entity(home.hass, "conversation", "input_boolean.fan", True)
    await home.call("monitor_set", target="fan")
    await home.call("action_run", action="input_boolean.turn_on", target="fan")
    home.hass.bus.async_fire("dusk")
    await home.settle()
    home.hass.states.async_set("light.hall", "on", context=Context(user_id=home.bob.id))
    await home.change("binary_sensor.door", "unavailable", "off", "on")
    causes = [(item["cause"], item.get("by")) for item in await home.status("today")][
        ::-1
    ]
    assert causes == [
        ("permear", None),
        ("automation", "Night"),
        ("person", "Bob"),
        ("unknown", None),
    ]
    assert home.sensor("today").state == "4"


async def test_flapping_collapses_and_writes_are_batched(home, clock):
    with patch.object(disk, "write_text", wraps=disk.write_text) as write:
        for _ in range(30):
            for state in ("on", "off") * 20:
                home.put("binary_sensor.door", state)
            await clock.tick(seconds=10)
    assert write.call_count <= 2
    await home.restart()
    events = home.read("daily/monday.json")["events"]
    assert len(events) == 4
    assert sum(event.get("count", 1) for event in events) == 1200


async def test_days_rotate_and_are_read_by_their_date(bare_home, clock):
    home = bare_home
    day = {
        "date": "1 March 2027",
        "events": [{"time": "07:00", "detail": "early"}],
        "mine": 1,
    }
    home.write("daily/montag.json", json.dumps(day))
    home.write("daily/tuesday.json", json.dumps(day | {"date": "2027-02-02"}))
    await home.start()
    await home.call("journal_add", text="late")
    assert await details(home) == ["early", "late"]
    assert home.read("daily/montag.json")["mine"] == 1
    await clock.until("00:01")
    assert home.sensor("today").state == "0"
    await home.call("journal_add", text="new day")
    assert [e["detail"] for e in home.read("daily/tuesday.json")["events"]] == [
        "new day"
    ]


async def test_a_broken_or_edited_day_loses_nothing(home, clock):
    broken = home.write("daily/monday.json", '{"date": "2027-03-01", "events": [')
    await home.call("journal_add", text="first")
    assert broken.read_text().endswith("[")
    assert home.repairs("broken_file")

    await home.change("binary_sensor.door", "on")
    edited = home.read("daily/monday.new.json") | {"daily_memories": ["by hand"]}
    home.write("daily/monday.new.json", json.dumps(edited))
    await clock.tick(seconds=5)
    day = home.read("daily/monday.new.json")
    assert (len(day["events"]), day["daily_memories"]) == (2, ["by hand"])


async def test_a_mended_day_holds_what_came_before_and_meanwhile(home):
    await home.call("journal_add", text="Before")
    whole = (home.folder / "daily/monday.json").read_text()
    home.write("daily/monday.json", whole + ",")
    await home.restart()
    await home.call("journal_add", text="Meanwhile")
    home.write("daily/monday.json", whole)
    home.write("daily/monday copy.json", whole)
    await home.restart()
    await home.call("journal_add", text="After")
    await home.restart()
    assert await details(home) == ["Before", "Meanwhile", "After"]
    assert len((await home.call("memory_search", query="before"))["journal"]) == 1
    assert not (home.folder / "daily/monday.new.json").exists()


async def test_a_full_day_only_counts(bare_home):
    day = {"date": "2027-03-01", "events": [{"time": "07:00", "detail": "x"}] * 5000}
    bare_home.write("daily/monday.json", json.dumps(day))
    await bare_home.start()
    await bare_home.change("binary_sensor.door", "on")
    assert (await bare_home.call("status", topic="today"))["not_logged"] == {
        "events": 1
    }
    with refused("journal_full", "5000"):
        await bare_home.call("journal_add", text="more")


async def test_task_outcomes_are_logged_for_those_who_may_see_them(home, clock):
    await home.call("task_schedule", delay_seconds=60, message="Bins out")
    await home.call("task_schedule", home.bob, delay_seconds=60, message="Buy the ring")
    await clock.tick(minutes=1)
    assert len(await home.status("today", home.bob)) == 2
    assert "Bins" in str(await home.status("today", home.ann))
    assert "ring" not in str(
        [await home.status("today", home.ann), home.sensor("today")]
    )
