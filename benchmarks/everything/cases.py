"""For each operation: what one call needs, and fresh fields for it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from inspect import isawaitable
import json
from typing import Any

from homeassistant.util import dt as dt_util

from custom_components.permear.const import CycleName
from custom_components.permear.operations import BY_NAME
from custom_components.permear.operations.status import TOPICS

from .house import House

type Fields = dict[str, Any]
type Maker = Callable[[Draw], Fields | Awaitable[Fields]]


class Draw:
    """One call's inputs, and the things that it can act on."""

    def __init__(self, house: House) -> None:
        self.home, dice = house.home, house.dice
        self.word = "".join(dice.choices("aeioubdgklmnprst", k=9))
        self.light, self.door, self.question = (
            dice.choice(among) for among in (house.lights, house.doors, house.questions)
        )
        self.seconds = dice.randrange(9000, 80_000)
        self.day = str(dt_util.now().date() - timedelta(dice.randrange(house.days)))
        self.fact = {"name": self.word, "content": f"{self.question} {self.word}."}
        self.action = {"action": "light.turn_on", "target": self.light}
        self.timed = {"delay_seconds": self.seconds, **self.action}
        self.config = {
            "alias": self.word,
            "triggers": [{"trigger": "state", "entity_id": self.door, "to": "on"}],
            "actions": [
                {"action": "light.turn_on", "target": {"entity_id": self.light}}
            ],
        }

    async def call(self, operation: str, **fields: Any) -> Fields:
        """Call an action as the admin who is timed."""
        response: Fields = await self.home.call(operation, self.home.ann, **fields)
        await self.home.settle()
        return response

    async def memory(self) -> Fields:
        """Save a memory."""
        await self.call("memory_save", **self.fact)
        return {"name": self.word}

    async def deleted_memory(self) -> Fields:
        """Save a memory, and delete it."""
        await self.call("memory_delete", **await self.memory())
        return {"name": self.word}

    async def import_file(self) -> Fields:
        """Write a file of another program's."""
        learned = [{"fact": self.fact["content"]}]
        self.home.write("../import.json", json.dumps({"core": [], "learned": learned}))
        return {"file": "import.json"}

    async def task(self, **more: Any) -> Fields:
        """Set a reminder."""
        task = await self.call("task_schedule", delay_seconds=9000, message=self.word)
        return {"id": task["id"], **more}

    async def cancelled_task(self) -> Fields:
        """Set a reminder, and cancel it."""
        await self.call("task_cancel", **(task := await self.task()))
        return task

    async def proposal(self, field: str | None = None) -> Fields:
        """Propose an automation."""
        proposed = await self.call("automation_propose", config=self.config)
        return {field: proposed["id"]} if field else {}

    async def undelivered(self) -> Fields:
        """Store a message as if no channel had taken it."""
        await self.call("task_schedule", message=self.word)
        messages = self.home.entry.runtime_data.outbox.messages
        lost = replace(messages.all()[-1], deliveries=[], dismissed=False)
        await messages.async_put(lost)
        return {"id": lost.id}

    async def alarm(self, field: str) -> Fields:
        """Set a leak sensor off."""
        sensor = f"binary_sensor.{self.word}"
        self.home.put(sensor, "off", device_class="moisture")
        await self.home.change(sensor, "off", "on")
        alerts = self.home.entry.runtime_data.caretaker.alerts.records.all()
        return {field: max(alerts, key=lambda alert: alert.time).id}

    async def cycle(self, name: str) -> Fields:
        """Give a cycle something new to find."""
        self.home.put(f"sensor.{self.word}", "5", device_class="battery")
        return {"cycle": name}


def _always(**fields: Any) -> Maker:
    return lambda _: fields


def _cycle(name: str) -> Maker:
    return lambda draw: draw.cycle(name)


# A key is an operation's name, and after a comma what sets the case apart.
CASES: dict[str, Maker] = {
    "memory_save": lambda d: d.fact,
    "memory_read": Draw.memory,
    "memory_import": Draw.import_file,
    "memory_delete": Draw.memory,
    "memory_restore": Draw.deleted_memory,
    "memory_search": lambda d: {"query": d.question},
    "memory_search, period": lambda d: {"period": d.day},
    "memory_list": _always(),
    "memory_list, query": lambda d: {"query": d.question},
    "memory_list, period": _always(period="the past 7 days"),
    "memory_list, deleted": _always(kind="deleted"),
    "memory_open": Draw.memory,
    "memory_edit": lambda d: d.fact,
    "memory_erase": Draw.memory,
    "prompt_preview": lambda d: {"text": d.question},
    "reminder_set": lambda d: {"message": d.word, "at": "Friday 5 pm"},
    "task_schedule": lambda d: d.timed,
    "task_watch": lambda d: {"watch": d.door, "to": "on", "message": d.word},
    "task_change": lambda d: d.task(at="in 5 hours"),
    "task_cancel": Draw.task,
    "task_undo": Draw.cancelled_task,
    "task_list": _always(),
    "task_open": Draw.task,
    "task_recipients": _always(),
    "task_preview": lambda d: {"of": "task_schedule", "fields": d.timed},
    "action_run": lambda d: d.action,
    "entity_inspect": lambda d: {"target": d.light},
    "entity_history": lambda d: {"target": d.light, "period": "today"},
    "monitor_set": lambda d: {"target": d.door, "to": "on", "for_seconds": d.seconds},
    "monitor_choices": _always(),
    "monitor_subject": lambda d: {"target": d.door},
    "alert_mute": lambda d: {"topic": d.word},
    "briefing_set": _always(at="7 am"),
    "alert_test": _always(),
    "alert_chart": lambda d: d.alarm("alert"),
    "alarm_acknowledge": lambda d: d.alarm("id"),
    **{f"run_cycle, {name}": _cycle(str(name)) for name in CycleName},
    "automation_propose": lambda d: {"config": d.config},
    "automation_remove": lambda d: d.proposal("id"),
    "approval_list": Draw.proposal,
    "journal_find": lambda d: {"query": d.question},
    "journal_day": lambda d: {"day": d.day},
    "journal_add": lambda d: {"text": d.question},
    "message_dismiss": Draw.undelivered,
    "overview": _always(),
    "learning": _always(),
    "profile_edit": lambda d: {"file": "soul.json", "after": {d.word: "kind"}},
    **{f"status, {topic}": _always(topic=topic) for topic in TOPICS},
}


def operation_of(case: str) -> str:
    """Return the name of a case's operation."""
    return case.partition(",")[0]


def without_case() -> set[str]:
    """Return the operations that would go untimed."""
    return BY_NAME.keys() - set(map(operation_of, CASES))


async def fields_for(case: str, draw: Draw) -> Fields:
    """Make what one call needs, and return its fields."""
    made = CASES[case](draw)
    return await made if isawaitable(made) else made
