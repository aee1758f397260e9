"""Prints the figures: `python -m benchmarks.caretaker_week --seeds 7 8`."""

import argparse
import asyncio
import logging
import statistics

from .house import things
from .play import Record, play
from .score import moment, score
from .speed import prebriefing
from .week import DAY, DAYS, QUIET_DAYS, Week


def _report_alerts(runs: list[tuple[Week, Record]]) -> None:
    scores = [score(week, record) for week, record in runs]
    pairs = [
        (incident, result)
        for (week, _), result in zip(runs, scores, strict=True)
        for incident in week.incidents
    ]
    for label, critical in (("critical", True), ("other", False)):
        told = [result.in_time(i) for i, result in pairs if i.critical == critical]
        print(f"  {label} incidents told: {sum(told)} of {len(told)}")
    slowest = max(seconds for _, record in runs for seconds in record.danger_seconds)
    print(f"  slowest critical alert, in real time: {1000 * slowest:.0f} ms")
    for first in (0, 2):  # Habits take two days to show.
        sent = sum(at >= first * DAY for _, record in runs for at, _ in record.alerts)
        right = sum(at >= first * DAY for result in scores for at in result.right)
        print(f"  real and new messages from day {first + 1}: {right} of {sent}")
    print(f"  repeats: {sum(len(result.repeats) for result in scores)}")
    for (week, _), result in zip(runs, scores, strict=True):
        missed = [
            f"{moment(incident.start)} {incident.name}: {incident.kind}"
            for incident in week.incidents
            if not result.in_time(incident)
        ]
        faults = {"missed": missed, "repeat": result.repeats, "false": result.false}
        for label, lines in faults.items():
            for line in lines:
                print(f"    week {week.seed}, {label}: {line}")


def _report_costs(records: list[Record]) -> None:
    def calls(purpose: str, days: range | tuple[int, ...] = range(DAYS)) -> list[int]:
        return [record.calls[day, purpose] for record in records for day in days]

    days = DAYS * len(records)
    evenings = map(sum, zip(calls("briefing"), calls("extraction"), strict=True))
    for day in QUIET_DAYS:
        most = max(calls("prebriefing", (day,)))
        print(f"  pre-briefing calls on quiet day {day + 1}: {most} at most")
    print(
        f"  pre-briefing calls: {statistics.mean(calls('prebriefing')):.2f} a day\n"
        f"  calls: {max(evenings)} an evening at most, {max(calls('compile'))} for the "
        f"compile, {sum(r.calls.total() for r in records) / days:.2f} a day in all\n"
        f"  written a day: {sum(r.written for r in records) / days / 1e6:.2f} MB "
        f"in {sum(r.writes for r in records) / days:.0f} writes"
    )


async def main(
    seeds: list[int], models: list[str], sizes: list[int], recorder: bool
) -> None:
    """Play each week with each model, then time the pre-briefing."""
    logging.root.addHandler(logging.NullHandler())
    weeks = [Week(seed, things(2000)) for seed in seeds]
    for model in models if weeks else ():
        runs = [
            (week, await play(week, with_model=model != "none", with_recorder=recorder))
            for week in weeks
        ]
        print(f"model: {model}")
        _report_alerts(runs)
        _report_costs([record for _, record in runs])
    for size in sizes:
        print(await prebriefing(size))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    both = ["none", "stand-in"]
    parser.add_argument(
        "--seeds", nargs="*", type=int, default=[101, 102, 103, 104], help="a week each"
    )
    parser.add_argument("--models", nargs="+", choices=both, default=both)
    parser.add_argument(
        "--sizes", nargs="*", type=int, default=[2000, 20_000], help="houses to time"
    )
    parser.add_argument(
        "--recorder",
        action="store_true",
        help="with three earlier days in the recorder",
    )
    asyncio.run(main(**vars(parser.parse_args())))
