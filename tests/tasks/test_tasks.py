"""Timers, reminders and watchers."""

import errno
import json
from pathlib import Path
from unittest.mock import patch

from homeassistant.exceptions import HomeAssistantError
import pytest

from tests.helpers.home import refused

OFF = {"action": "switch.turn_off", "target": "heater"}
PORCH = {"action": "light.turn_on", "target": "Porch light"}


@pytest.fixture(autouse=True)
async def house(clock, home):
    home.put("switch.heater", "on", friendly_name="Heater")
    home.put("light.porch", "off", friendly_name="Porch light")
    home.put("sensor.temperature", "20", unit_of_measurement="°C")
    home.put("binary_sensor.door", "off", device_class="door")
    home.device_action("switch.turn_off", "switch.turn_on", "light.turn_on")


async def test_a_timer_fires_once_when_due_with_no_model(home, clock):
    turn = await home.say(
        "Run the heater for 12 minutes",
        ("action_run", {"action": "switch.turn_on", "target": "the heater"}),
        ("task_schedule", {"delay_seconds": "720", "at": "", **OFF}),
        user=home.bob,
    )
    assert turn.results[1].data["due"] == "2027-03-01T18:12:00+01:00"
    phone = home.add_phone(home.bob)
    await clock.tick(seconds=719)
    assert home.acted == [("switch.turn_on", "switch.heater")]
    assert home.sensor("tasks").state == "1"

    await clock.tick(seconds=1)
    await home.restart()
    await clock.tick(days=1)
    assert home.acted[1:] == [("switch.turn_off", "switch.heater")]
    assert home.calls[1].context.user_id == home.bob.id
    assert phone == []
    recent = (await home.call("status", home.bob, topic="tasks"))["recent"]
    assert [task["summary"] for task in recent] == ["Heater turned off."]
    assert len(home.agent.turns) == 1
    assert home.sensor("tasks").state == "0"


async def test_after_downtime(home, clock):
    await home.call("task_schedule", at="18:30", **OFF)
    await home.call("task_schedule", at="18:30", **PORCH)
    await home.call("task_schedule", at="6:30 pm", message="Call Gran")
    await home.call(
        "task_schedule", at="20:55", action="switch.turn_on", target="heater"
    )
    await home.call("task_schedule", at="22:00", **PORCH)
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    clock.jump("21:00")
    await home.restart()
    await clock.tick(seconds=1)

    assert sorted(home.acted) == [
        ("switch.turn_off", "switch.heater"),
        ("switch.turn_on", "switch.heater"),
    ]
    told = "\n".join(home.notifications)
    assert (
        "Too late to run, as Home Assistant or the device was away: turn on Porch light"
        in told
    )
    assert "Reminder: Call Gran (Late; it was due at 18:30.)" in told
    await clock.until("23:00", step=10)
    assert home.acted[2:] == [("light.turn_on", "light.porch")]


async def test_a_cancelled_timer_never_fires(home, clock):
    task = await home.call("task_schedule", delay_seconds=60, **OFF)
    await clock.tick(seconds=59.9)
    await home.call("task_cancel", id=int(task["id"]))
    await clock.tick(minutes=1)
    await home.restart()
    await clock.tick(minutes=1)
    assert not home.acted
    with refused("task_over", "cancelled"):
        await home.call("task_cancel", id=task["id"])


async def test_when_i_get_home_said_at_home(home):
    home.add_member(home.bob)
    result = await home.tool("task_watch", home.bob, watch="me", to="Home", **PORCH)
    assert "already" in result.data["note"]
    await home.change("person.bob", "unavailable", "home", "unknown", "home")
    await home.restart()
    await home.change("person.bob", "home", "not_home")
    assert not home.acted
    await home.change("person.bob", "home", "not_home", "home")
    assert home.acted == [("light.turn_on", "light.porch")]


async def test_a_watcher_expires_and_says_so(home, clock):
    task = await home.call(
        "task_watch", watch="temperature", below="17", expires="07:00", **OFF
    )
    assert task["expires"] == "2027-03-02T07:00:00+01:00"
    await home.change("sensor.temperature", "17", "nan", "18")
    await clock.until("07:00")
    await home.change("sensor.temperature", "16")
    assert not home.acted
    assert "Expired without running" in home.told("task")[0]
    assert "Expired without running" not in str(home.notifications)


@pytest.mark.parametrize(
    ("expires", "end"),
    [
        (None, "03-02T18:00"),
        ("3 days", "03-04T18:00"),
        (7200, "03-01T20:00"),
        ("2027-03-09", "03-10T00:00"),
    ],
)
async def test_how_long_a_watcher_lasts(home, expires, end):
    task = await home.call(
        "task_watch", watch="door", to="open", expires=expires, message="Door"
    )
    assert task["expires"] == f"2027-{end}:00+01:00"


async def test_a_state_must_be_held_also_across_a_restart(home, clock):
    await home.call(
        "task_watch", watch="door", to="open", for_seconds=300, message="Shut it"
    )
    await home.change("binary_sensor.door", "on")
    await clock.tick(minutes=4)
    await home.change("binary_sensor.door", "off", "on")
    await clock.tick(minutes=4)
    await home.restart()
    assert not home.messages
    await clock.tick(minutes=1)
    assert home.messages == [{"kind": "reminder", "text": "Reminder: Shut it"}]


async def test_asking_again_makes_no_second_reminder(home, clock):
    call = ("task_schedule", {"delay_seconds": 600, "message": "Take the cake out"})
    first = await home.say("Remind me", call, call, call)
    await clock.tick(seconds=90)
    again = await home.tool(
        "task_schedule", delay_seconds=600, message="take the cake out!"
    )
    assert {result.data["id"] for result in (*first.results, again)} == {"1"}
    assert "exists already" in again.data["note"]
    assert (
        await home.call("task_schedule", delay_seconds=900, message="Take the cake out")
    )["id"] == "2"


@pytest.mark.parametrize(
    ("now", "at", "due"),
    [
        ("2027-03-01 18:00", "17:00", "2027-03-02T17:00:00+01:00"),
        ("2027-03-01 18:00", "tomorrow at 7pm", "2027-03-02T19:00:00+01:00"),
        ("2027-03-01 18:00", "Friday 9:00", "2027-03-05T09:00:00+01:00"),
        ("2027-03-01 18:00", "2027-07-01T10:00:00Z", "2027-07-01T12:00:00+02:00"),
        ("2027-03-27 22:00", "08:00", "2027-03-28T08:00:00+02:00"),
        ("2027-03-27 22:00", "02:30", "2027-03-28T03:30:00+02:00"),
        ("2027-10-30 22:00", "02:30", "2027-10-31T02:30:00+02:00"),
        ("2027-10-31 02:45+02:00", "02:30", "2027-10-31T02:30:00+01:00"),
    ],
)
async def test_code_does_the_time_arithmetic(home, clock, now, at, due):
    clock.jump(now)
    assert (await home.call("task_schedule", at=at, message="x"))["due"] == due


@pytest.mark.parametrize(
    ("operation", "data", "error", "mention"),
    [
        (
            "task_schedule",
            {"at": "2027-02-01 10:00", **OFF},
            "time_in_past",
            "2027-03-01",
        ),
        ("task_schedule", {"at": "10", **OFF}, "time_ambiguous", "HH:MM"),
        (
            "task_schedule",
            {"at": "04/05/2027 10:00", **OFF},
            "time_ambiguous",
            "day first",
        ),
        ("task_schedule", {"delay_seconds": 1e18, **OFF}, "time_too_far", "year"),
        ("task_schedule", OFF, "time_missing", "delay_seconds"),
        ("task_schedule", {"at": "19:00"}, "nothing_to_do", "message"),
        (
            "task_schedule",
            {"at": "19:00", **OFF, "target": "heeter"},
            "target_unknown",
            "switch.heater",
        ),
        (
            "task_schedule",
            {"at": "19:00", "message": "x", "recipient": "Zed"},
            "member_unknown",
            "Bob",
        ),
        (
            "task_watch",
            {"watch": "door", "to": "ajar", **OFF},
            "state_impossible",
            "off, on",
        ),
        ("task_watch", {"watch": "door", "above": 3, **OFF}, "not_numeric", "door"),
        (
            "task_watch",
            {"watch": "temperature", "to": "cold", **OFF},
            "state_impossible",
            "cold",
        ),
        (
            "task_watch",
            {"watch": "temperature", "above": 20, "below": 10, **OFF},
            "range_empty",
            "20",
        ),
        ("task_watch", {"watch": "door", **OFF}, "condition_missing", "above"),
        ("task_watch", {"watch": "me", "to": "home", **OFF}, "me_unknown", "name"),
        ("task_cancel", {"id": "7"}, "task_unknown", "7"),
    ],
)
async def test_bad_requests_are_refused_at_once(home, operation, data, error, mention):
    with refused(error, mention):
        await home.call(operation, **data)
    assert await home.status("tasks") == []


async def test_people_see_and_cancel_their_own_and_the_households(home):
    anns = await home.call(
        "task_schedule", home.ann, at="19:00", message="Secret of Ann"
    )
    bobs = await home.call(
        "task_schedule", home.bob, at="19:00", message="Secret of Bob"
    )
    shared = await home.call("task_schedule", at="19:00", message="Bins")
    await home.settle()
    assert [t["id"] for t in await home.status("tasks", home.ann)] == [
        anns["id"],
        shared["id"],
    ]
    assert [t["id"] for t in home.sensor("tasks").attributes["tasks"]] == [shared["id"]]

    with refused("task_unknown"):
        await home.call("task_cancel", home.bob, id=anns["id"])
    await home.call("task_cancel", home.bob, id=shared["id"])
    with refused("task_unknown"):
        await home.call("task_cancel", home.ann, id=bobs["id"])


async def test_the_outcome_is_what_really_happened(home, clock):
    def fail(call):
        raise HomeAssistantError("The bulb is gone")

    await home.call(
        "task_schedule", delay_seconds=10, action="switch.turn_on", target="heater"
    )
    await home.call("task_schedule", delay_seconds=20, **PORCH)
    home.put("switch.heater", "unavailable")
    home.hass.services.async_register("light", "turn_on", fail)
    await clock.tick(step=0.1, minutes=1)
    assert "Heater is unavailable" in home.notifications[0]
    assert "The bulb is gone" in home.notifications[1]
    assert all(text.startswith("Failed") for text in home.notifications)


async def test_a_task_caught_by_a_crash_is_not_run_again(home, clock):
    await home.call("task_schedule", delay_seconds=10, message="Tea", **OFF)
    file = Path(home.hass.config.path(".storage/permear/tasks/1.json"))
    at_the_crash = []
    home.hass.services.async_register(
        "switch", "turn_off", lambda call: at_the_crash.append(file.read_text())
    )
    await clock.tick(seconds=10)
    assert json.loads(at_the_crash[0])["data"]["run"]["is_finished"] is False

    file.write_text(at_the_crash[0])
    await home.restart()
    await clock.tick(minutes=1)
    assert len(at_the_crash) == len(home.messages) == 1


async def test_a_full_disk_refuses_new_tasks_and_still_runs_old_ones(home, clock):
    await home.call("task_schedule", delay_seconds=10, **OFF)
    with patch("os.rename", side_effect=OSError(errno.ENOSPC, "No space left")):
        with pytest.raises(HomeAssistantError, match="No space left"):
            await home.call("task_schedule", delay_seconds=10, **PORCH)
        await clock.tick(seconds=10)
    await home.restart()
    await clock.tick(seconds=10)
    assert home.acted == [("switch.turn_off", "switch.heater")]


async def test_a_damaged_record_costs_only_itself(home, clock):
    await home.call("task_schedule", delay_seconds=10, **OFF)
    await home.call("task_schedule", delay_seconds=10, **PORCH)
    Path(home.hass.config.path(".storage/permear/tasks/2.json")).write_text(
        '{"version": 1'
    )
    await home.restart()
    await clock.tick(seconds=10)
    assert home.acted == [("switch.turn_off", "switch.heater")]
    assert (
        "tasks/2." in home.repairs("broken_record")[0].translation_placeholders["file"]
    )


async def test_the_number_of_tasks_is_limited(home):
    for number in range(500):
        await home.call("task_schedule", delay_seconds=100, message=f"Number {number}")
    with refused("too_many_tasks", "500"):
        await home.call("task_schedule", delay_seconds=100, message="One more")
    await home.settle()
    assert len(str(home.sensor("tasks").attributes)) < 10_000
    listed = (await home.tool("status", topic="tasks")).data
    assert len(str(listed)) < 10_000
    assert "more" in listed["items"][-1]


async def test_requests_that_only_look_alike_are_separate_tasks(home, clock):
    for name in ("Attic", "Cellar"):
        await home.tool(
            "task_schedule",
            device_id=home.add_satellite(name),
            at="07:00",
            message="Wake up",
        )
    await home.call("task_schedule", at="19:00", message="Freezer to -18")
    await home.call("task_schedule", at="19:00", message="Freezer to 18")
    await clock.tick(minutes=3)
    await home.call("task_schedule", at="19:03", message="Freezer to 18")
    await home.settle()
    assert home.sensor("tasks").state == "5"


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("2 Stunden", "2027-03-01T20:00"),
        ("tomorrow", "2027-03-03T00:00"),
        ("7 pm", "2027-03-01T19:00"),
        ("2027-03-02 10:00 GMT+1", "2027-03-02T10:00"),
    ],
)
async def test_an_end_is_read_as_it_was_meant(home, said, meant):
    task = await home.call(
        "task_watch", watch="door", to="on", expires=said, message="Door"
    )
    assert task["expires"].startswith(meant)
    with refused("time_invalid"):
        await home.call(
            "task_watch", watch="door", to="on", expires="1 moon", message="Door"
        )


async def test_a_hold_that_ran_out_during_a_long_outage_starts_again(home, clock):
    await home.call("task_watch", watch="door", to="on", for_seconds=600, **PORCH)
    await home.change("binary_sensor.door", "on")
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    clock.jump("23:00")
    await home.restart()
    await clock.tick(minutes=9)
    assert not home.acted
    await clock.tick(minutes=1)
    assert home.acted


async def test_a_task_on_a_hidden_entity_is_not_listed_for_guests(home):
    home.put("sensor.weight", "80", exposed=False)
    await home.call("task_watch", watch="sensor.weight", above=90, message="Hm")
    assert await home.status("tasks")
    assert "weight" not in str(
        [await home.status("tasks", home.bob), home.sensor("tasks")]
    )


async def test_a_name_is_known_as_soon_as_it_changes(home):
    await home.call("action_run", **OFF)
    home.put("switch.heater", "on", friendly_name="Radiator")
    await home.call("action_run", action="switch.turn_off", target="Radiator")
    home.put("switch.spare", "on", friendly_name="Radiator")
    with refused("target_ambiguous"):
        await home.call("action_run", action="switch.turn_off", target="Radiator")
