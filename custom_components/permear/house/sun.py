"""Sunrise and sunset at the home."""

from functools import partial

from homeassistant.core import HomeAssistant
from homeassistant.helpers.sun import get_astral_event_date

from ..util.spoken_time import Sun


def sun_of(hass: HomeAssistant) -> Sun:
    """Return the function that gives a sun event's time on a day."""
    return partial(get_astral_event_date, hass)
