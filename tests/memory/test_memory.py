"""Remembering, correcting, forgetting and restoring."""

from datetime import timedelta
import errno
import json
from unittest.mock import patch

from homeassistant.exceptions import HomeAssistantError
import pytest
from pytest_homeassistant_custom_component.common import (
    async_capture_events,
    async_fire_time_changed,
)

from tests.helpers.home import refused


@pytest.mark.parametrize("instructions", [None, "Talk like a pirate."])
async def test_a_fact_survives_a_restart(home, instructions):
    home.agent.instructions = instructions
    saved = await home.tool("memory_save", home.ann, content="Ann's dog is called Spot")
    await home.restart()

    assert "Ann's dog is called Spot" in await home.prompt("What is my dog called?")
    text = (home.folder / f"{saved.data['name']}.md").read_text()
    assert home.ann.id in text
    assert "saved_via: scripted" in text
    assert "saved_at: 2" in text
    assert "Spot" in (home.folder / "MEMORY.md").read_text()
    assert home.sensor("memory").state == "1"
    assert "Spot" in home.sensor("memory").attributes["content"]


async def test_only_a_real_save_is_announced_and_never_with_its_words(home):
    events = async_capture_events(home.hass, "permear_memory_changed")
    home.agent.reply = "Saved!"
    await home.say("Remember the safe code")
    assert not events

    await home.tool("memory_save", content="Zebra opens the safe")
    await home.tool("memory_save", content="Lion opens the shed", name="shed_code")
    await home.hass.async_block_till_done()
    assert [event.data["name"] for event in events] == [None, "shed_code"]
    assert "zebra" not in str([event.data for event in events]).lower()


async def test_a_correction_is_told_of_the_old_fact(home):
    await home.call("memory_save", content="The boiler is in the cellar")
    first = await home.call("memory_save", content="Bedtime for the eldest is 20:00")
    second = await home.call(
        "memory_save", content="Bedtime for the eldest is now 20:30"
    )
    assert [similar["name"] for similar in second["similar"]] == [first["name"]]
    assert second["name"] != first["name"]

    await home.call("memory_delete", name=second["name"])
    fixed = await home.call(
        "memory_save", name=first["name"], content="Bedtime for the eldest is 20:30"
    )
    third = await home.call("memory_save", content="Bedtime for the youngest is 20:00")
    assert fixed["replaced"]
    assert not third["replaced"]

    await home.call("memory_restore", name=first["name"])
    prompt = await home.prompt()
    assert "eldest is 20:00" in prompt
    assert "youngest is 20:00" in prompt
    assert "20:30" not in prompt


@pytest.mark.parametrize("name", [None, "spot.name"])
async def test_the_same_save_eleven_times_at_once(home, name):
    call = ("memory_save", {"content": "The dog is called Spot", "name": name})
    turn = await home.say("Remember Spot", *[call] * 11)

    assert len({result.data["name"] for result in turn.results}) == 1
    await home.hass.async_block_till_done()
    assert home.sensor("memory").state == "1"
    assert not list(home.folder.glob(".history/**/*.md"))


async def test_names_in_any_script_stay_distinct(home):
    names = [
        "собака",
        "кошка",
        "犬",
        "猫",
        "कुत्ता",
        "कत्ता",
        "café",
        "cafe",
        "🐶",
        "🐱",
        "MEMORY",
    ]
    for number, name in enumerate(names):
        await home.call("memory_save", name=name, content=f"Fact {number}")
    await home.restart()
    for number, name in enumerate(names):
        assert (await home.call("memory_read", name=name))[
            "content"
        ] == f"Fact {number}"


@pytest.mark.parametrize(
    "name", ["../secrets", "/etc/passwd", "private/x/y", "a\\b", "..", "?!"]
)
@pytest.mark.parametrize("service", ["memory_read", "memory_delete", "memory_restore"])
async def test_a_name_reaches_no_other_file(home, service, name):
    with refused("name_invalid"):
        await home.call(service, name=name)
    with refused("name_invalid"):
        await home.call("memory_save", name=name, content="x")


async def test_a_deleted_version_is_kept_for_thirty_days(home, freezer):
    for colour in ("red", "green", "blue"):
        await home.call("memory_save", name="car", content=f"The car is {colour}")
    await home.call("memory_delete", name="car")
    with refused("memory_unknown", "car"):
        await home.call("memory_delete", name="car")
    with refused("version_unknown", "1, 2, 3"):
        await home.call("memory_restore", name="car", version=9)

    freezer.tick(timedelta(days=29))
    await home.restart()
    await home.call("memory_restore", name="car", version="2")
    assert (await home.call("memory_read", name="car"))["content"] == "The car is green"

    freezer.tick(timedelta(days=2))
    await home.restart()
    with refused("version_unknown", "1, 2"):
        await home.call("memory_restore", name="car", version=3)


async def test_a_fact_expires_after_its_last_day(home, freezer):
    freezer.move_to("2027-03-05 12:00+01:00")
    await home.call(
        "memory_save", name="visit", content="Gran visits", expires="7 March 2027"
    )
    freezer.move_to("2027-03-07 23:59+01:00")
    assert "Gran visits (until 2027-03-07)" in await home.prompt()

    freezer.move_to("2027-03-08 00:00+01:00")
    assert "Gran" not in await home.prompt()
    assert await home.found("Gran") == []
    await home.hass.async_block_till_done(wait_background_tasks=True)
    freezer.move_to("2027-03-08 00:06+01:00")
    async_fire_time_changed(home.hass)
    await home.until(lambda: home.sensor("memory").state == "0")

    await home.call("memory_restore", name="visit")
    assert "Gran visits" in await home.prompt()


@pytest.mark.parametrize(
    ("arguments", "error", "mention"),
    [
        ({}, "invalid_argument", "content"),
        ({"content": "  "}, "invalid_argument", "content"),
        ({"content": "x", "privat": True}, "invalid_argument", "private"),
        ({"content": "x", "type": "pet"}, "invalid_argument", "vocabulary"),
        ({"content": "x", "pinned": "perhaps"}, "invalid_argument", "pinned"),
        ({"content": "x", "expires": "03/04/2090"}, "date_invalid", "day first"),
        ({"content": "x", "expires": "Sunday"}, "date_invalid", "today is"),
        ({"content": "x", "expires": "2001-01-01"}, "time_in_past", "2001"),
        ({"content": "é" * 32769}, "content_too_large", "64"),
        ({"content": "x", "name": "犬" * 90}, "name_too_long", "200"),
        ({"content": "x", "private": True}, "private_needs_user", "signed-in"),
    ],
)
async def test_bad_arguments_get_an_error_to_act_on(home, arguments, error, mention):
    result = await home.tool("memory_save", **arguments)
    assert result.error
    assert result.data["error"] == error
    assert mention in result.data["error_text"]
    assert home.sensor("memory").state == "0"


async def test_sloppy_arguments_are_understood(home):
    saved = await home.tool(
        "memory_save",
        content=4711,
        name=" ",
        type="Project",
        pinned="true",
        expires=None,
    )
    read = await home.call("memory_read", name=saved.data["name"])
    assert (read["content"], read["type"], read["pinned"]) == ("4711", "project", True)
    assert (await home.tool("memory_search", query=4711, limit="1")).data["results"]


async def test_the_largest_memory_fits_and_the_count_is_limited(home):
    await home.call("memory_save", name="big", content="é" * 32768)
    await home.restart()
    assert len((await home.call("memory_read", name="big"))["content"]) == 32768
    with patch("custom_components.permear.memory.store.MAX_MEMORIES", 1):
        with refused("too_many_memories"):
            await home.call("memory_save", content="One more")
        assert (await home.call("memory_save", name="big", content="Small"))["replaced"]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
async def test_a_failing_disk_leaves_the_old_content(home, code):
    await home.call("memory_save", name="car", content="The car is red")
    with patch("os.rename", side_effect=OSError(code, "The disk says no")):
        with pytest.raises(HomeAssistantError, match="The disk says no"):
            await home.call("memory_save", name="car", content="The car is blue")
        assert (await home.tool("memory_delete", name="car")).error
    assert "The car is red" in await home.prompt()
    assert "The car is red" in (home.folder / "car.md").read_text()


async def test_import_from_ha_agent_telegram(home):
    file = home.folder.parent / "memories.json"
    old = {
        "core": [{"fact": "Priya is Ann's wife", "saved_at": "2026-03-01T10:00:00.5"}],
        "learned": [{"fact": f"Lamp {n} is dimmable"} for n in range(50)],
    }
    file.write_text(json.dumps(old))
    with refused("admin_only"):
        await home.call("memory_import", home.bob, file="memories.json")

    assert await home.call("memory_import", file="memories.json") == {
        "imported": 51,
        "skipped": 0,
    }
    assert await home.call("memory_import", file=str(file)) == {
        "imported": 0,
        "skipped": 51,
    }
    priya = await home.call("memory_read", name=(await home.found("Priya"))[0])
    assert priya["pinned"]
    assert priya["saved_at"] == "2026-03-01T09:00:00+00:00"


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("{", "Expecting"),
        ("[]", "no core"),
        ('{"core": [{"fact": "a"}, {}]}', "item 2"),
    ],
)
async def test_a_bad_import_saves_nothing(home, text, mention):
    (home.folder.parent / "memories.json").write_text(text)
    with refused("import_unreadable", mention):
        await home.call("memory_import", file="memories.json")
    with refused("import_outside_config"):
        await home.call("memory_import", file="../memories.json")
    assert home.sensor("memory").state == "0"


async def test_an_end_date_is_only_dropped_openly(home):
    visit = {"name": "visit", "content": "Gran is visiting"}
    await home.call("memory_save", expires="2099-01-01", **visit)
    assert "expires" not in await home.call("memory_save", expires="never", **visit)
    await home.call("memory_save", expires="2099-01-01", **visit)
    reworded = await home.call(
        "memory_save", name="visit", content="Gran lives here now"
    )
    assert "2099-01-01" in reworded["note"]
