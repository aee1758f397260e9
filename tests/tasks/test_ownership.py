"""Who sees a task, who may cancel it, and who is told."""

import json
from pathlib import Path

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
import pytest

from tests.helpers.home import refused

OFF = {"action": "switch.turn_off", "target": "Heater"}


@pytest.fixture(autouse=True)
async def house(clock, home):
    home.put("switch.heater", "on", friendly_name="Heater")
    home.put("switch.safe", "on", exposed=False, friendly_name="Safe")
    home.put("binary_sensor.door", "off", friendly_name="Door")
    home.device_action("switch.turn_off", fields={"note": str, "code": str})


def texts(phone):
    return [sent["message"] for sent in phone]


def stored(home):
    files = Path(home.hass.config.path(".storage/permear")).rglob("*.json")
    return "".join(file.read_text() for file in files)


async def in_public(home, user):
    """Return all that a user who is not involved, and a guest, can learn of tasks."""
    await home.settle()
    return [
        str(place)
        for place in (
            await home.call("status", user, topic="tasks"),
            (await home.tool("status", topic="tasks")).data,
            home.sensor("tasks").attributes,
            await home.status("briefing", user),
        )
    ]


async def test_the_household_sees_what_a_device_will_do_and_none_of_the_words(home):
    home.add_member(home.bob)
    await home.call(
        "task_watch",
        home.bob,
        watch="me",
        to="not_home",
        message="Buy the marker",
        data={"note": "another marker"},
        **OFF,
    )
    async_expose_entity(home.hass, "conversation", "person.bob", True)
    await home.restart()
    for place in await in_public(home, home.ann):
        assert "turn off Heater, on a private condition" in place
        assert "marker" not in place
        assert "Bob" not in place
    assert "Buy the marker" in (await home.status("tasks", home.bob))[0]["summary"]

    await home.change("person.bob", "not_home")
    assert home.acted
    places = await in_public(home, home.ann)
    assert "'status': 'done'" in places[0]
    assert "marker" not in str([places, home.messages, home.notifications])


async def test_a_trigger_that_anyone_can_see_is_shown(home):
    await home.call("task_watch", home.bob, watch="Door", to="on", **OFF)
    assert "when Door" in (await home.status("tasks", home.ann))[0]["summary"]


async def test_a_trigger_that_was_hidden_stays_so_also_in_the_event(home):
    home.put("lock.front", "locked", friendly_name="Front door")
    home.device_action("lock.unlock")
    await home.call(
        "task_watch",
        home.ann,
        watch="switch.safe",
        to="off",
        action="lock.unlock",
        target="Front door",
    )
    async_expose_entity(home.hass, "conversation", "switch.safe", True)
    for place in (*await in_public(home, home.bob), *home.told("approval")):
        assert "unlock Front door" in place
        assert "Safe" not in place


async def test_a_private_reminder_is_an_unknown_id_to_everyone_else(home, clock):
    phone = home.add_phone(home.bob)
    task = await home.call("task_schedule", home.bob, at="19:00", message="Pills")
    for who in (home.ann, None):
        with refused("task_unknown", "Pending tasks: -"):
            await home.call("task_cancel", who, id=task["id"])
    assert (await home.tool("task_cancel", id=task["id"])).error
    await clock.until("19:00")
    assert texts(phone) == ["Reminder: Pills"]
    with refused("task_unknown"):
        await home.call("task_cancel", home.ann, id=task["id"])


async def test_an_error_lists_no_task_on_a_hidden_entity(home):
    task = await home.call("task_watch", watch="switch.safe", to="off", message="Safe")
    with refused("task_unknown", "Pending tasks: -"):
        await home.call("task_cancel", home.bob, id=task["id"])


async def test_the_recipient_may_cancel_and_the_owner_hears_of_it(home):
    phone = home.add_phone(home.ann)
    task = await home.call(
        "task_schedule", home.ann, at="19:00", message="Bins", recipient="Bob"
    )
    await home.call("task_cancel", home.bob, id=task["id"])
    await home.settle()
    assert texts(phone) == ["Cancelled by Bob: Reminder: Bins (19:00)."]
    assert await home.status("tasks", home.ann) == []


async def test_only_someone_elses_cancelling_is_told(home):
    phone = home.add_phone(home.bob)
    own = await home.call("task_schedule", home.bob, at="19:00", **OFF)
    other = await home.call("task_schedule", home.bob, at="20:00", **OFF)
    await home.call("task_cancel", home.bob, id=own["id"])
    await home.tool("task_cancel", id=other["id"])
    await home.settle()
    assert texts(phone) == ["Cancelled by a guest: turn off Heater (20:00)."]


async def test_the_admins_hear_for_an_automation(home):
    phone = home.add_phone(home.ann)
    for who in (home.ann, home.bob):
        task = await home.call("task_schedule", at="19:00", message="Bins")
        await home.call("task_cancel", who, id=task["id"])
    await home.settle()
    assert texts(phone) == ["Cancelled by Bob: Reminder: Bins (19:00)."]


@pytest.mark.parametrize("action", ["switch.turn_off", "lock.unlock"])
async def test_the_reminder_outlives_someone_elses_cancelling(home, clock, action):
    home.put("lock.front", "locked")
    home.device_action("lock.unlock")
    phone = home.add_phone(home.bob)
    task = await home.call(
        "task_schedule",
        home.bob,
        at="19:00",
        message="Pills",
        action=action,
        target="lock.front" if action == "lock.unlock" else "Heater",
    )
    response = await home.call("task_cancel", home.ann, id=task["id"])
    assert (response["id"], response["status"]) == (task["id"], "cancelled")
    assert "Pills" not in response["summary"]
    assert await home.status("tasks", home.ann) == []
    assert not home.repairs("approval")
    await home.restart()
    await clock.until("19:00")
    assert not home.acted
    cancelled, reminder = texts(phone)
    assert cancelled.startswith("Cancelled by Ann")
    assert "Still pending: Reminder: Pills" in cancelled
    assert reminder == "Reminder: Pills"


async def test_nobody_cancels_the_part_on_a_hidden_entity(home, clock, connect):
    task = await home.call(
        "task_schedule",
        home.ann,
        at="19:00",
        action="switch.turn_off",
        target=["switch.heater", "switch.safe"],
    )
    assert "Safe" not in str(await in_public(home, home.bob))
    await home.call("task_cancel", home.bob, id=task["id"])
    (repair,) = home.repairs("approval")
    assert "heater" not in repair.translation_placeholders["exact"]
    as_ann = await connect(home.ann)
    await as_ann("permear/decide", approval_id=task["id"], approve=True)
    await clock.until("19:00")
    assert home.acted == [("switch.turn_off", "switch.safe")]


async def test_a_guests_request_is_not_an_automations_asked_again(home):
    watcher = {"watch": "Door", "to": "on", **OFF}
    first = await home.call("task_watch", expires="1 hour", **watcher)
    second = await home.tool("task_watch", expires="300 days", **watcher)
    assert second.data["id"] != first["id"]
    assert (await home.status("tasks"))[0]["expires"] == first["expires"]


async def test_a_deleted_owners_reminder_shows_nowhere(home, clock):
    phone = home.add_phone(home.ann)
    await home.call("task_schedule", home.bob, at="19:00", message="A marker")
    await home.call("task_schedule", home.bob, at="19:00", message="marker 2", **OFF)
    await home.hass.auth.async_remove_user(home.bob)
    await home.restart()
    before = await in_public(home, home.ann)
    await clock.until("19:30")
    after = await in_public(home, home.ann)
    assert not home.acted
    assert "marker" not in str(
        [before, after, phone, home.notifications, home.messages, home.repairs()]
    )


async def test_an_id_is_never_given_out_again(home, clock):
    phone = home.add_phone(home.bob)
    await home.call("task_schedule", home.bob, at="19:00", message="Tea")
    await clock.until("19:00")
    Path(home.hass.config.path(".storage/permear/tasks/1.json")).unlink()
    await home.restart()
    anns = await home.call("task_schedule", home.ann, at="22:00", message="Mine")
    assert anns["id"] == "2"
    await home.press(home.bob, phone[0], "Snooze")
    assert len(await home.status("tasks", home.ann)) == 1


@pytest.mark.parametrize("end", ["done", "cancelled", "expired"])
async def test_a_code_is_kept_only_while_the_task_waits(home, clock, end):
    task = await home.call(
        "task_watch", watch="Door", to="on", data={"code": "k4711"}, **OFF
    )
    assert "k4711" in stored(home)
    if end == "done":
        await home.change("binary_sensor.door", "on")
    elif end == "cancelled":
        await home.call("task_cancel", id=task["id"])
    else:
        await clock.tick(days=1)
    assert (await home.call("status", topic="tasks"))["recent"][0]["status"] == end
    assert "k4711" not in stored(home)


async def test_a_code_that_an_older_release_kept_goes_at_the_start(home):
    await home.call("task_schedule", at="19:00", data={"code": "k4711"}, **OFF)
    file = Path(home.hass.config.path(".storage/permear/tasks/1.json"))
    record = json.loads(file.read_text())
    record["data"]["end"] = {"status": "cancelled", "time": record["data"]["created"]}
    file.write_text(json.dumps(record))
    await home.restart()
    assert "k4711" not in stored(home)
    assert len((await home.call("status", topic="tasks"))["recent"]) == 1
