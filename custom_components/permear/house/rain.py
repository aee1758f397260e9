"""Tells a rain sensor from a leak sensor, which have the same device class."""

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import entity_registry as er

from ..util.words import fold, split_words

_RAIN = frozenset(
    """rain raining rainfall precipitation regen regnet regensensor regenmelder
    niederschlag chuva chovendo precipitacao""".split()  # noqa: SIM905
)
_WEATHER = ("weather", "wetter", "meteo")
_LEAK = (
    "leak",
    "leck",
    "flood",
    "overflow",
    "uberlauf",
    "vazamento",
    "inunda",
    "alaga",
)
_PLAIN = frozenset(
    "sensor detector detected detection state status is it de da es erkannt zustand".split()  # noqa: SIM905
)
_WEATHER_CLASSES = frozenset(
    {
        "irradiance",
        "precipitation",
        "precipitation_intensity",
        "wind_direction",
        "wind_speed",
    }
)


def is_rain_sensor(hass: HomeAssistant, state: State) -> bool:
    """Tell whether a moisture sensor is surely for rain. In doubt, it is for leaks."""
    registry = er.async_get(hass)
    entry = registry.async_get(state.entity_id)
    own = [fold(word) for word in split_words(state.name)]
    given = f"{entry.original_name} {entry.translation_key}" if entry else ""
    words = {*own, *map(fold, split_words(given))}
    if any(part in word for word in words for part in _LEAK):
        return False
    siblings = (
        er.async_entries_for_device(registry, entry.device_id or "") if entry else []
    )
    is_at_a_station = any(part in word for word in words for part in _WEATHER) or any(
        other.original_device_class in _WEATHER_CLASSES for other in siblings
    )
    # "Rain shower" and "Rain barrel" may well be indoors.
    return not _RAIN.isdisjoint(words) and (
        is_at_a_station or set(own) <= _RAIN | _PLAIN
    )
