"""Times opening and searching the panel's list, through the websocket, at two sizes."""

import asyncio
import logging
from statistics import median

from .everything.ways import websocket
from .harness import empty_home, meaning_options
from .stores import household


async def _measure(size: int, meaning: str) -> None:
    store = household("en", size)
    async with empty_home() as home:
        home.write_all(store.memories)
        await home.start(**meaning_options(meaning))
        if meaning != "off":
            await home.until_meaning(600)
        async with websocket(home) as call:
            opening = [await call("memory_list", {}) for _ in range(60)]
            searching = [
                await call("memory_list", {"query": q.text})
                for q in store.questions[:60]
            ]
    print(
        f"{size} memories, {meaning}: open {1000 * median(opening):.2f} ms, search {1000 * median(searching):.2f} ms"
    )


async def main() -> None:
    """Print the medians."""
    logging.disable(logging.WARNING)
    for meaning in ("off", "english"):
        for size in (100, 10_000):
            await _measure(size, meaning)


if __name__ == "__main__":
    asyncio.run(main())
