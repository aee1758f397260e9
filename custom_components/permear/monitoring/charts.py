"""The numbers behind an alert's chart: a value around that time, and what was usual before."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import batched, pairwise
from math import ceil

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN, UnitOfTime
from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util

from ..house.conditions import as_number, is_numeric
from ..house.recorder import Past, async_read
from ..house.roles import Usual
from .baseline import Baseline, habit_of, usual_range, whole_range
from .findings import Problem
from .incidents import Alert
from .recorded import ACTIVE_STATES

type Point = tuple[float, float | None]
"""A timestamp and the value, which is None while it was not known."""

_BEFORE = timedelta(hours=24)
_AFTER = timedelta(hours=3)
_HALF_HOUR = 1800
_MOST_STRETCHES = 100
_ABOUT_TIME_ON = (Problem.OPEN, Problem.UNUSUAL)


@dataclass(frozen=True, slots=True)
class Chart:
    """A line and a band. For what is on or open, the value is how long it has been so."""

    start: float
    end: float
    points: list[Point]
    band: tuple[float, float] | None
    unit: str
    is_duration: bool


def charted(hass: HomeAssistant, alert: Alert) -> State | None:
    """Return the entity whose past explains an alert, if one does."""
    if len(alert.things) != 1 or alert.problem.is_for_admins:
        return None
    state = hass.states.get(alert.things[0])
    fits = state and (is_numeric(state) or alert.problem in _ABOUT_TIME_ON)
    return state if fits else None


async def async_chart(
    hass: HomeAssistant, baseline: Baseline, alert: Alert, state: State
) -> Chart:
    """Read the day before an alert, and the hours after it."""
    now = dt_util.utcnow()
    start = (alert.time - _BEFORE).timestamp()
    end = min(now, (alert.ended or now) + _AFTER, alert.time + _BEFORE).timestamp()
    usual = await baseline.async_before(
        state.entity_id, dt_util.as_local(alert.time).date()
    )
    is_duration = not is_numeric(state)
    read = partial(_minutes_on if is_duration else _values, state, start, end)
    points = await async_read(hass, lambda past: _thinned([*read(past)]))
    if is_duration:
        habit = habit_of(usual)
        band = (0, habit / 60) if habit else None
        return Chart(start, end, points, band, UnitOfTime.MINUTES, is_duration)
    unit = state.attributes.get("unit_of_measurement") or ""
    return Chart(start, end, points, _band(alert, usual), unit, is_duration)


def _band(alert: Alert, usual: Usual) -> tuple[float, float] | None:
    """Return an ordinary day's range, unless the alert's own text names the whole week's."""
    is_named = alert.problem is Problem.UNUSUAL
    return whole_range(usual) if is_named else usual_range(usual)


def _stretches(
    state: State, start: float, end: float, past: Past
) -> Iterator[tuple[float, float, str]]:
    """Yield each recorded state, with when it began and ended."""
    rows = [(max(row[0], start), row[1]) for row in past.rows(state, start, end)]
    for (since, value), (until, _) in pairwise([*rows, (end, "")]):
        yield since, until, value


def _values(state: State, start: float, end: float, past: Past) -> Iterator[Point]:
    """Yield the readings. Hourly means stand in for those that were purged."""
    stretches = [*_stretches(state, start, end, past)]
    first = stretches[0][0] if stretches else end
    if first > start:
        for hour in past.hours(state.entity_id, start, first):
            if (middle := hour.start + _HALF_HOUR) < first:
                yield middle, hour.mean
    for since, until, value in stretches:
        yield since, as_number(value)
        yield until, as_number(value)


def _minutes_on(state: State, start: float, end: float, past: Past) -> Iterator[Point]:
    on_since: float | None = None
    for since, until, value in _stretches(state, start, end, past):
        if value in (STATE_UNAVAILABLE, STATE_UNKNOWN):
            yield since, None
            continue
        on_since = (on_since or since) if value in ACTIVE_STATES else None
        for moment in (since, until):
            yield moment, (moment - on_since) / 60 if on_since else 0


def _thinned(points: list[Point]) -> list[Point]:
    """Keep each stretch's ends, its extremes and one of its gaps, so that no peak is lost."""
    kept: list[Point] = []
    size = max(ceil(len(points) / _MOST_STRETCHES), 1)
    for stretch in batched(points, size, strict=False):
        known = [(v, at) for at, (_, v) in enumerate(stretch) if v is not None]
        gaps = [at for at, (_, value) in enumerate(stretch) if value is None]
        extremes = (min(known)[1], max(known)[1]) if known else ()
        kept += (
            stretch[at] for at in sorted({0, len(stretch) - 1, *extremes, *gaps[:1]})
        )
    return kept
