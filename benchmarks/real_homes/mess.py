"""What a home has besides: its people's routine, and all that looks alarming but is not."""

from collections.abc import Iterator
import math
from random import Random

from .timeline import DAY, DOOR, END, HOUR, READ_EVERY, TEMPERATURE, Fortnight, Incident

PEOPLE = ("Ann", "Bob")


def _days(chance: Random, share: float) -> Iterator[int]:
    """Yield the first minute of some of the days."""
    return (day for day in range(0, END, DAY) if chance.random() < share)


def add_routine(home: Fortnight, chance: Random) -> None:
    """Add the people, and the things that the incidents happen to."""
    people = [home.add("person", name, {0: "home"}) for name in PEOPLE]
    door = home.add("binary_sensor", "Front door", {0: "off"}, DOOR)
    for day in _days(chance, 0.8):
        start = day + chance.uniform(8, 20.5) * HOUR
        home.absences.append((start, end := start + chance.uniform(2, 6) * HOUR))
        for person in people:
            person.hold("not_home", start, end)
        for moment in (start - 2, end, day + chance.uniform(7, 23) * HOUR):
            door.hold("on", moment, moment + chance.choice([0.2, 0.5, 1, 6]))
    window = home.add(
        "binary_sensor",
        "Study window",
        {0: "off"},
        {"device_class": "window"},
        area="Office",
    )
    for day in _days(chance, 0.7):
        window.hold("on", airing := day + 7 * HOUR, airing + chance.uniform(5, 15))
    plug = home.add("switch", "Towel rail", {0: "off"})
    for day in _days(chance, 1):
        plug.hold(
            "on",
            start := day + chance.uniform(6, 8) * HOUR,
            start + chance.uniform(45, 75),
        )
    heating = {"temperature": chance.choice([19.5, 20, 20.5, 21])}
    home.add("climate", "Thermostat", {0: "heat"}, heating, area="Living room")
    for name, middle in (
        ("Chest freezer", chance.uniform(-21, -17.5)),
        ("Fridge temperature", 5),
    ):
        cycle = {
            m: round(middle + 1.5 * math.sin(m / 9) + chance.gauss(0, 0.2), 1)
            for m in range(0, END, READ_EVERY)
        }
        thing = home.add("sensor", name, cycle, TEMPERATURE, area="Kitchen")
        for day in _days(chance, 0.5):  # A defrost cycle, or the shopping.
            start = day + chance.randrange(0, DAY - HOUR, READ_EVERY)
            thing.hold(round(middle + chance.uniform(5, 9), 1), start, start + 20)
    home.add(
        "sensor",
        "Remote battery",
        {0: 60},
        {"device_class": "battery", "unit_of_measurement": "%"},
    )
    home.add(
        "binary_sensor", "Under the sink", {0: "off"}, {"device_class": "moisture"}
    )


def add_mess(home: Fortnight, chance: Random) -> None:
    """Add hot machines, open appliances, a car, rain, a flaky sensor and restarts."""
    for domain, name, attributes, idle, busy, hours in (
        ("sensor", "Oven temperature", TEMPERATURE, 22, 200, 1.5),
        ("sensor", "Nozzle temperature", TEMPERATURE, 24, 215, 7),
        ("binary_sensor", "Dishwasher door", DOOR, "off", "on", 9),
        ("lock", "Car doors", {}, "locked", "unlocked", 14),
        (
            "binary_sensor",
            "Weather station rain",
            {"device_class": "moisture"},
            "off",
            "on",
            3,
        ),
        (
            "sensor",
            "Phone battery",
            {"device_class": "battery", "unit_of_measurement": "%"},
            80,
            9,
            3,
        ),
    ):
        thing = home.add(domain, name, {0: idle}, attributes)
        for day in _days(chance, 0.4):
            thing.hold(
                busy, start := day + chance.uniform(0, DAY), start + hours * HOUR
            )
    flaky = home.add(
        "sensor", "Shed light level", {0: 40}, {"device_class": "illuminance"}
    )
    for day in range(0, END, DAY // 3):
        flaky.hold(
            "unavailable",
            start := day + chance.uniform(1, 6 * HOUR),
            start + chance.uniform(5, 90),
        )
    home.incidents.append(Incident("flaky sensor", flaky.name, 0, 3 * DAY, END))
    home.restarts = sorted(chance.uniform(HOUR, END - HOUR) for _ in range(4))
