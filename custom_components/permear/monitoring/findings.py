"""Something that may be worth telling. It is known by its problem and its things."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from homeassistant.core import HomeAssistant, State

from ..house.rain import is_rain_sensor
from ..util.translations import Say

DOORS = frozenset({"door", "garage_door", "garage", "gate", "opening"})
WINDOWS = frozenset({"window"})
_DANGERS = frozenset({"smoke", "gas", "carbon_monoxide", "moisture"})


class Problem(StrEnum):
    """The kinds of finding."""

    DANGER = "danger"
    CRITICAL_ERROR = "critical_error"
    OPEN = "open"
    CONDITION = "condition"
    THRESHOLD = "threshold"
    UNUSUAL = "unusual"
    BATTERY = "battery"
    OUTAGE = "outage"
    ERROR = "error"

    @property
    def is_critical(self) -> bool:
        """Tell whether it is raised at once, whatever the model would say."""
        return self in (Problem.DANGER, Problem.CRITICAL_ERROR)

    @property
    def is_for_admins(self) -> bool:
        """Tell whether it is about Home Assistant rather than the house."""
        return self in (Problem.CRITICAL_ERROR, Problem.OUTAGE, Problem.ERROR)

    @property
    def needs_admin(self) -> bool:
        """Tell whether only an admin may mute it."""
        return self.is_critical or self.is_for_admins

    @property
    def is_event_driven(self) -> bool:
        """Tell whether events raise and end it. The others last while a look finds them."""
        return self.is_critical or self in (Problem.CONDITION, Problem.THRESHOLD)


SAME_INCIDENT_WITHIN = {
    Problem.DANGER: timedelta(minutes=5),
    Problem.CRITICAL_ERROR: timedelta(hours=1),
    Problem.OPEN: timedelta(),
    Problem.CONDITION: timedelta(),
    Problem.THRESHOLD: timedelta(hours=3),
    Problem.UNUSUAL: timedelta(hours=6),
    Problem.BATTERY: timedelta(days=1),
    Problem.OUTAGE: timedelta(hours=6),
    Problem.ERROR: timedelta(days=1),
}
"""A problem that comes back this soon after it ended is not news."""


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that may be worth telling. `things` are entity ids, device ids or a log source."""

    problem: Problem
    things: tuple[str, ...]
    name: str
    say: Say
    is_due: bool = True
    """False for what is not worth a message yet, but has not ended either."""
    condition: str = ""
    """Tells apart the conditions that people set on one entity."""
    is_pressing: bool = False
    """Worse than it was, so that the model's earlier "no" does not hold for it."""
    is_verbatim: bool = False
    """The model may neither drop nor reword it."""
    owners: tuple[str, ...] = ()
    """Whose condition it is."""

    @property
    def is_asked_for(self) -> bool:
        """Tell whether somebody asked to be told of it."""
        return bool(self.owners)


def is_safety_sensor(hass: HomeAssistant, state: State | None) -> bool:
    """Tell whether an entity detects smoke, gas, carbon monoxide or a leak."""
    if state is None or state.domain != "binary_sensor":
        return False
    kind = state.attributes.get("device_class")
    return kind in _DANGERS and not (kind == "moisture" and is_rain_sensor(hass, state))


def is_open(state: State) -> bool:
    """Tell whether an entity is an open door or window, or an unlocked lock."""
    kind = state.attributes.get("device_class")
    if state.domain == "lock":
        return state.state in ("unlocked", "open", "jammed")
    return state.state in ("on", "open") and (
        kind in DOORS or kind in WINDOWS or kind == "lock"
    )
