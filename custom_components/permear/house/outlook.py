"""What lies ahead, from the home's calendars, to-do lists and weather."""

import asyncio
from dataclasses import dataclass
from datetime import date, datetime, timedelta
import logging
from typing import Any

from homeassistant.const import UnitOfTemperature
from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import TemperatureConverter

from ..const import DOMAIN
from .conditions import as_number, is_known
from .entities import Entities

_LOGGER = logging.getLogger(__name__)
_ANSWER_SECONDS = 10
_MOST_SOURCES = 20
_WEATHER_AHEAD = timedelta(hours=14)
_RAIN = frozenset({"rainy", "pouring", "lightning-rainy", "snowy-rainy", "hail"})
# The weather entity's feature for each kind of forecast, the most exact first.
_FORECASTS = ((2, "hourly"), (4, "twice_daily"), (1, "daily"))


@dataclass(frozen=True, slots=True)
class Appointment:
    """An event in a calendar. One that lasts all day has no start."""

    summary: str
    start: datetime | None


@dataclass(frozen=True, slots=True)
class Outlook:
    """One day's appointments and to-dos, and the weather of the coming hours."""

    appointments: list[Appointment]
    to_dos: list[str]
    frost: str | None
    """The lowest temperature, with its unit, if it will freeze."""
    is_rain_coming: bool


async def async_outlook(hass: HomeAssistant, entities: Entities, day: date) -> Outlook:
    """Ask what is exposed. A source that fails or hangs is left out."""

    def exposed(domain: str) -> list[State]:
        states = hass.states.async_all(domain)
        usable = (s for s in states if is_known(s) and entities.is_exposed(s.entity_id))
        return [s for s in usable if s.object_id != DOMAIN][:_MOST_SOURCES]

    start, end = (dt_util.start_of_local_day(day + timedelta(days=n)) for n in (0, 1))
    span = {"start_date_time": max(start, dt_util.now()), "end_date_time": end}
    events, items, (frost, is_rain_coming) = await asyncio.gather(
        _async_ask(hass, exposed("calendar"), "get_events", "events", span),
        _async_ask(
            hass, exposed("todo"), "get_items", "items", {"status": "needs_action"}
        ),
        _async_weather(hass),
    )
    return Outlook(
        [
            Appointment(
                event["summary"],
                _moment(event["start"]) if "T" in event["start"] else None,
            )
            for event in sorted(events, key=lambda event: _moment(event["start"]))
        ],
        [
            item["summary"]
            for item in items
            if item.get("due") and _moment(item["due"]) < end
        ],
        frost,
        is_rain_coming,
    )


async def _async_weather(hass: HomeAssistant) -> tuple[str | None, bool]:
    if (
        weather := next(filter(is_known, hass.states.async_all("weather")), None)
    ) is None:
        return None, False
    features = weather.attributes.get("supported_features", 0)
    kind = next((name for feature, name in _FORECASTS if features & feature), "daily")
    forecasts = await _async_ask(
        hass, [weather], "get_forecasts", "forecast", {"type": kind}
    )
    until = dt_util.utcnow() + _WEATHER_AHEAD
    coming = [
        forecast for forecast in forecasts if _moment(forecast["datetime"]) <= until
    ]
    lows = (as_number(f.get("templow", f.get("temperature"))) for f in coming)
    low = min((value for value in lows if value is not None), default=None)
    unit = weather.attributes.get("temperature_unit", UnitOfTemperature.CELSIUS)
    is_freezing = (
        low is not None
        and TemperatureConverter.convert(low, unit, UnitOfTemperature.CELSIUS) <= 0
    )
    conditions = {weather.state, *(forecast.get("condition") for forecast in coming)}
    return f"{low:g} {unit}" if is_freezing else None, not conditions.isdisjoint(_RAIN)


async def _async_ask(
    hass: HomeAssistant,
    sources: list[State],
    action: str,
    key: str,
    data: dict[str, Any],
) -> list[dict[str, Any]]:
    async def ask(source: State) -> Any:
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                response: Any = await hass.services.async_call(
                    source.domain,
                    action,
                    {"entity_id": source.entity_id, **data},
                    blocking=True,
                    return_response=True,
                )
            return response[source.entity_id][key] or []
        except Exception as err:  # noqa: BLE001  # Integrations raise whatever they like.
            _LOGGER.debug("%s did not answer: %s", source.entity_id, type(err).__name__)
            return []

    return [
        item for found in await asyncio.gather(*map(ask, sources)) for item in found
    ]


def _moment(text: str) -> datetime:
    return dt_util.as_local(datetime.fromisoformat(text))
