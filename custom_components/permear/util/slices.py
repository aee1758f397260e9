"""Long work on the event loop, cut up so that other work gets its turn."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import batched


async def in_slices[T](
    items: Iterable[T], size: int = 200
) -> AsyncIterator[tuple[T, ...]]:
    """Yield some items at a time, and let the loop run in between."""
    for some in batched(items, size, strict=False):
        yield some
        await asyncio.sleep(0)


async def async_listed[T](items: Iterable[T], size: int = 25) -> list[T]:
    """Return what a generator makes, which must not run over anything that can change."""
    return [item async for some in in_slices(items, size) for item in some]
