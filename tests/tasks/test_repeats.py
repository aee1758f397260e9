"""Reminders that repeat, nag, or follow a sensor."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from pathlib import Path
import random

from homeassistant.core import callback
from homeassistant.util import dt as dt_util
import pytest

from tests.helpers.home import refused, shown


async def due_times(home, task, count):
    """Return a repeat's next times, by skipping each."""
    times = [task["due"]]
    while len(times) < count:
        task = await home.call("task_change", home.bob, id=task["id"], skip=True)
        times.append(task["due"])
    return [moment[:16] for moment in times]


@pytest.mark.parametrize(
    ("repeat", "at", "times"),
    [
        ("every other Tuesday", "7 am", "2027-03-02T07:00 2027-03-16T07:00"),
        ("daily", "eight", "2027-03-02T08:00 2027-03-03T08:00"),
        ("weekdays", "Friday 6:30", "2027-03-05T06:30 2027-03-08T06:30"),
        ("every 90 days", "tomorrow at 9", "2027-03-02T09:00 2027-05-31T09:00"),
        ("yearly", "5 June 9 am", "2027-06-05T09:00 2028-06-05T09:00"),
        (
            "monthly",
            "31 March 9 am",
            "2027-03-31T09:00 2027-04-30T09:00 2027-05-31T09:00",
        ),
        ("yearly", "2028-02-29 09:00", "2028-02-29T09:00 2029-02-28T09:00"),
        ("FREQ=WEEKLY;BYDAY=SA", "10:00", "2027-03-06T10:00 2027-03-13T10:00"),
        ("jeden Mittwoch", "um 18 Uhr", "2027-03-03T18:00 2027-03-10T18:00"),
    ],
)
async def test_a_repeat_takes_one_call_by_anyone(home, phone, repeat, at, times):
    result = await home.tool(
        "task_schedule", home.bob, message="Bins", repeat=repeat, at=at
    )
    assert result.data["status"] == "scheduled"
    assert result.data["repeat"]
    assert await due_times(home, result.data, len(times.split())) == times.split()


async def test_a_repeat_ends_after_its_last_day(home, clock, phone):
    await home.call(
        "task_schedule",
        home.bob,
        message="Pills",
        repeat="daily",
        at="8:00",
        until="Wednesday",
    )
    await clock.tick(days=4, step=60)
    assert shown(phone) == ["Reminder: Pills"] * 2
    assert await home.status("tasks", home.bob) == []


async def test_downtime_gives_one_late_reminder(home, clock, phone):
    await home.call(
        "task_schedule", home.bob, message="Pills", repeat="daily", at="8:00"
    )
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    clock.jump("2027-03-06 11:00+01:00")
    await home.restart()
    await clock.tick(minutes=5, step=1)
    assert shown(phone) == ["Reminder: Pills (Late; it was due at 08:00.)"]
    (task,) = await home.status("tasks", home.bob)
    assert task["due"] == "2027-03-07T08:00:00+01:00"


async def test_a_repeat_that_is_too_frequent_is_refused(home, phone):
    with refused("repeat_too_often", "15"):
        await home.call("task_schedule", message="Drink", repeat="every 5 minutes")


async def test_a_nag_slows_down_and_stops_after_a_day(home, clock, phone):
    await home.call("task_schedule", home.bob, message="Bins", at="19:00", nag=True)
    counts = []
    for moment in ("19:00", "19:14", "19:15", "19:44", "19:45", "20:44", "20:45"):
        await clock.until(moment)
        counts.append(len(shown(phone)))
        await home.restart()
    assert counts == [1, 1, 2, 2, 3, 3, 4]
    await clock.until("19:00", step=15)
    after_a_day = len(phone)
    await clock.tick(days=2, step=120)
    assert len(phone) == after_a_day
    assert await home.status("tasks", home.bob) == []


@pytest.mark.parametrize("by_button", [True, False])
async def test_done_ends_the_nag_but_not_the_repeat(home, clock, phone, by_button):
    await home.call(
        "task_schedule",
        home.bob,
        message="Take the pills",
        repeat="daily",
        at="19:00",
        nag=True,
    )
    await clock.until("19:20", step=5)
    if by_button:
        await home.press(home.bob, phone[0], "Done")
    else:
        assert not (
            await home.tool("task_change", home.bob, id="pills", done=True)
        ).error
    await clock.until("18:55", step=60)
    assert len(shown(phone)) == 2
    await clock.until("19:00")
    assert shown(phone)[2:] == ["Reminder: Take the pills"]


async def test_every_time_has_no_expiry_and_one_message_for_flapping(
    home, clock, phone
):
    task = await home.call(
        "task_watch", home.bob, watch="Washer", to="off", repeat=True, message="Unload"
    )
    assert task["repeat"] is True
    assert "expires" not in task
    await home.change("binary_sensor.washer", *["off", "on"] * 5)
    assert shown(phone) == ["Reminder: Unload"]
    await clock.tick(days=9)
    await home.restart()
    await home.change("binary_sensor.washer", "off")
    assert len(shown(phone)) == 2


async def test_a_watcher_waits_for_its_start(home, clock, phone):
    home.put("person.bob", "not_home")
    task = await home.call(
        "task_watch", home.bob, watch="me", to="home", starts="Friday", message="Plants"
    )
    assert task["expires"] == "2027-03-06T00:00:00+01:00"
    await home.change("person.bob", "home", "not_home")
    await clock.until("2027-03-05 17:00+01:00")
    assert phone == []
    await home.change("person.bob", "home")
    assert shown(phone) == ["Reminder: Plants"]


async def test_an_action_that_repeats_is_an_automation_to_approve(home, phone):
    result = await home.tool(
        "task_schedule",
        home.ann,
        action="light.turn_on",
        target="Lamp",
        repeat="daily",
        at="sunset",
    )
    assert result.data["status"] == "awaiting_approval"
    assert "sunset" in result.data["summary"]
    assert "Lamp" in result.data["summary"]
    (request,) = home.repairs("approval")
    assert "trigger: sun" in request.translation_placeholders["exact"]
    assert await home.status("tasks", home.ann) == []


@pytest.mark.timeout(900)
async def test_a_year_of_repeats_has_none_missed_or_doubled(home, clock):
    """Both clock changes fall in it, and 02:30 is the time that they skip and double."""
    home.hass.loop.set_debug(
        False
    )  # It would note a stack for each of many thousand tasks.
    await home.restart(cycles=[])
    draw, first = random.Random(7), date(2027, 3, 2)
    days = [first + timedelta(days=n) for n in range(365)]
    expected, fired = Counter(), Counter()
    for number in range(200):
        start, at = draw.choice(days[:28]), time(draw.choice([2, 20]), 30)
        every = draw.choice([7, 14, 30, 45, 90, 90]) if number > 1 else 1
        at = time(2, 30) if number == 0 else at
        await home.call(
            "task_schedule",
            message=f"R{number}",
            repeat=f"every {every} days",
            at=f"{start} {at:%H:%M}",
        )
        expected.update(
            (
                f"Reminder: R{number}",
                dt_util.as_utc(datetime.combine(day, at, dt_util.DEFAULT_TIME_ZONE)),
            )
            for day in days[days.index(start) :: every]
        )

    @callback
    def note(event):
        if event.data["kind"] == "reminder":
            fired[event.data["text"], dt_util.utcnow()] += 1

    home.hass.bus.async_listen("permear_message", note)
    for moment in sorted({moment for _, moment in expected}):
        await clock.until(moment)
        if draw.random() < 0.02:
            await home.restart()
    assert fired == expected


@pytest.mark.parametrize(
    ("fields", "minutes"),
    [
        ({"message": "Pills", "repeat": "daily", "at": "18:05"}, 10),
        ({"message": "Pills", "nag": True}, 20),
        ({"action": "fan.turn_on", "target": "Fan", "undo_after": "5 minutes"}, 10),
    ],
    ids=["repeat", "nag", "undo"],
)
async def test_a_crash_at_the_moment_of_firing_doubles_nothing(
    home, clock, phone, fields, minutes
):
    await home.call("task_schedule", **fields)
    await home.settle()
    records, at_the_crash = Path(home.hass.config.path(".storage/permear")), []

    @callback
    def crash(_):
        at_the_crash.append({f: f.read_bytes() for f in records.rglob("*.json")})

    is_reminder = callback(lambda data: data["kind"] == "reminder")
    home.hass.bus.async_listen("permear_message", crash, is_reminder)
    home.hass.services.async_register("fan", "turn_off", crash)
    await clock.tick(minutes=minutes, step=1)
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    (files,) = at_the_crash
    for file in records.rglob("*.json"):
        file.unlink()
    for file, content in files.items():
        file.write_bytes(content)
    await home.restart()
    await clock.tick(minutes=5, step=1)
    assert len(at_the_crash) == 1


async def test_an_old_snooze_button_leaves_the_newer_reminder_waiting(home, clock):
    phone = home.add_phone(home.ann)
    await home.call(
        "task_schedule", home.ann, at="19:00", repeat="daily", message="Pills", nag=True
    )
    await clock.until("19:00")
    await clock.until("19:00")
    newer = phone[-1]["data"]["tag"]
    assert phone[0]["data"]["tag"] != newer
    await home.press(home.ann, phone[0], "Snooze")
    del phone[:]
    await clock.tick(minutes=15)
    assert newer in [
        push["data"]["tag"] for push in phone if "Pills" in push["message"]
    ]


async def test_only_a_model_may_pad_a_task_with_none(home, clock):
    fields = {"at": "19:00", "message": "Tea", "only_if": "none"}
    assert not (await home.tool("task_schedule", **fields)).error
    with refused("check_invalid"):
        await home.call("task_schedule", **fields)
