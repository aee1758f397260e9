"""A repeat in words."""

from collections.abc import Iterable
from datetime import time, timedelta

from ..translations import Words
from .phrase import HOUR, MINUTE
from .repeat import Repeat
from .rule import Rule

_DAY_SETS = {(0, 1, 2, 3, 4): "repeat_weekdays", (5, 6): "repeat_weekends"}
_MOST_TIMES = 4


def describe_repeat(repeat: Repeat, words: Words) -> str:
    """Say a repeat: "every other Tuesday at 07:00"."""
    rule = repeat.recurrence
    said = [_days(rule, words), _times(repeat, words)]
    if (offset := repeat.day_offset) and not _at_midnight(repeat):
        way = "before" if offset < 0 else "after"
        length = _days_long(abs(offset), words)
        said[0] += ", " + words(f"repeat_days_{way}", length=length) + ","
    if rule.until:
        said.append(words("repeat_until", date=rule.until.date()))
    return " ".join(filter(None, said))


def _at_midnight(repeat: Repeat) -> bool:
    return repeat.is_overnight and repeat.first.time() == time()


def _days_long(count: int, words: Words) -> str:
    return words("repeat_one_day") if count == 1 else words("days", count=count)


def _listed(items: Iterable[object], words: Words) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} {words('and')} {last}" if most else last


def _days(rule: Rule, words: Words) -> str:
    unit = rule.frequency.lower()
    if rule.interval == 1:
        often = words(f"repeat_{unit}")
    else:
        often = words(f"repeat_{unit}_n", count=rule.interval)
    plain = tuple(day for day, nth in rule.weekdays if not nth)
    names = plain and _listed((words(f"repeat_day_{day}") for day in plain), words)
    said = [often]
    if plain and not rule.positions:
        each_week = unit in ("daily", "weekly") and rule.interval == 1
        if plain in _DAY_SETS:
            said = [*([] if each_week else said), words(_DAY_SETS[plain])]
        elif each_week:
            said = [words("repeat_each", days=names)]
        elif unit == "weekly" and rule.interval == 2:
            said = [words("repeat_each_other", days=names)]
        else:
            said.append(words("repeat_on", days=names))
    return " ".join(said + _days_of_month(rule, words))


def _days_of_month(rule: Rule, words: Words) -> list[str]:
    months = [words(f"repeat_month_{month}") for month in rule.months]
    if len(months) == len(rule.monthdays) == 1 and rule.monthdays[0] > 0:
        return [words("repeat_date", day=rule.monthdays[0], month=months[0])]
    days = [
        words("repeat_monthday", day=day)
        if day > 0
        else _nth(day, words("repeat_any_day"), words)
        for day in sorted(rule.monthdays, key=lambda day: day % 32)
    ]
    days += [
        _nth(nth, words(f"weekday_{day}"), words, feminine=day < 5)
        for day, nth in rule.weekdays
        if nth
    ]
    if rule.positions:
        plain = [day for day, _ in rule.weekdays]
        name = "/".join(days + [words(f"weekday_{day}") for day in plain])
        name = words("repeat_workday") if plain == [0, 1, 2, 3, 4] else name
        feminine = len(plain) == 1 and plain[0] < 5
        days = [_nth(nth, name, words, feminine=feminine) for nth in rule.positions]
    said = [_listed(days, words)] if days else []
    if months:
        said.append(words("repeat_in_months", months=_listed(months, words)))
    return said


def _nth(nth: int, day: str, words: Words, *, feminine: bool = False) -> str:
    """Say "on the first Monday". In Portuguese, Monday to Friday are feminine."""
    if nth == -1 or 1 <= nth <= 5:
        key = f"repeat_nth_{'last' if nth < 0 else nth}{'_f' if feminine else ''}"
        return words(key, day=day)
    return words(
        "repeat_nth" if nth > 0 else "repeat_nth_back", day=day, count=abs(nth)
    )


def _times(repeat: Repeat, words: Words) -> str:
    rule = repeat.recurrence
    if repeat.sun_event:
        way = "before" if repeat.sun_offset < 0 else "after"
        if not repeat.sun_offset:
            return words(f"repeat_{repeat.sun_event}")
        length = words.exact_duration(abs(repeat.sun_offset))
        return words(f"repeat_{way}_{repeat.sun_event}", length=length)
    if _at_midnight(repeat) and not rule.hours:
        return words("at_time", time="24:00")
    if rule.step and not (rule.hours or rule.minutes):
        return ""
    seconds = rule.times(repeat.first, repeat.first.date() + timedelta(days=1))
    times = [f"{at // HOUR:02.0f}:{at % HOUR // MINUTE:02.0f}" for at in seconds]
    if len(times) > _MOST_TIMES:
        return words("repeat_many", count=len(times), first=times[0], last=times[-1])
    return words("at_time", time=_listed(times, words)) if times else ""
