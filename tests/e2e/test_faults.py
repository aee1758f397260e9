"""A real Home Assistant whose process, disk, files, model and bot fail in turn."""

import asyncio
import errno
import itertools
import json
import os
import shutil
import subprocess
import tarfile

import pytest

from demo import flows, isolation
from demo.client import ApiError
from demo.home import Home
from demo.model.chat import Failure
from demo.process import Process
from demo.waiting import wait_for
from tests.e2e.family import heard, live_a_day, move_in, said
from tests.e2e.kills import Killer
from tests.helpers.bot_api import ANN, BOB, FAMILY

HEATER = {"action": "switch.toggle", "target": "Heater"}
KINDS = {
    *("alerts", "approvals", "briefing", "chats", "compiles", "cycles", "devices"),
    *("messages", "model", "mutes", "proposals", "tasks", "mentioned", "routines"),
}
DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "of another shape": lambda _: b"[1, 2]",
}


@pytest.fixture
async def family(bot_api, home, model):
    return await move_in(home, model, bot_api)


@pytest.fixture
def mount():
    """Run `mount` where only this test and its children see it. Ask for it first."""
    if not (isolation.is_isolated() and shutil.which("mount")):
        pytest.skip("It takes a user namespace and the mount program")
    try:
        os.unshare(os.CLONE_NEWNS)
    except OSError as err:
        pytest.skip(f"No mount namespace: {err}")

    def run(*arguments):
        return subprocess.run(["mount", *arguments], check=False).returncode == 0

    return run


def fill(folder):
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        (folder / "filler").write_bytes(bytes(2 << 20))


async def content_of(api, name):
    return (await api.operate("memory_read", name=name))["content"]


async def until_state(api, entity_id, state):
    async def reached():
        return (await api.state(entity_id))["state"] == state

    await wait_for(reached, f"{entity_id} to be {state}")


async def until_ended(api, task):
    async def ended():
        recent = (await api.operate("status", topic="tasks"))["recent"]
        return next((item for item in recent if item["id"] == task["id"]), None)

    return await wait_for(ended, f"task {task['id']} to end")


async def until_no_repair(api, *kinds):
    async def is_clear():
        return not await api.repairs(*kinds)

    await wait_for(is_clear, f"{kinds} to go away")


async def toggle_door(api):
    await api.call("input_boolean.toggle", entity_id="input_boolean.front_door")


async def switch_entry(api, entry_id, *, on):
    disabled_by = None if on else "user"
    await api.ws("config_entries/disable", entry_id=entry_id, disabled_by=disabled_by)
    if on:
        await flows.wait_until_loaded(api, entry_id)


async def test_kills_at_random_moments(home):
    killer = Killer(home, seed=0)
    await killer.prepare()
    for _ in range(3):
        await killer.kill_once()


async def test_a_disk_that_is_full_and_then_read_only(mount, home):
    api = home.api
    memory = home.folder / "memory"
    folders = (memory, home.folder / ".storage/permear")
    for folder in folders:
        folder.mkdir()
        if not mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", folder):
            pytest.skip("Mounting a tmpfs is not permitted")
    entry_id = await flows.add_entry(api, "permear")
    await api.operate("memory_save", name="car", content="The car is maroon")
    await api.operate("journal_add", text="The plumber came")

    async def remount(mode):
        for folder in folders:
            # It is refused while a write is under way.
            async def done(folder=folder):
                return mount("-o", f"remount,bind,{mode}", folder)

            await wait_for(done, f"{folder} to be {mode}")

    async def writes_are_refused(reason):
        for operation, fields in (
            ("memory_save", {"name": "car", "content": "The car is blue"}),
            ("memory_save", {"content": "The dog is Quillon"}),
            ("memory_delete", {"name": "car"}),
            ("task_schedule", {"delay_seconds": 600, **HEATER}),
            ("monitor_set", {"target": "Living room temperature", "above": 30}),
            ("alert_mute", {"target": "Kitchen"}),
        ):
            with pytest.raises(ApiError, match=f"storage_failed.*{reason}"):
                await api.operate(operation, **fields)
        assert await content_of(api, "car") == "The car is maroon"
        assert "maroon" in (memory / "car.md").read_text()
        assert not (await api.operate("memory_search", query="Quillon"))["results"]

    # Full: a task still runs, since deleting its file is as good as marking it.
    task = await api.operate("task_watch", watch="Front door", to="open", **HEATER)
    for folder in folders:
        fill(folder)
    await writes_are_refused("No space left")
    await toggle_door(api)
    assert (await until_ended(api, task))["status"] == "done"
    await until_state(api, "switch.heater", "on")
    for folder in folders:
        (folder / "filler").unlink()

    # Read-only: nothing could keep it from running twice, so it fails and says why.
    task = await api.operate("task_watch", watch="Front door", to="closed", **HEATER)
    await remount("ro")
    await writes_are_refused("Read-only")
    with pytest.raises(ApiError, match="storage_failed"):
        await api.operate("task_cancel", id=task["id"])
    await toggle_door(api)
    ended = await until_ended(api, task)
    assert (ended["status"], "Read-only" in ended["summary"]) == ("failed", True)
    await remount("rw")

    await api.operate("memory_save", content="The dog is Quillon")
    await until_no_repair(api, "folder_unusable")
    await home.restart()
    await flows.wait_until_loaded(api, entry_id)
    assert not (await api.operate("status", topic="tasks"))["items"]
    assert (await api.state("switch.heater"))["state"] == "on"
    assert (await api.operate("memory_list"))["total"] == 2
    assert "The plumber came" in json.dumps(await api.operate("journal_day"))
    assert not [c for c in home.process.complaints() if "Cannot write to" not in c]


async def test_each_file_damaged_and_each_folder_deleted(family, home, tmp_path):
    api, entry_id = family.ann, family.entry_id
    await live_a_day(family)
    await switch_entry(api, entry_id, on=False)
    folders = memory, stored = home.folder / "memory", home.folder / ".storage/permear"
    for folder in folders:
        shutil.copytree(folder, tmp_path / folder.name)

    def put_back():
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(tmp_path / folder.name, folder)

    # One record of each kind, and every file that people may edit.
    records = [min(kind.glob("*.json")) for kind in sorted(stored.glob("*/"))]
    assert {record.parent.name for record in records} >= KINDS
    (private,) = memory.glob("private/*/gift.md")
    editable = [*memory.glob("*.json"), *memory.glob("daily/*"), memory / "car.md"]
    for file, damage in zip(
        [*records, *editable, private], itertools.cycle(DAMAGE.values())
    ):
        # Any text is a memory, so only zeros damage one.
        damaged = (DAMAGE["zeroed"] if file.suffix == ".md" else damage)(
            file.read_bytes()
        )
        file.unlink()
        file.write_bytes(damaged)
        await switch_entry(api, entry_id, on=True)

        (repair,) = await api.repairs("broken_file", "broken_record")
        shown = "g….md" if file == private else file.stem
        assert shown in repair["translation_placeholders"]["file"]
        assert await content_of(api, "dog") == "The dog is Quillon"
        await api.operate("memory_save", content="The cat is Tom")
        await api.operate("task_schedule", delay_seconds=600, message="Tea")
        await api.operate("journal_add", text="It rained")
        await api.operate("overview")
        await switch_entry(api, entry_id, on=False)
        assert damaged in [f.read_bytes() for f in file.parent.glob(f"{file.stem}.*")]
        put_back()

    # The index is made again. A damaged earlier version is refused.
    for file in (memory / "MEMORY.md", *memory.glob(".history/household/car/*")):
        file.write_bytes(bytes(10))
    await switch_entry(api, entry_id, on=True)
    await until_no_repair(api, "broken_file", "broken_record")
    with pytest.raises(ApiError, match="file_broken"):
        await api.operate("memory_restore", name="car")

    async def is_indexed():
        return b"Quillon" in (memory / "MEMORY.md").read_bytes()

    await wait_for(is_indexed, "a new index")

    # Both folders vanish under a running PERMEAR, and one comes back from a copy.
    async def knows(count):
        return (await api.operate("memory_list"))["total"] == count

    for folder in folders:
        folder.rename(tmp_path / f"deleted_{folder.name}")
        shutil.rmtree(tmp_path / f"deleted_{folder.name}")
    await wait_for(lambda: knows(0), "the deletion to be noticed")
    await wait_for(lambda: api.repairs("folder_lost"), "a repair")
    unlock = (await api.operate("approval_list"))["items"][0]
    await api.ws("permear/decide", approval_id=unlock["id"], approve=True)
    await until_state(api, "lock.front_door_lock", "unlocked")
    await api.operate("memory_save", content="The cat is Tom")
    for guidelines in memory.glob("guidelines.json"):
        guidelines.unlink()
    shutil.copytree(tmp_path / memory.name, memory, dirs_exist_ok=True)
    await wait_for(lambda: knows(4), "the copy to be noticed")
    await until_no_repair(api, "folder_lost")
    assert home.process.complaints() == []


async def test_a_model_that_hangs_and_a_bot_that_is_down(family, home, model, bot_api):
    api, bot = family.ann, family.bot
    given_up = asyncio.Event()

    async def hang(_):
        await given_up.wait()
        return Failure()

    await api.operate("journal_add", text="The plumber came")
    model.requests.clear()
    model.script(hang, hang)
    briefing = asyncio.create_task(api.operate("run_cycle", cycle="briefing"))
    bot.say(ANN, ANN, "Hello?")
    await bot.until(lambda: len(model.requests) == 2, "both requests", within=60)

    await api.operate("memory_save", name="dog", content="The dog is Quillon")
    await api.operate("task_schedule", delay_seconds=1, **HEATER)
    await until_state(api, "switch.heater", "on")
    bot.say(BOB, BOB, "What is the dog called?")
    await heard(bot, BOB, "Quillon")
    assert not briefing.done()
    given_up.set()
    assert not (await briefing)["model_used"]
    await heard(bot, FAMILY, "plumber")
    await heard(bot, BOB, "ai_task.")

    bot_api.down = True
    task = await api.operate("task_schedule", delay_seconds=1, message="Feed the dog")
    await until_ended(api, task)

    async def was_tried():
        messages = (home.folder / ".storage/permear/messages").glob("task_*.json")
        return any(
            delivery["errors"]
            for file in messages
            for delivery in json.loads(file.read_bytes())["data"]["deliveries"]
        )

    await wait_for(was_tried, "a failed delivery", within=90)
    bot_api.down = False
    await heard(bot, ANN, "Feed the dog")
    bot.say(ANN, ANN, "/tasks")
    await heard(bot, ANN, "No tasks")
    assert len(said(bot, ANN, "Feed the dog")) == 1
    assert not await api.repairs("delivery_failed")


async def test_a_backup_restored_in_another_folder(family, home, tmp_path):
    api = family.ann
    await live_a_day(family)
    await home.restart()  # Home Assistant saves its own registries late.
    await api.operate("monitor_set", target="Front door")
    await api.converse(family.agent, "The last words before the backup")
    await api.ws("backup/generate", agent_ids=["backup.local"], include_database=False)

    async def made():
        return (await api.ws("backup/info"))["backups"]

    await wait_for(made, "the backup", within=90)
    await home.process.kill()
    (archive,) = (home.folder / "backups").glob("*.tar")
    with (
        tarfile.open(archive) as outer,
        tarfile.open(fileobj=outer.extractfile("homeassistant.tar.gz")) as inner,
    ):
        inner.extractall(tmp_path / "elsewhere", filter="tar")
    gone = home.folder.rename(tmp_path / "gone")

    folder = tmp_path / "elsewhere" / "data"
    restored = Home(folder, Process(folder, {}), api)
    try:
        await restored.start()
        assert await content_of(api, "gift") == "A kite"
        await api.operate("memory_restore", name="car")
        assert "maroon" in (folder / "memory" / "car.md").read_text()
        assert "The last words" in json.dumps(await api.operate("journal_day"))
        assert (await api.operate("status", topic="alerts"))["mutes"]
        for approval in (await api.operate("approval_list"))["items"]:
            await api.ws("permear/decide", approval_id=approval["id"], approve=True)
        await toggle_door(api)
        await until_state(api, "lock.front_door_lock", "unlocked")
        await until_state(api, "light.porch", "on")
        await until_state(api, "switch.heater", "on")
        assert not await api.repairs("broken_file", "broken_record", "folder_unusable")
    finally:
        await restored.process.stop()
        was_used = home.folder.exists()
        gone.rename(home.folder)
    assert not was_used
    assert restored.process.complaints() == []
