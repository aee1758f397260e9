"""A made-up week for the demo house, so that the panel has something to show."""

from datetime import date, datetime, time, timedelta
import json
from pathlib import Path
import random
from typing import Any
from zoneinfo import ZoneInfo

from . import flows, temperatures
from .home import Home
from .years import write_years

_MEMORIES: list[dict[str, Any]] = [
    {
        "name": "wifi",
        "content": "The guest Wi-Fi is called Lighthouse.",
        "type": "reference",
        "pinned": True,
    },
    {
        "name": "plumber",
        "content": "Dave from Pipeworks fixed the kitchen sink in May.",
    },
    {"name": "bedtime", "content": "Milo's bedtime is 20:00 on school nights."},
    {"name": "bedtime", "content": "Milo's bedtime is 20:30 on school nights."},
    {
        "name": "bins",
        "content": "The bins go out on Thursday evenings.",
        "type": "reference",
    },
    {
        "name": "snug",
        "content": "“The snug” means the living room.",
        "type": "vocabulary",
    },
    {
        "name": "present",
        "content": "Sam's birthday present is in the attic.",
        "private": True,
    },
]
_INSIGHTS = {
    "detected_patterns": ["The front door opens around 08:10 on school days"],
    "pending_items": ["The porch light's bulb flickers"],
}
_AUTOMATION = {
    "alias": "Coffee maker off after half an hour",
    "triggers": [
        {"trigger": "state", "entity_id": "Coffee maker", "to": "on", "for": "00:30:00"}
    ],
    "actions": [{"action": "switch.turn_off", "target": {"entity_id": "Coffee maker"}}],
}
# Days ago, problem, thing, name, text and outcome.
_ALERTS = [
    (
        5,
        "open",
        "binary_sensor.front_door",
        "Front door",
        "Front door has been open for 25 minutes.",
        "sent",
    ),
    (4, "battery", "sensor.remote", "Remote", "Low battery: Remote (12 %).", "sent"),
    (
        2,
        "open",
        "lock.front_door_lock",
        "Front door lock",
        "Front door lock has been unlocked for 40 minutes.",
        "dismissed",
    ),
    (
        1,
        "open",
        "binary_sensor.front_door",
        "Front door",
        "Front door has been open for 20 minutes. Nobody is home.",
        "sent",
    ),
    (
        1,
        "threshold",
        temperatures.SENSOR,
        "Living room temperature",
        "Living room temperature has been below 16 °C for 15 minutes.",
        "sent",
    ),
]


async def fill_week(home: Home, entry_id: str) -> None:
    """Write the past into files, and make the present through PERMEAR's own actions."""
    api = home.api
    now = datetime.now(ZoneInfo((await api.get("/api/config"))["time_zone"]))
    _write_past(home.folder, now)
    await temperatures.record_week(api, now)
    write_years(home.folder / "memory", now)
    await api.call("homeassistant.reload_config_entry", entry_id=entry_id)
    await flows.wait_until_loaded(api, entry_id)
    for memory in _MEMORIES:
        await api.ask("permear.memory_save", **memory)
    for helper in ("kitchen", "front_door", "front_door", "coffee_maker"):
        await api.call("input_boolean.toggle", entity_id=f"input_boolean.{helper}")
    await api.ask(
        "permear.monitor_set",
        target="Living room temperature",
        below=16,
        for_seconds=900,
    )
    await api.ask("permear.alert_mute", topic="Batteries", until="3 days")
    await api.ask("permear.task_schedule", at="19:30", message="Put the bins out")
    await api.ask(
        "permear.task_watch",
        watch="Front door",
        to="open",
        action="light.turn_on",
        target="Porch",
    )
    await api.ask(
        "permear.task_schedule",
        delay_seconds=1,
        action="switch.turn_off",
        target="Coffee maker",
    )
    proposal = await api.ask("permear.automation_propose", config=_AUTOMATION)
    await api.ws("permear/decide", approval_id=proposal["id"], approve=True)
    await _add_routines(home)
    for cycle in ("compile", "briefing"):
        await api.ask("permear.run_cycle", cycle=cycle)


async def _add_routines(home: Home) -> None:
    """Add reminders that repeat, and one that nags."""
    for fields in (
        {"message": "Water the plants", "repeat": "every 3 days", "at": "18:00"},
        {"message": "Paper bin", "repeat": "every other Tuesday", "at": "19:00"},
        {"message": "Give Milo his cough syrup", "nag": True},
    ):
        await home.api.ask("permear.task_schedule", **fields)


def _write_past(config: Path, now: datetime) -> None:
    _write(config / "memory" / "insights.json", _INSIGHTS)
    for day in (now.date() - timedelta(days=ago) for ago in range(1, 7)):
        _write(
            config / "memory" / "daily" / f"{day:%A}.json".lower(),
            {"date": str(day), "events": _events(day)},
        )
    # The porch light went on at this time in the week before, too.
    routine = {
        "action": ["light.porch", "on"],
        "days": [str(now.date() - timedelta(days=ago)) for ago in range(8, 14)],
        "minute": 1115,
    }
    week = {
        "id": "before",
        "time": (now - timedelta(days=7)).isoformat(),
        "routines": [routine],
    }
    _write(
        config / ".storage" / "permear" / "routines" / "before.json",
        {"version": 1, "data": week},
    )
    for number, (ago, problem, thing, name, text, outcome) in enumerate(_ALERTS, 1):
        when = (
            (now - timedelta(days=ago))
            .replace(hour=9 + 2 * number, minute=30)
            .isoformat()
        )
        alert = {
            "id": f"a{number}",
            "problem": problem,
            "things": [thing],
            "name": name,
            "time": when,
            "ended": when,
            "text": dict.fromkeys(("en", "de", "pt-BR"), text),
            "outcome": outcome,
            "message": f"demo{number}" if outcome == "sent" else None,
        }
        _write(
            config / ".storage" / "permear" / "alerts" / f"a{number}.json",
            {"version": 1, "data": alert},
        )


def _events(day: date) -> list[dict[str, str]]:
    dice = random.Random(day.toordinal())
    door = ("binary_sensor.front_door", "Front door", "Open", "Closed")
    # Each with the minute at which it starts, and how long it lasts.
    happenings = [
        (door, 490 + dice.randrange(8), 1),
        (
            ("light.porch", "Porch", "On", "Off"),
            1110 + dice.randrange(10),
            dice.randrange(60, 300),
        ),
        *((door, dice.randrange(600, 1300), 1) for _ in range(dice.randrange(1, 6))),
        *(
            (("light.kitchen", "Kitchen", "On", "Off"), dice.randrange(400, 1350), 20)
            for _ in range(dice.randrange(3, 9))
        ),
    ]
    events = [
        {
            "time": f"{time(*divmod(minute, 60)):%H:%M}",
            "type": "auto",
            "entity_id": entity_id,
            "state": state,
            "detail": f"{name}: {shown}",
            "cause": "unknown",
        }
        for (entity_id, name, on, off), start, minutes in happenings
        for minute, state, shown in ((start, "on", on), (start + minutes, "off", off))
    ]
    return sorted(events, key=lambda event: event["time"])


def _write(file: Path, value: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value, indent=2))
