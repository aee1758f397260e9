"""How well and how fast the long journal is searched, and what it costs in RAM."""

import argparse
import asyncio
from collections import defaultdict
from collections.abc import Callable
from datetime import date, datetime, timedelta
import gc
import json
from pathlib import Path
import random
import sqlite3
import statistics
import time

from homeassistant.util import dt as dt_util
import numpy as np
import psutil

from custom_components.permear.recall.encoder import Encoder
from custom_components.permear.util.words import split_words
from tests.helpers import models
from tests.helpers.home import Home

from .harness import empty_home, loop_holds, meaning_options, median_ms
from .simple_search import FUSION, hits, rankings
from .stores import Question, Store


def write_notes(home: Home, notes: list[tuple[datetime, str]]) -> None:
    """Put notes into the long journal's files, on their own dates."""
    days: defaultdict[date, list[dict[str, str]]] = defaultdict(list)
    for when, text in notes:
        days[when.date()].append(
            {"time": f"{when:%H:%M}", "type": "note", "detail": text}
        )
    for day, events in days.items():
        data = {"date": str(day), "events": events}
        home.write(f"journal/{day.year}/{day}.json", json.dumps(data))


def read_turns(file: Path) -> tuple[list[datetime], Store]:
    """Read one LoCoMo conversation's turns and questions."""
    data = json.loads(file.read_bytes())
    places = {turn["id"]: place for place, turn in enumerate(data["turns"])}
    questions = [
        Question(
            q["question"], [places[turn] for turn in q["evidence"] if turn in places]
        )
        for q in data["questions"]
    ]
    times = [datetime.fromisoformat(turn["time"]) for turn in data["turns"]]
    return times, Store("en", [turn["text"] for turn in data["turns"]], questions)


async def quality(files: list[Path]) -> None:
    """Print the share of hits, beside the simple methods'."""
    tally: defaultdict[str, list[bool]] = defaultdict(list)
    for times, store in map(read_turns, files):
        async with empty_home() as home:
            write_notes(home, list(zip(times, store.memories, strict=True)))
            await home.start()
            for mode in ("off", "english"):
                await home.restart(**meaning_options(mode))
                if mode != "off":
                    await home.until_meaning(600)
                for question in store.questions:
                    response = await home.call("memory_search", query=question.text)
                    found = {item["detail"] for item in response["journal"]}
                    tally[f"PERMEAR, {mode}"].append(
                        any(store.memories[n] in found for n in question.answers)
                    )
        for name, orders in rankings(store, "english").items():
            tally[name] += hits(store, orders)
    best = max((n for n in tally if n.startswith(FUSION)), key=lambda n: sum(tally[n]))
    for name, hit in tally.items():
        if name == best or not name.startswith(FUSION):
            print(f"{name:60} hit@10 {statistics.mean(hit):.3f} of {len(hit)}")


def made_up_notes(texts: list[str], size: int) -> list[tuple[datetime, str]]:
    """Return three years of notes, each the halves of two real turns and a rare word."""
    chance, end = random.Random(), dt_util.now() - timedelta(days=8)
    notes = []
    for number in range(size):
        first, second = (text.split() for text in chance.sample(texts, 2))
        rare = "".join(chance.choices("aeioubdgklmnprst", k=7)) * (number % 5 == 0)
        words = [*first[: len(first) // 2], rare, *second[len(second) // 2 :]]
        notes.append((end - timedelta(days=1095 * number / size), " ".join(words)))
    return notes[::-1]


def megabytes() -> float:
    """Return this process's resident memory."""
    gc.collect()
    return float(psutil.Process().memory_info().rss) / 1e6


async def speed(files: list[Path], size: int) -> None:
    """Print the time of a search and a turn, and the RAM beyond that of a short journal."""
    stores = [read_turns(file)[1] for file in files]
    asked = [question.text for store in stores for question in store.questions]
    random.shuffle(asked)
    texts = [text for store in stores for text in store.memories]
    real, chance = Encoder.encode, np.random.default_rng()

    def encode(encoder: Encoder, batch: list[str]) -> np.ndarray:
        """Spare the hour of indexing, but not the encoding of each question."""
        if len(batch) == 1:
            return real(encoder, batch)
        vectors = chance.standard_normal((len(batch), encoder.width), np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    Encoder.encode = encode
    async with empty_home() as home:
        notes = made_up_notes(texts, size)
        write_notes(home, notes[-300:])
        await home.start(**meaning_options("english"))
        await home.until_meaning(600)
        await home.call("memory_search", query=asked[0])
        write_notes(home, notes)
        before, start = megabytes(), time.perf_counter()
        async with loop_holds() as holds:
            await home.call("memory_search", query=asked[0])
            loaded = time.perf_counter() - start
            await asyncio.sleep(1)
            await home.until_meaning(600)
        search = await median_ms(
            lambda n: home.call("memory_search", query=asked[n]), 100
        )
        turn = await median_ms(lambda n: home.prompt(asked[n + 100]), 100)
        print(
            f"{size} entries: read in {loaded:.1f} s, longest hold {max(holds):.0f} ms"
        )
        print(
            f"RAM +{megabytes() - before:.0f} MB; search {search:.1f} ms; turn {turn:.1f} ms"
        )
        start = time.perf_counter()
        await home.restart()
        print(f"Reload {1000 * (time.perf_counter() - start):.0f} ms")
    print(f"Simple method {await simple_search(notes, asked, encode):.1f} ms")


async def simple_search(notes: list, asked: list[str], encode: Callable) -> float:
    """Time SQLite's FTS5 with a cosine over a plain matrix."""
    encoder, database = Encoder(models.fetch("english")), sqlite3.connect(":memory:")
    database.execute("create virtual table notes using fts5(text, tokenize=porter)")
    database.executemany("insert into notes values (?)", ((text,) for _, text in notes))
    matrix = encode(encoder, notes)

    async def search(number: int) -> None:
        words = " OR ".join(f'"{word}"' for word in split_words(asked[number]))
        database.execute(
            "select rowid from notes where notes match ? order by rank limit 250",
            (words,),
        ).fetchall()
        np.argpartition(matrix @ -encoder.encode([asked[number]])[0], 250)

    return await median_ms(search, 100)


async def main() -> None:
    """Run the part that was asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turns", type=Path, help="a folder of LoCoMo's dated turns")
    parser.add_argument("--size", type=int, help="time a journal of this many entries")
    arguments = parser.parse_args()
    files = sorted(arguments.turns.glob("*.json"))
    await (speed(files, arguments.size) if arguments.size else quality(files))


if __name__ == "__main__":
    asyncio.run(main())
