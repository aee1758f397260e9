"""Follows one monitored entity: its changes, its extremes and its conditions."""

from dataclasses import dataclass
from datetime import datetime, timedelta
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

from ..actions.describe import Describer
from ..house.conditions import PASSING_STATES, Condition, as_number, is_known
from ..house.entities import Entities
from ..house.watch import Watch
from ..util.translations import Words
from .alerts import Alerts
from .baseline import Baseline
from .changes import ChangeLog
from .findings import Finding, Problem, is_open
from .incidents import Key
from .monitors import Monitors
from .recorded import ACTIVE_STATES
from .roles import Roles
from .rules import Monitor, Rule


@dataclass(frozen=True, slots=True)
class ObserverParts:
    """What every observer works with."""

    hass: HomeAssistant
    entities: Entities
    describer: Describer
    log: ChangeLog
    baseline: Baseline
    alerts: Alerts
    roles: Roles


class Observer:
    """The follower of one entity. A gap in which it is unavailable ends only a critical alert."""

    def __init__(
        self,
        around: ObserverParts,
        monitor: Monitor,
        logged: tuple[object, datetime] | None = None,
    ) -> None:
        self.monitor = monitor
        self.state: State | None = None
        self.since: datetime = dt_util.utcnow()
        self._around = around
        # Only these have every change in the journal.
        self._logged = logged if self.is_watched else None
        hass, entity_id = around.hass, monitor.entity_id
        self._stops = [async_track_state_change_event(hass, entity_id, self._changed)]
        self.alerting = {
            _key(entity_id, rule, rule.condition): rule
            for rule in monitor.rules
            if rule.alert and not rule.condition.is_any_change
        }
        self._unseen: set[Key] = set()
        self._waiting: list[Rule] = []
        self._follow_dangers(None)  # What was told before this observer was made.
        self._observe(hass.states.get(entity_id))
        for rule in monitor.rules:
            if rule.condition.for_seconds and self.state is None:
                self._waiting.append(rule)  # Its time counts from the first real state.
            elif rule.alert or not _is_a_state(rule.condition):
                self._watch(rule)

    @property
    def is_watched(self) -> bool:
        """Tell whether its durations and values are checked. A plug's are, though it is only logged."""
        return self.monitor.monitor or self.monitor.entity_id.startswith("switch.")

    @callback
    def async_stop(self) -> None:
        """Stop following."""
        for stop in self._stops:
            stop()

    def _watch(self, rule: Rule) -> None:
        hass, condition, met = (
            self._around.hass,
            rule.condition,
            partial(self._met, rule),
        )
        # An alert is also owed for what was already so.
        since = self.since if rule.alert and not condition.came_from else None
        held = (dt_util.utcnow() - self.since).total_seconds()
        if (
            since
            and self.state
            and condition.holds(self.state)
            and held >= condition.for_seconds
        ):
            self._alert(rule, condition, self.state)
            since = None
        watch = Watch(hass, self.monitor.entity_id, condition, met, held_since=since)
        self._stops.append(watch.async_stop)

    @callback
    def _changed(self, event: Event[EventStateChangedData]) -> None:
        self._observe(event.data["new_state"])
        while self.state and self._waiting:
            self._watch(self._waiting.pop())

    def _follow_dangers(self, state: State | None) -> None:
        """Raise a critical condition again that holds after a gap: it may be a new one."""
        for key, rule in self.alerting.items():
            condition = rule.condition
            if not rule.critical:
                continue
            if (holds := condition.holds(state)) is None:
                if self._around.alerts.async_lose_sight(key):
                    self._unseen.add(key)
            elif state and key in self._unseen:
                self._unseen.remove(key)
                if holds:
                    self._alert(rule, condition, state)

    def _observe(self, state: State | None) -> None:
        self._follow_dangers(state)
        if state is None or not is_known(state) or state.state in PASSING_STATES:
            return
        old, self.state = self.state, state
        if old and old.state == state.state:
            return
        began = self.since
        self.since = state.last_changed if old else self._first_since(state)
        self._end_alerts(state)
        if not self._around.entities.is_shared(state.entity_id):
            return
        value = as_number(state.state)
        if self.monitor.monitor and value is not None:
            self._around.baseline.note_value(state.entity_id, value)
        elif self.is_watched and old and old.state in ACTIVE_STATES:
            self._around.baseline.note_duration(
                state.entity_id, (self.since - began).total_seconds()
            )
        if old:
            self._log(old, state, is_number=value is not None)

    def _first_since(self, state: State) -> datetime:
        """Return when a state really began: a restart gives every entity a new time."""
        if (
            self._logged
            and self._logged[0] == state.state
            and as_number(state.state) is None
        ):
            # Older entries have whole minutes, and nothing is to be told early.
            return min(state.last_changed, self._logged[1] + timedelta(minutes=1))
        return state.last_changed

    def _log(self, old: State, state: State, *, is_number: bool) -> None:
        """Log a change once: in the words of a rule that fits, if there is one."""
        fitting = [
            rule
            for rule in self.monitor.rules
            if _is_a_state(rule.condition) and rule.condition.begins(old, state)
        ]
        if fitting or (self.monitor.monitor and not is_number):
            self._around.log.async_log(
                state, next((r.label for r in fitting if r.label), None)
            )

    def _met(self, rule: Rule, state: State) -> None:
        if not self._around.entities.is_shared(state.entity_id):
            return
        if not _is_a_state(rule.condition):
            self._around.log.async_log(state, rule.label)
        if rule.alert and rule.condition.is_any_change:  # It is over at once.
            self._alert(rule, change := Condition(to=state.state), state)
            self._around.alerts.async_end(*_key(state.entity_id, rule, change))
        elif rule.alert:
            self._alert(rule, rule.condition, state)

    def _alert(self, rule: Rule, condition: Condition, state: State) -> None:
        entities, now = self._around.entities, dt_util.utcnow()
        if not entities.is_shared(state.entity_id):
            return
        if self._around.roles.is_safety_sensor(state) and condition == Condition(
            to="on"
        ):
            return  # That has been told already.
        name, describer = entities.name(state.entity_id), self._around.describer

        def say(words: Words) -> str:
            what, value = name, state.attributes.get("event_type", state.state)
            if condition.to is None:
                what = describer.condition(state.entity_id, condition, words)
            shown = describer.state(state.entity_id, str(value), words)
            key = "found_critical" if rule.critical else "found_condition"
            return words(key, what=what, state=shown, time=words.when(now))

        problem, thing, which = _key(state.entity_id, rule, condition)
        owners = {
            other.owner
            for other in self.monitor.rules
            if other.owner and other.alerts_like(rule)
        }
        self._around.alerts.async_raise(
            Finding(
                problem,
                (thing,),
                name,
                say,
                condition=which,
                owners=tuple(sorted(owners)),
            )
        )

    def _end_alerts(self, state: State) -> None:
        for key, rule in self.alerting.items():
            if rule.condition.holds(state) is False:
                self._around.alerts.async_end(*key)
        if not is_open(state):
            self._around.alerts.async_end(Problem.OPEN, state.entity_id)


def _is_a_state(condition: Condition) -> bool:
    """Tell whether a condition is met by the change itself, with no range or wait."""
    return condition.above is condition.below is None and not condition.for_seconds


def _key(entity_id: str, rule: Rule, condition: Condition) -> Key:
    """Return what a condition's alerts are known by."""
    problem = Problem.THRESHOLD if condition.to is None else Problem.CONDITION
    which = (
        f"{condition.to} {condition.above} {condition.below} {condition.for_seconds}"
    )
    return Problem.DANGER if rule.critical else problem, entity_id, which


class Observers:
    """The observers, one for each entry. Those whose entry is unchanged keep their memory."""

    def __init__(
        self, entry: ConfigEntry, monitors: Monitors, around: ObserverParts
    ) -> None:
        self.by_entity: dict[str, Observer] = {}
        self._entry = entry
        self._monitors = monitors
        self._around = around
        self._logged: dict[str, tuple[object, datetime]] = {}

    @callback
    def async_start(self) -> None:
        """Begin to follow the monitored entities."""
        self._logged = self._around.log.last_changes()
        self._entry.async_on_unload(
            self._monitors.register_listener(self._async_follow)
        )
        self._entry.async_on_unload(self._async_stop)
        self._async_follow()

    @callback
    def _async_follow(self) -> None:
        listed = self._monitors.listed
        for entity_id, observer in list(self.by_entity.items()):
            if listed.get(entity_id) != observer.monitor:
                self.by_entity.pop(entity_id).async_stop()
        for entity_id in listed.keys() - self.by_entity.keys():
            self.by_entity[entity_id] = Observer(
                self._around, listed[entity_id], self._logged.pop(entity_id, None)
            )
        if self._monitors.is_read:
            self._logged = {}
            self._around.alerts.async_end_conditions(
                but={key for o in self.by_entity.values() for key in o.alerting}
            )

    @callback
    def _async_stop(self) -> None:
        for observer in self.by_entity.values():
            observer.async_stop()
