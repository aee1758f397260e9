"""Repeats, from what a person or a model wrote."""

from calendar import monthrange
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice

from .moments import end_of, monthly_rule, named_days, place, read_moment, times_of_day
from .patterns import Request, read_pattern, rule_for
from .phrase import DAY, HOUR, MINUTE, Clock, Length, Phrase, Sun, UnclearTime
from .repeat import Repeat
from .rule import Rule

_MOST_COUNTED = 1000
_MOST_COUNTED_DAYS = 25 * 366
_FURTHEST_FROM_SUN = 6 * HOUR


def parse_repeat(text: str, at: str | None, now: datetime, sun: Sun) -> Repeat:
    """Read a repeat, from words or an RRULE. Its first run is `after(now)`.

    `at` gives the time of day, the first day or both; a day alone is 09:00. Hours and
    minutes with no `at` start one interval from now.
    """
    return _build(text, at, None, now, sun)


def change_repeat(
    repeat: Repeat, text: str | None, at: str | None, now: datetime, sun: Sun
) -> Repeat:
    """Change a repeat's days, its time or both. What is not said stays, as does its end."""
    return _build(text, at, repeat, now, sun)


def _build(
    text: str | None, at: str | None, old: Repeat | None, now: datetime, sun: Sun
) -> Repeat:
    when = read_moment(at) if at and at.strip() else None
    rule, request = _pattern(text, when, old)
    if when and when.repeats:  # The whole repeat was given twice.
        if rule_for(when) != rule:
            raise UnclearTime("ambiguous")
        when = _time_only(when)
    first = _one_first(when, request.first, request.pattern, now, sun)
    timed = _timed(request.pattern, first, rule, old, request.window is not None)
    if request.window:
        rule = _within(rule, *request.window)
        timed = Phrase(clocks=(request.window[0],))
    if rule.step:
        repeat = _start_ticking(rule, timed, first, now, sun)
    else:
        shift = request.pattern.shift or (first and first.shift) or Length()
        repeat = _at_times(rule, timed, shift, old)
        kept = old if old and not (first and first.has_day) else None
        if kept and not text:
            offset = repeat.day_offset + kept.day_offset - kept.is_overnight
            repeat = _on_day(replace(repeat, day_offset=offset), kept.first.date())
        else:
            repeat = _start_on_a_day(repeat, first, kept, now, sun)
    repeat = _ended(repeat, request, old, now, sun)
    if repeat.after(now, sun) is None:
        until = repeat.recurrence.until
        raise UnclearTime("past" if until and until < _wall(now, now) else "never")
    return repeat


def _wall(moment: datetime, now: datetime) -> datetime:
    return moment.astimezone(now.tzinfo).replace(tzinfo=None, microsecond=0, fold=0)


def _pattern(
    text: str | None, when: Phrase | None, old: Repeat | None
) -> tuple[Rule, Request]:
    """Return the rule that the text gives, or else the old one on the days in `when`."""
    if text:
        return read_pattern(text)
    if not old:
        raise UnclearTime
    rule = old.recurrence
    if when and (
        (rule.frequency == "WEEKLY" and when.weekdays)
        or (rule.frequency in ("MONTHLY", "YEARLY") and (when.monthdays or when.nth))
    ):
        months = () if when.month else rule.months
        rule = replace(rule, weekdays=(), monthdays=(), months=months, positions=())
    return rule, Request(Phrase())


def _time_only(said: Phrase) -> Phrase:
    shift = said.shift if said.shift and said.shift.seconds else None
    return Phrase(clocks=said.clocks, parts=said.parts, sun=said.sun, shift=shift)


def _one_first(
    when: Phrase | None, clause: Phrase | None, pattern: Phrase, now: datetime, sun: Sun
) -> Phrase | None:
    """Join `at` and "starting …", and turn "in an hour" into a day and a time."""
    if when and clause:
        if when.has_day or when.ahead or clause.has_time:
            raise UnclearTime("ambiguous")
        when = replace(clause, clocks=when.clocks, parts=when.parts, sun=when.sun)
    first = when or clause
    if first is None or not (first.now or first.ahead or first.utc_offset is not None):
        return first
    moment = _wall(place(first, now, sun), now)
    day = Phrase(days_ahead=(moment.date() - now.date()).days)
    if first.has_time and first.utc_offset is None:
        return replace(_time_only(first), days_ahead=day.days_ahead)
    if pattern.has_time and not first.has_time:
        return day
    seconds = moment.hour * HOUR + moment.minute * MINUTE + moment.second
    return replace(day, clocks=(Clock((seconds,), has_meridiem=True),))


def _timed(
    pattern: Phrase, first: Phrase | None, rule: Rule, old: Repeat | None, hours: bool
) -> Phrase | None:
    """Return the phrase that gives the time of day, or None if something else does."""
    said = [_time_only(it) for it in (pattern, first) if it and it.has_time]
    if len(said) == 2:
        one, other = said
        if not (one.clocks or one.sun):  # "every evening", at "seven"
            return replace(other, parts=other.parts or one.parts)
        if (one.sun, one.shift, _likeliest(one)) != (
            other.sun,
            other.shift,
            _likeliest(other),
        ):
            raise UnclearTime("ambiguous")
    if said:
        return said[0]
    if rule.step or rule.hours or hours or (old and not old.recurrence.step):
        return None
    if first is None:
        raise UnclearTime("no_time")
    return Phrase()


def _likeliest(timed: Phrase) -> list[float]:
    return [readings[0] for readings in times_of_day(timed)]


def _within(rule: Rule, opens: Clock, closes: Clock) -> Rule:
    """Keep an hourly or minutely rule to some hours of each day."""
    start = opens.readings[0]
    end = min((at for at in closes.readings if at > start), default=0)
    step = rule.step
    if not end or not step:
        raise UnclearTime("ambiguous")
    times = range(int(start), int(min(end, DAY - 1)) + 1, step)
    if not _is_grid(times):  # Every half hour: the end itself is left out.
        times = times[:-1]
    return _with_times(replace(rule, frequency="DAILY", interval=1), list(times))


def _is_grid(times: range | list[int]) -> bool:
    """Tell whether the times are the same minutes of some hours, as a rule needs."""
    hours, minutes = {at // HOUR for at in times}, {at % HOUR for at in times}
    return len(hours) * len(minutes) == len(times) == len(set(times))


def _with_times(rule: Rule, times: list[int]) -> Rule:
    if not _is_grid(times):
        raise UnclearTime("impossible")
    hours = tuple(sorted({at // HOUR for at in times}))
    minutes = tuple(sorted({at % HOUR // MINUTE for at in times}))
    return replace(rule, hours=hours, minutes=minutes)


def _start_ticking(
    rule: Rule, timed: Phrase | None, first: Phrase | None, now: datetime, sun: Sun
) -> Repeat:
    """Start an hourly or minutely rule."""
    if timed and (timed.sun or timed.parts) and not (first and first.has_time):
        raise UnclearTime("ambiguous")  # every hour in the evening
    if first and first.has_day:
        day = named_days(first, now.date())[0]
        start = datetime.combine(day, time(9))
        if timed and not timed.sun:
            start = _combine(day, _likeliest(timed)[0])
    elif timed:
        start = _wall(place(timed, now, sun), now)
    elif rule.minutes or rule.hours:
        start = _wall(now, now).replace(minute=0, second=0)
    else:
        start = _wall(now, now) + timedelta(seconds=rule.step)
    return Repeat(str(rule), start.isoformat())


def _combine(day: date, seconds: float) -> datetime:
    return datetime.combine(day, time()) + timedelta(seconds=int(seconds))


def _at_times(
    rule: Rule, timed: Phrase | None, shift: Length, old: Repeat | None
) -> Repeat:
    """Give a rule its times of day. The start's date is left for later."""
    if shift.months or (shift.seconds and not (timed and (timed.clocks or timed.sun))):
        raise UnclearTime("impossible")
    repeat = Repeat(str(rule), _combine(date.min, 0).isoformat(), day_offset=shift.days)
    if timed is None:
        if rule.hours or not old:
            return repeat
        was = old.recurrence
        rule = replace(rule, hours=was.hours, minutes=was.minutes)
        return replace(old, rule=str(rule), day_offset=shift.days + old.is_overnight)
    if old:
        rule = replace(rule, hours=(), minutes=())
    if timed.sun:
        if abs(shift.seconds) > _FURTHEST_FROM_SUN or rule.hours or rule.minutes:
            raise UnclearTime("impossible")
        offset = int(shift.seconds)
        return replace(repeat, rule=str(rule), sun_event=timed.sun, sun_offset=offset)
    times = [int(at + shift.seconds) for at in _nearest(timed, old)]
    if rule.hours and timed.has_time and times[0] // HOUR not in rule.hours:
        raise UnclearTime("ambiguous")
    if len(times) > 1:
        rule = _with_times(rule, [at % DAY for at in times])
    # "Fridays at midnight" runs on Saturdays.
    spill = times[0] // DAY if rule.weekdays or rule.monthdays else 0
    start = _combine(date.min, times[0] % DAY).isoformat()
    return Repeat(str(rule), start, day_offset=shift.days + spill)


def _nearest(timed: Phrase, old: Repeat | None) -> list[float]:
    """Return the times, where "make it eight" keeps an evening repeat in the evening."""
    times = times_of_day(timed)
    if old is None or old.sun_event or len(times) > 1:
        return _likeliest(timed)
    was = old.first.hour * HOUR
    return [min(times[0], key=lambda at: abs(at - was))]


def _on_day(repeat: Repeat, day: date) -> Repeat:
    start = datetime.combine(day, repeat.first.time()).isoformat()
    return replace(repeat, start=start)


def _start_on_a_day(
    repeat: Repeat,
    first: Phrase | None,
    old: Repeat | None,
    now: datetime,
    sun: Sun,
) -> Repeat:
    """Choose the start, and take from it what the rule leaves open."""
    rule, today = repeat.recurrence, now.date()
    said = first if first and first.has_day else Phrase()
    if said.has_day:
        day = _first_named_day(said, repeat, now, sun)
    else:
        daily = _on_day(replace(repeat, rule="FREQ=DAILY", day_offset=0), today)
        upcoming = (old or daily).after(now, sun)
        day = _wall(upcoming or now, now).date() if _is_open(rule) else today
        day = min(day, day - timedelta(days=repeat.day_offset))
    rule = _completed(rule, said, day)
    repeat = _on_day(replace(repeat, rule=str(rule)), day)
    if rule.interval == 1 or (said.has_day and day < today):
        return repeat
    # Intervals count from the first run: "every other Tuesday" starts on the next one.
    each = replace(repeat, rule=str(replace(rule, interval=1)))
    if (run := each.after(now - timedelta(seconds=1), sun)) is None:
        return repeat
    return _on_day(repeat, _wall(run, now).date() - timedelta(days=repeat.day_offset))


def _first_named_day(said: Phrase, repeat: Repeat, now: datetime, sun: Sun) -> date:
    """Return the day that the rule starts on, before any offset."""
    days = named_days(replace(said, shift=None), now.date())
    daily = replace(repeat, rule="FREQ=DAILY")
    for day in days[:-1]:  # "Tuesday 7 pm", said on a Tuesday
        run = _on_day(daily, day).after(now, sun)
        if run and _wall(run, now).date() == day + timedelta(days=repeat.day_offset):
            return day
    return days[-1]


def _is_open(rule: Rule) -> bool:
    """Tell whether a rule takes its day of the week or month from its start."""
    return rule.frequency != "DAILY" and not (rule.weekdays or rule.monthdays)


def _completed(rule: Rule, said: Phrase, day: date) -> Rule:
    if _is_open(rule) and rule.frequency == "WEEKLY":
        return replace(rule, weekdays=((day.weekday(), 0),))
    if _is_open(rule):
        named = monthly_rule(said if said.nth or said.monthdays else Phrase())
        months = rule.months or ((day.month,) if rule.frequency == "YEARLY" else ())
        rule = replace(
            rule,
            weekdays=named.weekdays,
            positions=named.positions,
            monthdays=named.monthdays or (() if named.weekdays else (day.day,)),
            months=months,
        )
    longest = max((monthrange(2000, month)[1] for month in rule.months), default=31)
    if rule.monthdays and min(rule.monthdays) > longest:
        raise UnclearTime("never")
    return rule


def _ended(
    repeat: Repeat, request: Request, old: Repeat | None, now: datetime, sun: Sun
) -> Repeat:
    """Write any end as UNTIL, so that finding the next run never means counting."""
    rule = repeat.recurrence
    ends = [rule.until] if rule.until else []
    if isinstance(request.end, Length):
        run = repeat.after(now, sun) or now
        begun = now if rule.step else run - timedelta(seconds=1)
        ends.append(_wall(begun, now) + request.end.on_calendar + request.end.on_clock)
    elif request.end:
        whole_day = not request.end.has_time
        end = end_of(request.end, now, sun) - timedelta(seconds=whole_day)
        ends.append(_wall(end, now))
    if rule.count:
        ends.append(_last_counted(repeat, rule.count, now, sun))
    until = min(ends, default=old.recurrence.until if old else None)
    return replace(repeat, rule=str(replace(rule, until=until, count=None)))


def _last_counted(repeat: Repeat, count: int, now: datetime, sun: Sun) -> datetime:
    """Return when the last of the next `count` runs is over."""
    run = repeat.after(now, sun)
    if run is None or count > _MOST_COUNTED:
        raise UnclearTime("impossible" if run else "never")
    first = _wall(run, now)
    for day in islice(repeat.days(first.date()), _MOST_COUNTED * 2):
        if (day - first.date()).days > _MOST_COUNTED_DAYS:
            break
        times = [_combine(day, at) for at in repeat.recurrence.times(repeat.first, day)]
        if len(times) == 1 and not repeat.recurrence.step:
            times = [_combine(day, DAY - 1)]  # so that the time can still be changed
        times = [at for at in times if at >= first]
        if count <= len(times):
            return times[count - 1]
        count -= len(times)
    raise UnclearTime("impossible")
