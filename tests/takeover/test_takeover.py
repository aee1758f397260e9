"""Upgrading from PERMEAR 9."""

import json
import subprocess
import sys

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import device_registry as dr, entity_registry as er
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.permear.takeover import takeover
from tests.helpers import version_9
from tests.helpers.version_9 import DATA, DATABASE, LASTING, OPTIONS, row

KEPT = {"predecessor": {"data": DATA, "options": OPTIONS}}


def add_entry(home, **fields):
    """Add PERMEAR 9's entry, with its device and sensors."""
    fields = {"version": 2, "data": DATA, "options": OPTIONS} | fields
    home.entry = MockConfigEntry(domain="permear", **fields)
    home.entry.add_to_hass(home.hass)
    device = dr.async_get(home.hass).async_get_or_create(
        config_entry_id=home.entry.entry_id, identifiers={("permear", "permear")}
    )
    for key in version_9.SENSORS:
        register(home, f"permear_{key}", f"permear_{key}", device_id=device.id)


def register(home, unique_id, object_id, **fields):
    entry = er.async_get(home.hass).async_get_or_create(
        "sensor",
        "permear",
        unique_id,
        config_entry=home.entry,
        suggested_object_id=object_id,
        **fields,
    )
    entry.write_unavailable_state(home.hass)
    return entry.entity_id


def allow_chat(home):
    chat = {
        "data": {"chat_id": -4242},
        "subentry_type": "allowed_chat_ids",
        "title": "Family",
        "unique_id": "-4242",
    }
    MockConfigEntry(domain="telegram_bot", subentries_data=[chat]).add_to_hass(
        home.hass
    )


async def set_up(home):
    assert await home.hass.config_entries.async_setup(home.entry.entry_id)
    await home.settle()


async def upgrade(home, **folder):
    version_9.write_folder(home.folder, **folder)
    add_entry(home)
    await set_up(home)


def memories(home):
    files = (f for f in home.folder.glob("*.md") if f.name != "MEMORY.md")
    return sorted(f.read_text().split("---\n")[-1].strip() for f in files)


def mutes(home):
    files = home.folder.parent.glob(".storage/permear/mutes/*.json")
    return sorted(json.loads(file.read_text())["data"]["text"] for file in files)


def notice(home, kind="taken_over"):
    (issue,) = home.repairs("taken_over") + home.repairs("takeover_unfinished")
    assert issue.translation_key == kind
    return {k: v.replace("\\", "") for k, v in issue.translation_placeholders.items()}


async def assert_whole(home):
    assert memories(home) == sorted(LASTING)
    assert mutes(home) == ["No alerts about the shed", "dishwasher"]
    assert home.read("insights.json")["pending_items"] == ["Replace the filter"]
    assert home.read("insights.json")["automation_suggestions"] == []
    (task,) = await home.status("tasks")
    assert "Take the pills" in task["summary"]
    assert "for the whole household: 3" in notice(home)["came"]


async def test_everything_comes_over_once(bare_home):
    home = bare_home
    version_9.write_folder(home.folder)
    before = version_9.database_files(home.folder)
    allow_chat(home)
    add_entry(home)
    home.put("automation.porch", "on", id="agent_auto_0a1b2c3d")
    await set_up(home)
    for _ in range(2):
        await assert_whole(home)
        assert home.entry.options == {
            "conversation_agent": "conversation.old",
            "ai_task_entity": "ai_task.second",
            "fallback_model": "ai_task.spare",
            "telegram_chats": ["-4242"],
            "prebriefing_start": "08:30:00",
            "prebriefing_end": "19:00:00",
            "briefing_time": "21:30:00",
            "compile_time": "00:20:00",
        }
        assert version_9.database_files(home.folder) == before
        await home.restart()
    assert "Jarbas" in await home.prompt()
    (dog,) = home.folder.glob("*dog*.md")
    assert "2026-07-01T07:30:00+00:00" in dog.read_text()
    assert "2026-11-05T19:00:00+00:00" in dog.read_text()
    assert home.sensor("health").state != "unavailable"
    assert not home.sensor("health_2")
    assert not home.sensor("attention")
    devices = dr.async_entries_for_config_entry(
        dr.async_get(home.hass), home.entry.entry_id
    )
    assert len(devices) == 1
    assert [a["id"] for a in await home.status("automations")] == [
        "agent_auto_0a1b2c3d"
    ]
    assert "as they are: 1" in notice(home)["came"]
    assert "fallback agent, sensitivity" in notice(home)["left"]
    assert "were rejected: 4" in notice(home)["left"]


@pytest.mark.parametrize("object_id", ["permear_health", "house_health"])
async def test_what_was_chosen_since_an_earlier_upgrade_stays(bare_home, object_id):
    home = bare_home
    version_9.write_folder(home.folder)
    home.write("soul.json", '{"name": "Alfred"}')
    chosen = {"ai_task_entity": "ai_task.mine", "telegram_chats": []}
    allow_chat(home)
    add_entry(home, version=3, data=KEPT, options=chosen)
    register(home, f"{home.entry.entry_id}_health", object_id)
    await set_up(home)
    await assert_whole(home)
    assert home.entry.options.items() > chosen.items()
    assert home.entry.options["briefing_time"] == "21:30:00"
    assert home.read("soul.json")["name"] == "Alfred"
    assert home.hass.states.get(f"sensor.{object_id}").state != "unavailable"
    assert not home.sensor("health_2")
    assert ("health_2" in notice(home)["came"]) == (object_id == "permear_health")


async def test_an_entry_whose_settings_were_wiped_says_so(bare_home):
    version_9.write_folder(bare_home.folder)
    add_entry(bare_home, version=3, data={}, options={})
    await set_up(bare_home)
    await assert_whole(bare_home)
    assert "no longer stored" in notice(bare_home)["left"]


async def test_a_chat_that_no_bot_allows_is_left(bare_home):
    await upgrade(bare_home)
    assert "telegram_chats" not in bare_home.entry.options
    assert "allow it in the Telegram bot" in notice(bare_home)["left"]


async def test_what_was_deleted_stays_deleted(bare_home):
    home = bare_home
    await upgrade(home)
    await home.call("memory_delete", name=(await home.found("Pipoca"))[0])
    await home.call("task_cancel", id=(await home.status("tasks"))[0]["id"])
    home.hass.config_entries.async_update_entry(home.entry, options={})
    await home.restart()
    assert (await home.status("tasks"), home.entry.options) == ([], {})
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    await home.start()
    assert memories(home) == sorted(LASTING[1:])
    assert not home.repairs("taken_over")


@pytest.mark.parametrize("writes", range(12))
async def test_a_stop_at_any_point_doubles_and_loses_nothing(
    bare_home, monkeypatch, writes
):
    allowed, write = iter(range(writes)), takeover.write_progress

    def write_or_die(*arguments):
        if next(allowed, None) is None:
            raise RuntimeError("killed")
        write(*arguments)

    version_9.write_folder(bare_home.folder)
    add_entry(bare_home)
    with monkeypatch.context() as patch:
        patch.setattr(takeover, "write_progress", write_or_die)
        await bare_home.hass.config_entries.async_setup(bare_home.entry.entry_id)
    await bare_home.restart()
    await assert_whole(bare_home)


async def test_a_damaged_database_is_told_and_tried_again(bare_home, clock):
    home = bare_home
    version_9.write_folder(home.folder)
    (home.folder / f"{DATABASE}-wal").unlink()
    home.write(DATABASE, b"not a database" * 400)
    add_entry(home)
    await set_up(home)
    troubles = notice(home, "takeover_unfinished")["troubles"]
    assert f"{DATABASE}: it is damaged" in troubles
    version_9.write_database(home.folder)
    await clock.tick(minutes=5)
    await assert_whole(home)


async def test_a_locked_database_is_told_and_tried_again(bare_home):
    home = bare_home
    version_9.write_folder(home.folder)
    add_entry(home)
    holder = (
        "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
        "db.execute('BEGIN IMMEDIATE'); print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", holder, home.folder / DATABASE]
    with subprocess.Popen(  # noqa: ASYNC220
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        await set_up(home)
    assert "has locked it" in notice(home, "takeover_unfinished")["troubles"]
    await home.restart()
    await assert_whole(home)


async def test_odd_rows_do_not_stop_the_others(bare_home):
    rows = [
        row("x " * 40_000),
        row(None),
        row("Café".encode(), first_seen="soon", last_seen=None, metadata="[1]"),
        row("The alarm code is 482913"),
    ]
    await upgrade(bare_home, rows=rows)
    assert len(found := memories(bare_home)) == 2
    assert "482913" not in str(found)
    assert "for the reasons below: 1" in notice(bare_home)["left"]


async def test_standing_rules_fire_and_gain_no_rights(bare_home, clock):
    home = bare_home
    home.put("binary_sensor.door", "off")
    home.put("light.hall", "off")
    home.put("sensor.cold", "3", unit_of_measurement="°C")
    home.put("binary_sensor.safe", "off", exposed=False)
    door = {"entity_id": "binary_sensor.door", "to": "on"}
    cases = {
        "Dark": (door, {"entity_id": "light.hall", "state": "off"}),
        "Lit": (
            door,
            [{"condition": "state", "entity_id": "light.hall", "state": "on"}],
        ),
        "Cold": ({"at": "18:30"}, {"entity_id": "sensor.cold", "below": 5}),
        "Safe": ({"entity_id": "binary_sensor.safe", "to": "on"}, None),
        "Night": (door, {"condition": "time", "after": "22:00"}),
    }
    rules = [
        {"alias": name, "trigger": trigger, "condition": check, "message": f"{name}!"}
        for name, (trigger, check) in cases.items()
    ]
    await upgrade(home, rules=rules)
    await home.change("binary_sensor.safe", "on")
    await home.change("binary_sensor.door", "on")
    await clock.tick(minutes=30)
    told = " ".join(home.told("reminder"))
    assert [name for name in cases if f"{name}!" in told] == ["Dark", "Cold"]
    assert "- Safe: " in notice(home)["left"]
    assert "- Night: " in notice(home)["left"]


async def test_its_mutes_hold_but_not_for_danger(bare_home, clock):
    home = bare_home
    rows = [
        version_9.mute("Not the shed", entity_id="sensor.shed"),
        version_9.mute("No alerts about the mower"),
        version_9.mute("Not the smoke", entity_id="binary_sensor.smoke"),
    ]
    home.put("binary_sensor.smoke", "off", device_class="smoke")
    await upgrade(home, rows=rows, rules=[])
    for name in ("shed", "mower", "remote"):
        home.put(f"sensor.{name}", "3", device_class="battery", unit_of_measurement="%")
    await home.change("binary_sensor.smoke", "on")
    await home.cycle("prebriefing")
    told = " ".join(home.told()).lower()
    names = ("shed", "mower", "remote", "smoke")
    assert [name for name in names if name in told] == ["remote", "smoke"]


async def test_what_it_listed_is_readable_only_while_exposed(bare_home):
    home = bare_home
    home.put("sensor.scale", "81")
    home.put("sensor.gone", "82", exposed=False)
    home.put("sensor.chosen", "83", exposed=False)
    version_9.write_folder(home.folder, listed=["sensor.scale", "sensor.gone"])
    listed = home.read("monitored_entities.json")
    listed["entities"].append(
        {"entity_id": "sensor.chosen", "monitor": True, "owner": home.ann.id}
    )
    home.write("monitored_entities.json", json.dumps(listed))
    add_entry(home)
    await set_up(home)

    async def readable():
        return [
            state
            for name, state in (("scale", "81"), ("gone", "82"), ("chosen", "83"))
            if f"'{state}'"
            in str(await home.tool("entity_inspect", target=f"sensor.{name}"))
        ]

    assert await readable() == ["81", "83"]
    assert "sensor.gone" in notice(home)["left"]
    async_expose_entity(home.hass, "conversation", "sensor.scale", False)
    assert await readable() == ["83"]
    await home.call("monitor_set", home.ann, target="sensor.scale")
    await home.restart()
    assert await readable() == ["81", "83"]


@pytest.mark.parametrize(
    ("language", "words"), [("de", "Dauerhafte"), ("pt-BR", "duradouras")]
)
async def test_the_notice_is_in_the_language_of_the_home(bare_home, language, words):
    bare_home.hass.config.language = language
    await upgrade(bare_home)
    assert words in notice(bare_home)["came"]
    assert len(await bare_home.status("tasks")) == 1


async def test_a_new_home_hears_nothing_of_it(home):
    assert not home.repairs("taken_over")
    assert not (home.folder / ".takeover.json").exists()


async def test_the_pending_items_of_version_7_are_read(bare_home):
    old = {
        "pending": ["Fix the gate", "Oil the door"],
        "pending_items": ["Oil the door"],
    }
    bare_home.write("insights.json", json.dumps(old))
    await upgrade(bare_home)
    insights = bare_home.read("insights.json")
    assert insights["pending_items"] == [
        "Oil the door",
        "Fix the gate",
        "Replace the filter",
    ]
    assert "pending" not in insights
