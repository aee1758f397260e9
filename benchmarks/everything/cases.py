"""For each thing that is timed: its operation, and fresh fields for one call."""

from dataclasses import replace
import json
from typing import Any

from custom_components.permear.const import CycleName
from custom_components.permear.operations import OPERATIONS
from custom_components.permear.operations.status import TOPICS
from tests.helpers.home import Home

from .house import House

type Fields = dict[str, Any]

_VARIANTS = {"status": ("topic", TOPICS), "run_cycle": ("cycle", CycleName)}


def all_cases() -> list[tuple[str, Fields]]:
    """Return every operation, once for each topic or cycle that it has."""
    return [
        (operation.name, fields)
        for operation in OPERATIONS
        for key, values in [_VARIANTS.get(operation.name, (None, ()))]
        for fields in [{key: str(value)} for value in values] or [{}]
    ]


async def _undelivered(home: Home, text: str) -> str:
    """Return the id of a new message, stored as if no channel had taken it."""
    await home.call("task_schedule", message=text)
    await home.settle()
    messages = home.entry.runtime_data.outbox.messages
    lost = replace(messages.all()[-1], deliveries=[], dismissed=False)
    await messages.async_put(lost)
    return lost.id


async def prepare(house: House, operation: str, given: Fields) -> Fields:
    """Make what one call needs, and return its fields."""
    home, dice = house.home, house.dice
    unique = f"x{dice.getrandbits(40):x}"
    light, door, question = (
        dice.choice(among) for among in (house.lights, house.doors, house.questions)
    )
    fact = {"name": unique, "content": f"{question} It is {unique}."}
    action = {"action": "light.turn_on", "target": light}
    config = {
        "alias": unique,
        "triggers": [{"trigger": "state", "entity_id": door, "to": "on"}],
        "actions": [{"action": "light.turn_on", "target": {"entity_id": light}}],
    }
    for approval in home.entry.runtime_data.approvals.waiting.all():
        await home.entry.runtime_data.approvals.async_withdraw(approval.id)
    if operation in (
        "memory_read",
        "memory_delete",
        "memory_restore",
        "memory_open",
        "memory_erase",
    ):
        await home.call("memory_save", **fact)
        if operation == "memory_restore":
            await home.call("memory_delete", name=unique)
        return {"name": unique}
    if operation in ("task_cancel", "task_change"):
        task = await home.call("task_schedule", delay_seconds=9000, message=unique)
        change = {"at": "in 5 hours"} if operation == "task_change" else {}
        return {"id": task["id"], **change}
    if operation == "message_dismiss":
        return {"id": await _undelivered(home, unique)}
    if operation == "automation_remove":
        return {"id": (await home.call("automation_propose", config=config))["id"]}
    if operation == "memory_import":
        home.write(
            "../import.json",
            json.dumps({"core": [], "learned": [{"fact": fact["content"]}]}),
        )
    if given.get("cycle") == "prebriefing":
        home.put(f"sensor.{unique}", "5", device_class="battery")
    return given | {
        "memory_save": fact,
        "memory_edit": fact,
        "memory_search": {"query": question},
        "memory_import": {"file": "import.json"},
        "prompt_preview": {"text": question},
        "task_schedule": {"delay_seconds": dice.randrange(9000, 90_000), **action},
        "reminder_set": {"message": unique, "at": "Friday 5 pm"},
        "task_watch": {"watch": door, "to": "on", "message": unique},
        "action_run": action,
        "entity_history": {"target": light, "period": "today"},
        "entity_inspect": {"target": light},
        "monitor_set": {
            "target": door,
            "to": "on",
            "for_seconds": dice.randrange(900, 9000),
        },
        "briefing_set": {"at": "7 am"},
        "alert_mute": {"topic": unique},
        "automation_propose": {"config": config},
        "journal_add": {"text": question},
        "profile_edit": {"file": "soul.json", "after": {unique: "kind"}},
    }.get(operation, {})
