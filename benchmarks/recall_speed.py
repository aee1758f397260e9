"""Prompt, save and start times at 10,000 memories, and RAM in a real process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
import gc
import os
from pathlib import Path
import shutil
import statistics
import tempfile
import time

from homeassistant.components import conversation
from homeassistant.core import Context
from homeassistant.helpers import chat_session, llm
import psutil

from demo import flows
from demo.home import run_home
from demo.waiting import wait_for
from tests.helpers.home import Home

from .harness import empty_home, loop_holds, meaning_options, median_ms
from .stores import household

_FRONT = "---\nname: m{}\ntype: user\nsaved_via: action\nsaved_at: 2027-01-01T10:00:00+00:00\n---\n\n{}\n"


def _fill(folder: Path, memories: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(memories):
        (folder / f"m{number}.md").write_text(_FRONT.format(number, text))


async def _reread_ms(home: Home) -> float:
    """Time the baseline: reading every file, and doing nothing with it."""

    def read() -> None:
        # The fastest plain way; pathlib and text mode would flatter the ratios.
        for entry in os.scandir(home.folder):
            if entry.name.endswith(".md"):
                with open(entry.path, "rb", buffering=0) as file:  # noqa: PTH123
                    file.read().decode()

    return await median_ms(lambda _: home.hass.async_add_executor_job(read), 7)


@asynccontextmanager
async def _longest_hold(during: str) -> AsyncIterator[None]:
    # Otherwise the benchmark's own garbage decides when Python pauses to collect.
    gc.collect()
    async with loop_holds() as holds:
        yield
    print(f"  longest hold of the loop, {during}: {max(holds):.1f} ms")


async def _warm_start_ms(home: Home) -> float:
    entries = home.hass.config_entries
    await entries.async_unload(home.entry.entry_id)
    gc.collect()
    start = time.perf_counter()
    await entries.async_setup(home.entry.entry_id)
    while home.sensor("memory").attributes.get("search") != "meaning":  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    took = 1000 * (time.perf_counter() - start)
    await asyncio.sleep(2)
    return took


async def _prompt_ms(home: Home, questions: list[str]) -> float:
    context = llm.LLMContext("benchmark", Context(), "en", "conversation", None)

    async def build(run: int) -> None:
        with (
            chat_session.async_get_chat_session(
                home.hass, context=Context()
            ) as session,
            conversation.async_get_chat_log(home.hass, session) as log,
        ):
            log.async_add_user_content(conversation.UserContent(questions[run]))
            await llm.async_get_api(home.hass, "permear", context)

    return await median_ms(build, len(questions))


async def _save_ms(home: Home, texts: list[str]) -> float:
    return await median_ms(
        lambda run: home.call("memory_save", content=f"{texts[run]} ({run})")
    )


async def times(size: int, keep_in: Path) -> None:
    """Print the times for one store size."""
    store, options = household("en", size), meaning_options("english")
    questions = [question.text for question in store.questions]
    new = household("en", 200).memories
    async with empty_home() as home:
        _fill(home.folder, store.memories)
        await home.start()
        print(f"{size} memories")
        print(f"  prompt, words only: {await _prompt_ms(home, questions):.1f} ms")
        print(f"  save, words only: {await _save_ms(home, new):.1f} ms")
        async with _longest_hold("reload and first indexing"):
            start = time.perf_counter()
            await home.restart(**options)
            await home.until_meaning(1200)
            print(f"  first indexing: {time.perf_counter() - start:.0f} s")
        # In turns, so that a busy moment slows the baseline and the rest alike.
        rounds = [
            (
                await _reread_ms(home),
                await _prompt_ms(home, questions),
                await _warm_start_ms(home),
            )
            for _ in range(5)
        ]
        reread, prompt, warm = map(statistics.median, zip(*rounds, strict=True))
        print(f"  baseline, reading each file: {reread:.1f} ms")
        print(f"  prompt: {prompt:.1f} ms")
        print(f"  warm start: {warm:.0f} ms, {warm / reread:.1f} times the baseline")
        print(f"  save, with meaning: {await _save_ms(home, new[100:]):.1f} ms")
        async with _longest_hold("warm start"):
            await home.restart()
            await asyncio.sleep(3)
        async with _longest_hold("prompts and saves"):
            await _prompt_ms(home, questions)
            await _save_ms(home, new[150:])
        config = Path(home.hass.config.config_dir)
        shutil.copytree(config, keep_in, ignore=shutil.ignore_patterns(".storage"))


async def added_ram(folder: Path, model: str) -> float:
    """Return the megabytes that a real Home Assistant grows by with PERMEAR."""
    async with run_home(folder) as home:

        async def resident() -> float:
            await asyncio.sleep(3)
            (child,) = psutil.Process().children()
            return float(child.memory_info().rss / 1e6)

        async def ready() -> bool:
            state = await home.api.state("sensor.permear_memory")
            return model == "off" or state["attributes"].get("search") == "meaning"

        await home.restart()
        before = await resident()
        entry = await flows.add_entry(home.api, "permear", {"meaning_search": "off"})
        await flows.set_options(home.api, entry, meaning_options(model))
        await home.restart()
        await wait_for(ready, "meaning search", within=1200)
        for question in household("en", 100).questions:
            await home.api.ask("permear.memory_search", query=question.text)
        return await resident() - before


async def main() -> None:
    """Measure everything."""
    with tempfile.TemporaryDirectory() as scratch:
        for size in (100, 10_000):
            await times(size, Path(scratch, str(size)))
        _fill(Path(scratch, "small", "memory"), household("en", 1000).memories)
        print(
            f"added RAM, 1,000, off: {await added_ram(Path(scratch, 'small'), 'off'):.0f} MB"
        )
        print(
            f"added RAM, 10,000, english: {await added_ram(Path(scratch, '10000'), 'english'):.0f} MB"
        )


if __name__ == "__main__":
    asyncio.run(main())
