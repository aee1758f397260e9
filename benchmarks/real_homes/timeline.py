"""A fortnight of a home: its entities, and each one's states by the minute."""

from dataclasses import dataclass, field
from typing import Any

from homeassistant.util import slugify

HOUR = 60
DAY = 24 * HOUR
END = 14 * DAY
READ_EVERY = 10
"""Minutes between a thermometer's readings."""

TEMPERATURE = {"device_class": "temperature", "unit_of_measurement": "°C"}
HUMIDITY = {"device_class": "humidity", "unit_of_measurement": "%"}
DOOR = {"device_class": "door"}


@dataclass
class Thing:
    """An entity. `states` maps a minute to the state from then on."""

    entity_id: str
    name: str
    states: dict[float, Any]
    attributes: dict[str, Any] = field(default_factory=dict)
    area: str | None = None
    device: str | None = None

    def at(self, minute: float) -> Any:
        """Return its state at a minute."""
        return self.states[max(m for m in self.states if m <= minute)]

    def hold(self, state: Any, start: float, end: float) -> None:
        """Put it in a state for a while, whatever it would have done."""
        after = self.at(end)
        self.states = {m: s for m, s in self.states.items() if not start <= m <= end}
        self.states |= {start: state, end: after}


@dataclass(frozen=True)
class Incident:
    """Something that people would want to hear of, by `deadline`, in a line that has `word`."""

    kind: str
    word: str
    start: float
    deadline: float
    end: float


@dataclass
class Fortnight:
    """All that happens, from a Monday at midnight."""

    things: dict[str, Thing] = field(default_factory=dict)
    incidents: list[Incident] = field(default_factory=list)
    restarts: list[float] = field(default_factory=list)
    absences: list[tuple[float, float]] = field(default_factory=list)
    rooms: list[str] = field(default_factory=list)

    def add(
        self,
        domain: str,
        name: str,
        states: dict[float, Any],
        attributes: dict[str, Any] | None = None,
        **where: str | None,
    ) -> Thing:
        """Add an entity."""
        entity_id = f"{domain}.{slugify(name)}"
        self.things[name] = Thing(entity_id, name, states, attributes or {}, **where)
        return self.things[name]
