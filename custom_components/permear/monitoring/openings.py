"""Doors, windows and locks that were left open, where that does harm."""

from collections.abc import Iterator

from ..house.roles import Reason, Role
from ..util.translations import Words
from .baseline import habit_of
from .findings import Finding, Problem, is_lock, is_open
from .look import Seen, Setting

_MINUTE = 60
_LEAVING = 5 * _MINUTE
_AT_NIGHT = 10 * _MINUTE
_AIRING = 20 * _MINUTE
_DOOR = 20 * _MINUTE
_LOCK = 30 * _MINUTE
_UNNAMED_DOOR = 45 * _MINUTE
_IN_THE_COLD = 120 * _MINUTE
_COLD_OUTSIDE = 8


def check_opening(seen: Seen, setting: Setting) -> Iterator[Finding]:
    """Yield the finding for a way into the house that is open. Inner doors have none."""
    if seen.role not in (Role.OUTER_DOOR, Role.WINDOW) or not is_open(seen.state):
        return
    seconds = (setting.now - seen.since).total_seconds()
    habit = 1.5 * (habit_of(seen.usual) or 0)
    # A door that is known only by always being shut may yet be an inner one.
    least = _UNNAMED_DOOR if seen.reason is Reason.HISTORY else 0
    why, is_pressing = None, False
    patience: float
    if setting.is_empty:
        why, patience, is_pressing = "nobody_home", _LEAVING, True
    elif seen.role is Role.WINDOW:
        why, patience = _window_patience(seen, setting, habit)
    elif setting.is_night:
        patience, is_pressing = _AT_NIGHT, True
    else:
        patience, is_pressing = (
            max(_LOCK if is_lock(seen.state) else _DOOR, habit),
            setting.is_after_hours,
        )

    def say(words: Words) -> str:
        key = "found_unlocked" if is_lock(seen.state) else "found_open"
        text = words(key, name=seen.name, duration=words.duration(seconds))
        return f"{text} {words(why)}" if why else text

    yield Finding(
        Problem.OPEN,
        (seen.entity_id,),
        seen.name,
        say,
        is_due=seconds >= max(patience, least),
        is_pressing=is_pressing,
    )


def _window_patience(
    seen: Seen, setting: Setting, habit: float
) -> tuple[str | None, float]:
    """Return why an open window matters while someone is home, and after how long."""
    areas = {
        thermostat.area_id
        for thermostat in setting.thermostats
        if thermostat.is_working
    }
    if areas if seen.area_id is None else areas & {seen.area_id, None}:
        return "climate_on", max(_AIRING, habit)
    if setting.outside is not None and setting.outside < _COLD_OUTSIDE:
        return "cold_outside", max(_IN_THE_COLD, habit)
    return None, float("inf")
