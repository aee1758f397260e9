"""Keeps a real Home Assistant busy, kills it, and checks what it had promised."""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta
import itertools
import json
import random

import aiohttp
import yaml

from demo import flows
from demo.waiting import wait_for

_NAMES = 8
_AUTOMATION = """
alias: {alias}
triggers: [{{trigger: state, entity_id: binary_sensor.front_door, to: "on"}}]
actions: [{{action: light.turn_on, target: {{entity_id: light.porch}}}}]
"""


class Killer:
    """Each kind of work notes what it sent and what was acknowledged, outside the home.

    Tasks write a word of their own to a file, so a second run shows even after a kill.
    """

    def __init__(self, home, seed):
        self.counts = Counter()
        self._home = home
        self._api = home.api
        self._random = random.Random(seed)
        self._numbers = itertools.count()
        self._witness = home.folder / "www" / "witness.txt"
        self._memories = {}  # For each name, what it may say now. None is "deleted".
        self._tones = set()
        self._tasks = {}  # For each acknowledged id, its word.
        self._repeats = {}  # For each acknowledged id, its first time.
        self._undecided = set()
        self._deciding = set()
        self._automations = {}  # For each alias, whether it may be there.
        self._compiled_since = None
        self._is_killed = False
        self._half_written = []

    async def prepare(self):
        """Set the home up, and restart it so that Home Assistant saves its own part."""
        self._witness.parent.mkdir()
        self._witness.touch()
        await flows.add_entry(self._api, "permear")
        for timestamp in (False, True):
            form = {"file_path": str(self._witness), "timestamp": timestamp}
            await flows.add_entry(self._api, "file", {"next_step_id": "notify"}, form)
        states = await self._api.get("/api/states")
        # An action on the one that is not exposed needs approval.
        self._free, self._guarded = (
            s["entity_id"] for s in states if s["entity_id"].startswith("notify.")
        )
        await self._api.expose(self._free)
        await self._home.restart()

    async def kill_once(self):
        """Work, kill at a random moment, boot and check."""
        await self._api.renew()
        steps = (
            self._save,
            self._schedule,
            self._remind_daily,
            self._switch_on_briefly,
            self._approve_task,
            self._approve_automation,
            self._compile,
        )
        # One whole step of each first, or a slow machine might be killed while idle.
        await asyncio.gather(*(step() for step in steps))
        self._is_killed = False
        async with asyncio.TaskGroup() as group:
            for step in steps:
                group.create_task(self._repeat(step))
            await asyncio.sleep(self._random.uniform(0.8, 1.8))
            self._is_killed = True
            await self._home.process.kill()
        self.counts["kills"] += 1
        self._check_files()
        await self._home.start()
        await self._check_memories()
        await self._check_approvals()
        await self._check_repeats()
        await self._check_tasks()
        await self._check_automations()
        assert await self._api.repairs("broken_file", "broken_record") == []
        assert self._home.process.complaints() == []
        await wait_for(self._is_swept, "half-written files to be deleted")

    async def _is_swept(self):
        return not any(file.exists() for file in self._half_written)

    async def _repeat(self, step):
        try:
            while True:
                await step()
                await asyncio.sleep(self._random.uniform(0, 0.05))
        except aiohttp.ClientError, ConnectionError, TypeError:
            # TypeError is how aiohttp reports a close in place of a websocket's answer.
            if not self._is_killed:
                raise

    def _word(self):
        return f"word{next(self._numbers)}x"

    async def _save(self):
        name = f"fact{self._random.randrange(_NAMES)}"
        possible = self._memories.setdefault(name, {None})
        if None not in possible and self._random.random() < 0.2:
            possible.add(content := None)
            await self._api.operate("memory_delete", name=name)
        else:
            content = " ".join([self._word()] * self._random.randint(1, 2000))
            possible.add(content)
            await self._api.operate("memory_save", name=name, content=content)
        self._memories[name] = {content}
        self.counts["saves and deletions"] += 1

    async def _add_task(self, operation, target, **when):
        word = self._word()
        task = await self._api.operate(
            operation,
            action="notify.send_message",
            target=target,
            data={"message": word},
            **when,
        )
        self._tasks[task["id"]] = word
        self.counts["tasks"] += 1
        return task

    async def _schedule(self):
        await self._add_task("task_schedule", self._free, delay_seconds=1)

    async def _remind_daily(self):
        first = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
        task = await self._api.operate(
            "task_schedule",
            message=self._word(),
            at=first.isoformat(),
            repeat="daily",
            nag=True,
        )
        self._repeats[task["id"]] = datetime.fromisoformat(task["due"])
        self.counts["repeats that nag"] += 1
        await asyncio.sleep(0.2)

    async def _switch_on_briefly(self):
        await self._api.operate(
            "task_schedule",
            action="switch.turn_on",
            target="Heater",
            undo_after="1 second",
        )
        self.counts["undos"] += 1
        await asyncio.sleep(0.2)

    async def _approve_task(self):
        task = await self._add_task("action_run", self._guarded)
        assert task["status"] == "awaiting_approval"
        await self._approve(task["id"])
        assert self._runs()[self._tasks[task["id"]]] == 1
        self.counts["task approvals"] += 1

    async def _approve_automation(self):
        alias = self._word()
        config = _AUTOMATION.format(alias=alias)
        self._automations[alias] = {False}
        for there, operation, fields in (
            (True, "automation_propose", {"config": config}),
            (False, "automation_remove", {"id": alias}),
        ):
            request = await self._api.operate(operation, **fields)
            self._automations[alias] = {True, False}
            await self._approve(request["id"])
            self._automations[alias] = {there}
            self.counts["automation approvals"] += 1

    async def _approve(self, approval_id):
        self._undecided.add(approval_id)
        await asyncio.sleep(self._random.uniform(0, 0.03))
        self._undecided.remove(approval_id)
        self._deciding.add(approval_id)
        await self._decide(approval_id)
        self._deciding.remove(approval_id)

    async def _decide(self, approval_id):
        answer = await self._api.ws(
            "permear/decide", approval_id=approval_id, approve=True
        )
        assert answer == {"failure": None}

    async def _compile(self):
        # An edit to a file that the compile also rewrites.
        insights = (await self._api.operate("learning"))["insights"]
        self._tones.add(tone := self._word())
        await self._api.operate(
            "profile_edit",
            file="insights.json",
            before={"tone": insights.get("tone")},
            after={"tone": tone},
        )
        self._tones = {tone}
        began = datetime.now(UTC).replace(microsecond=0)
        await self._api.operate("run_cycle", cycle="compile")
        self._compiled_since = began
        self.counts["compiles"] += 1

    def _runs(self):
        return Counter(w for w in self._witness.read_text().split() if w[:4] == "word")

    def _check_files(self):
        folder = self._home.folder
        for root in (folder / "memory", folder / ".storage" / "permear"):
            for file in root.rglob("*.json"):
                assert isinstance(json.loads(file.read_bytes()), dict), file
        self._half_written = list(folder.rglob(".saving_*"))
        self.counts["writes cut short"] += len(self._half_written)
        insights = json.loads((folder / "memory" / "insights.json").read_bytes())
        assert insights["tone"] in self._tones
        last = datetime.fromisoformat(insights["last_compilation"])
        assert last >= self._compiled_since

    async def _check_memories(self):
        listed = await self._api.operate("memory_list")
        found = {
            item["name"]: await self._api.operate("memory_read", name=item["name"])
            for item in listed["items"]
        }
        assert found.keys() <= self._memories.keys()
        for name, possible in self._memories.items():
            content = found[name]["content"] if name in found else None
            assert content in possible, name
            self._memories[name] = {content}

    async def _check_approvals(self):
        waiting = [a["id"] for a in (await self._api.operate("approval_list"))["items"]]
        assert self._undecided <= set(waiting)
        self._undecided.clear()
        self._check_automation_file()
        for approval_id in waiting:
            await self._decide(approval_id)

    def _stored_task(self, task_id):
        file = self._home.folder / ".storage" / "permear" / "tasks" / f"{task_id}.json"
        return json.loads(file.read_bytes())["data"]

    async def _check_repeats(self):
        async def all_ran():
            runs = (self._stored_task(i)["run"] for i in self._repeats)
            return all(run and run["is_finished"] for run in runs)

        await wait_for(all_ran, "the repeats to fire")
        for task_id, first in self._repeats.items():
            task = self._stored_task(task_id)
            moved = datetime.fromisoformat(task["trigger"]["due"]) - first
            assert (task["runs"], round(moved / timedelta(days=1))) == (1, 1), task
            assert task["run"]["next_nag"], task
        self._repeats.clear()
        for task in (await self._api.operate("status", topic="tasks"))["items"]:
            if "repeat" in task:
                await self._api.operate("task_cancel", id=task["id"])

    async def _check_tasks(self):
        async def settled():
            return not (await self._api.operate("status", topic="tasks"))["items"]

        async def stored():
            ends = {i: self._stored_task(i)["end"] for i in self._tasks}
            return ends if all(ends.values()) else None

        await wait_for(settled, "the tasks to fire")
        tasks = await wait_for(stored, "the tasks' outcomes")
        runs = self._runs()
        assert [word for word, count in runs.items() if count > 1] == []
        for task_id, task in tasks.items():
            if task["status"] == "done":
                assert runs[self._tasks[task_id]] == 1, task
            elif task["status"] == "expired":
                # Killed during a decision that was never acknowledged.
                assert task_id in self._deciding, task
                assert not runs[self._tasks[task_id]], task
                self.counts["approvals reported as expired"] += 1
            else:
                # Killed between its claim and its end: it owns up, and is not repeated.
                assert task["status"] == "failed", task
                assert "stopped" in task["text"], task
                self.counts["tasks reported as interrupted"] += 1
        self._deciding.clear()
        self._tasks.clear()

    def _check_automation_file(self):
        written = yaml.safe_load((self._home.folder / "automations.yaml").read_text())
        aliases = [automation["alias"] for automation in written]
        assert len(aliases) == len(set(aliases))
        for alias, possible in self._automations.items():
            assert (alias in aliases) in possible, alias
        self._automations.clear()

    async def _check_automations(self):
        for made in (await self._api.operate("status", topic="automations"))["items"]:
            removal = await self._api.operate("automation_remove", id=made["id"])
            await self._decide(removal["id"])
        assert (self._home.folder / "automations.yaml").read_text() == "[]\n"
