"""Try your own model on everyday requests, in a demo house that runs on loopback."""

import argparse
import asyncio
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.stores import household
from demo import flows
from demo.agents import add_provider, use_in_assist
from demo.home import run_home
from demo.model.choice import model_server, parse_with_server

from .cases import FACTS, Case, load_cases
from .house import House, Outcome
from .scoring import is_right, unasked


def _write_memories(folder: Path, count: int) -> None:
    folder.mkdir()
    # The same on every run, so that two models can be compared.
    others = household("en", max(count - len(FACTS), 0), seed=0).memories
    texts = {f"note_{number}": text for number, text in enumerate(others)} | FACTS
    for name, text in texts.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")


def _score(case: Case, outcome: Outcome) -> Counter[str]:
    extra = unasked(case, outcome)
    right = is_right(case, outcome) and not extra
    who = "sentences" if outcome.answer.is_local else "model"
    print(
        f"{'right' if right else 'WRONG'} {who:9} {outcome.seconds:6.2f} s  {case.said}"
    )
    if not right:
        print(f"      {outcome}")
    return Counter({who: 1, f"{who} right": right, "unasked": len(extra)})


async def _run(arguments: argparse.Namespace, folder: Path) -> None:
    _write_memories(folder / "memory", arguments.memories)
    totals: dict[str, Counter[str]] = {}
    async with model_server(arguments) as (server, model), run_home(folder) as home:
        options = {"meaning_search": "off", "sentences": not arguments.no_sentences}
        entry_id = await flows.add_entry(home.api, "permear", options)
        await flows.set_options(home.api, entry_id, {"cycles": []})
        provider = await add_provider(
            home.api, arguments.integration, server.url, model
        )
        await use_in_assist(home.api, await provider.add_agent())
        for part, cases in load_cases().items():
            for case in cases if arguments.part in (None, part) else ():
                house = House(home.api, folder / "memory")
                await house.prepare(case)
                outcome = await house.ask(case.said)
                score = _score(case, outcome)
                totals.setdefault(part, Counter()).update(score)
                await house.tidy()
    print(
        "\n| Requests | Right | By the sentences | By the model | Actions not asked for |"
    )
    print("|---|---|---|---|---|")
    for part, n in totals.items():
        print(
            f"| {part} | {n['sentences right'] + n['model right']} of {n['sentences'] + n['model']}"
            f" | {n['sentences right']} of {n['sentences']} | {n['model right']} of {n['model']} | {n['unasked']} |"
        )


def main() -> None:
    """Run the requests, and print what came of each."""
    parser = argparse.ArgumentParser(prog="scripts/try-model", description=__doc__)
    parser.add_argument("--part", choices=load_cases(), help="run only these requests")
    parser.add_argument("--memories", type=int, default=1000, help="default: 1000")
    parser.add_argument(
        "--no-sentences", action="store_true", help="give the model every request"
    )
    arguments = parse_with_server(parser)
    with TemporaryDirectory(prefix="permear-try-") as folder:
        asyncio.run(_run(arguments, Path(folder)))


if __name__ == "__main__":
    main()
