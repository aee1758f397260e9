"""What every check has to go on: the monitored entities at one moment, and their setting."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from homeassistant.core import State

from ..house.conditions import as_number
from ..house.roles import Reason, Role, Usual, celsius
from .baseline import usual_low

_RISE = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Seen:
    """One entity, with its role and its past."""

    state: State
    name: str
    role: Role
    reason: Reason
    usual: Usual
    since: datetime
    """When it last really changed. A restart or a dropout is no change."""
    area_id: str | None
    device: str
    is_chosen: bool
    """A person asked for it to be monitored."""
    has_own_condition: bool
    """An admin's condition says better than any guess what is wrong with it."""

    @property
    def entity_id(self) -> str:
        """Return its id."""
        return self.state.entity_id

    @property
    def kind(self) -> str | None:
        """Return its device class."""
        return self.state.attributes.get("device_class")

    @property
    def value(self) -> float | None:
        """Return its number, a temperature in degrees Celsius."""
        return self._comparable(as_number(self.state.state))

    @property
    def low(self) -> float | None:
        """Return its usual lowest value, in the same unit."""
        return self._comparable(usual_low(self.usual))

    def _comparable(self, value: float | None) -> float | None:
        return None if value is None else celsius(self.state, value)


@dataclass(frozen=True, slots=True, kw_only=True)
class Thermostat:
    """A thermostat that is on. Its temperatures are in degrees Celsius."""

    state: State
    area_id: str | None
    target: float | None
    """What it heats to."""
    shown_target: str

    @property
    def is_working(self) -> bool:
        """Tell whether it is heating or cooling, as far as it says."""
        return self.state.attributes.get("hvac_action") not in ("off", "idle")


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    """The house as a whole."""

    now: datetime
    is_empty: bool
    is_night: bool
    is_after_hours: bool
    """No pre-briefing will come soon."""
    outside: float | None
    thermostats: list[Thermostat]


class Spells:
    """How long each thing has been so, from one look to the next."""

    def __init__(self) -> None:
        self._since: dict[object, datetime] = {}
        self._confirmed: set[object] = set()
        self._lowest: dict[object, float] = {}

    def length(self, key: object, since: datetime, now: datetime) -> timedelta:
        """Confirm that something is so, at least since a moment, and return for how long."""
        self._confirmed.add(key)
        return now - self._since.setdefault(key, since)

    def is_rising(self, key: object, value: float) -> bool:
        """Tell whether a value is well above its lowest of this spell."""
        self._lowest[key] = min(value, self._lowest.get(key, value))
        return value - self._lowest[key] >= _RISE

    def end_unconfirmed(self) -> None:
        """Forget whatever the last look did not confirm."""
        self._since = {key: self._since[key] for key in self._confirmed}
        self._lowest = {k: v for k, v in self._lowest.items() if k in self._confirmed}
        self._confirmed = set()
