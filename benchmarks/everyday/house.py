"""What one request changes in the demo house."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
import time
from typing import Any

from demo.client import Answer, ApiError, Client

from .cases import FACTS, Case

_DEVICES = ("light.", "switch.", "vacuum.", "lock.")


@dataclass(frozen=True)
class Outcome:
    """The answer, and all that is different afterwards."""

    answer: Answer
    seconds: float
    tasks: list[dict[str, Any]]
    """Pending tasks and waiting requests that are new or changed."""
    cancelled: int
    states: dict[str, str]
    saved: list[str]
    lost: list[str]


class House:
    """The demo house around one request."""

    def __init__(self, api: Client, memories: Path) -> None:
        self._api = api
        self._memories = memories
        self._written: list[str] = []

    async def prepare(self, case: Case) -> None:
        """Switch everything off but the heater and the kitchen light, and set the given tasks."""
        lit = ["input_boolean.heater", "input_boolean.kitchen"]
        await self._api.call("input_boolean.turn_off", entity_id="all")
        await self._api.call("input_boolean.turn_on", entity_id=lit)
        for fields in case.given:
            await self._api.operate("task_schedule", **fields)

    async def ask(self, said: str) -> Outcome:
        """Say something to Assist."""
        tasks, states, texts = (
            await self._tasks(),
            await self._states(),
            await self._texts(),
        )
        began = time.perf_counter()
        try:
            answer = await self._api.assist(said)
        except ApiError as error:
            answer = Answer(str(error), "")
        seconds = time.perf_counter() - began
        await asyncio.sleep(
            0 if answer.is_local else 1
        )  # For a save that code makes up for.
        tasks_now, texts_now = await self._tasks(), await self._texts()
        self._written = [
            name for name, text in texts_now.items() if texts.get(name) != text
        ]
        return Outcome(
            answer,
            seconds,
            tasks=[task for key, task in tasks_now.items() if tasks.get(key) != task],
            cancelled=len(tasks.keys() - tasks_now.keys()),
            states=dict((await self._states()).items() - states.items()),
            saved=[texts_now[name] for name in self._written],
            lost=[text for name, text in texts.items() if texts_now.get(name) != text],
        )

    async def tidy(self) -> None:
        """Take back what the request left."""
        api = self._api
        for request in (await api.operate("approval_list"))["items"]:
            await api.ws("permear/decide", approval_id=request["id"], approve=False)
        for task_id in await self._tasks():
            await api.operate("task_cancel", id=task_id)
        for name in set(self._written) - FACTS.keys():
            await api.operate("memory_delete", name=name)
        texts = await self._texts()
        for name, fact in FACTS.items():
            if fact not in texts.get(name, ""):
                await api.operate("memory_save", name=name, content=fact)

    async def _tasks(self) -> dict[str, dict[str, Any]]:
        requests = (await self._api.operate("approval_list"))["items"]
        tasks = (await self._api.operate("status", topic="tasks"))["items"]
        asked = {r["id"]: {"summary": r["text"]} for r in requests}
        return asked | {task["id"]: task for task in tasks}

    async def _states(self) -> dict[str, str]:
        states = await self._api.get("/api/states")
        return {
            s["entity_id"]: s["state"]
            for s in states
            if s["entity_id"].startswith(_DEVICES)
        }

    async def _texts(self) -> dict[str, str]:
        def read() -> dict[str, str]:
            files = (
                f for f in self._memories.rglob("[!.]*.md") if ".history" not in f.parts
            )
            return {
                f.stem: f.read_text(encoding="utf-8")
                for f in files
                if f.stem != "MEMORY"
            }

        return await asyncio.to_thread(read)
