"""Scores alerts against the planted incidents, and makes those of the plain baseline."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from .timeline import END, HOUR, Fortnight, Incident

type Alerts = list[tuple[float, str]]
"""Each line that was sent, with its minute."""

_ALL_CLEAR = (" again", " is over")
# Minutes in a state, after which the blueprints' alerts come.
_BLUEPRINT = {"on": 20, "unlocked": 30, "unavailable": 30}


@dataclass
class Score:
    """The counts of one fortnight, or of several."""

    fortnights: int = 0
    worthy: int = 0
    all_clear: int = 0
    needless: Alerts = field(default_factory=list)
    planted: Counter[str] = field(default_factory=Counter)
    in_time: Counter[str] = field(default_factory=Counter)

    def add(self, home: Fortnight, alerts: Alerts) -> list[Incident]:
        """Count a fortnight, and return what was missed. Only the first line on an incident is worth reading."""
        told: dict[Incident, float] = {}
        for minute, line in alerts:
            fitting = (
                i
                for i in home.incidents
                if i.word in line and i.start <= minute <= i.end + HOUR
            )
            if any(words in line for words in _ALL_CLEAR):
                self.all_clear += 1
            elif incident := next((i for i in fitting if i not in told), None):
                told[incident] = minute
            else:
                self.needless.append((minute, line))
        missed = [i for i in home.incidents if told.get(i, END + 1) > i.deadline]
        self.fortnights += 1
        self.worthy += len(told)
        self.planted.update(i.kind for i in home.incidents)
        self.in_time.update(i.kind for i in home.incidents if i not in missed)
        return missed


def blueprint_alerts(home: Fortnight) -> Alerts:
    """Return what fixed alerts on every door, lock, leak sensor, battery and outage would send."""
    alerts = []
    for thing in home.things.values():
        kind, changes = (
            thing.attributes.get("device_class"),
            sorted(thing.states.items()),
        )
        changes = [
            (m, s)
            for (_, before), (m, s) in pairwise([(0, None), *changes])
            if s != before
        ]
        for (start, state), (end, _) in pairwise([*changes, (END, None)]):
            wait = (
                _BLUEPRINT.get(state)
                if state != "on" or kind in ("door", "window")
                else None
            )
            if (kind == "moisture" and state == "on") or (
                kind == "battery" and state < 20
            ):
                wait = 0
            if wait is not None and end - start > wait:
                alerts.append((start + wait, f"{thing.name}: {state}"))
    return sorted(alerts)
