"""Changing a task as people ask for it, and listing what is coming."""

import json

from tests.helpers.home import refused, shown

HEATER_OFF = {"action": "switch.turn_off", "target": "Heater"}


async def change(home, **fields):
    result = await home.tool("task_change", home.bob, **fields)
    assert not result.error, result.data
    return result.data


async def test_make_that_thirty_minutes(home, clock, phone):
    await home.call("task_schedule", home.bob, at="in 20 minutes", **HEATER_OFF)
    task = await change(home, id="last", at="30 minutes")
    assert task["due"] == "2027-03-01T18:30:00+01:00"
    await clock.until("18:29", step=1)
    assert home.acted == []
    await clock.until("18:30")
    assert home.acted == [("switch.turn_off", "switch.heater")]


async def test_another_day_keeps_the_hour(home, phone):
    await home.call(
        "task_schedule", home.bob, message="Recycling", repeat="Tuesdays", at="7:00"
    )
    await home.call("task_schedule", home.bob, message="Dentist", at="Tuesday 15:30")
    weekly = await change(home, id="the recycling", repeat="Wednesdays")
    once = await change(home, id="dentist reminder", at="Friday")
    assert weekly["due"] == "2027-03-03T07:00:00+01:00"
    assert once["due"] == "2027-03-05T15:30:00+01:00"


async def test_a_pause_covers_only_ones_own_reminders(home, clock, phone):
    await home.call(
        "task_schedule", home.bob, message="Pills", repeat="daily", at="8:00"
    )
    await home.call("task_schedule", home.bob, message="Run", repeat="daily", at="9:00")
    await home.call("task_schedule", message="Bins", repeat="daily", at="9:00")
    await change(home, id="all", pause_until="Sunday")
    assert [t["due"][5:16] for t in await home.status("tasks", home.bob)] == [
        "03-02T09:00",
        "03-07T08:00",
        "03-07T09:00",
    ]


async def test_new_words_and_done_ahead_of_time(home, clock, phone):
    await home.call("task_schedule", home.bob, message="Call Gran", at="19:00")
    await home.call("task_schedule", home.bob, message="Buy milk", at="19:00")
    await change(home, id="Gran", message="Call Grandad")
    assert (await change(home, id="milk", done=True))["status"] == "done"
    await clock.until("19:00")
    assert shown(phone) == ["Reminder: Call Grandad"]


async def test_words_must_name_one_task_that_the_caller_sees(home, phone):
    await home.call("task_schedule", home.bob, message="Call Gran", at="19:00")
    await home.call("task_schedule", home.bob, message="Call the bank", at="20:00")
    with refused("task_ambiguous", "Gran", "bank"):
        await home.call("task_change", home.bob, id="call", skip=True)
    with refused("task_unknown"):
        await home.call("task_change", home.ann, id="Gran", skip=True)


async def test_an_approval_does_not_carry_over(home, clock, phone):
    admin = home.add_phone(home.ann)
    task = await home.call(
        "task_schedule", home.bob, at="19:00", action="lock.unlock", target="Front door"
    )
    await home.settle()
    request = admin[-1]
    await home.press(home.ann, request, "Approve")
    assert (await change(home, id=task["id"], at="19:30"))[
        "status"
    ] == "awaiting_approval"
    await home.press(home.ann, request, "Approve")
    await clock.until("20:00", step=10)
    assert home.acted == []


async def test_the_list_is_in_order_of_time_and_short_when_empty(home, clock, phone):
    for hour in range(23, 18, -1):
        await home.call(
            "task_schedule", home.bob, message="Long words " * 30, at=f"{hour}:00"
        )
    assert [t["due"][11:13] for t in await home.status("tasks", home.bob)] == [
        *map(str, range(19, 24))
    ]
    await clock.until("23:30", step=30)
    result = await home.tool("status", home.bob, topic="tasks")
    assert result.data["items"] == []
    assert len(json.dumps(result.data)) < 600
