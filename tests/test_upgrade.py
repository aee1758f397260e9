"""What the released version stored opens whole, and newer data is left untouched.

`fixtures/0.1.0` was written by that release, over a week with Ann and Bob. Never edit it.
"""

import json
from pathlib import Path

from homeassistant.config_entries import ConfigEntryState
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry, MockUser

from tests.helpers.automation_home import load_automations
from tests.helpers.bot_api import ANN, FAMILY, BotApi, install_in_hass
from tests.helpers.panel import open_panel

RELEASED = Path(__file__).parent / "fixtures" / "0.1.0"
HOME = json.loads((RELEASED / "home.json").read_text())


def unpack(home, bot_id="bot", **entry):
    """Put the release's files in place. Only the bot's id differs from run to run."""

    def with_ids(text):
        return text.replace(HOME["ids"]["bot"], bot_id)

    for source, place in (("memory", "."), ("records", "../.storage/permear")):
        for file in filter(Path.is_file, (RELEASED / source).rglob("*")):
            path = with_ids(f"{place}/{file.relative_to(RELEASED / source)}")
            home.write(path, with_ids(file.read_text()))
    home.entry = MockConfigEntry(domain="permear", **HOME["entry"] | entry)
    home.entry.add_to_hass(home.hass)


def stored(home):
    roots = (home.folder, home.folder.parent / ".storage/permear")
    return {f: f.read_bytes() for r in roots for f in r.rglob("*") if f.is_file()}


@pytest.fixture
async def home(socket_enabled, clock, bare_home):
    home = bare_home
    clock.jump(HOME["time"])
    for name in ("ann", "bob"):
        old = getattr(home, name)
        old.is_owner = False
        await home.hass.auth.async_remove_user(old)
        user = MockUser(id=HOME["ids"][name], name=old.name, groups=old.groups)
        setattr(home, name, user.add_to_hass(home.hass))
    await load_automations(home)
    for user in (home.ann, home.bob):
        person = f"person.{user.name.lower()}"
        home.put(person, "home", user_id=user.id, friendly_name=user.name)
    home.put("lock.front", "locked", friendly_name="Front door")
    home.put("light.porch", "off", friendly_name="Porch light")
    home.put(
        "binary_sensor.door", "off", friendly_name="Back door", device_class="door"
    )
    home.put("sensor.freezer", "-18", friendly_name="Freezer")
    home.put("sensor.remote_battery", "5", device_class="battery")
    home.device_action("lock.unlock", "light.turn_on", "light.turn_off")
    home.phones = {user.name: home.add_phone(user) for user in (home.ann, home.bob)}
    async with BotApi() as api:
        home.bot = api.add_bot()
        async with install_in_hass(home.hass, home.bot, ANN, FAMILY):
            unpack(home, home.bot.entry_id)
            assert await home.hass.config_entries.async_setup(home.entry.entry_id)
            await home.settle()
            yield home


async def test_it_opens_whole(home, connect):
    for _ in range(2):  # The second time, from what the migrations wrote.
        assert not home.repairs("broken_record") + home.repairs("broken_file")
        assert dict(home.entry.options) == HOME["entry"]["options"]
        assert len(home.entry.subentries) == 2
        prompt = await home.prompt(user=home.bob)
        assert all(word in prompt for word in ("green", "kayak", "Bins", "gutter"))
        tasks = await home.call("status", home.bob, topic="tasks")
        assert {"2", "3", "5"} <= {task["id"] for task in tasks["items"]}
        assert [task["id"] for task in tasks["recent"]] == ["1"]
        assert (home.sensor("tasks").state, home.sensor("approvals").state) == (
            "3",
            "2",
        )
        alerts = await home.call("status", home.ann, topic="alerts")
        assert (len(alerts["items"]), len(alerts["mutes"])) == (1, 2)
        assert str(await home.status("monitors")).count("critical") == 2
        assert home.sensor("briefing").attributes["text"] == "A calm day."
        for word in ("boiler", "attic", "sweep", "banjo"):
            assert (await home.call("memory_search", home.bob, query=word))["journal"]
        await home.restart()
    ann = await open_panel(connect, home.ann)
    assert (await ann("learning"))["compiles"][0]["changes"]
    assert (await home.call("task_schedule", at="23:00", message="New"))["id"] == "7"


async def test_what_was_private_still_is(home):
    search = ("memory_search", {"query": "gift kayak canoe banjo soup"})
    for user in (None, home.ann):
        turn = await home.say("Hi", search, ("status", {"topic": "tasks"}), user=user)
        seen = f"{turn.prompt}{turn.results}{home.hass.states.async_all()}"
        assert not any(word in seen for word in ("kayak", "canoe", "banjo", "soup"))


async def test_its_history_restores(home):
    for name in ("car", "plumber", "gift"):
        await home.call("memory_restore", home.bob, name=name)
    await home.call("memory_restore", name="insights.json")
    prompt = await home.prompt(user=home.bob)
    assert all(word in prompt for word in ("car is red", "Dave", "canoe"))
    assert "gutter" not in prompt


async def test_its_tasks_and_monitors_fire(home, clock):
    await home.change("binary_sensor.door", "on")
    await home.change("sensor.freezer", "-5")
    await clock.until("20:00", step=10)
    assert home.acted == [
        ("light.turn_on", "light.porch"),
        ("light.turn_off", "light.porch"),
    ]
    assert "Erinnerung: Wrap the kayak" in [n["message"] for n in home.phones["Bob"]]
    assert "Lights out" in str(home.told("reminder"))
    assert "Freezer" in home.told()[0]


async def test_its_requests_and_buttons_work(home, clock):
    for request in HOME["phones"]["Ann"]:
        await home.press(home.ann, request, "Approve")
    assert home.acted == [("lock.unlock", "lock.front")]
    assert home.hass.states.get("automation.porch_at_dusk").state == "on"
    await home.hass.services.async_call(
        "automation", "turn_off", {"entity_id": "all"}, True
    )

    (reminder,) = HOME["phones"]["Bob"]
    await home.press(home.bob, reminder, reminder["data"]["actions"][1]["title"])
    await clock.tick(minutes=15)
    assert "Stir the soup" in home.phones["Bob"][-1]["message"]


async def test_its_telegram_buttons_work(home):
    receipt = {
        "chat_id": ANN.id,
        "message": "Saved",
        "inline_keyboard": [[["Undo", HOME["telegram_undo"]]]],
    }
    await home.hass.services.async_call("telegram_bot", "send_message", receipt, True)
    message = await home.bot.next_message(ANN)
    await home.bot.answer_to(home.bot.press(message, "Undo", ANN))
    assert await home.found("Bins") == []


async def test_its_mutes_hold_for_the_household(home, clock):
    home.put("sensor.pollen_battery", "5", device_class="battery")
    assert (await home.cycle("prebriefing"))["sent"] == []
    home.put("sensor.clock_battery", "5", device_class="battery")
    assert len((await home.cycle("prebriefing"))["sent"]) == 1


@pytest.mark.parametrize("newer", ["entry", "folder", "record"])
async def test_newer_data_is_refused_and_untouched(bare_home, newer):
    home = bare_home
    unpack(home, **({"version": 4} if newer == "entry" else {}))
    if newer == "folder":
        home.write(".format.json", '{"version": 2}')
    elif newer == "record":
        home.write("../.storage/permear/chats/x.json", '{"version": 99, "data": 1}')
    before = stored(home)
    assert not await home.hass.config_entries.async_setup(home.entry.entry_id)
    await home.settle()
    assert (stored(home), home.entry.options) == (before, HOME["entry"]["options"])
    assert newer == "entry" or "newer" in home.entry.reason


async def test_another_minor_version_keeps_its_settings(bare_home):
    unpack(bare_home, minor_version=2, data={"folder": "memory"})
    entry = bare_home.entry
    await bare_home.hass.config_entries.async_setup(entry.entry_id)
    assert entry.state is ConfigEntryState.LOADED
    assert (entry.data, entry.options) == (
        {"folder": "memory"},
        HOME["entry"]["options"],
    )
