"""Prints, for each home, the median milliseconds of each case and the longest hold of the loop."""

import argparse
import asyncio
import gc
import logging
from statistics import median

from benchmarks.harness import empty_home, loop_holds, meaning_options
from custom_components.permear.operations import BY_NAME
from custom_components.permear.telegram.commands import COMMANDS

from . import ways
from .cases import Fields, all_cases, prepare
from .house import SIZES, House, Size, furnish

_WAYS = ("service", "websocket", "tool", "telegram")


async def _time(
    house: House, way: ways.Way, operation: str, given: Fields, runs: int
) -> tuple[float, float]:
    """Return the median time, and the median of each run's longest hold."""
    times, holds = [], []
    for _ in range(runs):
        fields = await prepare(house, operation, given)
        await house.home.settle()
        async with loop_holds() as late:
            times.append(await way(operation, fields))
            await house.home.settle()
        holds.append(max(late))
    return 1000 * median(times), median(holds)


async def _measure(size: Size, runs: int, only: str, meaning: str) -> None:
    async with empty_home() as home:
        house = await furnish(home, size, **meaning_options(meaning))
        async with ways.telegram(home) as chat, ways.websocket(home) as socket:
            if meaning != "off" and home.entry.runtime_data.recall.overflows():
                await home.until_meaning(600)
            by_name = dict(
                zip(
                    _WAYS,
                    (ways.service(home), socket, ways.tool(home), chat),
                    strict=True,
                )
            )
            # Python's full collections stop everything, and are not what is compared here.
            gc.collect()
            gc.freeze()
            print(
                f"\n{size}\n{'':28}{''.join(f'{way:>10}' for way in _WAYS)}{'hold':>10}"
            )
            rows = [(name, given, _ways_of(name)) for name, given in all_cases()]
            rows.append(("memory_list", {"query": house.questions[0]}, ["websocket"]))
            rows += [
                (text, {}, ["telegram"]) for text in (*COMMANDS, house.questions[1])
            ]
            for operation, given, used in (row for row in rows if only in row[0]):
                found = {
                    way: await _time(house, by_name[way], operation, given, runs)
                    for way in used
                }
                cells = "".join(
                    f"{found[way][0]:10.1f}" if way in found else f"{'':10}"
                    for way in _WAYS
                )
                label = " ".join([operation, *given.values()])[:27]
                print(
                    f"{label:28}{cells}{max(hold for _, hold in found.values()):10.1f}",
                    flush=True,
                )
            gc.unfreeze()


def _ways_of(name: str) -> list[str]:
    operation = BY_NAME[name]
    return [
        *(["service"] if operation.is_action else []),
        "websocket",
        *(["tool", "telegram"] if operation.groups else []),
    ]


async def main() -> None:
    """Measure the homes that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--size", choices=[size.name for size in SIZES])
    parser.add_argument("--only", default="", help="part of an operation's name")
    parser.add_argument("--meaning", default="off", choices=["off", "english"])
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    for size in SIZES:
        if arguments.size in (None, size.name):
            await _measure(size, arguments.runs, arguments.only, arguments.meaning)


asyncio.run(main())
