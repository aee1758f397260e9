"""A made-up week of the living room's temperature, with one cold evening."""

from datetime import UTC, datetime, timedelta
import math

from .client import Client

SENSOR = "sensor.living_room_temperature"

# Degrees lost in each hour of yesterday evening, when a window stood open.
_CHILL = {17: 1.5, 18: 4.2, 19: 6.2, 20: 4.0, 21: 1.6, 22: 0.5}


async def record_week(api: Client, now: datetime) -> None:
    """Give the recorder hourly statistics, from which an alert's chart is drawn."""
    this_hour = now.astimezone(UTC).replace(minute=0, second=0, microsecond=0)
    hours = []
    for ago in range(8 * 24, 1, -1):
        start = (this_hour - timedelta(hours=ago)).astimezone(now.tzinfo)
        mean = 20.4 + 1.2 * math.cos((start.hour - 17) * math.tau / 24)
        if (now.date() - start.date()).days == 1:
            mean -= _CHILL.get(start.hour, 0)
        values = {"min": mean - 0.3, "mean": mean, "max": mean + 0.3}
        hours.append(
            {"start": start.isoformat()} | {k: round(v, 1) for k, v in values.items()}
        )
    await api.ws(
        "recorder/import_statistics",
        metadata={
            "statistic_id": SENSOR,
            "source": "recorder",
            "name": None,
            "unit_of_measurement": "°C",
            "unit_class": "temperature",
            "mean_type": 1,
            "has_sum": False,
        },
        stats=hours,
    )
