"""What sets a task off, and what has to hold when it does."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from homeassistant.const import STATE_HOME
from homeassistant.core import HomeAssistant

from ..house.conditions import Condition, is_known
from ..util.spoken_time import Repeat, Sun


@dataclass(frozen=True, slots=True, kw_only=True)
class Now:
    """At once, or as soon as an admin approves."""

    kind: Literal["now"] = "now"


@dataclass(frozen=True, slots=True, kw_only=True)
class At:
    """A time, which with `repeat` is the next of many."""

    kind: Literal["at"] = "at"
    due: datetime
    delay_seconds: int = 0
    """Set if it was asked for as a delay."""
    repeat: Repeat | None = None
    until: datetime | None = None

    def next_after(self, moment: datetime, sun: Sun) -> datetime | None:
        """Return the first time later than a moment, if it repeats that long."""
        due = self.repeat.after(moment, sun) if self.repeat else None
        return due if due and not (self.until and due >= self.until) else None


@dataclass(frozen=True, slots=True, kw_only=True)
class OnChange:
    """An entity's condition beginning to hold."""

    kind: Literal["change"] = "change"
    entity_id: str
    condition: Condition
    repeats: bool = False
    starts: datetime | None = None
    expires: datetime | None = None
    held_since: datetime | None = None
    is_shared: bool = False
    """Whether the household could know of it when the task was made."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Undisclosed:
    """What stands for a trigger in the copy of a reader who may not know it."""

    kind: Literal["undisclosed"] = "undisclosed"
    expires: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StateCheck:
    """`only_if` an entity's condition holds."""

    kind: Literal["state"] = "state"
    entity_id: str
    condition: Condition

    def holds(self, hass: HomeAssistant) -> bool | None:
        """Tell whether it holds now. None means that nobody knows."""
        return self.condition.holds(hass.states.get(self.entity_id))


@dataclass(frozen=True, slots=True, kw_only=True)
class PresenceCheck:
    """`only_if` somebody is home, or nobody."""

    kind: Literal["presence"] = "presence"
    somebody: bool

    def holds(self, hass: HomeAssistant) -> bool | None:
        """Tell whether it holds now. A person whom nothing tracks does not count."""
        places = [p.state for p in hass.states.async_all("person") if is_known(p)]
        return (STATE_HOME in places) == self.somebody if places else None


type Trigger = Now | At | OnChange | Undisclosed
type Check = StateCheck | PresenceCheck
