"""For someone who lives alone: at home, and nothing has stirred all morning."""

from collections.abc import Iterator
from datetime import timedelta

from homeassistant.const import STATE_HOME, STATE_ON
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..house.conditions import is_known
from ..house.entities import Entities
from ..house.roles import DOORS
from .findings import Finding, Problem

_FROM, _BY = timedelta(hours=5), timedelta(hours=11)
_SIGNS_OF_LIFE = frozenset({"motion", "occupancy", "presence", *DOORS})


def check_stillness(hass: HomeAssistant, entities: Entities) -> Iterator[Finding]:
    """Yield the finding while no motion sensor or door has changed since yesterday's or today's dawn."""
    persons = [p for p in hass.states.async_all("person") if p.state == STATE_HOME]
    signs = [
        state
        for state in hass.states.async_all("binary_sensor")
        if state.attributes.get("device_class") in _SIGNS_OF_LIFE and is_known(state)
    ]
    if (
        len(persons) != 1
        or not signs
        or any(
            s.state == STATE_ON and s.attributes["device_class"] == "motion"
            for s in signs
        )
    ):
        return
    last = max(state.last_changed for state in (*signs, *persons))
    now = dt_util.now()
    # The latest morning that is over.
    midnight = dt_util.start_of_local_day((now - _BY).date())
    if last < midnight + _FROM:
        name = entities.name(persons[0].entity_id)
        yield Finding(
            Problem.STILLNESS,
            (persons[0].entity_id,),
            name,
            lambda words: words("found_stillness", name=name, time=words.when(last)),
            is_pressing=True,
        )
