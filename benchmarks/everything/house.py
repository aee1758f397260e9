"""A lived-in home of a given size, drawn anew for each run."""

from dataclasses import dataclass
from datetime import timedelta
import json
import random

from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
)
from homeassistant.util import dt as dt_util

from benchmarks.journal_search import made_up_notes, write_notes
from benchmarks.stores import household
from tests.helpers.automation_home import load_automations
from tests.helpers.home import Home

_KINDS = (
    ("light", "off", {}),
    ("binary_sensor", "off", {"device_class": "door"}),
    ("sensor", "21", {"device_class": "temperature"}),
    ("sensor", "80", {"device_class": "battery"}),
    ("switch", "off", {}),
)
_WORDS = (
    "oak",
    "north",
    "garden",
    "loft",
    "guest",
    "east",
    "studio",
    "cellar",
    "pantry",
)


@dataclass(frozen=True)
class Size:
    """How much of everything a home has."""

    name: str
    entities: int
    memories: int
    exposed: int
    events_a_day: int
    tasks: int
    old_notes: int
    """The entries of a long journal of three years."""


SIZES = (
    Size("small", 50, 30, 50, 50, 3, 0),
    Size("large", 2000, 1000, 200, 450, 40, 10_000),
    Size("ten times", 20_000, 10_000, 2000, 4500, 400, 100_000),
)


@dataclass(frozen=True)
class House:
    """What the cases pick their inputs from."""

    home: Home
    dice: random.Random
    lights: list[str]
    doors: list[str]
    questions: list[str]
    days: int
    """How far the journal goes back."""
    tasks: set[str]

    async def tidy(self) -> None:
        """Take back the tasks and requests that a case has left, so that the next finds the same home."""
        runtime = self.home.entry.runtime_data
        for approval in runtime.approvals.waiting.all():
            await runtime.approvals.async_withdraw(approval.id)
        for task in runtime.tasks.pending():
            if task.id not in self.tasks:
                await self.home.call("task_cancel", self.home.ann, id=task.id)


async def furnish(home: Home, size: Size, **options: str) -> House:
    """Fill a home with entities, memories and a journal, and set PERMEAR up."""
    dice, store = random.Random(), household("en", size.memories)
    names = _add_entities(home, size, dice)
    home.write_all(store.memories)
    _write_week(home, size, dice, names, store.memories)
    write_notes(home, made_up_notes(store.memories, size.old_notes))
    home.add_phone(home.ann)
    home.device_action("light.turn_on", "light.turn_off")
    await load_automations(home)
    model = await home.add_model()
    await home.start(
        ai_task_entity=model.entity_id,
        daily_model_calls=200,
        max_automations=500,
        cycles=["discovery"],
        sentences=True,
        **options,
    )
    lights, doors = (
        [name for i, name in names.items() if i.startswith(kind)]
        for kind in ("light", "binary")
    )
    for number in range(size.tasks):
        step = {"action": "light.turn_on", "target": dice.choice(lights)}
        await home.call(
            "task_schedule",
            delay_seconds=9000 + number,
            **step if number % 2 else {"message": f"Chore {number}"},
        )
    return House(
        home,
        dice,
        lights,
        doors,
        [question.text for question in store.questions],
        days=1095 if size.old_notes else 7,
        tasks={task.id for task in home.entry.runtime_data.tasks.pending()},
    )


def _add_entities(home: Home, size: Size, dice: random.Random) -> dict[str, str]:
    """Return the names of the exposed ones."""
    hass, exposed = home.hass, {}
    areas = [
        ar.async_get(hass).async_create(f"Room {number}").id for number in range(12)
    ]
    for number in range(size.entities):
        domain, state, attributes = _KINDS[number % len(_KINDS)]
        if number % len(_KINDS) == 0:
            device = dr.async_get(hass).async_get_or_create(
                config_entry_id=home.agent_entry.entry_id,
                identifiers={("scripted", str(number))},
            )
            dr.async_get(hass).async_update_device(
                device.id, area_id=dice.choice(areas)
            )
        entry = er.async_get(hass).async_get_or_create(
            domain, f"hub{number % 7}", str(number), device_id=device.id
        )
        name = f"{' '.join(dice.sample(_WORDS, 2))} {domain} {number}"
        home.put(
            entry.entity_id,
            state,
            exposed=number < size.exposed,
            friendly_name=name,
            **attributes,
        )
        if number < size.exposed:
            exposed[entry.entity_id] = name
    return exposed


def _write_week(
    home: Home, size: Size, dice: random.Random, names: dict[str, str], texts: list[str]
) -> None:
    entity_ids = [i for i in names if not i.startswith("sensor")]
    for day in (dt_util.now().date() - timedelta(days=ago) for ago in range(7)):
        times = sorted(
            f"{dice.randrange(24):02}:{dice.randrange(60):02}"
            for _ in range(size.events_a_day)
        )
        changes = (
            (time, dice.choice(entity_ids), dice.choice(("on", "off")))
            for time in times
        )
        events = [
            {
                "time": time,
                "type": "auto",
                "entity_id": i,
                "state": state,
                "detail": f"{names[i]}: {state}",
                "cause": "unknown",
            }
            for time, i, state in changes
        ]
        turns = [
            {"time": time, "summary": dice.choice(texts), "reply": "Noted."}
            for time in times[::30]
        ]
        text = json.dumps(
            {"date": day.isoformat(), "events": events, "interactions": turns}
        )
        home.write(f"daily/{day:%A}.json".lower(), text)
