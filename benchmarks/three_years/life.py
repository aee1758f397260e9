"""The script of the three years. It knows nothing of PERMEAR, and so has the right answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
import math
import random
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/Berlin")
HOUR = timedelta(hours=1)


def at(text: str) -> datetime:
    """Read a date or time at the home, into UTC."""
    return datetime.fromisoformat(text).replace(tzinfo=ZONE).astimezone(UTC)


def on(day: date, hours: float) -> datetime:
    """Return a time of a day at the home, in UTC and to the minute."""
    wall = datetime.combine(day, time(), ZONE) + timedelta(minutes=round(60 * hours))
    return wall.astimezone(UTC)


START, END = at("2027-06-12"), at("2030-06-12 12:00")
DAYS = [date(2027, 6, 12) + timedelta(days=n) for n in range((END - START).days + 1)]
_METER_SWAPPED = at("2029-01-17")


@dataclass(frozen=True, slots=True)
class Deed:
    """Something that a person does: talk, a note, a reminder or a fact."""

    kind: str
    who: str
    text: str
    name: str = ""


_MEMORABLE = {
    "2027-08-03": Deed("note", "ann", "The roofer replaced six tiles above the porch"),
    "2027-09-14": Deed("talk", "bob", "Which zoo has the baby giraffe?"),
    "2027-11-20": Deed(
        "note", "bob", "Boiler serviced, the engineer fitted a new pump"
    ),
    "2028-02-29": Deed("note", "ann", "Cy lost her first tooth at breakfast"),
    "2028-05-09": Deed("reminder", "ann", "Renew the passports at the town hall"),
    "2028-11-18": Deed("note", "bob", "Boiler serviced, the engineer changed a valve"),
    "2028-12-25": Deed("note", "ann", "The oven broke while the goose was in it"),
    "2029-03-12": Deed("note", "bob", "The car passed its inspection at 84,000 km"),
    "2029-07-21": Deed("talk", "cy", "How do I get a wasp nest out of the shed?"),
    "2029-10-02": Deed("reminder", "bob", "Take the cat to the vet for her jab"),
    "2029-11-06": Deed("talk", "ann", "Is the boiler meant to whistle like a kettle?"),
    "2029-12-03": Deed("talk", "ann", "Where can I buy Bob a telescope as a surprise?"),
    "2030-01-15": Deed("talk", "guest", "Where is the nearest pharmacy open at night?"),
    "2030-03-19": Deed("talk", "bob", "How often should a sourdough starter be fed?"),
    "2030-04-09": Deed("talk", "ann", "Why does the boiler keep losing pressure?"),
    "2030-06-04": Deed("talk", "bob", "What does a tandem cost to hire for a day?"),
    "2027-06-20": Deed("fact", "ann", "Our dentist is Dr Okafor", "dentist"),
    "2028-09-05": Deed("fact", "bob", "Our dentist is Dr Lindqvist", "dentist"),
    "2029-12-11": Deed("fact", "ann", "Our dentist is Dr Moreau", "dentist"),
    "2027-07-01": Deed("fact", "bob", "The bins go out on Monday", "bins"),
    "2028-01-10": Deed("fact", "bob", "The bins go out on Thursday", "bins"),
    "2027-07-15": Deed("fact", "ann", "The spare key is with Mrs Novak", "spare_key"),
}
# Cy's shoe size changes more often than most versions are kept.
_SHOES = {
    f"{DAYS[40 + 85 * n]}": Deed("fact", "ann", f"Cy wears shoe size {24 + n}", "shoes")
    for n in range(12)
}
_LEAKS = ("2027-10-09 17:00", "2029-02-14 17:00")

_THINGS = [
    "the car",
    "the garden hose",
    "the dishwasher",
    "the bike",
    "the radiator",
    "the cat flap",
    "the roof box",
    "the boiler room",
    "the oven",
    "the shed",
    "the printer",
    "the sofa",
    "the fridge",
    "the school bag",
]
_QUESTIONS = [
    "What is the best way to clean {}?",
    "How long should {} last?",
    "Is {} covered by the insurance?",
    "Where did we buy {}?",
    "What colour would suit {}?",
    "Can you tell me a joke about {}?",
    "Who looked after {} while we were away?",
    "How much did we spend on {}?",
]
_NOTES = [
    "Tidied {}",
    "Paid the bill for {}",
    "Ordered a part for {}",
    "Checked {}, all fine",
]
_CHORES = ["Clean {}", "Look at {}", "Ask the neighbour about {}"]
_SPEAKERS = ("ann", "bob", "cy", "guest")


class Life:
    """What the family does each day, and what each entity does."""

    def __init__(self, seed: int) -> None:
        self._chance = random.Random(seed)
        self.deeds = {day: list(self._deeds(day)) for day in DAYS}
        self.runs = {
            entity_id: [run for day in DAYS for run in runs(day) if run[1] < END]
            for entity_id, runs in {
                "vacuum.robot": self._vacuum,
                "switch.heating": self._heating,
                "switch.sprinkler": self._sprinkler,
                "binary_sensor.front_door": self._door,
            }.items()
        }
        self.runs["binary_sensor.cellar_leak"] = [
            (at(t), at(t) + HOUR / 2) for t in _LEAKS
        ]
        moments = [on(d, h) for d in DAYS for h in (3, 9, 15, 21) if on(d, h) < END]
        self.temperatures = {START: 15.0} | {t: self._temperature(t) for t in moments}
        self.used = {START: 0.0} | {
            t: self._chance.randrange(5, 50) / 10 for t in moments
        }

    def _deeds(self, day: date) -> Iterator[Deed]:
        pick = self._chance.choice
        yield Deed("command", pick(_SPEAKERS), "Turn on the hall light")
        for _ in range(2):
            yield Deed("talk", pick(_SPEAKERS), pick(_QUESTIONS).format(pick(_THINGS)))
        for kind, share, texts in (("note", 0.5, _NOTES), ("reminder", 0.2, _CHORES)):
            if self._chance.random() < share:
                yield Deed(kind, pick(_SPEAKERS[:2]), pick(texts).format(pick(_THINGS)))
        yield from (it[f"{day}"] for it in (_MEMORABLE, _SHOES) if f"{day}" in it)

    def _run(self, day: date, hour: float, longest: float) -> tuple[datetime, datetime]:
        start = on(day, hour + self._chance.random())
        return start, start + timedelta(
            minutes=self._chance.randint(1, int(60 * longest))
        )

    def _vacuum(self, day: date) -> list[tuple[datetime, datetime]]:
        return [self._run(day, 10, 1.5)] if self._chance.random() < 0.4 else []

    def _heating(self, day: date) -> list[tuple[datetime, datetime]]:
        """Run twice a day in the cold months, in the evening often past midnight."""
        is_cold = day.month >= 10 or day.month <= 4
        return [self._run(day, 6, 3), self._run(day, 21, 7)] if is_cold else []

    def _sprinkler(self, day: date) -> list[tuple[datetime, datetime]]:
        is_dry = day.month in (7, 8) and self._chance.random() < 0.3
        return [self._run(day, 19, 1)] if is_dry else []

    def _door(self, day: date) -> list[tuple[datetime, datetime]]:
        hours = sorted(self._chance.sample((7, 9, 13, 16), self._chance.randint(1, 3)))
        return [self._run(day, hour, 0.05) for hour in hours]

    def _temperature(self, moment: datetime) -> float:
        season = -10 * math.cos(2 * math.pi * (moment.timetuple().tm_yday - 20) / 365)
        daytime = -4 * math.cos(2 * math.pi * (moment.hour - 2) / 24)
        return round(10 + season + daytime + self._chance.gauss(0, 2.5), 1)

    def readings(self) -> Iterator[tuple[datetime, float, float]]:
        """Yield what the meter shows, which starts again when it is swapped, and the total."""
        total = before_swap = 0.0
        for moment, used in self.used.items():
            total += used
            before_swap = total if moment < _METER_SWAPPED else before_swap
            shown = total if moment < _METER_SWAPPED else total - before_swap
            yield moment, round(shown, 1), round(total, 1)

    def starts(self, entity_id: str, start: datetime, end: datetime) -> list[datetime]:
        """Return when an entity came on."""
        return [since for since, _ in self.runs[entity_id] if start <= since < end]

    def seconds(self, entity_id: str, start: datetime, end: datetime) -> float:
        """Return how long an entity was on."""
        return sum(
            max((min(until, end) - max(since, start)).total_seconds(), 0)
            for since, until in self.runs[entity_id]
        )

    def degrees(self, start: datetime, end: datetime) -> list[float]:
        """Return the temperature of each hour."""
        return [
            self.temperatures[since]
            for since, until in pairwise([*self.temperatures, END])
            for _ in range((min(until, end) - max(since, start)) // HOUR)
        ]

    def energy(self, start: datetime, end: datetime) -> float:
        """Return the kilowatt-hours that the meter counted."""
        return sum(used for moment, used in self.used.items() if start <= moment < end)
