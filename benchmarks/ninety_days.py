"""Ninety days of a busy home on a simulated clock. Fails if anything keeps growing.

The family replaces facts and adds ones that expire, so nothing has a reason to grow.
"""

import argparse
import asyncio
from datetime import timedelta
import gc
from pathlib import Path
import random
import re
import statistics
import sys

from freezegun import freeze_time
from homeassistant.util import dt as dt_util
import pytest_homeassistant_custom_component.patch_time  # noqa: F401  # Lets the clock be frozen.

from tests.helpers.agent import ScriptedModel, cite
from tests.helpers.clock import Clock
from tests.helpers.home import Home

from .harness import empty_home

_FACTS = 200
_ROOMS = ("kitchen", "hall", "porch", "garage", "study", "attic", "cellar", "garden")
_FORTNIGHT = 14
_MOST_GROWTH = 1.05


class Family:
    """Does much the same every day, in words that never repeat."""

    def __init__(self, home: Home, clock: Clock, model: ScriptedModel) -> None:
        self._home = home
        self._clock = clock
        self._model = model
        self._random = random.Random(0)
        model.answers["compile"] = self._review

    def _words(self, count: int) -> str:
        letters = "abcdefghijklmnopqrstuvwxyz"
        return " ".join(
            "".join(self._random.choices(letters, k=6)) for _ in range(count)
        )

    def fact(self) -> str:
        """Make up a fact."""
        return f"The {self._random.choice(_ROOMS)} has {self._words(8)}"

    def _review(self, prompt: str) -> dict[str, object]:
        return {
            "changes": [
                {
                    "kind": "pattern",
                    "text": f"The {room} light is used for {self._words(2)}",
                    "evidence": cite(prompt, f"{room} light"),
                }
                for room in _ROOMS
            ]
        }

    async def live_a_day(self) -> None:
        """Run from 07:00 to 07:00."""
        home, pick = self._home, self._random.choice
        for _ in range(15):
            for room in self._random.sample(_ROOMS, 4):
                await home.change(f"light.{room}", "on")
            await self._clock.tick(minutes=30)
            for room in _ROOMS:
                home.put(f"light.{room}", "off")
            await home.change("sensor.power", str(self._random.randrange(1200)))
            await self._talk(pick((home.ann, home.bob, None)))
            await self._clock.tick(minutes=30)
        await home.call("action_run", action="lock.unlock", target="lock.front")
        await self._clock.until("07:00", step=30)

    async def _talk(self, user: object) -> None:
        room, soon = self._random.choice(_ROOMS), dt_util.now() + timedelta(days=10)
        name = f"m{self._random.randrange(_FACTS)}"
        light = {"action": "light.turn_off", "target": f"light.{room}"}
        call = self._random.choice(
            (
                ("memory_save", {"name": name, "content": self.fact()}),
                ("memory_save", {"content": self.fact(), "expires": f"{soon:%F}"}),
                ("memory_search", {"query": self.fact()}),
                ("task_schedule", {"delay_seconds": 1800, "message": self._words(4)}),
                ("task_schedule", {"delay_seconds": 1800, **light}),
                ("task_watch", {"watch": f"light.{room}", "to": "on", "message": "On"}),
            )
        )
        turn = await self._home.say(
            f"About the {room}: {self._words(6)}", call, user=user
        )
        if turn.results[0].error:
            raise RuntimeError(turn.results[0].data)

    def measure(self) -> dict[str, float]:
        """Return the day's sizes, without what the stand-ins have collected."""
        home, config = self._home, self._home.folder.parent
        sizes = {
            "agent prompt, chars": max(len(turn.prompt) for turn in home.agent.turns),
            "cycle prompt, chars": max(map(len, self._model.prompts())),
        }
        for collected in (
            home.agent.turns,
            home.messages,
            home.calls,
            self._model.tasks,
        ):
            collected.clear()
        gc.collect()
        status = Path("/proc/self/status").read_text()
        files = [
            file
            for folder in (home.folder, config / ".storage" / "permear")
            for file in folder.rglob("*")
            if file.is_file()
        ]
        return sizes | {
            "resident, MiB": int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024,
            "Python blocks": sys.getallocatedblocks(),
            "disk, KiB": sum(file.stat().st_size for file in files) / 1024,
            "  of it insights": sum(
                file.stat().st_size for file in files if "insights" in str(file)
            )
            / 1024,
            "files": len(files),
        }


async def _simulate(freezer: object, length: int) -> list[dict[str, float]]:
    async with empty_home() as home:
        for room in _ROOMS:
            home.put(f"light.{room}", "off", friendly_name=f"{room} light")
        home.put("sensor.power", "0", unit_of_measurement="W", device_class="power")
        home.put("lock.front", "locked")
        home.device_action("light.turn_off", "lock.unlock")
        model = await home.add_model()
        family = Family(home, Clock(home.hass, freezer), model)
        home.write_all(family.fact() for _ in range(_FACTS))
        await home.start(ai_task_entity=model.entity_id)
        await home.call("monitor_set", target="sensor.power", above=1000)
        days = []
        for _ in range(length):
            await family.live_a_day()
            days.append(family.measure())
        print(f"{len(home.read('insights.json')['detected_patterns'])} patterns known")
        return days


def main(length: int) -> None:
    """Print each fortnight's mean, or for prompts its largest."""
    with freeze_time("2027-03-01 07:00+01:00") as freezer:
        days = asyncio.run(_simulate(freezer, length))
    ends = range(length % _FORTNIGHT + _FORTNIGHT, length + 1, _FORTNIGHT)
    print(f"{'Fortnight to day':22}", *(f"{end:>10}" for end in ends))
    growing = []
    for name in days[0]:
        summarize = max if "prompt" in name else statistics.mean
        row = [summarize(day[name] for day in days[e - _FORTNIGHT : e]) for e in ends]
        print(f"{name:22}", *(f"{value:10,.0f}" for value in row))
        # An indented row is part of the one above, which is judged.
        if name[0] != " " and row[-1] > _MOST_GROWTH * max(row[:-2]):
            growing.append(name)
    if growing:
        sys.exit(
            f"Over 5% above its peak of four or more weeks ago: {'; '.join(growing)}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=90)
    if (length := parser.parse_args().days) < 4 * _FORTNIGHT:
        parser.error("growth cannot be judged in under eight weeks")
    main(length)
