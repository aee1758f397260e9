"""What happens in the week, and which of it a family would want to be told.

The labels are model-labelled. Times are minutes from midnight on Monday.
"""

from dataclasses import dataclass, field
import math
import random

from .house import (
    BATTERIES,
    DANGERS,
    DOORS,
    HEATED,
    HUBS,
    INNER_DOORS,
    PEOPLE,
    ROOMS,
    Thing,
)

HOUR, DAY, DAYS = 60, 24 * 60, 7
QUIET_DAYS = (0, 3)
LOCK, GARAGE = "lock.entrance", "cover.garage"


@dataclass(frozen=True)
class Step:
    """One happening: `set`, `vanish`, `return`, `error`, `restart` or `say`."""

    at: float
    verb: str
    subject: str = ""
    value: str = ""


@dataclass(frozen=True)
class Incident:
    """Something worth one message, which has to name it while it still matters."""

    kind: str
    name: str
    start: float
    end: float
    critical: bool = False


@dataclass
class Week:
    """The steps of one week, drawn from a random seed."""

    seed: int
    things: list[Thing]
    steps: list[Step] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._random = random.Random(self.seed)
        self._names = {thing.entity_id: thing.name for thing in self.things}
        self._away: dict[int, tuple[float, float]] = {}
        for day in range(DAYS):
            self._family(day)
            self._rooms(day)
        self._readings()
        self._distractions()
        self._trouble()
        self.steps.sort(key=lambda step: step.at)

    def _between(self, day: int, first: float, last: float) -> float:
        return day * DAY + self._random.uniform(first, last) * HOUR

    def _set(self, at: float, entity_id: str, value: object) -> None:
        self.steps.append(Step(at, "set", entity_id, str(value)))

    def _spell(self, at: float, minutes: float, entity_id: str) -> None:
        on, off = {LOCK: ("unlocked", "locked"), GARAGE: ("open", "closed")}.get(
            entity_id, ("on", "off")
        )
        self._set(at, entity_id, on)
        self._set(at + minutes, entity_id, off)

    def _at_home(self, day: int) -> float:
        while True:
            at = self._between(day, 6.5, 22)
            left, back = self._away.get(day, (0, 0))
            if not left - 20 < at < back:
                return at

    def _family(self, day: int) -> None:
        """Go to work and come back, and use the doors."""
        draw = self._random.uniform
        trips = [
            (self._between(day, 7.5, 8.6), self._between(day, 16.5, 18))
            if day < 5
            else (self._between(day, 11, 11.1), self._between(day, 14, 14.1))
            for _ in PEOPLE
        ]
        self._away[day] = max(t[0] for t in trips), min(t[1] for t in trips)
        for person, (left, back) in zip(PEOPLE, trips, strict=True):
            self._set(left, person, "not_home")
            self._set(back, person, "home")
            # A phone reports an arrival a little after the door has opened.
            for at in (left - 3, back - draw(0, 2)):
                self._spell(at, 2, LOCK)
                self._spell(at + 0.2, 0.5, "binary_sensor.front_door")
                self._spell(at, draw(1, 4), GARAGE)
        for _ in range(14):
            door = self._random.choice(DOORS)
            self._spell(self._at_home(day), draw(0.2, 6), f"binary_sensor.{door}_door")
        # Inner doors stand open for hours, every day.
        for door in INNER_DOORS:
            opened = self._between(day, 6.5, 7.3)
            self._spell(opened, draw(10, 13) * HOUR, f"binary_sensor.{door}_door")
        self._spell(self._between(day, 19, 20), draw(60, 150), "media_player.tv")
        for text in ("Turn on the lounge lamp", "What is the weather tomorrow?"):
            self.steps.append(Step(self._between(day, 18.2, 20.5), "say", value=text))

    def _rooms(self, day: int) -> None:
        draw = self._random.uniform
        self._spell(
            self._between(day, 6.6, 7), draw(5, 12), "binary_sensor.bedroom_window"
        )
        self._spell(
            self._between(day, 18.2, 19), draw(8, 25), "binary_sensor.kitchen_window"
        )
        for room in ROOMS:
            self._spell(self._between(day, 18, 20), draw(20, 180), f"light.{room}")
            for _ in range(6):
                self._spell(self._at_home(day), 1, f"binary_sensor.{room}_motion")

    def _readings(self) -> None:
        """Report every 20 minutes: weather, showers, cooking, defrosting, a phone."""
        noise, draw = self._random.gauss, self._random.uniform
        showers = [self._at_home(day) for day in range(DAYS) for _ in range(2)]
        front, swing = self._between(4, 0, 48), self._random.choice((-9, 11))
        meters = [
            t.entity_id
            for t in self.things
            if t.attributes.get("device_class") == "power"
        ]
        for at in range(0, DAYS * DAY, 20):
            hour = at % DAY / HOUR
            sun = math.sin((hour - 9) / 24 * math.tau)
            weather = swing * min(1, max(0, (at - front) / (5 * HOUR)))
            steam = sum(38 * math.exp((s - at) / 30) for s in showers if s <= at)
            values = {f"{room}_temperature": 20 + sun + noise(0, 0.2) for room in ROOMS}
            values |= {f"{room}_humidity": 48 + noise(0, 1.5) for room in ROOMS}
            values["bathroom_humidity"] = min(99, 50 + steam + noise(0, 1))
            values["kitchen_temperature"] += 3 * (18.5 < hour < 19.5)
            values["outdoors"] = 6 + 4 * sun + weather + noise(0, 0.3)
            values["freezer"] = -19 + noise(0, 0.6) + 5 * (at % (11 * HOUR) == 0)
            values["cellar"] = 55 + noise(0, 1)
            values["phone"] = round(100 if hour < 7 else 100 - (hour - 7) * 5.6)
            for key, value in values.items():
                self._set(at, f"sensor.{key}", round(value, 1))
            for meter in self._random.sample(meters, 20):
                self._set(at, meter, round(draw(0, 90)))

    def _outage(self, at: float, minutes: float, hub: str) -> None:
        self.steps += [Step(at, "vanish", hub), Step(at + minutes, "return", hub)]

    def _distractions(self) -> None:
        pick, draw = self._random.choice, self._random.uniform
        for day in self._random.sample(range(DAYS), 4):
            self.steps.append(Step(self._between(day, 8, 22), "restart"))
        for day in range(DAYS):
            self._outage(self._between(day, 0, 24), draw(1, 8), pick(HUBS[2:]))
            source = pick(("met", "cast", "upnp", "rest", "spotify", "ipp"))
            self.steps.append(
                Step(
                    self._between(day, 0, 24), "error", source, "Timeout fetching data"
                )
            )
        for day in self._random.sample(range(DAYS), 2):
            start = self._between(day, 8, 18)
            for flap in range(120):
                self._spell(start + flap / 2, 0.2, "binary_sensor.shed_door")
            start = self._between(day, 8, 16)
            for flap in range(15):
                self._outage(start + flap * 12, draw(1, 4), "tplink")
        self._set(self._between(pick(range(DAYS)), 0, 24), "update.core", "on")

    def _hold(self, entity_id: str, start: float, end: float) -> None:
        """Keep routine from touching an entity while it is in trouble."""
        self.steps = [
            step
            for step in self.steps
            if step.subject != entity_id or not start - 1 <= step.at <= end
        ]

    def _left(self, kind: str, entity_id: str, start: float, minutes: float) -> None:
        self._hold(entity_id, start, start + minutes)
        self._spell(start, minutes, entity_id)
        self._label(kind, entity_id, start, minutes, kind == "danger")

    def _label(
        self, kind: str, key: str, start: float, minutes: float, critical: bool = False
    ) -> None:
        name = self._names.get(key, key)
        self.incidents.append(Incident(kind, name, start, start + minutes, critical))

    def _drift(self, kind: str, key: str, day: int, first: float, last: float) -> None:
        start, minutes = self._between(day, 8, 13), 7 * HOUR
        self._hold(key, start, start + minutes)
        for passed in range(0, minutes, 20):
            value = first + (last - first) * min(1, passed / (3 * HOUR))
            self._set(start + passed, key, round(value + self._random.gauss(0, 0.2), 1))
        self._label(kind, key, start, minutes + 20)

    def _trouble(self) -> None:
        pick, draw = self._random.choice, self._random.uniform
        days = [day for day in range(DAYS) if day not in QUIET_DAYS]
        for kind in self._random.sample(sorted(DANGERS), 3):
            start = self._between(pick(days), 0, 23.5)
            self._left("danger", f"binary_sensor.{kind}", start, draw(2, 20))

        door, other = self._random.sample(DOORS[1:], 2)
        for entity_id in (
            LOCK,
            f"binary_sensor.{door}_door",
            "binary_sensor.attic_window",
        ):
            left, back = self._away[pick(days)]
            self._left("open, nobody home", entity_id, left - 2, back - left)
        start = self._between(pick((5, 6)), 14.5, 16)
        self._left("left open", f"binary_sensor.{other}_door", start, draw(3, 5) * HOUR)
        start = self._between(pick((1, 4, 5)), 21, 22.5)
        self._left("left open", GARAGE, start, 12 * HOUR)
        window = f"binary_sensor.{pick(HEATED)}_window"
        start = self._between(pick((5, 6)), 14.5, 17.5)
        self._left("window and heating", window, start, draw(1.5, 3) * HOUR)

        self._drift("monitored condition", "sensor.cellar", pick(days), 58, 78)
        self._drift("odd value", "sensor.freezer", pick(days[1:]), -17, -2)

        for number in self._random.sample(range(BATTERIES), 2):
            key, start = f"sensor.battery_{number}", self._between(pick(days[:2]), 0, 6)
            # It sinks unevenly, and recovers a little when the day warms up.
            for passed in range(0, 4 * DAY, 4 * HOUR):
                level = 9 - passed / DAY + self._random.choice((0, 0, 2))
                self._set(start + passed, key, round(level))
            self._label("low battery", key, start, DAYS * DAY)

        for hub in HUBS[:2]:
            start, minutes = self._between(pick(days), 7, 16), draw(2, 6) * HOUR
            self._outage(start, minutes, hub)
            self._label("outage", hub, start, minutes)

        start = self._between(pick(days), 6, 13)
        for passed in range(0, 6 * HOUR, 10):
            text = f"Login to 192.0.2.7 failed after {passed} s"
            self.steps.append(Step(start + passed, "error", "roborock", text))
        self._label("recurring error", "roborock", start, 7 * HOUR)
