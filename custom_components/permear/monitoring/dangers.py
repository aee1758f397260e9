"""Smoke, gas, carbon monoxide, leaks and critical errors: told at once, in fixed words."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import EventStateChangedData, HomeAssistant, State, callback
from homeassistant.util import dt as dt_util

from ..house.entities import Entities
from .alerts import Alerts
from .error_log import ErrorLog, Errors
from .findings import Finding, Problem
from .roles import Roles


@callback
def async_watch_dangers(
    hass: HomeAssistant,
    entry: ConfigEntry,
    *,
    entities: Entities,
    roles: Roles,
    errors: ErrorLog,
    alerts: Alerts,
) -> None:
    """Watch every safety sensor, exposed or not, and those that are added later."""
    is_safety = roles.is_safety_sensor

    @callback
    def observe(entity_id: str, state: State | None) -> None:
        if state and state.state == "off":
            alerts.async_end(Problem.DANGER, entity_id)
        elif not (state and state.state == "on" and is_safety(state)):
            alerts.async_lose_sight((Problem.DANGER, entity_id, ""))
        else:
            name, key = (
                entities.name(state.entity_id),
                f"found_{state.attributes['device_class']}",
            )
            alerts.async_raise(
                Finding(
                    Problem.DANGER,
                    (state.entity_id,),
                    name,
                    lambda words: words(
                        key, name=name, time=words.when(state.last_changed)
                    ),
                )
            )

    @callback
    def concerns_safety(data: EventStateChangedData) -> bool:
        return any(map(is_safety, (data["new_state"], data["old_state"])))

    @callback
    def failed(found: Errors) -> None:
        source, text, now = found.source, found.text, dt_util.utcnow()
        alerts.async_raise(
            Finding(
                Problem.CRITICAL_ERROR,
                (source,),
                source,
                lambda words: words(
                    "found_critical_error",
                    source=source,
                    text=text,
                    time=words.when(now),
                ),
            )
        )
        alerts.async_end(Problem.CRITICAL_ERROR, source)

    entry.async_on_unload(errors.register_critical_listener(failed))
    entry.async_on_unload(
        hass.bus.async_listen(
            EVENT_STATE_CHANGED,
            callback(lambda e: observe(e.data["entity_id"], e.data["new_state"])),
            concerns_safety,
        )
    )
    for state in filter(is_safety, hass.states.async_all("binary_sensor")):
        observe(state.entity_id, state)
