"""Play fortnights in recorded homes, and score the alerts beside those of plain blueprints."""

import argparse
import asyncio
from pathlib import Path
from random import Random

from .incidents import plant
from .mess import add_mess, add_routine
from .play import play
from .recordings import add_flat, add_rooms
from .score import Score, blueprint_alerts
from .speed import measure
from .timeline import DAY, END, Fortnight


def _draw(folder: Path, number: int, chance: Random) -> Fortnight:
    home, flats = Fortnight(), sorted(folder.glob("flat_*.csv"))
    add_rooms(home, folder / "climate.csv", chance)
    add_flat(home, flats[number % len(flats)])
    add_routine(home, chance)
    add_mess(home, chance)
    plant(home, chance)
    return home


def _row(name: str, score: Score) -> str:
    total = score.worthy + len(score.needless)
    return (
        f"| {name} | {score.worthy} of {total} | {len(score.needless) / score.fortnights:.1f}"
        f" | {score.in_time.total()} of {score.planted.total()} |"
    )


async def _main(folder: Path, draws: list[int]) -> None:
    ours, plain, briefings, calls = Score(), Score(), 0, 0
    for number in draws:
        home = _draw(folder, number, chance := Random(number))
        alerts, sent, asked = await play(home, chance)
        briefings, calls, known = briefings + sent, calls + asked, len(ours.needless)
        for incident in ours.add(home, alerts):
            told = [
                f"{minute - incident.start:.0f}"
                for minute, line in alerts
                if incident.word in line
            ]
            print(
                f"{number}: missed or late: {incident}; minutes to its alerts: {told}"
            )
        for minute, line in ours.needless[known:]:
            print(f"{number}: needless on day {minute / DAY:.2f}: {line}")
        plain.add(home, blueprint_alerts(home))
    days = len(draws) * END / DAY
    print(
        "\n| | Worth reading | Needless, a fortnight | Told in time |\n|---|---|---|---|"
    )
    print(_row("PERMEAR", ours), _row("Blueprints", plain), sep="\n")
    print(
        f"\nAll-clear messages: {ours.all_clear}. A day: {briefings / days:.2f} briefings, {calls / days:.2f} model calls."
    )


def main() -> None:
    """Run what the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        type=Path,
        nargs="?",
        help="with climate.csv and flat_*.csv; without one, time a large house",
    )
    parser.add_argument("--draws", type=int, nargs="+", default=list(range(200, 204)))
    arguments = parser.parse_args()
    if arguments.folder:
        asyncio.run(_main(arguments.folder, arguments.draws))
    for size in () if arguments.folder else (2000, 20_000):
        print(asyncio.run(measure(size)))


if __name__ == "__main__":
    main()
