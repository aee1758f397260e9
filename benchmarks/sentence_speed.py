"""How long a sentence takes to be answered, and what the sentences cost core's own matching."""

import asyncio
from itertools import product
import statistics
import time

from homeassistant.components import conversation
from homeassistant.core import Context
from homeassistant.setup import async_setup_component

from tests.helpers.home import Home

from .harness import empty_home

_RUNS = 60
_CORES_OWN = (
    "turn on lamp {n}",
    "switch off lamp {n} in the kitchen",
    "set lamp {n} to {n} percent",
    "is lamp {n} on",
    "set a timer for {n} minutes",
)
_OURS = (
    "Remind me in {n} minutes to water plant {n}",
    "Turn off lamp {n} in {n} minutes",
    "Tell me when lamp {n} turns on",
    "Cancel my last reminder",
)


async def _milliseconds(home: Home, text: str) -> float:
    start = time.perf_counter()
    await conversation.async_converse(
        home.hass, text, None, Context(user_id=home.ann.id)
    )
    took = 1000 * (time.perf_counter() - start)
    await home.settle()
    return took


async def _measure(size: int) -> None:
    async with empty_home() as home:
        home.hass.loop.set_debug(False)
        assert await async_setup_component(home.hass, "light", {})
        for number in range(size):
            home.put(f"light.lamp_{number}", "off", friendly_name=f"Lamp {number}")
        await home.start()
        await _milliseconds(home, "hello")
        cores: dict[bool, list[float]] = {False: [], True: []}
        # In turns, and never the same words twice, since core caches what it has matched.
        for turn, is_on in enumerate([False, True, True, False] * 2):
            await home.restart(sentences=is_on)
            await _milliseconds(home, "turn on lamp 0")
            for n, text in product(range(1 + turn, _RUNS, 8), _CORES_OWN):
                cores[is_on].append(await _milliseconds(home, text.format(n=n)))
        await home.restart(sentences=True)
        ours = [
            await _milliseconds(home, text.format(n=n))
            for n, text in product(range(2, _RUNS), _OURS)
        ]
        off, on = (statistics.mean(cores[is_on]) for is_on in (False, True))
        print(
            f"{size} entities: ours take {statistics.median(ours):.1f} ms, {max(ours):.0f} at worst;"
            f" core's own {off:.2f} ms without the sentences and {on:.2f} with them (means)"
        )


if __name__ == "__main__":
    for entities in (100, 2000):
        asyncio.run(_measure(entities))
