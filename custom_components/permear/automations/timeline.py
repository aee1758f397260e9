"""When triggers would have fired, and whether conditions held, on recorded states.

This follows Home Assistant's own triggers step by step. A test compares the two.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN, WEEKDAYS
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.event import process_state_match
from homeassistant.util import dt as dt_util
import probatio

from ..actions.steps import as_list
from ..house.recorder import Series
from .normalize import Config

type SunTimes = Callable[[str, date], datetime | None]

MATCH_KEYS = frozenset({"to", "from", "not_to", "not_from"})
_COMMON = frozenset({"trigger", "condition", "id", "alias", "variables"})
_TRIGGER_KEYS = {
    "state": MATCH_KEYS | {"entity_id", "for"},
    "numeric_state": {"entity_id", "above", "below", "for"},
    "time": {"at", "weekday"},
    "sun": {"event", "offset"},
}
_CONDITION_KEYS = {
    "state": {"entity_id", "state", "for", "match"},
    "numeric_state": {"entity_id", "above", "below"},
    "time": {"after", "before", "weekday"},
    "sun": {"after", "before", "after_offset", "before_offset"},
    "trigger": set(),
    **{kind: {"conditions", kind} for kind in ("and", "or", "not")},
}


class NotReplayableError(Exception):
    """An error for what a replay does not cover, where any count would be a guess."""


@dataclass(frozen=True, slots=True)
class Past:
    """A stretch of recorded time."""

    start: float
    end: float
    states: Mapping[str, Series]
    sun: SunTimes

    def runs(self, config: Config) -> list[float]:
        """Return the moments at which an automation would have started."""
        conditions = [self._test(condition) for condition in config["conditions"]]
        return sorted(
            moment
            for number, trigger in enumerate(config["triggers"])
            for moment in self._firings(trigger)
            if self.start < moment <= self.end
            and all(
                holds(moment, str(trigger.get("id", number))) for holds in conditions
            )
        )

    def _firings(self, trigger: Config) -> Iterator[float]:
        kind = _covered(trigger, trigger["trigger"], _TRIGGER_KEYS)
        if kind == "time":
            times = [_parsed(cv.time, at) for at in as_list(trigger["at"])]
            days = (day for day in self._days() if _is_on(day, trigger))
            yield from (
                moment
                for day in days
                for at in times
                for moment in _occurrences(day, at)
            )
        elif kind == "sun":
            offset = _parsed(cv.time_period, trigger.get("offset", 0))
            events = (self.sun(trigger["event"].lower(), day) for day in self._days())
            yield from ((event + offset).timestamp() for event in events if event)
        else:
            fire = _state_firings if kind == "state" else _numeric_firings
            held = _parsed(cv.time_period, trigger.get("for", 0)).total_seconds()
            for entity_id in as_list(trigger["entity_id"]):
                yield from fire(trigger, self.states[entity_id], held)

    def _days(self) -> Iterator[date]:
        first, last = _local(self.start).date(), _local(self.end).date()
        return (first + timedelta(days=n) for n in range(-1, (last - first).days + 2))

    def _test(self, condition: Any) -> Callable[[float, str], bool]:
        """Return a function of a moment and a trigger's id."""
        if not isinstance(condition, dict):
            raise NotReplayableError("template")
        kind = condition.get("condition") or next(
            iter(condition.keys() & {"and", "or", "not"}), None
        )
        kind = _covered(condition, kind, _CONDITION_KEYS)
        if kind == "trigger":
            return lambda _, trigger_id: (
                trigger_id in map(str, as_list(condition["id"]))
            )
        if kind == "time":
            after, before = (
                _parsed(cv.time, condition.get(k, d))
                for k, d in (("after", time.min), ("before", time.max))
            )
            return lambda moment, _: (
                _is_between(_local(moment), after, before)
                and _is_on(_local(moment), condition)
            )
        if kind == "sun":
            return lambda moment, _: self._sun_holds(condition, moment)
        if kind in ("state", "numeric_state"):
            tests = [
                self._entity_test(condition, i) for i in as_list(condition["entity_id"])
            ]
            combine = any if condition.get("match") == "any" else all
            return lambda moment, _: combine(test(moment) for test in tests)
        inner = [
            self._test(c)
            for c in as_list(condition.get("conditions") or condition.get(kind))
        ]
        combine = all if kind == "and" else any
        return lambda *when: combine(test(*when) for test in inner) != (kind == "not")

    def _entity_test(
        self, condition: Config, entity_id: str
    ) -> Callable[[float], bool]:
        series = self.states[entity_id]
        series = series[:1] + [
            now for before, now in pairwise(series) if now[1] != before[1]
        ]
        times = [moment for moment, _ in series]
        held = (
            _parsed(cv.time_period, condition["for"]).total_seconds()
            if "for" in condition
            else -1
        )
        wanted = as_list(condition.get("state"))
        if any(cv.INPUT_ENTITY_ID.match(state) for state in wanted):
            raise NotReplayableError("state")
        in_range = _range_test(condition)

        def holds(moment: float) -> bool:
            since, state = series[max(bisect_right(times, moment) - 1, 0)]
            return (
                (state in wanted and moment - since > held)
                if wanted
                else bool(in_range(state))
            )

        return holds

    def _sun_holds(self, condition: Config, moment: float) -> bool:
        limits: dict[str, float] = {}
        for side in condition.keys() & {"after", "before"}:
            if (
                event := self.sun(condition[side].lower(), _local(moment).date())
            ) is None:
                return False
            limits[side] = (
                event + _parsed(cv.time_period, condition.get(f"{side}_offset", 0))
            ).timestamp()
        if (condition.get("after"), condition.get("before")) == ("sunset", "sunrise"):
            return moment < limits["before"] or moment > limits["after"]
        return limits.get("after", moment) <= moment <= limits.get("before", moment)


def _state_firings(trigger: Config, series: Series, held: float) -> Iterator[float]:
    def matcher(key: str) -> Callable[[str | None], bool]:
        is_inverted = trigger.get(key) is None and trigger.get(f"not_{key}") is not None
        return process_state_match(
            trigger.get(f"not_{key}" if is_inverted else key), invert=is_inverted
        )

    is_from, is_to, is_any_update = (
        matcher("from"),
        matcher("to"),
        MATCH_KEYS.isdisjoint(trigger),
    )
    has_only_left = "from" in trigger and "to" not in trigger

    def ends_hold(key: str | None, new: str | None) -> bool:
        """Take `key` as the state that must last, or with only `from`, must not return."""
        return new is None or (new == key if has_only_left else new != key)

    waiting: dict[str | None, list[float]] = {}
    for (_, old), (moment, new) in pairwise(series):
        for key in [key for key in waiting if ends_hold(key, new)]:
            yield from (due for due in waiting.pop(key) if due <= moment)
        if is_from(old) and is_to(new) and (is_any_update or old != new):
            if held:
                waiting.setdefault(old if has_only_left else new, []).append(
                    moment + held
                )
            else:
                yield moment
    yield from (due for dues in waiting.values() for due in dues)


def _numeric_firings(trigger: Config, series: Series, held: float) -> Iterator[float]:
    in_range = _range_test(trigger)
    is_armed, due = in_range(series[0][1]) is False, None
    for moment, state in series[1:]:
        matches = in_range(state)
        if due is not None and (due <= moment or not matches):
            yield from [due] if due <= moment else ()
            due = None
        if matches is False:
            is_armed = True
        elif matches and is_armed:
            is_armed, due = False, moment + held
    yield from [due] if due is not None else ()


def _range_test(node: Config) -> Callable[[str | None], bool | None]:
    """Return a test that answers None for a state that is no number."""
    above, below = (
        _parsed(float, node.get(k, default))
        for k, default in (("above", "-inf"), ("below", "inf"))
    )

    def in_range(state: str | None) -> bool | None:
        if state in (STATE_UNAVAILABLE, STATE_UNKNOWN):
            return False
        try:
            return bool(above < float(state or "") < below)
        except ValueError:
            return None

    return in_range


def _occurrences(day: date, at: time) -> set[float]:
    """Return a local time's moments: none if a clock change skips it, two if it repeats."""
    both = (
        datetime.combine(day, at, dt_util.get_default_time_zone()).replace(fold=fold)
        for fold in (0, 1)
    )
    return {
        moment.timestamp() for moment in both if _local(moment.timestamp()).time() == at
    }


def _is_between(moment: datetime, after: time, before: time) -> bool:
    now = moment.time()
    return after <= now < before if after < before else not before <= now < after


def _is_on(day: date, node: Config) -> bool:
    return WEEKDAYS[day.weekday()] in as_list(node.get("weekday", WEEKDAYS))


def _local(moment: float) -> datetime:
    return dt_util.as_local(datetime.fromtimestamp(moment, UTC))


def _covered(node: Config, kind: Any, covered: Mapping[str, Any]) -> str:
    if not isinstance(kind, str) or kind not in covered:
        raise NotReplayableError(
            str(kind) if isinstance(kind, str) and "{" not in kind else "template"
        )
    if extra := node.keys() - _COMMON - covered[kind]:
        raise NotReplayableError(f"{kind} ({min(extra)})")
    return kind


def _parsed(parse: Callable[[Any], Any], value: Any) -> Any:
    """Read a fixed value. A template or an entity in its place cannot be replayed."""
    try:
        return parse(value)
    except (probatio.Invalid, TypeError, ValueError) as err:
        raise NotReplayableError(
            "template" if "{" in str(value) else str(value)
        ) from err
