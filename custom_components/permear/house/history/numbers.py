"""The past of a number: from hourly statistics where they will do, and else from its states."""

from collections.abc import Iterator
from dataclasses import dataclass, field
import math
from typing import NamedTuple

from homeassistant.const import UnitOfPower
from homeassistant.core import State
from homeassistant.util.unit_conversion import PowerConverter

from ..conditions import as_number, unit_converter
from ..recorder import Hour, Past, Row
from .coverage import Coverage, Span, stretches
from .days import DayFiles

_HOUR = 3600
# Up to this length every state is read, since an hour's statistics hide a short gap.
_SHORT = 49 * _HOUR
_METER_CLASSES = frozenset({"energy", "gas", "water"})
_TEMPERATURE = {"climate": "current_temperature", "weather": "temperature"}
# As in Home Assistant's statistics, a smaller fall is a wobble and no reset.
_RESET_BELOW = 0.9


class _Reading(NamedTuple):
    """A value, with the start of the cycle that a meter has counted it in."""

    value: float
    cycle: object = None


@dataclass(slots=True)
class Figures:
    """What a number did during a span."""

    lowest: float = math.inf
    highest: float = -math.inf
    change: float = 0
    coverage: Coverage = field(default_factory=Coverage)
    integral: float = 0
    """Each value times the seconds for which it held."""
    seconds: float = 0
    has_levels: bool = True
    """False if statistics stood in for a meter's readings, of which they keep few."""

    def take(self, low: float, high: float, mean: float, seconds: float) -> None:
        """Take in the values of some seconds."""
        self.lowest, self.highest = min(self.lowest, low), max(self.highest, high)
        self.integral += mean * seconds
        self.seconds += seconds

    def kilowatt_hours(self, unit: str) -> float:
        """Return the energy, for a power in some unit."""
        convert = PowerConverter.converter_factory(unit, UnitOfPower.KILO_WATT)
        return convert(self.integral) / _HOUR


def is_meter(state: State) -> bool:
    """Tell whether a sensor counts something up, so that its change is what was used."""
    if state_class := state.attributes.get("state_class"):
        return state_class in ("total", "total_increasing")
    return state.attributes.get("device_class") in _METER_CLASSES


def has_temperature(state: State) -> bool:
    """Tell whether an entity is a thermostat or a weather report, with the temperature on it."""
    return state.attributes.get(_TEMPERATURE.get(state.domain, "")) is not None


def figures_of(past: Past, days: DayFiles, state: State, span: Span) -> Figures:
    """Work out the figures of a number, or of an entity that has a temperature. This blocks."""
    down = _outages(past, days, span)
    meter = is_meter(state)
    hours = {
        hour.start: hour
        for hour in past.hours(
            state.entity_id, span.start - _HOUR, span.end + _HOUR, of_meter=meter
        )
        if (hour.change if meter else hour.mean) is not None
    }
    recorded = past.first_row(state.entity_id) or state.last_changed_timestamp
    broken = _hours_touched(down)

    def will_do(hour: Span) -> bool:
        """Tell whether an hour's states are purged, or could add little to its statistics."""
        return hour.start < recorded or (
            span.end - span.start > _SHORT
            and hour.start - _HOUR in hours
            and hour.end in hours
            and hour.start not in broken
        )

    wholes = (Span(start, start + _HOUR) for start in hours)
    chosen = [hour for hour in wholes if span.holds(hour) and will_do(hour)]
    rest = {p for p in span.without(chosen) if p.end > min(recorded, past.horizon)}
    summary = _Meter(state) if meter else _Gauge(state)
    for part in sorted([*chosen, *rest]):
        if part in rest:
            rows = past.rows(state, *part, with_attributes=True)
            summary.take_rows(part, rows, down)
        else:
            gaps = down if part.start in broken else []
            follows = part.start - _HOUR in hours
            summary.take_hour(part, hours[part.start], gaps, follows=follows)
    return summary.figures


def _outages(past: Past, days: DayFiles, span: Span) -> list[Span]:
    """Return when Home Assistant was down: as the recorder has it, and before that the files."""
    older = {g for day in days.during(span) for g in day.down if g.end < past.horizon}
    return sorted({*older, *(Span(*gap) for gap in past.down)})


def _hours_touched(spans: list[Span]) -> set[int]:
    return {
        hour * _HOUR
        for start, end in spans
        for hour in range(int(start // _HOUR), int(end // _HOUR) + 1)
    }


class _Gauge:
    """The running figures of a number that goes up and down, such as a temperature."""

    def __init__(self, state: State) -> None:
        self.figures = Figures()
        self._state = state
        self._last: _Reading | None = None

    def take_hour(
        self, span: Span, hour: Hour, down: list[Span], *, follows: bool
    ) -> None:
        mean = hour.mean or 0
        low = mean if hour.lowest is None else hour.lowest
        high = mean if hour.highest is None else hour.highest
        # After a restart, Home Assistant fills the outage with the last value it had.
        for part in span.without(down):
            self.figures.take(low, high, mean, part.end - part.start)
            self._take(part, _Reading(mean))

    def take_rows(self, span: Span, rows: list[Row], down: list[Span]) -> None:
        readings = list(self._readings(rows))
        for since, until, reading in stretches(readings, down, span.end):
            if reading:
                part, value = Span(max(since, span.start), until), reading.value
                if part.start < part.end or since >= span.start:
                    self.figures.take(value, value, value, part.end - part.start)
                self._take(Span(part.start, max(part)), reading)

    def _take(self, span: Span, reading: _Reading) -> None:
        if self._last and self.figures.coverage.seconds:
            self.figures.change += reading.value - self._last.value
        self.figures.coverage.add(*span)
        self._last = reading

    def _readings(self, rows: list[Row]) -> Iterator[tuple[float, _Reading | None]]:
        now = self._state.attributes
        unit, source = (
            now.get("unit_of_measurement"),
            _TEMPERATURE.get(self._state.domain),
        )
        for moment, text, attributes in rows:
            value = as_number(attributes.get(source) if source else text)
            then = attributes.get("unit_of_measurement", unit)
            if attributes.get("temperature_unit") != now.get("temperature_unit"):
                value = None
            if value is not None and then != unit:
                convert = unit_converter(self._state, then)
                value = convert(value) if convert else None
            cycle = attributes.get("last_reset")
            yield moment, None if value is None else _Reading(value, cycle)


class _Meter(_Gauge):
    """The running figures of a meter. It counts on through a gap, unless it is reset in it."""

    _has_cycle = False
    """True if the last reading is of a meter that says when it was reset."""

    def take_hour(
        self, span: Span, hour: Hour, down: list[Span], *, follows: bool
    ) -> None:
        figures = self.figures
        figures.has_levels = False
        if not (running := [*span.without(down)]):
            return
        # After a gap, an hour's change holds all that was used since the gap began.
        follows_gap = not (follows or hour.is_first) or any(
            gap.start < span.start <= gap.end for gap in down
        )
        reading = None if hour.reading is None else _Reading(hour.reading)
        if self._last or not follows_gap:
            figures.change += hour.change or 0
            was_reset = reading is not None and self._has_fallen(reading)
            self._cover(Span(span.start, running[-1].end), was_reset=was_reset)
        else:
            figures.coverage.end = span.end
        self._last, self._has_cycle = reading, False

    def _take(self, span: Span, reading: _Reading) -> None:
        last, was_reset = self._last, False
        state_class = self._state.attributes.get("state_class")
        may_fall = state_class == "total"
        if reading.value < 0 and state_class == "total_increasing":
            return
        if last:
            if self._has_cycle and reading.cycle is not None:
                was_reset = reading.cycle != last.cycle
            elif not may_fall:
                was_reset = self._has_fallen(reading)
            self.figures.change += reading.value - (0 if was_reset else last.value)
        self._cover(span, was_reset=was_reset)
        self._last = reading
        self._has_cycle = may_fall

    def _has_fallen(self, reading: _Reading) -> bool:
        return bool(self._last and 0 <= reading.value < self._last.value * _RESET_BELOW)

    def _cover(self, span: Span, *, was_reset: bool) -> None:
        coverage = self.figures.coverage
        is_bridged = self._last and coverage.end and not was_reset
        coverage.add(coverage.end if is_bridged else span.start, span.end)
