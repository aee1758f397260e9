"""A clock that jumps, a disk that comes back, and reload after reload."""

from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
import errno
import gc
import json
import os
import threading
from unittest.mock import patch

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.dispatcher import DATA_DISPATCHER
from homeassistant.util import dt as dt_util
from homeassistant.util.async_ import get_scheduled_timer_handles
import pytest

from custom_components.permear.runtime.parts import Runtime

PORCH = {"action": "light.turn_on", "target": "Porch"}
UNLOCK = {"action": "lock.unlock", "target": "Front"}


@pytest.fixture
async def house(clock, home):
    home.put("light.porch", "off", friendly_name="Porch")
    home.put("lock.front", "locked", friendly_name="Front")
    home.put("binary_sensor.door", "off", friendly_name="Door", device_class="door")
    home.device_action("light.turn_on", "lock.unlock")
    return home


@pytest.fixture
def wall(hass, freezer, clock, monkeypatch):
    """Set the time of day, as a time server does: the loop's own count does not move."""

    class Wall:
        skew = 0.0

        def jump(self, **length):
            freezer.tick(timedelta(**length))
            self.skew += timedelta(**length).total_seconds()

        async def wait(self, minutes):
            # Only the loop fires timers here, by its own count.
            for _ in range(2 * minutes):
                freezer.tick(30)
                for _ in range(3):
                    await hass.async_add_executor_job(int)
                    await hass.async_block_till_done()

    wall, count = Wall(), hass.loop.time
    monkeypatch.setattr(hass.loop, "time", lambda: count() - wall.skew)
    return wall


@contextmanager
def read_only():
    error = OSError(errno.EROFS, os.strerror(errno.EROFS))
    with (
        patch("custom_components.permear.storage.disk.atomic_write", side_effect=error),
        patch("pathlib.Path.unlink", side_effect=error),
    ):
        yield


def stored(home, kind):
    return home.folder.parent / ".storage" / "permear" / kind


async def test_a_clock_that_is_put_forward(house, wall):
    await house.call("task_schedule", at="19:00", **PORCH)
    await house.call("task_schedule", at="19:00", message="Overtaken")
    await house.call("task_schedule", at="21:03", message="Still ahead")
    await house.call("action_run", **UNLOCK)
    wall.jump(hours=3)
    await wall.wait(2)
    (late,) = house.told("reminder")
    assert "Overtaken" in late
    assert not house.acted
    assert not house.repairs("approval")
    assert len(house.told("briefing")) == 1

    await wall.wait(2)
    assert house.told("reminder")[1:] == ["Reminder: Still ahead"]


async def test_a_clock_that_is_put_back(house, wall):
    await house.call("task_schedule", at="18:01", **PORCH)
    await house.call("task_schedule", at="18:05", message="Not early")
    await wall.wait(2)
    wall.jump(minutes=-10)
    await wall.wait(12)
    assert not house.told("reminder")
    await wall.wait(2)
    assert house.told("reminder") == ["Reminder: Not early"]
    assert house.acted == [("light.turn_on", "light.porch")]


async def test_a_boot_with_the_clock_years_behind(house, wall):
    await house.call("memory_save", content="Guests are here", expires="2027-03-05")
    await house.call("journal_add", text="The plumber came")
    await house.call("task_schedule", at="18:08", **PORCH)
    wall.jump(days=-3000)
    await house.restart()
    await wall.wait(2)
    wall.jump(days=3000)
    await wall.wait(7)
    assert house.acted == [("light.turn_on", "light.porch")]
    assert await house.found("Guests")
    assert "The plumber came" in str(await house.status("today"))


async def test_what_the_disk_refused_is_written_once_it_works(house, clock):
    task = await house.call("task_schedule", delay_seconds=10, message="Tea")
    with read_only():
        await clock.tick(seconds=10)
        await clock.tick(minutes=1)
    await clock.tick(minutes=1)
    file = stored(house, "tasks") / f"{task['id']}.json"
    assert json.loads(file.read_bytes())["data"]["end"]["status"] == "done"
    await house.restart()
    await clock.tick(minutes=1)
    assert len(house.told("reminder")) == 1


async def test_a_cancellation_that_failed_leaves_the_task(house, clock):
    task = await house.call("task_schedule", delay_seconds=600, **PORCH)
    with read_only(), pytest.raises(HomeAssistantError, match="Read-only"):
        await house.call("task_cancel", id=task["id"])
    assert [item["id"] for item in await house.status("tasks")] == [task["id"]]
    await clock.tick(minutes=10)
    assert len(house.acted) == 1


async def test_a_request_expires_once_the_disk_works(house, clock):
    await house.call("action_run", **UNLOCK)
    with read_only():
        await clock.tick(minutes=61)
    await clock.tick(minutes=2)
    assert not house.repairs("approval")
    assert "Expired" in house.told("task")[0]


async def test_a_request_goes_with_its_damaged_task(house):
    task = await house.call("action_run", **UNLOCK)
    (stored(house, "tasks") / f"{task['id']}.json").write_text("{")
    await house.restart()
    assert house.repairs("broken_record")
    assert not house.repairs("approval")


async def test_a_stored_time_that_lost_its_offset_costs_only_its_task(house):
    for message in ("One", "Two"):
        await house.call("task_schedule", at="19:00", message=message)
    file = stored(house, "tasks") / "1.json"
    file.write_text(file.read_text().replace("+00:00", ""))
    await house.restart()
    assert house.repairs("broken_record")
    assert [item["id"] for item in await house.status("tasks")] == ["2"]


async def test_what_a_crash_left_half_written_is_deleted(house):
    places = ("", "private/ann/", "../", "../.storage/permear/tasks/")
    left = [house.write(f"{place}.saving_abc", "A secret") for place in places]
    await house.restart()
    assert [file for file in left if file.exists()] == []


def holdings(hass):
    gc.collect()
    threads = (thread.name for thread in threading.enumerate())
    timers = get_scheduled_timer_handles(hass.loop)
    return {
        "listeners": hass.bus.async_listeners(),
        "signals": {s: len(to) for s, to in hass.data[DATA_DISPATCHER].items() if to},
        "timers": sum(not timer.cancelled() for timer in timers),
        # Home Assistant's pool of workers grows as it likes.
        "threads": Counter(name for name in threads if "permear" in name),
        "open files": len(os.listdir("/dev/fd")),  # noqa: PTH208
        "runtimes": sum(type(thing) is Runtime for thing in gc.get_objects()),
    }


async def test_fifty_reloads_leave_nothing_behind(house, model, clock):
    house.add_member(house.ann)
    await house.call("task_schedule", delay_seconds=86400, message="Tomorrow")
    await house.call("task_watch", watch="Door", to="on", **PORCH)
    await house.call("action_run", **UNLOCK)
    await house.call("monitor_set", target="Door", to="on", for_seconds=600)

    async def reload():
        await house.say("Hello", ("memory_save", {"content": str(dt_util.utcnow())}))
        await house.restart()

    async def at_rest():
        await reload()
        await clock.tick(step=1, minutes=11)  # Core's delayed saves and chat sessions.
        return holdings(house.hass)

    before = await at_rest()
    for _ in range(49):
        await reload()
    after = await at_rest()
    # Earlier tests' runtimes may go meanwhile, and a watcher opens its files when it likes.
    assert after.pop("runtimes") <= before.pop("runtimes")
    assert after.pop("open files") <= before.pop("open files") + 5
    assert after == before
    assert before["threads"] == {"permear_watcher": 2}  # The memories, and the journal.
    await house.change("binary_sensor.door", "on")
    assert len(house.acted) == 1
