"""How often the right memory is found, by the search action and in the real prompt."""

import argparse
import asyncio
from collections import Counter, defaultdict
from pathlib import Path
import statistics

from .harness import empty_home, meaning_options
from .simple_search import FUSION, hits, in_prompt, rankings
from .stores import HOUSEHOLD, LOOKALIKES, Store, household, locomo, lookalikes

type Tally = defaultdict[str, list[bool]]


def baselines(store: Store, model: str, tally: Tally) -> None:
    """Count the hits of the simple methods."""
    for name, orders in rankings(store, model).items():
        tally[f"{name}, hit@10"] += hits(store, orders)
        tally[f"{name}, in prompt"] += in_prompt(store, orders)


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
    """Print the share of hits for each method, and of the fusions only the best."""
    tally: Tally = defaultdict(list)
    for store in stores:
        await measure(
            store, "english" if store.language == "en" else "multilingual", tally
        )
    print(f"\n{title}")
    fusions = [name for name in tally if name.startswith(FUSION)]
    best = [
        max((n for n in fusions if n.endswith(kind)), key=lambda n: sum(tally[n]))
        for kind in ("hit@10", "in prompt")
    ]
    for name, found in sorted(tally.items()):
        if name in best or name not in fusions:
            print(f"  {name:72} {statistics.mean(found):.3f} of {len(found)}")
    for name, kind in zip(best, ("hit@10", "in prompt"), strict=True):
        pairs = Counter(zip(tally[f"meaning, {kind}"], tally[name], strict=True))
        print(
            f"  {kind}: only PERMEAR finds {pairs[True, False]},"
            f" only the best fusion {pairs[False, True]}"
        )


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
