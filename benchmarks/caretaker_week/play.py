"""Plays a week in a Home Assistant whose clock is moved by hand."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
import logging
import os
from pathlib import Path
from typing import Any
from unittest.mock import patch

from freezegun import freeze_time
from homeassistant.core import Event, callback
from homeassistant.helpers import area_registry as ar, entity_registry as er, recorder
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util

from custom_components.permear.storage import disk
from tests.helpers.clock import Clock
from tests.helpers.home import Home

from ..harness import empty_home
from .house import PEOPLE, Thing
from .week import DAY, DAYS, Step, Week

_MONDAY = datetime.fromisoformat("2027-03-01 00:00+01:00")
_RESTART_MINUTES = 2
_RECORDED = ("binary_sensor", "cover", "lock")
_DAYS_BEFORE = 3
# Past the last pre-briefing and briefing. The compile was on Sunday morning.
_END = DAYS * DAY - 1


@dataclass
class Record:
    """What PERMEAR did in a week."""

    alerts: list[tuple[float, str]] = field(default_factory=list)
    calls: Counter[tuple[int, str]] = field(default_factory=Counter)
    """By day and purpose."""
    written: int = 0
    writes: int = 0
    danger_seconds: list[float] = field(default_factory=list)
    """Real time, from a sensor's change to the end of all that it set off."""


def _minute() -> float:
    return (dt_util.utcnow() - _MONDAY).total_seconds() / 60


def _real_seconds() -> float:
    return os.times().elapsed  # The only clock that is not stopped.


def furnish(home: Home, things: Iterable[Thing]) -> None:
    """Register the entities, each under its integration and in its area."""
    registry, areas = er.async_get(home.hass), ar.async_get(home.hass)
    for thing in things:
        domain, key = thing.entity_id.split(".")
        registry.async_get_or_create(domain, thing.hub, key, suggested_object_id=key)
        if thing.area:
            area = areas.async_get_or_create(thing.area)
            registry.async_update_entity(thing.entity_id, area_id=area.id)
        home.put(
            thing.entity_id,
            thing.state,
            exposed=thing.exposed,
            friendly_name=thing.name,
            **thing.attributes,
        )
    for person, user in zip(PEOPLE, (home.ann, home.bob), strict=True):
        home.put(person, "home", exposed=False, user_id=user.id)


class _Player:
    def __init__(self, home: Home, week: Week, clock: Clock, record: Record) -> None:
        self._home = home
        self._clock = clock
        self._record = record
        self._hubs = {thing.entity_id: thing.hub for thing in week.things}
        self._values = {thing.entity_id: thing.state for thing in week.things}
        self._values |= dict.fromkeys(PEOPLE, "home")
        self._down: Counter[str] = Counter()
        self._dangers = {i.start for i in week.incidents if i.critical}
        self._back_at: float | None = None

    async def until(self, minute: float) -> None:
        if self._back_at is not None and self._back_at <= minute:
            back_at, self._back_at = self._back_at, None
            await self.until(back_at)
            self._show(self._values)
            await self._home.hass.config_entries.async_setup(self._home.entry.entry_id)
            await self._home.settle()
        await self._clock.until(_MONDAY + timedelta(minutes=minute))

    async def play(self, step: Step) -> None:
        home, began = self._home, _real_seconds()
        match step.verb:
            case "set":
                self._values[step.subject] = step.value
                self._show([step.subject])
            case "vanish" | "return":
                self._down[step.subject] += 1 if step.verb == "vanish" else -1
                self._show(i for i, hub in self._hubs.items() if hub == step.subject)
            case "error":
                name = f"homeassistant.components.{step.subject}"
                logging.getLogger(name).error(step.value)
            case "say" if self._back_at is None:
                await home.say(step.value)
            case "restart" if self._back_at is None:
                await home.hass.config_entries.async_unload(home.entry.entry_id)
                self._back_at = step.at + _RESTART_MINUTES
                # Every entity gets a new time of change, as in a real restart.
                for entity_id in self._values:
                    home.put(entity_id, "unknown")
        await home.settle()
        if step.at in self._dangers:
            self._record.danger_seconds.append(_real_seconds() - began)

    def _show(self, entity_ids: Iterable[str]) -> None:
        for entity_id in entity_ids if self._back_at is None else ():
            is_down = self._down[self._hubs.get(entity_id, "")]
            value = "unavailable" if is_down else self._values[entity_id]
            self._home.put(entity_id, value)


async def _record_earlier_days(home: Home, week: Week, clock: Clock) -> None:
    """Live a few quiet days, drawn from other seeds, with only the recorder watching."""
    recorder.async_initialize_recorder(home.hass)
    config = {
        "commit_interval": 0,
        "auto_purge": False,
        "include": {"domains": list(_RECORDED)},
    }
    assert await async_setup_component(home.hass, "recorder", {"recorder": config})
    for before in range(_DAYS_BEFORE, 0, -1):
        for step in Week(1000 * week.seed + before, week.things).steps:
            if (
                step.at < DAY
                and step.verb == "set"
                and step.subject.startswith(_RECORDED)
            ):
                clock.jump(_MONDAY + timedelta(days=-before, minutes=step.at))
                home.put(step.subject, step.value)
    await home.settle()
    await recorder.get_instance(home.hass).async_block_till_done()


async def play(week: Week, *, with_model: bool, with_recorder: bool) -> Record:
    """Set PERMEAR up with its defaults and one monitor, and live through the week."""
    record, write_text = Record(), disk.write_text

    def write(path: Path, text: str, *mode: int) -> None:
        record.written += len(text.encode())
        record.writes += 1
        write_text(path, text, *mode)

    @callback
    def hear(event: Event) -> None:
        if event.data["kind"] == "alert":
            record.alerts.append((_minute(), event.data["text"]))

    def counted(purpose: str, answer: Any) -> Any:
        def count(prompt: str) -> Any:
            record.calls[int(_minute() // DAY), purpose] += 1
            return answer(prompt) if callable(answer) else answer

        return count

    with freeze_time(_MONDAY - timedelta(days=_DAYS_BEFORE)) as freezer:
        async with empty_home() as home:
            furnish(home, week.things)
            clock = Clock(home.hass, freezer)
            if with_recorder:
                await _record_earlier_days(home, week, clock)
            clock.jump(_MONDAY)
            options: dict[str, Any] = {"monitor_people": True}
            if with_model:
                model = await home.add_model()
                model.answers = {p: counted(p, a) for p, a in model.answers.items()}
                options["ai_task_entity"] = model.entity_id
            home.add_phone(home.ann)
            await home.start(**options)
            await home.call("monitor_set", target="sensor.cellar", above=70)
            home.hass.bus.async_listen("permear_message", hear)
            player = _Player(home, week, clock, record)
            ticks = [Step(minute, "tick") for minute in range(0, _END, 5)]
            with patch.object(disk, "write_text", write):
                for step in sorted([*ticks, *week.steps], key=lambda step: step.at):
                    if step.at < _END:
                        await player.until(step.at)
                        await player.play(step)
    return record
