"""Devices that run on and on, sensors that have stopped, and values that somebody wanted watched."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from statistics import median

from ..actions.describe import Describer
from ..house.role_words import LIGHT, plain_words
from ..house.roles import Role
from .baseline import habit_of, whole_range
from .findings import Finding, Problem
from .look import Seen, Setting
from .recorded import ACTIVE_STATES

_HOUR = 3600
_DAYS_OF_USE = 3
_LONG_RUN = 8 * _HOUR
# Indoors one reading can stand still for most of a day, but not two together.
_ALL_STILL = timedelta(hours=8)
_ONE_STILL = timedelta(hours=24)
_LIVELY_RANGE = 0.5
_MEASURED = (Role.ROOM, Role.UNHEATED, Role.FREEZER, Role.FRIDGE, Role.OUTDOOR)


def check_running(
    seen: Seen, setting: Setting, describer: Describer
) -> Iterator[Finding]:
    """Yield the finding for something that is on far longer than it ever is."""
    if seen.state.state not in ACTIVE_STATES or seen.role not in (
        Role.ALWAYS_POWERED,
        Role.OFF_AT_WALL,
    ):
        return
    if seen.is_chosen and (usual := habit_of(seen.usual)):
        limit = max(3 * usual, usual + _HOUR)
    elif (
        seen.state.domain == "switch"
        and len(seen.usual.longest) >= _DAYS_OF_USE
        and not LIGHT.is_in(plain_words(seen.name))
    ):
        usual = max(seen.usual.longest)
        limit = max(4 * usual, _LONG_RUN)
    else:
        return
    seconds = (setting.now - seen.since).total_seconds()
    yield Finding(
        Problem.UNUSUAL,
        (seen.entity_id,),
        seen.name,
        lambda words: words(
            "found_duration",
            name=seen.name,
            state=describer.state(seen.entity_id, seen.state.state, words),
            duration=words.duration(seconds),
            usual=words.duration(usual),
        ),
        is_due=seconds > limit,
    )


def check_value(seen: Seen, describer: Describer) -> Iterator[Finding]:
    """Yield the finding for a value far outside its week, if someone asked and no role knows better."""
    span, value = whole_range(seen.usual), seen.value
    is_counter = str(seen.state.attributes.get("state_class")).startswith("total")
    if not (seen.is_chosen and seen.role is Role.ALWAYS_POWERED and span) or is_counter:
        return
    low, high = span
    if value is None or low <= value <= high:
        return
    yield Finding(
        Problem.UNUSUAL,
        (seen.entity_id,),
        seen.name,
        lambda words: words(
            "found_value",
            name=seen.name,
            state=describer.state(seen.entity_id, seen.state.state, words),
            low=f"{low:g}",
            high=f"{high:g}",
        ),
        is_due=max(low - value, value - high)
        > max(abs(low) / 4, abs(high) / 4, 1, (high - low) / 2),
        at_fault=(seen.entity_id,),
    )


def check_stuck(everything: list[Seen], setting: Setting) -> Iterator[Finding]:
    """Yield a finding for each device whose readings, which usually move, have all stopped."""
    devices: defaultdict[str, list[Seen]] = defaultdict(list)
    for seen in everything:
        if seen.kind in ("temperature", "humidity"):
            devices[seen.device].append(seen)
    for readings in devices.values():
        still = setting.now - max(seen.since for seen in readings)
        if still >= _ALL_STILL / 2 and any(map(_usually_moves, readings)):
            yield _stuck(readings, still)


def _usually_moves(seen: Seen) -> bool:
    days = [high - low for low, high in seen.usual.ranges]
    return (
        seen.role in _MEASURED
        and bool(days)
        and max(median(days), days[0]) >= _LIVELY_RANGE
    )


def _stuck(readings: list[Seen], still: timedelta) -> Finding:
    names = [seen.name for seen in readings]
    return Finding(
        Problem.STUCK,
        (readings[0].entity_id,),
        names[0],
        lambda words: words(
            "found_stuck",
            names=words.names(names),
            duration=words.duration(still.total_seconds()),
        ),
        is_due=still >= (_ALL_STILL if len(readings) > 1 else _ONE_STILL),
        at_fault=tuple(seen.entity_id for seen in readings),
    )
