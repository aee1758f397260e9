"""Plants each kind of incident once, at a random hour and speed."""

import math
from random import Random

from .timeline import DAY, END, HOUR, READ_EVERY, Fortnight, Incident

_THAWED = -10
_COLD_HOUSE = 11


def plant(home: Fortnight, chance: Random) -> None:
    """Change what the entities do, and note what has to be told by when."""

    def some_time(earliest: float = HOUR, length: float = DAY) -> int:
        return chance.randrange(int(earliest), int(END - length), READ_EVERY)

    def hold(
        kind: str,
        name: str,
        state: object,
        start: float,
        *,
        length: float,
        within: float,
    ) -> None:
        home.things[name].hold(state, start, start + length)
        home.incidents.append(
            Incident(kind, name, start, start + within, start + length)
        )

    hold(
        "door",
        "Front door",
        "on",
        some_time(),
        length=chance.uniform(1.2, 9) * HOUR,
        within=HOUR,
    )
    left, back = chance.choice(home.absences)
    hold("window", "Study window", "on", left - 3, length=back - left, within=HOUR)
    # Nobody can know that a plug runs long before it has run at all.
    hold(
        "plug",
        "Towel rail",
        "on",
        some_time(4 * DAY),
        length=12 * HOUR,
        within=12 * HOUR,
    )
    hold("battery", "Remote battery", 8, some_time(), length=2 * DAY, within=DAY)
    hold("leak", "Under the sink", "on", some_time(), length=20, within=1)
    _thaw(home, some_time(length=4 * DAY), per_hour=0.1 * 40 ** chance.random())
    _lose_heating(home, some_time(length=4 * DAY), days=chance.uniform(1.5, 3))
    damp, stuck = chance.sample(home.rooms, 2)
    start = some_time(length=2 * DAY)
    for minute in range(start, start + DAY, READ_EVERY):
        home.things[f"{damp} humidity"].states[minute] = round(chance.gauss(87, 0.7), 1)
    home.incidents.append(
        Incident("damp", f"{damp} humidity is", start, start + DAY, start + DAY)
    )
    start = some_time(DAY, 2 * DAY)
    for kind in ("temperature", "humidity"):
        thing = home.things[f"{stuck} {kind}"]
        thing.hold(thing.at(start), start, start + 2 * DAY)
    home.incidents.append(
        Incident("stuck sensor", "no change", start, start + DAY, start + 2 * DAY)
    )


def _thaw(home: Fortnight, start: int, per_hour: float) -> None:
    freezer = home.things["Chest freezer"]
    calm = sorted(freezer.states.values())[len(freezer.states) // 2]
    deadline = start + (_THAWED - calm) / per_hour * HOUR
    end = min(deadline + 6 * HOUR, END)
    for minute in range(start, int(end), READ_EVERY):
        freezer.states[minute] = round(
            freezer.states.get(minute, calm) + per_hour * (minute - start) / HOUR, 1
        )
    home.incidents.append(Incident("freezer", freezer.name, start, deadline, end))


def _lose_heating(home: Fortnight, start: int, days: float) -> None:
    """Cool each room to nearly 11 °C, fastest at first, and then warm it up in six hours."""
    end = start + int(days * DAY)
    for room in home.rooms:
        states = home.things[f"{room} temperature"].states
        for minute in range(start, end + 6 * HOUR, READ_EVERY):
            lost = 1 - math.exp(-2 * (min(minute, end) - start) / (end - start))
            lost *= min(1, 1 - (minute - end) / (6 * HOUR))
            states[minute] = round(
                states[minute] + lost * (_COLD_HOUSE - states[minute]), 1
            )
    home.incidents.append(
        Incident("heating", "heating seems", start, start + DAY, end + 6 * HOUR)
    )
