"""Finds what is left open, and what is far outside an entity's own week."""

import asyncio
from collections.abc import Iterable
from datetime import timedelta
from itertools import batched

from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util

from ..house.conditions import as_number, is_known
from ..house.entities import Entities
from ..house.places import area_of
from .baseline import ACTIVE_STATES, Baseline
from .findings import WINDOWS, Finding, Problem, is_open
from .observer import Observer
from .recorded import async_recorded_habits

_DOOR_SECONDS = 20 * 60
_LOCK_SECONDS = 30 * 60
_WINDOW_SECONDS = 2 * 3600
_AIRING_SECONDS = 10 * 60
_LEAVING = timedelta(minutes=5)
_MOST_LOOKED_UP = 50
_SMALLEST_ODD_STEP = {"temperature": 3.0, "humidity": 15.0}
_CLIMATE_ON = frozenset({"heat", "cool", "heat_cool", "auto"})


class Scan:
    """One scan of the monitored entities."""

    def __init__(
        self, hass: HomeAssistant, entities: Entities, baseline: Baseline
    ) -> None:
        self._hass = hass
        self._entities = entities
        self._baseline = baseline
        self._week = baseline.week()
        self._recorded: dict[str, float | None] = {}
        self._now = dt_util.utcnow()
        persons = hass.states.async_all("person")
        self._is_empty = bool(persons) and all(
            is_known(p) and p.state != "home" and self._now - p.last_changed >= _LEAVING
            for p in persons
        )
        self._heated_areas = {
            _area_id(hass, state.entity_id)
            for state in hass.states.async_all("climate")
            if state.state in _CLIMATE_ON
            and state.attributes.get("hvac_action") not in ("off", "idle")
            and entities.is_shared(state.entity_id)
        }

    async def async_findings(self, observers: Iterable[Observer]) -> list[Finding]:
        """Return what is odd, a few entities at a time."""
        observers = list(observers)
        unfamiliar = [
            o.state.entity_id
            for o in observers
            if o.state
            and is_open(o.state)
            and self._week.longest(o.state.entity_id) is None
        ]
        self._recorded = await async_recorded_habits(
            self._hass, unfamiliar[:_MOST_LOOKED_UP]
        )
        findings: list[Finding] = []
        for some in batched(observers, 100, strict=False):
            findings += filter(None, map(self._finding, some))
            await asyncio.sleep(0)
        return findings

    def _finding(self, observer: Observer) -> Finding | None:
        state = self._hass.states.get(entity_id := observer.monitor.entity_id)
        if not (
            state
            and is_known(state)
            and observer.monitor.monitor
            and self._entities.is_shared(entity_id)
        ):
            return None
        seconds = (self._now - observer.since).total_seconds()
        # A person's own condition says better than any guess. Only an admin's speaks for all.
        has_own = any(
            rule.alert
            and not rule.additional
            and (rule.condition.to in (None, state.state))
            for rule in observer.monitor.rules
        )
        if (value := as_number(state.state)) is not None:
            self._baseline.note_value(entity_id, value)
            return None if has_own else self._odd_value(state, value)
        if has_own:
            return None
        if is_open(state):
            return self._left_open(state, seconds)
        return (
            self._odd_duration(state, seconds) if state.state in ACTIVE_STATES else None
        )

    def _left_open(self, state: State, seconds: float) -> Finding:
        is_window = state.attributes.get("device_class") in WINDOWS
        is_lock = "lock" in (state.domain, state.attributes.get("device_class"))
        patience = (
            _LOCK_SECONDS
            if is_lock
            else _WINDOW_SECONDS
            if is_window
            else _DOOR_SECONDS
        )
        habit = 1.5 * (
            self._week.longest(state.entity_id)
            or self._recorded.get(state.entity_id)
            or 0
        )
        # A door that stands open for hours every day is no way in.
        is_way_in = is_lock or is_window or habit < _WINDOW_SECONDS
        why = None
        if self._is_empty and is_way_in and seconds >= _LEAVING.total_seconds():
            why = "nobody_home"
        elif (
            is_window
            and seconds >= _AIRING_SECONDS
            and self._is_heated(state.entity_id)
        ):
            why = "climate_on"
        name, key = (
            self._entities.name(state.entity_id),
            "found_unlocked" if is_lock else "found_open",
        )
        return Finding(
            Problem.OPEN,
            (state.entity_id,),
            name,
            lambda words: (
                words(key, name=name, duration=words.duration(seconds))
                + (f" {words(why)}" if why else "")
            ),
            is_due=why is not None or seconds >= max(patience, habit),
            is_pressing=why == "nobody_home",
        )

    def _is_heated(self, entity_id: str) -> bool:
        """Tell whether heating or cooling is on in its room, or in no room in particular."""
        area = _area_id(self._hass, entity_id)
        return bool(
            self._heated_areas if area is None else self._heated_areas & {area, None}
        )

    def _odd_value(self, state: State, value: float) -> Finding | None:
        kind, span = (
            state.attributes.get("device_class", ""),
            self._week.range(state.entity_id),
        )
        if (
            not span
            or kind == "battery"
            or str(state.attributes.get("state_class")).startswith("total")
        ):
            return None
        low, high = span
        step = _SMALLEST_ODD_STEP.get(kind, max(abs(low), abs(high), 4) / 4)
        if state.attributes.get("unit_of_measurement") == "°F":
            step *= 1.8
        if low <= value <= high:
            return None
        name, shown = self._described(state)
        return Finding(
            Problem.UNUSUAL,
            (state.entity_id,),
            name,
            lambda words: words(
                "found_value", name=name, state=shown, low=f"{low:g}", high=f"{high:g}"
            ),
            is_due=max(low - value, value - high) > max(step, (high - low) / 2),
        )

    def _odd_duration(self, state: State, seconds: float) -> Finding | None:
        if (usual := self._week.longest(state.entity_id)) is None:
            return None
        name, shown = self._described(state)
        return Finding(
            Problem.UNUSUAL,
            (state.entity_id,),
            name,
            lambda words: words(
                "found_duration",
                name=name,
                state=shown,
                duration=words.duration(seconds),
                usual=words.duration(usual),
            ),
            is_due=seconds > max(3 * usual, usual + 3600),
        )

    def _described(self, state: State) -> tuple[str, str]:
        return self._entities.name(state.entity_id), self._entities.shown_state(state)


def _area_id(hass: HomeAssistant, entity_id: str) -> str | None:
    return area.id if (area := area_of(hass, entity_id)) else None
