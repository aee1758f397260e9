"""Plays a fortnight in a Home Assistant whose clock is moved by hand."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from math import ceil
from random import Random
from typing import Any

from freezegun import freeze_time
from homeassistant.core import Event, callback
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
)
from homeassistant.util import dt as dt_util

from tests.helpers.clock import Clock
from tests.helpers.home import Home

from ..harness import empty_home
from .score import Alerts
from .timeline import DAY, END, HOUR, Fortnight, Thing

_MONDAY = datetime.fromisoformat("2027-03-01 00:00+01:00")
_TICK = 5
_COMMANDS = (
    "Turn off the lights in the living room and in the kitchen please",
    "Could you set the thermostat to twenty one degrees until this evening",
    "What is the weather going to be like tomorrow morning",
    "Play some quiet music in the kitchen",
    "Remind me to take the bins out when I get home from work tonight",
    "Thanks, that is all for now",
)
_FACT = "My sister is coming to stay for a week in April"


def furnish(home: Home, things: Iterable[Thing]) -> None:
    """Register the entities, each with its device and in its area."""
    hass = home.hass
    for thing in things:
        domain, key = thing.entity_id.split(".")
        device = thing.device and dr.async_get(hass).async_get_or_create(
            config_entry_id=home.agent_entry.entry_id,
            identifiers={("scripted", thing.device)},
            name=thing.device,
        )
        entities = er.async_get(hass)
        # Each has an integration of its own, so that no outage hides behind another.
        entities.async_get_or_create(
            domain, key, key, suggested_object_id=key, device_id=device and device.id
        )
        area = thing.area and ar.async_get(hass).async_get_or_create(thing.area)
        if area and device:
            dr.async_get(hass).async_update_device(device.id, area_id=area.id)
        elif area:
            entities.async_update_entity(thing.entity_id, area_id=area.id)
        home.put(
            thing.entity_id,
            str(thing.states[0]),
            friendly_name=thing.name,
            **thing.attributes,
        )


async def _restart(home: Home, things: Iterable[Thing]) -> None:
    """Reload PERMEAR, with every entity's time of change reset as in a real restart."""
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    for thing in things:
        state = home.hass.states.get(thing.entity_id).state
        home.put(thing.entity_id, "unknown")
        home.put(thing.entity_id, state)
    await home.hass.config_entries.async_setup(home.entry.entry_id)


async def play(fortnight: Fortnight, chance: Random) -> tuple[Alerts, int, int]:
    """Set PERMEAR up as its form suggests. Return its alerts, its briefings and its model calls."""
    alerts: Alerts = []
    changes: defaultdict[float, list[tuple[str, Any]]] = defaultdict(list)
    for thing in fortnight.things.values():
        for minute, state in sorted(thing.states.items()):
            changes[ceil(minute)].append((thing.entity_id, str(state)))
    # A family of four: sixteen requests a day, and most days someone mentions a fact.
    talk = {
        day + chance.uniform(7, 22) * HOUR: chance.choice(_COMMANDS)
        for day in range(0, END, DAY)
        for _ in range(16)
    }
    talk |= {
        day + 18.1 * HOUR: _FACT for day in range(0, END, DAY) if chance.random() < 0.7
    }

    @callback
    def hear(event: Event) -> None:
        minute = (dt_util.utcnow() - _MONDAY).total_seconds() / 60
        if event.data["kind"] == "alert":
            alerts.extend((minute, line) for line in event.data["text"].splitlines())

    with freeze_time(_MONDAY) as freezer:
        async with empty_home() as home:
            home.hass.loop.set_debug(False)
            furnish(home, fortnight.things.values())
            children = [
                await home.hass.auth.async_create_user(name) for name in ("Cy", "Dee")
            ]
            speakers = [home.ann, home.bob, *children, None, None]
            model, clock = await home.add_model(), Clock(home.hass, freezer)
            await home.start(monitor_people=True, ai_task_entity=model.entity_id)
            home.hass.bus.async_listen("permear_message", hear)
            for minute in sorted(
                {*changes, *talk, *fortnight.restarts, *range(0, END, _TICK)}
            ):
                if minute < END:
                    await clock.until(_MONDAY + timedelta(minutes=minute))
                    for entity_id, state in changes.get(minute, ()):
                        home.put(entity_id, state)
                    if minute in talk:
                        await home.say(talk[minute], user=chance.choice(speakers))
                    if minute in fortnight.restarts:
                        await _restart(home, fortnight.things.values())
                    await home.settle()
            return alerts, len(home.told("briefing")), len(model.tasks)
