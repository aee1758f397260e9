"""A look at the monitored entities, which hands each to the checks for its role."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
import re
from statistics import median

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_HOME, UnitOfTemperature
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import TemperatureConverter

from ..actions.describe import Describer
from ..const import (
    CONF_PREBRIEFING_END,
    CONF_PREBRIEFING_START,
    CONF_STILLNESS,
    DEFAULTS,
)
from ..house.conditions import as_number, is_known
from ..house.entities import Entities
from ..house.places import area_of
from ..house.roles import Role
from ..outbox.timing import QuietHours
from ..util.slices import in_slices
from .baseline import Baseline
from .climate import HEATING, Climate
from .discovery import is_monitored_by_default
from .findings import Finding, Problem
from .look import Seen, Setting, Spells, Thermostat
from .observer import Observer
from .oddities import check_running, check_stuck, check_value
from .openings import check_opening
from .roles import Roles
from .stillness import check_stillness

_LEAVING = timedelta(minutes=5)
_AT_A_TIME = 50
_CLIMATE_ON = frozenset({"heat", "cool", "heat_cool", "auto"})
_HOTTEST_ROOM = 30
_READING = re.compile(r"(?i)temperatur\w*|temp\b|humidity|\w*feucht\w*|umidade|\W")


class Scanner:
    """The looks at the house. From one to the next, it knows how long each thing has been so."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        entities: Entities,
        describer: Describer,
        baseline: Baseline,
        roles: Roles,
    ) -> None:
        options = DEFAULTS | entry.options
        self._hass = hass
        self._entities = entities
        self._describer = describer
        self._baseline = baseline
        self._roles = roles
        self._night = QuietHours.of(entry)
        self._after_hours = QuietHours(
            cv.time(options[CONF_PREBRIEFING_END]),
            cv.time(options[CONF_PREBRIEFING_START]),
        )
        self._minds_stillness = options[CONF_STILLNESS]
        self._spells = Spells()

    async def async_findings(self, observers: list[Observer]) -> list[Finding]:
        """Return what is wrong or may soon be, a few entities at a time."""
        observers = [o for o in observers if o.is_watched]
        await self._baseline.async_prepare(o.monitor.entity_id for o in observers)
        everything: list[Seen] = []
        async for some in in_slices(observers, _AT_A_TIME):
            everything += filter(None, map(self._seen, some))
        setting = self._setting(everything)
        climate = Climate(setting, self._spells, self._describer)
        findings: list[Finding] = []
        async for group in in_slices(everything, _AT_A_TIME):
            findings += (
                f for seen in group for f in self._check(seen, setting, climate)
            )
        thermometers = [
            s for s in everything if s.role is Role.ROOM and s.kind == "temperature"
        ]
        if rooms := thermometers or [*self._thermostats_as_rooms(everything)]:
            findings += climate.check_heating(rooms)
        else:  # With every thermometer away, nobody knows that it is over.
            findings.append(
                Finding(Problem.COLD, (HEATING,), "", lambda _: "", is_due=False)
            )
        findings += check_stuck(everything, setting)
        if self._minds_stillness:
            findings += check_stillness(self._hass, self._entities)
        self._spells.end_unconfirmed()
        return findings

    def _check(
        self, seen: Seen, setting: Setting, climate: Climate
    ) -> Iterator[Finding]:
        if (value := as_number(seen.state.state)) is not None:
            self._baseline.note_value(seen.entity_id, value)
        if not seen.has_own_condition:
            yield from check_opening(seen, setting)
            yield from climate.check(seen)
            yield from check_running(seen, setting, self._describer)
            yield from check_value(seen, self._describer)

    def _seen(self, observer: Observer) -> Seen | None:
        monitor = observer.monitor
        state = self._hass.states.get(entity_id := monitor.entity_id)
        if not (state and is_known(state) and self._entities.is_shared(entity_id)):
            return None
        entry, area = (
            er.async_get(self._hass).async_get(entity_id),
            area_of(self._hass, entity_id),
        )
        role, reason = self._roles.with_reason(state)
        return Seen(
            state=state,
            name=self._entities.name(entity_id),
            role=role,
            reason=reason,
            usual=self._baseline.of(entity_id),
            since=observer.since,
            area_id=area.id if area else None,
            # With no device, "Hall temperature" and "Hall humidity" are still one sensor.
            device=(entry and entry.device_id)
            or _READING.sub("", state.name)
            or entity_id,
            is_chosen=monitor.monitor and not is_monitored_by_default(state),
            has_own_condition=any(
                rule.alert
                and not rule.additional
                and rule.condition.to in (None, state.state)
                for rule in monitor.rules
            ),
        )

    def _setting(self, everything: list[Seen]) -> Setting:
        now, persons = dt_util.utcnow(), self._hass.states.async_all("person")
        outside = [
            value
            for seen in everything
            if seen.role is Role.OUTDOOR
            and seen.kind == "temperature"
            and (value := seen.value) is not None
        ]
        return Setting(
            now=now,
            is_empty=bool(persons)
            and all(
                is_known(p)
                and p.state != STATE_HOME
                and now - p.last_changed >= _LEAVING
                for p in persons
            ),
            is_night=self._night.is_now,
            is_after_hours=self._after_hours.is_now,
            outside=median(outside) if outside else None,
            thermostats=[
                self._thermostat(state)
                for state in self._hass.states.async_all("climate")
                if state.state in _CLIMATE_ON
                and self._entities.is_shared(state.entity_id)
            ],
        )

    def _thermostat(self, state: State) -> Thermostat:
        unit, area = (
            self._hass.config.units.temperature_unit,
            area_of(self._hass, state.entity_id),
        )
        wanted = as_number(
            state.attributes.get("target_temp_low")
            or state.attributes.get("temperature")
        )
        target = wanted and TemperatureConverter.convert(
            wanted, unit, UnitOfTemperature.CELSIUS
        )
        return Thermostat(
            state=state,
            area_id=area.id if area else None,
            # One that cools, or heats water, says nothing of how warm a room should be.
            target=target
            if state.state != "cool" and target and target <= _HOTTEST_ROOM
            else None,
            shown_target=f"{wanted or 0:g} {unit}",
        )

    def _thermostats_as_rooms(self, everything: list[Seen]) -> Iterator[Seen]:
        """Yield the thermostats' own readings, for a house with no other thermometer."""
        unit, now = self._hass.config.units.temperature_unit, dt_util.utcnow()
        for seen in everything:
            value = as_number(seen.state.attributes.get("current_temperature"))
            if seen.state.domain == "climate" and value is not None:
                reading = State(
                    seen.entity_id, f"{value:g}", {"unit_of_measurement": unit}
                )
                yield replace(seen, state=reading, since=now)
