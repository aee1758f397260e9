"""The entities of the house. Each thing has a name that is part of no other."""

from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

PEOPLE = ("person.ann", "person.bob")
DOORS = ("front", "back", "terrace", "utility")
INNER_DOORS = ("pantry", "nursery")
ROOMS = ("kitchen", "bedroom", "lounge", "study", "bathroom", "attic")
HEATED = ("bedroom", "lounge", "study")
HUBS = ("hue", "shelly", "tuya", "zwave_js", "esphome", "tasmota", "sonos", "tplink")
DANGERS = {
    "smoke": "Landing smoke alarm",
    "gas": "Boiler gas detector",
    "carbon_monoxide": "Stove monoxide detector",
    "moisture": "Dishwasher leak probe",
}
BATTERIES = 40


@dataclass(frozen=True)
class Thing:
    """An entity as the week starts."""

    entity_id: str
    name: str
    state: str
    attributes: dict[str, Any] = field(default_factory=dict)
    exposed: bool = True
    area: str | None = None
    hub: str = "mqtt"


def _measure(kind: str, unit: str) -> dict[str, str]:
    return {
        "device_class": kind,
        "unit_of_measurement": unit,
        "state_class": "measurement",
    }


def _contact(key: str, kind: str, area: str | None = None) -> Thing:
    name = f"{key.title()} {kind}"
    return Thing(
        f"binary_sensor.{key}_{kind}", name, "off", {"device_class": kind}, area=area
    )


def _lived_with() -> list[Thing]:
    warmth, damp = _measure("temperature", "°C"), _measure("humidity", "%")
    things = [_contact(door, "door") for door in DOORS + INNER_DOORS]
    for room in ROOMS:
        title = room.title()
        things += [
            _contact(room, "window", room),
            _contact(room, "motion", room),
            Thing(f"sensor.{room}_temperature", f"{title} temperature", "20", warmth),
            Thing(f"sensor.{room}_humidity", f"{title} humidity", "48", damp),
            Thing(f"light.{room}", f"{title} lamp", "off", area=room),
        ]
    things += [
        Thing(f"climate.{room}", f"{room.title()} radiator", "heat", area=room)
        for room in HEATED
    ]
    things += [
        Thing(f"binary_sensor.{kind}", name, "off", {"device_class": kind}, False)
        for kind, name in DANGERS.items()
    ]
    charge = _measure("battery", "%")
    things += [
        Thing(f"sensor.battery_{n}", f"Button {n:02} battery", "80", charge, False)
        for n in range(BATTERIES)
    ]
    return [
        *things,
        Thing("cover.garage", "Garage door", "closed", {"device_class": "garage"}),
        Thing("lock.entrance", "Entrance lock", "locked", exposed=False),
        Thing("sensor.outdoors", "Outdoor temperature", "6", warmth),
        Thing("sensor.freezer", "Freezer temperature", "-19", warmth),
        Thing("sensor.cellar", "Cellar humidity", "55", damp),
        Thing("sensor.phone", "Phone battery", "90", charge, False, hub="mobile_app"),
        Thing("media_player.tv", "Television", "off", hub="webostv"),
        Thing("update.core", "Core update", "off", exposed=False, hub="hassio"),
        Thing("binary_sensor.shed_door", "Shed door", "off", {"device_class": "door"}),
    ]


def things(size: int) -> list[Thing]:
    """Return the things that the family lives with, and meters up to `size` in all."""
    known = _lived_with()
    power = _measure("power", "W")
    meters = zip(range(size - len(known) - len(PEOPLE)), cycle(HUBS))
    return known + [
        Thing(f"sensor.meter_{n}", f"Meter {n:05}", "5", power, False, hub=hub)
        for n, hub in meters
    ]
