"""The first day is as good as the tenth, as the past comes from the recorder."""

from datetime import timedelta

from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import async_import_statistics
from homeassistant.util import dt as dt_util
import pytest
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)


@pytest.fixture(autouse=True)
def house(recorder_mock):
    """Start the recorder before anything else, in place of the usual house."""


async def test_statistics_tell_that_a_nameless_probe_is_in_a_freezer(bare_home):
    home, midnight = bare_home, dt_util.start_of_local_day()
    home.put("sensor.probe", "-5", device_class="temperature", unit_of_measurement="°C")
    about = {
        "statistic_id": "sensor.probe",
        "source": "recorder",
        "name": None,
        "unit_of_measurement": "°C",
        "unit_class": "temperature",
        "mean_type": StatisticMeanType.ARITHMETIC,
        "has_sum": False,
    }
    days = [
        {"start": midnight - timedelta(days=ago), "min": -20, "mean": -19, "max": -17}
        for ago in range(1, 6)
    ]
    async_import_statistics(home.hass, about, days)
    await async_wait_recording_done(home.hass)
    await home.start()
    await home.cycle("prebriefing")
    (probe,) = await home.status("monitors")
    assert (probe["role"], probe["role_reason"]) == (
        "freezer",
        "Going by its past week.",
    )
