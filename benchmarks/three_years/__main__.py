"""Three years of a family on a simulated clock. Fails if a question is answered wrongly."""

import argparse
import asyncio
import gc
from pathlib import Path
import re
import sys
from unittest.mock import patch

from freezegun import freeze_time
from homeassistant.components.recorder import Recorder, get_instance
import pytest_homeassistant_custom_component.patch_time  # noqa: F401  # Lets the clock be frozen.

from tests.helpers.clock import Clock
from tests.helpers.home import Home

from ..harness import empty_home, meaning_options
from .life import DAYS, START, Life
from .play import Family
from .questions import questions

_YEAR = 365
_FIRST_MONTH = 30


def _proc(file: str, key: str) -> int:
    return int(
        re.findall(rf"{key}:\s+(\d+)", Path(f"/proc/self/{file}").read_text())[0]
    )


def _written(home: Home) -> int:
    """Return the bytes that the process has written, apart from the recorder's thread."""
    thread = get_instance(home.hass).native_id
    return _proc("io", "wchar") - _proc(f"task/{thread}/io", "wchar")


def _sizes(home: Home) -> dict[str, float]:
    gc.collect()
    config = home.folder.parent
    kept, cached = (
        [
            file.stat()
            for folder in folders
            for file in folder.rglob("*")
            if file.is_file()
        ]
        for folders in (
            (home.folder, config / ".storage/permear"),
            (config / ".cache/permear",),
        )
    )
    return {
        "Files": len(kept),
        "Their contents, KiB": sum(file.st_size for file in kept) / 1024,
        "Their disk blocks, KiB": sum(file.st_blocks for file in kept) / 2,
        "Cache, KiB": sum(file.st_size for file in cached) / 1024,
        "Whole process, MiB": _proc("status", "VmRSS") / 1024,
    }


async def _live(home: Home, family: Family) -> None:
    """Live every day, and print the sizes after a month and after each year."""
    columns: dict[int, dict[str, float]] = {}
    since, before = 0, _written(home)
    for number, day in enumerate(DAYS, 1):
        await family.live(day)
        if number == _FIRST_MONTH or number % _YEAR == 0:
            daily = (_written(home) - before) / (number - since) / 1024
            columns[number] = _sizes(home) | {"Written a day, KiB": daily}
            since, before = number, _written(home)
    print(f"{'Day':24}", *(f"{number:>8}" for number in columns))
    for name in columns[_FIRST_MONTH]:
        print(f"{name:24}", *(f"{column[name]:8,.0f}" for column in columns.values()))


async def _ask(home: Home, family: Family, life: Life) -> int:
    """Ask every question, and return how many answers were wrong."""
    asked, wrong = questions(life), 0
    for question in asked:
        call = question.tool, question.fields
        turn = await home.say("Hello", call, user=family.people[question.who])
        result = turn.results[0]
        answer = result.data if result.error else question.answer(result.data)
        if answer != question.right:
            wrong += 1
            print(
                f"WRONG: {question.text}\n  {answer}, not {question.right}\n  {result.data}"
            )
    print(f"{len(asked) - wrong} of {len(asked)} answers are right")
    return wrong


async def _simulate(freezer: object, life: Life, options: dict[str, str]) -> int:
    async with empty_home() as home:
        home.hass.loop.set_debug(False)
        family = Family(home, Clock(home.hass, freezer), life)
        await family.move_in(keep_talk="year", **options)
        await _live(home, family)
        return await _ask(home, family, life)


def main() -> None:
    """Run the years, and then ask."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="english", help="or off, for words alone")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    life, options = Life(arguments.seed), meaning_options(arguments.model)
    # Compiling 315,000 five-minute statistics would take too long; `play` imports the hours.
    with (
        freeze_time(START) as freezer,
        patch.object(Recorder, "async_periodic_statistics"),
    ):
        sys.exit(bool(asyncio.run(_simulate(freezer, life, options))))


if __name__ == "__main__":
    main()
