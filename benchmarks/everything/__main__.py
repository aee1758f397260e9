"""Prints, for each home, the median milliseconds of each case and the longest hold of the loop."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
import gc
import logging
from statistics import median

from benchmarks.harness import callback_times, empty_home, loop_holds, meaning_options
from custom_components.permear.operations import BY_NAME
from custom_components.permear.sentences.commands import Command
from custom_components.permear.telegram.commands import COMMANDS

from . import ways
from .cases import CASES, Draw, Fields, fields_for, operation_of, without_case
from .house import SIZES, House, Size, furnish
from .sentences import SENTENCES

_WAYS = ("action", "panel", "tool", "sentence", "telegram")

type Request = Callable[[Draw], Awaitable[tuple[str, Fields]]]


async def _call(case: str, draw: Draw) -> tuple[str, Fields]:
    return operation_of(case), await fields_for(case, draw)


async def _said(name: str, draw: Draw) -> tuple[str, Fields]:
    return await SENTENCES[name].async_make(draw), {}


async def _typed(command: str | None, draw: Draw) -> tuple[str, Fields]:
    return command or f"{draw.question} And {draw.word}?", {}


def _rows() -> Iterator[tuple[str, Request, list[str]]]:
    """Yield each row's label, its request, and the ways in that it has."""
    for case in CASES:
        operation = BY_NAME[operation_of(case)]
        used = ["action"] * operation.is_action + ["panel"]
        used += ["tool", "telegram"] * bool(operation.groups)
        yield case, partial(_call, case), used
    for name in SENTENCES:
        # A chat leaves the open-ended ones to its agent.
        used = ["sentence"] + ["telegram"] * (not Command(name).is_open_ended)
        yield f"said: {name}", partial(_said, name), used
    for command in (*COMMANDS, None):
        yield command or "a question", partial(_typed, command), ["telegram"]


async def _time(
    house: House, way: ways.Way, request: Request, runs: int
) -> list[float]:
    """Return the median time, the median of the runs' longest holds, and the worst callback."""
    results = []
    for _ in range(runs):
        asked = await request(Draw(house))
        await house.home.settle()
        with callback_times() as busy:
            async with loop_holds() as late:
                took = await way(*asked)
                await house.home.settle()
        results.append((1000 * took, max(late), max(busy)))
        await house.tidy()
    times, holds, callbacks = zip(*results, strict=True)
    return [median(times), median(holds), max(callbacks)]


async def _measure(size: Size, runs: int, only: list[str], meaning: str) -> None:
    async with empty_home() as home:
        house = await furnish(home, size, **meaning_options(meaning))
        async with ways.telegram(home) as chat, ways.websocket(home) as socket:
            if meaning != "off" and home.entry.runtime_data.recall.overflows():
                await home.until_meaning(600)
            await home.call("memory_search", query="Waits for the journal's index")
            every = (
                ways.service(home),
                socket,
                ways.tool(home),
                ways.sentence(home),
                chat,
            )
            by_name = dict(zip(_WAYS, every, strict=True))
            # Python's full collections stop everything, and are not what is compared here.
            gc.collect()
            gc.freeze()
            print(f"\n{size}\n{'':26}", *(f"{n:>8}" for n in (*_WAYS, "hold", "CPU")))
            for label, request, used in _rows():
                if not any(part in label for part in only):
                    continue
                found = {w: await _time(house, by_name[w], request, runs) for w in used}
                _, *holds = map(max, zip(*found.values(), strict=True))
                cells = [found[w][0] if w in found else None for w in _WAYS] + holds
                shown = (f"{'':8}" if c is None else f"{c:8.1f}" for c in cells)
                print(f"{label:26}", *shown, flush=True)
            gc.unfreeze()


async def main() -> None:
    """Measure the homes that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--size", choices=[size.name for size in SIZES])
    parser.add_argument("--only", nargs="+", default=[""], help="parts of rows' labels")
    parser.add_argument("--meaning", default="off", choices=["off", "english"])
    arguments = parser.parse_args()
    if untimed := without_case():
        parser.error(f"cases.py has no case for {', '.join(sorted(untimed))}")
    logging.disable(logging.WARNING)
    for size in SIZES:
        if arguments.size in (None, size.name):
            await _measure(size, arguments.runs, arguments.only, arguments.meaning)


asyncio.run(main())
