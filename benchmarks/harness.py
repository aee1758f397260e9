"""A Home Assistant in this process, and stopwatches."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
import logging
import statistics
import tempfile
import time
from typing import Any
from unittest.mock import patch

from homeassistant import loader
from homeassistant.components.http.server import HomeAssistantHTTP
from homeassistant.helpers import frame
from pytest_homeassistant_custom_component.common import async_test_home_assistant

from tests.helpers import models
from tests.helpers.home import Home


async def _do_nothing(_: HomeAssistantHTTP) -> None:
    """Leave port 8123 alone, which `http` would take on every address."""


@asynccontextmanager
async def empty_home(language: str = "en") -> AsyncIterator[Home]:
    """Run a home in a temporary folder, with PERMEAR not set up yet."""
    logging.getLogger("homeassistant.loader").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.multiple(HomeAssistantHTTP, async_bind=_do_nothing, start=_do_nothing),
    ):
        async with async_test_home_assistant(config_dir=folder) as hass:
            frame.async_setup(hass)
            hass.data.pop(loader.DATA_CUSTOM_COMPONENTS)
            hass.config.language = language
            try:
                yield await Home.build(hass)
            finally:
                await hass.async_stop(force=True)


def meaning_options(model: str) -> dict[str, str]:
    """Return the options that use a model, fetching it once."""
    if model == "off":
        return {"meaning_search": model}
    return {"meaning_search": model, "model_folder": str(models.fetch(model))}


async def median_ms(action: Callable[[int], Awaitable[Any]], runs: int = 30) -> float:
    """Time an action, which gets the number of the run."""
    times = []
    for run in range(runs):
        start = time.perf_counter()
        await action(run)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


@asynccontextmanager
async def loop_holds() -> AsyncIterator[list[float]]:
    """Collect by how many milliseconds a one-millisecond timer is late."""
    holds = [0.0]

    async def tick() -> None:
        while True:
            start = time.perf_counter()
            await asyncio.sleep(0.001)
            holds.append(1000 * (time.perf_counter() - start) - 1)

    ticker = asyncio.create_task(tick())
    await asyncio.sleep(0)
    try:
        yield holds
        await asyncio.sleep(0.002)
    finally:
        ticker.cancel()


@contextmanager
def callback_times() -> Iterator[list[float]]:
    """Collect the CPU milliseconds of each callback of the loop, which other load hardly moves."""
    times, run = [0.0], asyncio.Handle._run  # noqa: SLF001

    def timed(handle: asyncio.Handle) -> None:
        start = time.thread_time()
        run(handle)
        times.append(1000 * (time.thread_time() - start))

    with patch.object(asyncio.Handle, "_run", timed):
        yield times
