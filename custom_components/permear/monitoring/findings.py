"""Something that may be worth telling. It is known by its problem and its things."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from homeassistant.core import State

from ..util.translations import Say


class Problem(StrEnum):
    """The kinds of finding."""

    DANGER = "danger"
    CRITICAL_ERROR = "critical_error"
    OPEN = "open"
    CONDITION = "condition"
    THRESHOLD = "threshold"
    UNUSUAL = "unusual"
    THAW = "thaw"
    COLD = "cold"
    FROST = "frost"
    DAMP = "damp"
    STUCK = "stuck"
    STILLNESS = "stillness"
    BATTERY = "battery"
    DROPOUTS = "dropouts"
    OUTAGE = "outage"
    ERROR = "error"

    @property
    def is_critical(self) -> bool:
        """Tell whether it is raised at once, whatever the model would say."""
        return self in (Problem.DANGER, Problem.CRITICAL_ERROR)

    @property
    def is_for_admins(self) -> bool:
        """Tell whether it is about Home Assistant rather than the house."""
        return self in (
            Problem.CRITICAL_ERROR,
            Problem.OUTAGE,
            Problem.DROPOUTS,
            Problem.ERROR,
        )

    @property
    def is_serious(self) -> bool:
        """Tell whether people also hear when it is over."""
        return self in (Problem.THAW, Problem.COLD, Problem.FROST, Problem.STILLNESS)

    @property
    def is_found_by_scan(self) -> bool:
        """Tell whether a scan of the monitored entities raises and ends it."""
        return not (
            self.is_event_driven or self.is_for_admins or self is Problem.BATTERY
        )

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
    Problem.THAW: timedelta(),
    Problem.COLD: timedelta(),
    Problem.FROST: timedelta(),
    Problem.STILLNESS: timedelta(),
    Problem.DAMP: timedelta(days=1),
    Problem.STUCK: timedelta(days=3),
    Problem.DROPOUTS: timedelta(days=7),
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
    """It is told at any hour, and no model is asked."""
    is_verbatim: bool = False
    """The model may neither drop nor reword it."""
    owners: tuple[str, ...] = ()
    """Whose condition it is."""
    at_fault: tuple[str, ...] = ()
    """The entities whose readings must not become usual while it lasts."""

    @property
    def is_asked_for(self) -> bool:
        """Tell whether somebody asked to be told of it."""
        return bool(self.owners)


def is_lock(state: State) -> bool:
    """Tell whether an entity is a lock, or a sensor for one."""
    return "lock" in (state.domain, state.attributes.get("device_class"))


def is_open(state: State) -> bool:
    """Tell whether a door or window is open, or a lock unlocked."""
    return state.state in ("on", "open", "unlocked", "jammed")
