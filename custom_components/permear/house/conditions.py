"""A state that someone is waiting for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
import math

from homeassistant.components.sensor.const import UNIT_CONVERTERS
from homeassistant.const import (
    STATE_HOME,
    STATE_NOT_HOME,
    STATE_OFF,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
)
from homeassistant.core import (
    HomeAssistant,
    State,
)
from homeassistant.helpers.translation import async_get_translations
from homeassistant.util.unit_conversion import TemperatureConverter

from ..errors import RefusedError
from ..util.text import name_key

_OPTION_ATTRIBUTES = ("options", "hvac_modes", "operation_list", "event_types")
PASSING_STATES = frozenset({"opening", "closing", "locking", "unlocking"})
_FREE_TEXT_DOMAINS = frozenset({"sensor", "group"})


def is_known(state: State | None) -> bool:
    """Tell whether an entity is reporting a real state."""
    return state is not None and state.state not in (STATE_UNAVAILABLE, STATE_UNKNOWN)


def as_number(text: object) -> float | None:
    """Return a state as a finite number, if it is one."""
    try:
        number = float(str(text))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def unit_converter(
    state: State, other_unit: str | None
) -> Callable[[float | None], float | None] | None:
    """Return what turns a value in another unit into one in an entity's, if anything does."""
    unit = state.attributes.get("unit_of_measurement")
    converter = UNIT_CONVERTERS.get(
        state.attributes.get("device_class"), TemperatureConverter
    )
    if not {unit, other_unit} <= converter.VALID_UNITS:
        return None
    return converter.converter_factory_allow_none(other_unit, unit)


@dataclass(frozen=True, slots=True, kw_only=True)
class Condition:
    """A state or a range, perhaps held for a while. With neither, it is any change."""

    to: str | None = None
    above: float | None = None
    below: float | None = None
    for_seconds: int = 0
    came_from: tuple[str, ...] = ()
    unit: str | None = None
    """What the range is in, should the entity's unit change."""

    def in_unit_of(self, state: State | None) -> Condition:
        """Return it with its range converted to an entity's unit, where that can be done."""
        unit = state.attributes.get("unit_of_measurement") if state else None
        if self.unit in (None, unit) or not (state and unit):
            return self
        if (convert := unit_converter(state, self.unit)) is None:
            return self
        return replace(
            self, above=convert(self.above), below=convert(self.below), unit=unit
        )

    @property
    def is_any_change(self) -> bool:
        """Tell whether it names no state and no range."""
        return self.to is None and self.above is None and self.below is None

    def begins(self, before: State, state: State) -> bool:
        """Tell whether a change between two known states makes it begin to hold."""
        if self.came_from and before.state.casefold() not in self.came_from:
            return False
        if state.domain == "event":  # Its state is the time of the last event.
            kinds = (None, str(state.attributes.get("event_type")).casefold())
            return (
                before.state != state.state
                and (self.to and self.to.casefold()) in kinds
            )
        if self.is_any_change:
            return before.state != state.state
        return bool(self.holds(state)) and not self.holds(before)

    def holds(self, state: State | None) -> bool | None:
        """Tell whether a state meets the condition. None means that nobody knows."""
        if state is None or not _tells_something(state):
            return None
        if self.is_any_change or state.domain == "event":
            return False
        if self.to is not None:
            if (wanted := as_number(self.to)) is None:
                return self.to.casefold() in wider_states(state.domain, state.state)
            return as_number(state.state) == wanted
        if (value := as_number(state.state)) is None:
            return None
        limits = self.in_unit_of(state)
        return (limits.above is None or value > limits.above) and (
            limits.below is None or value < limits.below
        )


def _tells_something(state: State) -> bool:
    if state.domain == "event":  # It is unknown until its first event.
        return state.state != STATE_UNAVAILABLE
    return is_known(state) or _has_vanished(state)


def _has_vanished(state: State) -> bool:
    """Tell whether a TV has left the network, as they do when they are switched off."""
    return (
        state.domain == "media_player"
        and state.state == STATE_UNAVAILABLE
        and state.attributes.get("device_class") != "speaker"
        and not state.attributes.get("restored")  # Its integration is not running.
    )


def wider_states(domain: str, state: str) -> set[str]:
    """Return a state, with the wider ones that people take it to be."""
    value = state.casefold()
    if domain in ("person", "device_tracker") and value != STATE_HOME:
        return {value, STATE_NOT_HOME}
    if domain == "media_player":
        is_off = value in (STATE_OFF, "standby", STATE_UNAVAILABLE)
        return {value, STATE_OFF if is_off else STATE_ON}
    return {value}


async def async_make_condition(
    hass: HomeAssistant,
    state: State,
    *,
    to: str | None = None,
    above: float | None = None,
    below: float | None = None,
    for_seconds: int = 0,
) -> Condition:
    """Return a condition that the entity can meet, or refuse with the fix."""
    has_range = above is not None or below is not None
    if (to is not None) == has_range:
        raise RefusedError("condition_missing")
    if above is not None and below is not None and above >= below:
        raise RefusedError("range_empty", above=f"{above:g}", below=f"{below:g}")
    if has_range and not is_numeric(state):
        raise RefusedError("not_numeric", name=state.name)
    if to is not None:
        to = await async_state_meant(hass, state, to)
    unit = state.attributes.get("unit_of_measurement") if has_range else None
    return Condition(
        to=to, above=above, below=below, for_seconds=for_seconds, unit=unit
    )


def is_numeric(state: State) -> bool:
    """Tell whether an entity's state is a number, or will be when it is back."""
    if is_known(state):
        return as_number(state.state) is not None
    return bool(
        {"unit_of_measurement", "state_class", "step"} & state.attributes.keys()
    )


async def async_state_meant(hass: HomeAssistant, state: State, said: str) -> str:
    """Accept a state by its id, or as the frontend shows it: "open" for a door's "on"."""
    meanings = await async_possible_states(hass, state)
    if name_key(said) in meanings:
        return meanings[name_key(said)]
    if meanings or said.lower() in (STATE_UNAVAILABLE, STATE_UNKNOWN):
        states = ", ".join(sorted(set(meanings.values()))[:30]) or "-"
        raise RefusedError(
            "state_impossible", name=state.name, state=said, states=states
        )
    if is_numeric(state) and as_number(said) is None:
        raise RefusedError(
            "state_impossible", name=state.name, state=said, states="0, 1, 2…"
        )
    return said


async def async_possible_states(hass: HomeAssistant, state: State) -> dict[str, str]:
    """Map each way of saying a state to that state. Empty means that any is possible."""
    meanings: dict[str, str] = {}
    if state.domain not in _FREE_TEXT_DOMAINS:
        kinds = ("_", state.attributes.get("device_class"))
        for language in {"en", hass.config.language}:
            shown = await async_get_translations(
                hass, language, "entity_component", [state.domain]
            )
            for key, label in shown.items():
                match key.split(".")[3:]:
                    case [kind, "state", value] if kind in kinds:
                        meanings |= {name_key(label): value, name_key(value): value}
    for attribute in _OPTION_ATTRIBUTES:
        if options := [str(option) for option in state.attributes.get(attribute) or ()]:
            meanings = {
                label: value for label, value in meanings.items() if value in options
            }
            meanings |= {name_key(option): option for option in options}
    if state.domain in ("person", "device_tracker"):
        zones = (
            z.name for z in hass.states.async_all("zone") if z.entity_id != "zone.home"
        )
        meanings |= {name_key(zone): zone for zone in zones}
    return meanings
