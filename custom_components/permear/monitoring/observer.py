"""Follows one monitored entity: its changes, its extremes and its conditions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import (
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util import dt as dt_util

from ..house.conditions import Condition, Watch, as_number, is_known
from ..house.entities import Entities
from ..memory.monitored import Monitor, Rule
from ..wording import Words
from .alerts import Alerts
from .changes import ChangeLog
from .findings import Finding, Problem, is_open
from .monitors import Monitors
from .usual import Usual

ACTIVE_STATES = frozenset({"on", "open", "unlocked", "playing", "cleaning"})
_PASSING_STATES = frozenset({"opening", "closing", "locking", "unlocking"})


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What every observer works with."""

    hass: HomeAssistant
    entities: Entities
    log: ChangeLog
    usual: Usual
    alerts: Alerts


def conditions_of(rule: Rule) -> Iterator[Condition]:
    """Yield each condition that meets a rule."""
    if rule.above is not None or rule.below is not None:
        yield Condition(
            above=rule.above, below=rule.below, for_seconds=rule.for_seconds
        )
    for state in rule.to:
        yield Condition(to=state, for_seconds=rule.for_seconds)


class Observer:
    """A gap in which the entity is unavailable changes nothing."""

    def __init__(self, around: Surroundings, monitor: Monitor) -> None:
        self.monitor = monitor
        self.state: State | None = None
        self.since: datetime = dt_util.utcnow()
        self._around = around
        self._before = ""
        hass, entity_id = around.hass, monitor.entity_id
        self._stops = [async_track_state_change_event(hass, entity_id, self._changed)]
        self._alerting = [
            (r, c) for r in monitor.rules if r.alert for c in conditions_of(r)
        ]
        self._observe(hass.states.get(entity_id))
        for rule in monitor.rules:
            for condition in conditions_of(rule):
                self._watch(rule, condition)

    @callback
    def async_stop(self) -> None:
        """Stop following."""
        for stop in self._stops:
            stop()

    def _watch(self, rule: Rule, condition: Condition) -> None:
        hass, met = self._around.hass, partial(self._met, rule, condition)
        # An alert is also owed for what was already so.
        since = self.since if rule.alert else None
        held = (dt_util.utcnow() - self.since).total_seconds()
        if (
            since
            and self.state
            and condition.holds(self.state)
            and held >= rule.for_seconds
        ):
            self._alert(rule, condition, self.state)
            since = None
        watch = Watch(hass, self.monitor.entity_id, condition, met, held_since=since)
        self._stops.append(watch.async_stop)

    @callback
    def _changed(self, event: Event[EventStateChangedData]) -> None:
        self._observe(event.data["new_state"])

    def _observe(self, state: State | None) -> None:
        if state is None or not is_known(state) or state.state in _PASSING_STATES:
            return
        old, self.state = self.state, state
        if old and old.state == state.state:
            return
        began, self.since, self._before = (
            self.since,
            state.last_changed,
            old.state if old else "",
        )
        self._end_alerts(state)
        if not self._around.entities.is_shared(state.entity_id):
            return
        value = as_number(state.state)
        if self.monitor.monitor and value is not None:
            self._around.usual.note_value(state.entity_id, value)
        elif self.monitor.monitor and self._before in ACTIVE_STATES:
            self._around.usual.note_duration(
                state.entity_id, (self.since - began).total_seconds()
            )
        if old:
            self._log(state, is_number=value is not None)

    def _log(self, state: State, *, is_number: bool) -> None:
        """Log a change once: in the words of a rule that fits, if there is one."""
        fitting = [
            rule
            for rule in self.monitor.rules
            if self._came_the_right_way(rule)
            and rule.above is rule.below is None
            and (
                not rule.to
                or (not rule.for_seconds and state.state.casefold() in rule.to)
            )
        ]
        if fitting or (self.monitor.monitor and not is_number):
            self._around.log.async_log(
                state, next((r.label for r in fitting if r.label), None)
            )

    def _met(self, rule: Rule, condition: Condition, state: State) -> None:
        if not self._around.entities.is_shared(
            state.entity_id
        ) or not self._came_the_right_way(rule):
            return
        if condition.for_seconds or condition.to is None:
            self._around.log.async_log(state, rule.label)
        if rule.alert:
            self._alert(rule, condition, state)

    def _came_the_right_way(self, rule: Rule) -> bool:
        return not rule.came_from or self._before.casefold() in rule.came_from

    def _alert(self, rule: Rule, condition: Condition, state: State) -> None:
        entities, now = self._around.entities, dt_util.utcnow()
        if not entities.is_shared(state.entity_id):
            return
        name, shown = entities.name(state.entity_id), entities.shown_state(state)

        def say(words: Words) -> str:
            what = condition.describe(words, name) if condition.to is None else name
            key = "found_critical" if rule.critical else "found_condition"
            return words(key, what=what, state=shown, time=words.when(now))

        self._around.alerts.async_raise(
            Finding(_problem(rule, condition), (state.entity_id,), name, say)
        )

    def _end_alerts(self, state: State) -> None:
        over = {_problem(r, c) for r, c in self._alerting}
        over -= {
            _problem(r, c) for r, c in self._alerting if c.holds(state) is not False
        }
        for problem in over if is_open(state) else (*over, Problem.OPEN):
            self._around.alerts.async_end(problem, state.entity_id)


def _problem(rule: Rule, condition: Condition) -> Problem:
    if rule.critical:
        return Problem.DANGER
    return Problem.THRESHOLD if condition.to is None else Problem.CONDITION


class Observers:
    """One observer for each entry. Those whose entry is unchanged keep their memory."""

    def __init__(
        self, entry: ConfigEntry, monitors: Monitors, around: Surroundings
    ) -> None:
        self.by_entity: dict[str, Observer] = {}
        self._entry = entry
        self._monitors = monitors
        self._around = around

    @callback
    def async_start(self) -> None:
        """Begin to follow the monitored entities."""
        self._monitors.listeners.append(self._async_follow)
        self._entry.async_on_unload(self._async_stop)
        self._async_follow()

    @callback
    def _async_follow(self) -> None:
        listed = self._monitors.listed
        for entity_id, observer in list(self.by_entity.items()):
            if listed.get(entity_id) != observer.monitor:
                self.by_entity.pop(entity_id).async_stop()
                if entity_id not in listed:
                    for problem in (Problem.CONDITION, Problem.THRESHOLD):
                        self._around.alerts.async_end(problem, entity_id)
        for entity_id in listed.keys() - self.by_entity.keys():
            self.by_entity[entity_id] = Observer(self._around, listed[entity_id])

    @callback
    def _async_stop(self) -> None:
        self._monitors.listeners.remove(self._async_follow)
        for observer in self.by_entity.values():
            observer.async_stop()
