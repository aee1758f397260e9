"""Wait for something that another process does."""

import asyncio
from collections.abc import Awaitable, Callable
import time


async def wait_for[T](
    probe: Callable[[], Awaitable[T | None]], what: str, *, within: float = 30
) -> T:
    """Return the probe's first truthy result, or fail naming what never happened."""
    deadline = time.monotonic() + within
    while time.monotonic() < deadline:
        if result := await probe():
            return result
        await asyncio.sleep(0.1)
    raise TimeoutError(f"Waited {within:g} s for {what}")
