"""Changing any part of a task, seeing a draft's next times, and undoing."""

from datetime import datetime, timedelta

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
import pytest

from tests.helpers.home import refused

pytestmark = pytest.mark.usefixtures("phone")

UNLOCK = {"action": "lock.unlock", "target": "Front door"}


@pytest.fixture
def panel(connect):
    async def call(user, operation, /, **fields):
        send = await connect(user)
        reply = await send("permear/call", operation=operation, fields=fields)
        return reply["result"] if reply["success"] else reply["error"]["code"]

    return call


async def test_a_preview_gives_three_times_and_stores_nothing(home, panel):
    fields = {"repeat": "every other Tuesday", "at": "19:00", "message": "Bins"}
    preview = await panel(home.bob, "task_preview", of="task_schedule", fields=fields)
    times = [datetime.fromisoformat(time) for time in preview["times"]]
    assert [f"{time:%a %H:%M}" for time in times] == ["Tue 19:00"] * 3
    assert times[2].date() - times[0].date() == timedelta(weeks=4)
    assert await home.status("tasks", home.bob) == []
    task = await home.call("task_schedule", home.bob, **fields)
    assert task["due"] == preview["times"][0]

    change = {"id": task["id"], "skip": True}
    skipped = await panel(home.bob, "task_preview", of="task_change", fields=change)
    assert skipped["times"][:2] == preview["times"][1:]
    assert (await home.status("tasks", home.bob))[0]["due"] == task["due"]
    for operation, fields in (
        ("task_preview", {"of": "task_change", "fields": change}),
        ("task_open", {"id": task["id"]}),
    ):
        assert await panel(home.ann, operation, **fields) == "task_unknown"


async def test_a_preview_neither_acts_nor_asks(home, panel):
    for fields, needs_approval in (
        ({"action": "turn_on", "target": "Fan", "undo_after": "5 minutes"}, False),
        ({"at": "23:00", **UNLOCK}, True),
    ):
        shown = await panel(home.bob, "task_preview", of="task_schedule", fields=fields)
        assert shown["needs_approval"] is needs_approval
    assert (home.acted, home.sensor("approvals").state) == ([], "0")


async def test_every_part_of_a_task_can_be_changed(home, clock):
    await home.call(
        "task_watch",
        home.bob,
        watch="Washer",
        to="off",
        action="turn_off",
        target="TV",
        only_if="Hall above 30",
    )
    await home.call(
        "task_change",
        home.bob,
        id="1",
        watch="Hall",
        below=15,
        action="turn_on",
        target="Fan",
        undo_after="10 minutes",
        only_if="off",
    )
    await home.change("binary_sensor.washer", "off")
    assert home.acted == []
    await home.change("sensor.hall", "14")
    assert home.acted == [("fan.turn_on", "fan.bedroom")]
    (undo,) = await home.status("tasks", home.bob)
    assert "turn off Fan" in undo["summary"]


async def test_a_repeat_gets_an_end_and_becomes_one_time(home):
    task = await home.call("task_schedule", repeat="daily", at="7:00", message="Pill")
    ending = await home.call("task_change", id="1", until="30 days", nag=True)
    assert ("until" in ending, ending["due"]) == (True, task["due"])
    assert "until" not in await home.call("task_change", id="1", until="off")
    once = await home.call("task_change", id="1", repeat="off")
    assert ("repeat" in once, once["due"]) == (False, task["due"])


async def test_only_its_owner_changes_what_a_task_does(home):
    await home.call(
        "task_schedule", home.ann, at="23:00", action="turn_off", target="TV"
    )
    for fields in (UNLOCK, {"recipient": "me"}, {"only_if": "Hall above 5"}):
        with refused("task_not_yours"):
            await home.call("task_change", home.bob, id="1", **fields)
    changed = await home.call("task_change", home.ann, id="1", **UNLOCK)
    assert changed["status"] == "awaiting_approval"


async def test_an_undone_cancel_runs_with_its_fields(home, clock):
    home.device_action("light.turn_on", fields={"brightness": int})
    fields = {"action": "light.turn_on", "target": "Lamp", "data": {"brightness": 7}}
    task = await home.call("task_schedule", home.bob, at="23:00", **fields)
    await home.call("task_cancel", home.bob, id="1")
    with refused("task_undo_gone"):
        await home.call("task_undo", home.ann, id="1")
    assert await home.call("task_undo", home.bob, id="1") == task
    with refused("task_undo_gone"):
        await home.call("task_undo", home.bob, id="1")
    await clock.until("23:00")
    assert [call.data["brightness"] for call in home.calls] == [7]


async def test_an_undo_is_judged_afresh(home, clock, connect):
    await home.call("task_schedule", home.bob, at="23:00", **UNLOCK)
    await (await connect(home.ann))("permear/decide", approval_id="1", approve=True)
    await home.call("task_cancel", home.bob, id="1")
    back = await home.call("task_undo", home.bob, id="1")
    await clock.tick(seconds=5)
    assert (back["status"], home.sensor("approvals").state) == (
        "awaiting_approval",
        "1",
    )

    await home.call(
        "task_schedule", home.bob, at="23:00", action="turn_on", target="Fan"
    )
    await home.call("task_cancel", home.bob, id="2")
    async_expose_entity(home.hass, "conversation", "fan.bedroom", False)
    with refused("target_unknown"):
        await home.call("task_undo", home.bob, id="2")
    await clock.until("23:00")
    assert home.acted == []


@pytest.mark.parametrize("change", [{"skip": True}, {"pause_until": "in 9 days"}])
async def test_a_skip_or_pause_is_undone_for_ten_minutes(home, clock, change):
    task = await home.call("task_schedule", repeat="daily", at="7:00", message="Pill")
    assert (await home.call("task_change", id="1", **change))["due"] != task["due"]
    assert await home.call("task_undo", id="1") == task
    await home.call("task_change", id="1", **change)
    await clock.tick(minutes=11)
    with refused("task_undo_gone"):
        await home.call("task_undo", id="1")


async def test_the_sensor_counts_what_it_lists(home, panel):
    await home.call("task_schedule", home.bob, at="23:00", message="Private")
    await home.call("task_schedule", at="23:00", message="Shared")
    await home.settle()
    sensor = home.sensor("tasks")
    assert (sensor.state, len(sensor.attributes["tasks"])) == ("1", 1)
    assert len((await panel(home.ann, "task_list"))["items"]) == 1


async def test_a_decided_requests_number_is_not_used_after_a_reload(home, connect):
    first = await home.call("action_run", home.bob, **UNLOCK)
    send = await connect(home.ann)
    await send("permear/decide", approval_id=first["id"], approve=False)
    tasks = home.hass.config_entries.async_entries("permear")[0].runtime_data.tasks
    await tasks.records.async_prune(tasks.records.all())
    await home.restart()
    assert (await home.call("action_run", home.bob, **UNLOCK))["id"] != first["id"]
