"""A repeat as the triggers and conditions of an automation."""

from datetime import date, datetime, timedelta
from typing import Any

from homeassistant.const import WEEKDAYS
from homeassistant.util import dt as dt_util

from .phrase import DAY, HOUR, MINUTE, UnclearTime
from .repeat import Repeat
from .rule import Rule

type Config = dict[str, Any]

_LAST = (
    "((day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)).day"
)


def as_triggers(repeat: Repeat) -> tuple[list[Config], list[Config]]:
    """Return triggers and conditions that fire when a repeat does.

    In the hour of a clock change, Home Assistant's own rules for time triggers apply.
    """
    rule = repeat.recurrence
    if rule.positions or (rule.step and DAY % rule.step):
        raise UnclearTime("impossible")
    conditions: list[Config] = []
    if rule.weekdays and not any(nth for _, nth in rule.weekdays):
        days = sorted((day + repeat.day_offset) % 7 for day, _ in rule.weekdays)
        conditions.append({"condition": "time", "weekday": [WEEKDAYS[d] for d in days]})
    if tests := _day_tests(rule, repeat.first.date()) + _bounds(repeat):
        body = " and ".join(tests)
        offset = repeat.day_offset
        shift = f" + timedelta(days={-offset})" if offset else ""
        names = f"{{% set day = now().date(){shift} %}}" if "day" in body else ""
        names += f"{{% set last = {_LAST} %}}" if "last" in body else ""
        template = f"{names}{{{{ {body} }}}}"
        conditions.append({"condition": "template", "value_template": template})
    return [_trigger(repeat)], conditions


def _clock(seconds: float) -> str:
    whole = int(seconds)
    return f"{whole // HOUR:02}:{whole % HOUR // MINUTE:02}:{whole % MINUTE:02}"


def _trigger(repeat: Repeat) -> Config:
    rule, start = repeat.recurrence, repeat.first
    if repeat.sun_event:
        trigger = {"trigger": "sun", "event": repeat.sun_event}
        if offset := repeat.sun_offset:
            trigger["offset"] = ("-" if offset < 0 else "") + _clock(abs(offset))
        return trigger
    times = rule.times(start, start.date() + timedelta(days=1))
    if rule.step and not (rule.hours or rule.minutes):
        if rule.step == HOUR:
            return {"trigger": "time_pattern", "minutes": start.minute} | (
                {"seconds": start.second} if start.second else {}
            )
        if HOUR % rule.step == 0 and times[0] == 0:
            return {"trigger": "time_pattern", "minutes": f"/{rule.step // MINUTE}"}
    at = [_clock(seconds) for seconds in times]
    return {"trigger": "time", "at": at[0] if len(at) == 1 else at}


def _since(day: date) -> str:
    return f"(day - as_datetime('{day}').date()).days"


def _day_tests(rule: Rule, start: date) -> list[str]:
    periods = {
        "DAILY": _since(start),
        "WEEKLY": f"{_since(rule.week_of(start))} // 7",
        "MONTHLY": f"((day.year - {start.year}) * 12 + day.month - {start.month})",
        "YEARLY": f"(day.year - {start.year})",
    }
    tests = []
    if rule.interval > 1 and not rule.step:
        tests.append(f"{periods[rule.frequency]} % {rule.interval} == 0")
    if rule.months:
        tests.append(f"day.month in {list(rule.months)}")
    if rule.monthdays:
        days = (_monthday(day, clamp=not rule.weekdays) for day in rule.monthdays)
        tests.append(f"day.day in [{', '.join(days)}]")
    if numbered := [_numbered(day, nth) for day, nth in rule.weekdays if nth]:
        tests.append(f"({' or '.join(numbered)})")
    return tests


def _monthday(day: int, *, clamp: bool) -> str:
    if day < 0:
        return "last" if day == -1 else f"last - {-day - 1}"
    return f"min({day}, last)" if clamp and day > 28 else str(day)


def _numbered(weekday: int, nth: int) -> str:
    passed = "day.day - 1" if nth > 0 else "last - day.day"
    return f"day.weekday() == {weekday} and ({passed}) // 7 == {abs(nth) - 1}"


def _bounds(repeat: Repeat) -> list[str]:
    """Return tests for a start that is still ahead, and for an end."""
    rule, now = repeat.recurrence, dt_util.now().replace(tzinfo=None)
    tests = []
    if rule.step:
        if repeat.first - timedelta(seconds=rule.step) > now:
            tests.append(_compare(">=", repeat.first))
    elif repeat.first.date() + timedelta(days=repeat.day_offset) > now.date():
        tests.append(f"{_since(repeat.first.date())} >= 0")
    if rule.until:
        tests.append(_compare("<=", rule.until))
    return tests


def _compare(sign: str, wall: datetime) -> str:
    return f"now().strftime('%Y-%m-%d %H:%M') {sign} '{wall:%Y-%m-%d %H:%M}'"
