"""From a state change to its action with 500 tasks pending, and what other changes cost."""

import asyncio
import random
import statistics
import time

from homeassistant.core import ServiceCall, callback

from custom_components.permear.tasks.manager import MAX_PENDING
from tests.helpers.home import Home

from .harness import empty_home

_RUNS = 100
_CHANGES = 10_000
_POLL_SECONDS = 5
_LIGHT = {"action": "light.turn_on", "target": "light.porch"}


class Light:
    """Stands in for the device, and notes when its action is called."""

    def __init__(self, home: Home) -> None:
        self._calls: asyncio.Queue[float] = asyncio.Queue()
        home.put("light.porch", "off")
        home.hass.services.async_register("light", "turn_on", self._called)

    @callback
    def _called(self, _: ServiceCall) -> None:
        self._calls.put_nowait(time.perf_counter())

    async def next_call(self) -> float:
        """Wait for the action, and return when it came."""
        return await asyncio.wait_for(self._calls.get(), 2 * _POLL_SECONDS)


def _door(number: int) -> str:
    return f"binary_sensor.door_{number}"


async def _watch(home: Home, number: int) -> None:
    home.put(_door(number), "off")
    await home.call("task_watch", watch=_door(number), to="on", **_LIGHT)


async def _reaction_ms(home: Home, light: Light) -> list[float]:
    times = []
    for number in range(_RUNS):
        start = time.perf_counter()
        home.hass.states.async_set(_door(number), "on")
        times.append(1000 * (await light.next_call() - start))
        await home.settle()
        await _watch(home, number)
        await home.settle()
    return times


async def _polling_ms(home: Home) -> list[float]:
    """Time the baseline: a bare loop that looks at the doors every five seconds."""
    changed: dict[str, float] = {}
    times: list[float] = []

    def open_door(door: str) -> None:
        changed[door] = time.perf_counter()
        home.hass.states.async_set(door, "on")

    closed = {_door(number) for number in range(MAX_PENDING)}
    for door in closed:
        home.hass.loop.call_later(random.uniform(0, _POLL_SECONDS), open_door, door)
    while closed:
        await asyncio.sleep(_POLL_SECONDS)
        for door in [d for d in closed if home.hass.states.is_state(d, "on")]:
            closed.remove(door)
            times.append(1000 * (time.perf_counter() - changed[door]))
    return times


async def _unwatched_us(home: Home) -> float:
    rounds = []
    for _ in range(15):
        start = time.perf_counter()
        for value in range(_CHANGES):
            home.hass.states.async_set("sensor.power", str(value))
        await home.settle()
        rounds.append(1e6 * (time.perf_counter() - start) / _CHANGES)
    return statistics.median(rounds)


async def main() -> None:
    """Measure everything."""
    async with empty_home() as home:
        light = Light(home)
        polling = await _polling_ms(home)
        print(
            f"baseline, polling every {_POLL_SECONDS} s: mean {statistics.mean(polling):.0f} ms"
        )
        print(f"unwatched change, no PERMEAR: {await _unwatched_us(home):.2f} µs")
        await home.start()
        for pending in (1, MAX_PENDING):
            for number in range(pending):
                await _watch(home, number)
            cost = await _unwatched_us(home)
            print(f"unwatched change, {pending} pending: {cost:.2f} µs")
        times = sorted(await _reaction_ms(home, light))
        print(
            f"change to action, {home.sensor('tasks').state} pending:"
            f" median {statistics.median(times):.1f} ms,"
            f" 95th percentile {times[int(0.95 * _RUNS) - 1]:.1f} ms,"
            f" worst {times[-1]:.1f} ms"
        )


if __name__ == "__main__":
    asyncio.run(main())
