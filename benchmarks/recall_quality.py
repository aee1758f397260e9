"""How often the right memory is found, by the search action and in the real prompt."""

import argparse
import asyncio
from collections import Counter, defaultdict
from functools import cache
import math
from pathlib import Path
import re
import statistics

import numpy as np

from custom_components.permear.recall.encoder import Encoder
from tests.helpers import models

from .harness import empty_home, meaning_options
from .stores import HOUSEHOLD, LOOKALIKES, Store, household, locomo, lookalikes

type Tally = defaultdict[str, list[bool]]


def bm25(memories: list[str], questions: list[str]) -> np.ndarray:
    """Score every memory for every question with plain Okapi BM25."""
    counts = [Counter(re.findall(r"\w+", text.lower())) for text in memories]
    lengths = np.array([count.total() for count in counts])
    damping = 1.5 * (0.25 + 0.75 * lengths / lengths.mean())
    scores = np.zeros((len(questions), len(memories)))
    for row, question in enumerate(questions):
        for word in re.findall(r"\w+", question.lower()):
            found = np.array([count[word] for count in counts])
            having = np.count_nonzero(found)
            rarity = math.log(1 + (len(memories) - having + 0.5) / (having + 0.5))
            scores[row] += rarity * found * 2.5 / (found + damping)
    return scores


@cache
def _encoder(model: str) -> Encoder:
    return Encoder(models.fetch(model))


def baselines(store: Store, model: str, tally: Tally) -> None:
    """Count the hits of the simple methods."""
    questions = [question.text for question in store.questions]
    words = bm25(store.memories, questions)
    vectors = [
        np.concatenate(
            [
                _encoder(model).encode(texts[n : n + 16])
                for n in range(0, len(texts), 16)
            ]
        )
        for texts in (questions, store.memories)
    ]
    cosines = vectors[0] @ vectors[1].T
    lines = [f"- [m{n}](m{n}.md): {text}\n" for n, text in enumerate(store.memories)]
    listed = int(
        np.searchsorted(np.cumsum([len(line) for line in lines]), 8000, "right")
    )
    for name, scores in (
        ("BM25", words),
        ("cosine", cosines),
        ("simple fusion", cosines + 0.4 * words / (words + 12)),
    ):
        for question, row in zip(store.questions, scores, strict=True):
            top = np.argsort(-row, kind="stable")[:10]
            tally[f"baseline {name}, hit@10"].append(
                bool(set(top) & set(question.answers))
            )
    tally["baseline index cut at 8,000, in prompt"] += [
        min(question.answers) < listed for question in store.questions
    ]


async def measure(store: Store, model: str, tally: Tally) -> None:
    """Save a store as an agent would, with no names, then ask its questions."""
    async with empty_home(store.language) as home:
        await home.start()
        names = [
            (await home.call("memory_save", content=t))["name"] for t in store.memories
        ]
        for mode in ("off", model):
            await home.restart(**meaning_options(mode))
            if mode != "off":
                await home.until_meaning(600)
            label = "off" if mode == "off" else "meaning"
            for question in store.questions:
                wanted = {names[answer] for answer in question.answers}
                hit = bool(wanted & set(await home.found(question.text)))
                prompt = await home.prompt(question.text)
                tally[f"{label}, hit@10"].append(hit)
                tally[f"{label}, in prompt"].append(
                    any(f"- {n}: " in prompt for n in wanted)
                )
                if question.kind:
                    tally[f"{label}, hit@10, {question.kind}"].append(hit)
                    tally[f"{label}, hit@10, with {model}"].append(hit)
                if question.in_english and mode != "off":
                    found = await home.found(question.in_english)
                    tally["meaning, hit@10, asked in English"].append(
                        bool(wanted & set(found))
                    )
    baselines(store, model, tally)


async def report(title: str, stores: list[Store]) -> None:
    """Print the share of hits for each method."""
    tally: Tally = defaultdict(list)
    for store in stores:
        await measure(
            store, "english" if store.language == "en" else "multilingual", tally
        )
    print(f"\n{title}")
    for name, hits in sorted(tally.items()):
        print(f"  {name:48} {statistics.mean(hits):.3f} of {len(hits)}")


async def main() -> None:
    """Run the sets that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, help="a folder of LoCoMo stores")
    parser.add_argument(
        "--household", action="store_true", help="downloads 458 MB once"
    )
    arguments = parser.parse_args()
    if arguments.locomo:
        await report(
            "LoCoMo", [locomo(f) for f in sorted(arguments.locomo.glob("*.json"))]
        )
    if arguments.household or not arguments.locomo:
        languages = sorted(file.stem for file in HOUSEHOLD.glob("*.json"))
        await report("Household", [household(language, 1000) for language in languages])
        await report(
            "Look-alikes", [lookalikes(f) for f in sorted(LOOKALIKES.glob("*.json"))]
        )


if __name__ == "__main__":
    asyncio.run(main())
