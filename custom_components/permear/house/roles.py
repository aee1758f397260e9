"""Works out what an entity is, from its device, integration, area, name and history."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import median

from homeassistant.const import EntityCategory, UnitOfTemperature
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.util.unit_conversion import TemperatureConverter

from . import role_words as words
from .places import area_of
from .rain import is_rain_sensor

DOORS = frozenset({"door", "garage_door", "garage", "gate", "opening"})
WINDOWS = frozenset({"window"})
OFF_AT_THE_WALL = ("light.", "media_player.")
"""These are unavailable whenever someone has switched them off."""

_APPLIANCE_MAKERS = frozenset(
    {"home_connect", "miele", "lg_thinq", "whirlpool", "liebherr"}
)
_MACHINE_MAKERS = frozenset(
    {
        "octoprint",
        "prusalink",
        "bambu_lab",
        "moonraker",
        "systemmonitor",
        "glances",
        "synology_dsm",
    }
)
_STANDS_OPEN_SECONDS = 3600
_SHUTS_WITHIN_SECONDS = 15 * 60
_DAYS_ALWAYS_SHUT = 4
# Degrees Celsius.
_FROZEN, _CHILLED, _LIVED_IN, _HOT = -13, 9, 14, 40
_INDOOR_SWING, _STEADY = 7, 4


class Role(StrEnum):
    """What a thing is, which decides what counts as wrong with it."""

    OUTER_DOOR = "outer_door"
    INNER_DOOR = "inner_door"
    APPLIANCE_DOOR = "appliance_door"
    WINDOW = "window"
    VEHICLE = "vehicle"
    ROOM = "room"
    UNHEATED = "unheated"
    FREEZER = "freezer"
    FRIDGE = "fridge"
    MACHINE = "machine"
    OUTDOOR = "outdoor"
    LEAK = "leak"
    RAIN = "rain"
    REPLACED_BATTERY = "replaced_battery"
    CHARGED_BATTERY = "charged_battery"
    OFF_AT_WALL = "off_at_wall"
    ALWAYS_POWERED = "always_powered"
    UNSURE = "unsure"


class Reason(StrEnum):
    """What a role was concluded from."""

    CHOSEN = "chosen"
    KIND = "kind"
    DEVICE = "device"
    NAME = "name"
    AREA = "area"
    HISTORY = "history"
    NOTHING = "nothing"


SAFETY_ROLES = frozenset({Role.LEAK, Role.OUTER_DOOR, Role.WINDOW, Role.FREEZER})
_OPENINGS = (
    Role.OUTER_DOOR,
    Role.INNER_DOOR,
    Role.APPLIANCE_DOOR,
    Role.WINDOW,
    Role.VEHICLE,
)
_PLACES = (
    Role.ROOM,
    Role.UNHEATED,
    Role.FREEZER,
    Role.FRIDGE,
    Role.MACHINE,
    Role.OUTDOOR,
)
# In each table the first clue that fits decides: a "garage freezer" is no garage.
_DOOR_CLUES = (
    (words.FREEZER, Role.APPLIANCE_DOOR),
    (words.FRIDGE, Role.APPLIANCE_DOOR),
    (words.APPLIANCE, Role.APPLIANCE_DOOR),
    (words.WAY_IN, Role.OUTER_DOOR),
    (words.VEHICLE, Role.VEHICLE),
    (words.ROOM, Role.INNER_DOOR),
    (words.SIDE_OF_HOUSE, Role.OUTER_DOOR),
)
_PLACE_CLUES = (
    (words.FREEZER, Role.FREEZER),
    (words.FRIDGE, Role.FRIDGE),
    (words.MACHINE, Role.MACHINE),
    (words.APPLIANCE, Role.MACHINE),
    (words.VEHICLE, Role.VEHICLE),
    (words.UNHEATED, Role.UNHEATED),
    (words.OUTDOORS, Role.OUTDOOR),
    (words.ROOM, Role.ROOM),
    (words.PASSAGE, Role.ROOM),
)

type Cast = tuple[Role, Reason]


@dataclass(frozen=True, slots=True)
class Usual:
    """An entity's past days: the range of each, in its own unit, and each one's longest time on."""

    ranges: list[tuple[float, float]]
    longest: list[float]


def role_called(said: str) -> Role | None:
    """Return the one role that some words name: "outer door", "outer" or "room thermometer"."""
    told = set(words.plain_words(said).split()) - {
        "a",
        "an",
        "the",
        "sensor",
        "thermometer",
    }
    found = [role for role in Role if told and told <= set(role.split("_"))]
    return found[0] if len(found) == 1 and found[0] is not Role.UNSURE else None


def roles_for(state: State) -> tuple[Role, ...]:
    """Return the roles that an entity can have."""
    kind = state.attributes.get("device_class")
    if state.domain == "lock" or (
        state.domain in ("binary_sensor", "cover")
        and kind in {*DOORS, *WINDOWS, "lock"}
    ):
        return _OPENINGS
    if state.domain == "sensor" and kind in ("temperature", "humidity"):
        return _PLACES
    if state.domain == "binary_sensor" and kind == "moisture":
        return Role.LEAK, Role.RAIN
    if kind == "battery":
        return Role.REPLACED_BATTERY, Role.CHARGED_BATTERY
    return Role.OFF_AT_WALL, Role.ALWAYS_POWERED


def celsius(state: State, value: float) -> float:
    """Convert one of a thermometer's values."""
    unit = state.attributes.get("unit_of_measurement")
    if unit not in TemperatureConverter.VALID_UNITS:
        return value
    return TemperatureConverter.convert(value, unit, UnitOfTemperature.CELSIUS)


def guess_role(hass: HomeAssistant, state: State, usual: Usual) -> Cast:
    """Return an entity's role, with the reason."""
    thing, possible = _Thing(hass, state), roles_for(state)
    if Role.LEAK in possible:
        return (
            (Role.RAIN, Reason.NAME)
            if is_rain_sensor(hass, state)
            else (Role.LEAK, Reason.KIND)
        )
    if Role.OFF_AT_WALL in possible:
        is_switched = state.entity_id.startswith(OFF_AT_THE_WALL)
        return Role.OFF_AT_WALL if is_switched else Role.ALWAYS_POWERED, Reason.KIND
    if Role.CHARGED_BATTERY in possible:
        return _battery(thing)
    if thing.is_vehicle:
        return Role.VEHICLE, Reason.DEVICE
    return _opening(thing, usual) if possible is _OPENINGS else _place(thing, usual)


class _Thing:
    """An entity, with what the registries know around it."""

    def __init__(self, hass: HomeAssistant, state: State) -> None:
        self.state = state
        self.kind = state.attributes.get("device_class")
        self.entry = entry = er.async_get(hass).async_get(state.entity_id)
        self.platform = entry.platform if entry else None
        device = dr.async_get(hass).async_get(entry.device_id or "") if entry else None
        area = area_of(hass, state.entity_id)
        self.names = (
            (words.plain_words(state.name), Reason.NAME),
            (
                words.plain_words(
                    (device.name_by_user or device.name) if device else None
                ),
                Reason.DEVICE,
            ),
        )
        self.area = words.plain_words(area.name) if area else None
        self._hass = hass

    @cached_property
    def siblings(self) -> set[str | None]:
        """Return the domains and device classes of its device's entities."""
        device_id = self.entry and self.entry.device_id
        entries = er.async_entries_for_device(er.async_get(self._hass), device_id or "")
        return {
            kind
            for e in entries
            for kind in (e.domain, e.device_class or e.original_device_class)
        }

    @property
    def is_vehicle(self) -> bool:
        """Tell whether its device moves about and counts its miles."""
        return "distance" in self.siblings and not self.siblings.isdisjoint(
            {"device_tracker", "lock"}
        )

    def by_name(self, clues: tuple[tuple[words.Clue, Role], ...]) -> Cast | None:
        """Return the first role that its name or its device's name points to."""
        both = [(name, reason) for name, reason in self.names if name]
        return next(
            (
                (role, why)
                for clue, role in clues
                for name, why in both
                if clue.is_in(name)
            ),
            None,
        )

    def by_area(self, clues: tuple[tuple[words.Clue, Role], ...]) -> Cast | None:
        """Return the first role that its area's name points to."""
        return next(
            (
                (role, Reason.AREA)
                for clue, role in clues
                if clue.is_in(self.area or "")
            ),
            None,
        )


def _opening(thing: _Thing, usual: Usual) -> Cast:
    if thing.platform in _APPLIANCE_MAKERS | _MACHINE_MAKERS:
        return Role.APPLIANCE_DOOR, Reason.DEVICE
    if thing.kind in ("garage_door", "garage", "gate"):
        return Role.OUTER_DOOR, Reason.KIND
    named = thing.by_name(_DOOR_CLUES)
    if named and named[0] in (Role.APPLIANCE_DOOR, Role.VEHICLE):
        return named
    if thing.kind in WINDOWS or words.WINDOW.is_in(thing.names[0][0]):
        return Role.WINDOW, Reason.KIND
    if named:
        return named
    if "lock" in (thing.state.domain, thing.kind, *thing.siblings):
        return Role.OUTER_DOOR, Reason.DEVICE
    if sum(seconds > _STANDS_OPEN_SECONDS for seconds in usual.longest) > 1:
        return Role.INNER_DOOR, Reason.HISTORY
    if found := thing.by_area(
        ((words.WAY_IN, Role.OUTER_DOOR), (words.ROOM, Role.INNER_DOOR))
    ):
        return found
    if (
        len(usual.longest) >= _DAYS_ALWAYS_SHUT
        and max(usual.longest) < _SHUTS_WITHIN_SECONDS
    ):
        return Role.OUTER_DOOR, Reason.HISTORY
    return Role.UNSURE, Reason.NOTHING


def _place(thing: _Thing, usual: Usual) -> Cast:
    named = thing.by_name(_PLACE_CLUES)
    if named and named[0] in (Role.FREEZER, Role.FRIDGE):
        return named
    if thing.platform in _APPLIANCE_MAKERS | _MACHINE_MAKERS or (
        thing.entry and thing.entry.entity_category is EntityCategory.DIAGNOSTIC
    ):
        return Role.MACHINE, Reason.DEVICE
    if not thing.siblings.isdisjoint({"weather", "wind_speed", "precipitation"}):
        return Role.OUTDOOR, Reason.DEVICE
    if named and named[0] is not Role.ROOM:
        return named
    # A sensor that is named after the kitchen may still be in its freezer.
    measured = _by_temperatures(thing, usual)
    if measured in (Role.FREEZER, Role.FRIDGE, Role.MACHINE):
        return measured, Reason.HISTORY
    if found := named or thing.by_area(_PLACE_CLUES[-4:]):
        return found
    if measured:
        return measured, Reason.HISTORY
    return (Role.ROOM, Reason.AREA) if thing.area else (Role.UNSURE, Reason.NOTHING)


def _by_temperatures(thing: _Thing, usual: Usual) -> Role | None:
    """Read a thermometer's place off its typical day."""
    if thing.kind != "temperature" or not usual.ranges:
        return None
    lows, highs = (
        [celsius(thing.state, v) for v in side]
        for side in zip(*usual.ranges, strict=True)
    )
    low, high = median(lows), median(highs)
    is_steady = max(lows) - min(lows) < _STEADY
    if high > _HOT:
        return Role.MACHINE
    if is_steady and low < _FROZEN and high < 0:
        return Role.FREEZER
    if is_steady and min(lows) > -1 and high < _CHILLED and high - low < _INDOOR_SWING:
        return Role.FRIDGE
    return (
        Role.ROOM
        if low > _LIVED_IN and high - low < _INDOOR_SWING and is_steady
        else Role.OUTDOOR
    )


def _battery(thing: _Thing) -> Cast:
    if (
        thing.platform == "mobile_app"
        or thing.is_vehicle
        or not thing.siblings.isdisjoint({"vacuum", "lawn_mower", "battery_charging"})
    ):
        return Role.CHARGED_BATTERY, Reason.DEVICE
    clues = (
        (words.CHARGED, Role.CHARGED_BATTERY),
        (words.VEHICLE, Role.CHARGED_BATTERY),
    )
    return thing.by_name(clues) or (Role.REPLACED_BATTERY, Reason.KIND)
