"""Temperatures and humidity that do harm. All limits are in degrees Celsius or per cent."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from ..actions.describe import Describer
from ..house.roles import Role
from ..util.translations import Words
from .findings import Finding, Problem
from .look import Seen, Setting, Spells, Thermostat

HEATING = "heating"
"""The thing that a cold house's alert is about, whichever rooms show it."""

_FREEZER_AT_LEAST, _FREEZER_AT_MOST, _FREEZER_SWING = -15, -12, 5
_COMPRESSOR_SWING = 2.5
_UNDER_TARGET = 1
_UNDER_USUAL = 0.5
_UNDER_TARGET_ALONE = 2.5
_CHILLY = 18
_COLD_FOR = timedelta(hours=2)
_MOST_ROOMS = 0.6
_RECOVERED = 1


@dataclass(frozen=True, slots=True)
class _Limit:
    """A value that is harmful past a point, once it has stayed there."""

    problem: Problem
    text: str
    point: float
    patience: timedelta
    is_upper: bool = True
    is_pressing: bool = False
    margin: float = _RECOVERED
    """How far back it has to come for the fault to be over."""

    def excess(self, value: float) -> float:
        return value - self.point if self.is_upper else self.point - value


# Each patience outlasts what is normal: a defrost cycle, the weekly shop, a long bath.
_FRIDGE = _Limit(Problem.THAW, "found_warm", 9, timedelta(hours=2))
_FROST = _Limit(
    Problem.FROST,
    "found_frost",
    4,
    timedelta(minutes=30),
    is_upper=False,
    is_pressing=True,
)
_DAMP = _Limit(Problem.DAMP, "found_damp", 80, timedelta(hours=6))


class Climate:
    """The checks of thermometers and hygrometers, for one look."""

    def __init__(self, setting: Setting, spells: Spells, describer: Describer) -> None:
        self._setting = setting
        self._spells = spells
        self._describer = describer

    def check(self, seen: Seen) -> Iterator[Finding]:
        """Yield the finding of a value that is past its role's limit, or has yet to recover."""
        if (limit := _limit_for(seen)) is None or (value := seen.value) is None:
            return
        if (excess := limit.excess(value)) < -limit.margin:
            return
        length = timedelta()
        if excess >= 0:
            length = self._spells.length(
                (limit.problem, seen.entity_id), seen.since, self._setting.now
            )
        yield Finding(
            limit.problem,
            (seen.entity_id,),
            seen.name,
            lambda words: words(
                limit.text,
                name=seen.name,
                state=self._shown(seen, words),
                duration=words.duration(length.total_seconds()),
            ),
            is_due=length >= limit.patience,
            is_pressing=limit.is_pressing,
            at_fault=(seen.entity_id,),
        )

    def check_heating(self, rooms: list[Seen]) -> Iterator[Finding]:
        """Yield one finding for a house whose rooms are going cold together."""
        shortfalls = [
            (room, short)
            for room in rooms
            if (short := self._shortfall(room, len(rooms))) is not None
        ]
        needed = max(_MOST_ROOMS * len(shortfalls), 1)
        if sum(short > -_RECOVERED for _, short in shortfalls) < needed:
            return
        cold = sorted(
            (room for room, short in shortfalls if short > 0),
            key=lambda room: room.value or 0,
        )
        length, now = timedelta(), self._setting.now
        if len(cold) >= needed:
            length = self._spells.length(HEATING, max(room.since for room in cold), now)
            if self._spells.is_rising(
                HEATING, median(room.value or 0 for room in rooms)
            ):
                length = (
                    timedelta()
                )  # It is warming up, as it does after a night or a holiday.
        yield Finding(
            Problem.COLD,
            (HEATING,),
            "",
            lambda words: self._say_cold(cold, words),
            is_due=length >= _COLD_FOR,
            is_pressing=True,
            at_fault=tuple(room.entity_id for room in rooms),
        )

    def _shortfall(self, room: Seen, rooms: int) -> float | None:
        """Return how much colder a room is than it has any reason to be."""
        value, low, thermostat = room.value, room.low, self._thermostat_of(room)
        if value is None:
            return None
        if thermostat and thermostat.target is not None:
            # With no other room and no past to go by, it takes more to be sure.
            is_sure = rooms > 1 and low is not None
            expected = thermostat.target - (
                _UNDER_TARGET if is_sure else _UNDER_TARGET_ALONE
            )
            return (
                min(expected, expected if low is None else low - _UNDER_USUAL) - value
            )
        if self._setting.is_empty or low is None:  # It may be meant to be cold.
            return None
        return min(_CHILLY, low - _UNDER_TARGET_ALONE) - value

    def _thermostat_of(self, room: Seen) -> Thermostat | None:
        """Return a room's own thermostat, or else the house's that is set lowest."""
        heating = [t for t in self._setting.thermostats if t.target is not None]
        own = [t for t in heating if t.area_id and t.area_id == room.area_id]
        return min(own or heating, key=lambda t: t.target or 0, default=None)

    def _say_cold(self, cold: list[Seen], words: Words) -> str:
        rooms = words.names(
            [f"{room.name} {self._shown(room, words)}" for room in cold]
        )
        text = words("found_cold", rooms=rooms)
        if cold and (thermostat := self._thermostat_of(cold[0])):
            text += f" {words('found_cold_target', target=thermostat.shown_target)}"
        return f"{text} {words('found_cold_advice')}"

    def _shown(self, seen: Seen, words: Words) -> str:
        if seen.state.domain == "climate":
            return f"{seen.state.state} {seen.state.attributes['unit_of_measurement']}"
        return self._describer.state(seen.entity_id, seen.state.state, words)


def _limit_for(seen: Seen) -> _Limit | None:
    low = seen.low
    if seen.kind == "humidity":
        is_always_damp = low is not None and low >= _DAMP.point - 5
        return _DAMP if seen.role is Role.ROOM and not is_always_damp else None
    if seen.kind != "temperature":
        return None
    if seen.role is Role.FREEZER:
        point = _FREEZER_AT_LEAST if low is None else low + _FREEZER_SWING
        point = min(max(point, _FREEZER_AT_LEAST), _FREEZER_AT_MOST)
        return _Limit(
            Problem.THAW,
            "found_thaw",
            point,
            timedelta(minutes=40),
            is_pressing=True,
            margin=_COMPRESSOR_SWING,
        )
    if seen.role is Role.FRIDGE:
        return (
            _FRIDGE if low is None or low < _FRIDGE.point - 1 else None
        )  # Or it keeps wine.
    is_used_to_it = low is not None and low < _FROST.point
    return (
        _FROST
        if seen.role in (Role.ROOM, Role.UNHEATED) and not is_used_to_it
        else None
    )
