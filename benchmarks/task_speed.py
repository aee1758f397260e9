"""A watcher's reaction beside an automation's, and the cost of tasks that finish together."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
import os
import statistics
import time
from unittest.mock import patch

from homeassistant.core import ServiceCall, callback
from homeassistant.setup import async_setup_component

from custom_components.permear.tasks.manager import MAX_PENDING
from tests.helpers.home import Home

from .harness import empty_home

_RUNS = 100
_CHANGES = 10_000
_LIGHT = {"action": "light.turn_on", "target": "light.porch"}


class Light:
    """A stand-in for the device, which notes when its action is called."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._calls: asyncio.Queue[tuple[float, float]] = asyncio.Queue()
        home.put("light.porch", "off")
        home.hass.services.async_register("light", "turn_on", self._called)

    @callback
    def _called(self, _: ServiceCall) -> None:
        self._calls.put_nowait((time.perf_counter(), time.process_time()))

    async def reaction_ms(self, entity_id: str) -> tuple[float, float]:
        """Turn an entity on, and return the time and the CPU time until the action."""
        start, cpu_start = time.perf_counter(), time.process_time()
        self._home.hass.states.async_set(entity_id, "on")
        called, cpu_called = await asyncio.wait_for(self._calls.get(), 10)
        await self._home.settle()
        return 1000 * (called - start), 1000 * (cpu_called - cpu_start)


def _door(number: int) -> str:
    return f"binary_sensor.door_{number}"


def _window(number: int) -> str:
    return f"binary_sensor.window_{number}"


async def _watch(home: Home, number: int) -> None:
    home.put(_door(number), "off")
    await home.call("task_watch", watch=_door(number), to="on", **_LIGHT)


async def _automate(home: Home) -> None:
    """Set up the baseline: as many plain automations as there are watchers."""
    windows = [_window(number) for number in range(MAX_PENDING)]
    for window in windows:
        home.put(window, "off")
    action = {"action": "light.turn_on", "target": {"entity_id": "light.porch"}}
    automations = [
        {
            "triggers": {"trigger": "state", "entity_id": window, "to": "on"},
            "actions": action,
        }
        for window in windows
    ]
    assert await async_setup_component(
        home.hass, "automation", {"automation": automations}
    )
    await home.settle()


async def _unwatched_us(home: Home) -> float:
    rounds = []
    for _ in range(15):
        start = time.perf_counter()
        for value in range(_CHANGES):
            home.hass.states.async_set("sensor.power", str(value))
        await home.settle()
        rounds.append(1e6 * (time.perf_counter() - start) / _CHANGES)
    return statistics.median(rounds)


async def _reactions() -> None:
    async with empty_home() as home:
        light = Light(home)
        print(f"unwatched change, no PERMEAR: {await _unwatched_us(home):.2f} µs")
        await home.start()
        for pending in (1, MAX_PENDING):
            for number in range(pending):
                await _watch(home, number)
            cost = await _unwatched_us(home)
            print(f"unwatched change, {pending} pending: {cost:.2f} µs")
        await _automate(home)
        watchers, automations = [], []
        # In turns, so that a busy moment slows both alike.
        for number in range(_RUNS):
            automations.append(await light.reaction_ms(_window(number)))
            watchers.append(await light.reaction_ms(_door(number)))
            await _watch(home, number)
            await home.settle()
        for name, runs in (
            (f"{home.sensor('tasks').state} watchers pending", watchers),
            (f"baseline, {MAX_PENDING} automations", automations),
        ):
            times, cpu = (sorted(column) for column in zip(*runs, strict=True))
            print(
                f"change to action, {name}: median {statistics.median(times):.1f} ms,"
                f" 95th percentile {times[int(0.95 * _RUNS) - 1]:.1f} ms,"
                f" worst {times[-1]:.1f} ms; median CPU time {statistics.median(cpu):.1f} ms"
            )


@contextmanager
def _counted_fsyncs() -> Iterator[list[int]]:
    """Collect each fsync's descriptor. `atomicwrites` keeps its own name for the call."""
    real, descriptors = os.fsync, []

    def fsync(descriptor: int) -> None:
        descriptors.append(descriptor)
        real(descriptor)

    with patch("os.fsync", fsync), patch("atomicwrites._proper_fsync", fsync):
        yield descriptors


async def _finish_together(count: int, kind: str) -> None:
    async with empty_home() as home:
        home.device_action("light.turn_on")
        phone = home.add_phone(home.ann)
        home.put(_door(0), "off")
        await home.start()
        for number in range(count):
            home.put(light := f"light.lamp_{number}", "off")
            step = {"action": "light.turn_on", "target": light}
            if kind == "reminders":
                step = {"message": f"Chore {number}"}
            await home.call("task_watch", home.ann, watch=_door(0), to="on", **step)
        await home.settle()
        with _counted_fsyncs() as fsyncs:
            start = time.process_time()
            home.put(_door(0), "on")
            await home.settle()
            seconds = time.process_time() - start
        assert len(phone if kind == "reminders" else home.calls) == count
        assert home.sensor("tasks").state == "0"
        print(
            f"{count} {kind} together: {seconds:.2f} s of CPU"
            f" ({1000 * seconds / count:.1f} ms each),"
            f" {len(fsyncs)} fsyncs ({len(fsyncs) / count:.1f} each)"
        )


async def main() -> None:
    """Measure everything."""
    await _reactions()
    for kind in ("actions", "reminders"):
        for count in (10, 100, MAX_PENDING):
            await _finish_together(count, kind)


if __name__ == "__main__":
    asyncio.run(main())
