"""An alert's chart, from the real recorder."""

from datetime import timedelta

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.util import dt as dt_util
import pytest
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

PROBE, DOOR = "sensor.probe", "binary_sensor.front_door"


@pytest.fixture(autouse=True)
def house(recorder_mock):
    """Start the recorder before anything else, in place of the usual house."""


@pytest.fixture
def chart_for(connect):
    async def chart(user):
        send = await connect(user)
        reply = await send(
            "permear/call", operation="alert_chart", fields={"alert": "a1"}
        )
        return reply["result"]["chart"]

    return chart


async def test_a_value_against_the_days_before(bare_home, freezer, chart_for):
    home = bare_home
    for value in ("-20", "-17") * 6:
        home.put(PROBE, value, unit_of_measurement="°C")
        freezer.tick(timedelta(hours=8))
    for step in range(1500):
        home.put(PROBE, {700: "-40", 900: "unavailable"}.get(step, f"-18.{step % 7}"))
        freezer.tick(timedelta(seconds=1))
    await async_wait_recording_done(home.hass)
    await home.start()
    await home.call("monitor_set", home.bob, target=PROBE, above=-10)
    await home.change(PROBE, "-4")
    await home.cycle("prebriefing")
    freezer.tick(timedelta(minutes=1))
    assert (await home.status("alerts", home.bob))[0]["has_chart"]
    chart = await chart_for(home.bob)
    times, values = zip(*chart["points"], strict=True)
    assert (chart["band"], chart["unit"], values[-1]) == ([-20, -17], "°C", -4)
    assert {-40, None} < set(values)
    assert len(values) <= 500
    assert list(times) == sorted(times)

    await home.call("monitor_set", home.bob, target=PROBE, enabled=False)
    async_expose_entity(home.hass, "conversation", PROBE, False)
    assert "has_chart" not in (await home.status("alerts", home.bob))[0]
    assert await chart_for(home.bob) is None
    assert await chart_for(home.ann)


async def test_a_door_shows_how_long_it_was_open(bare_home, freezer, chart_for):
    home = bare_home
    freezer.move_to(dt_util.start_of_local_day() + timedelta(days=1, hours=12))
    home.put(DOOR, "off", device_class="door")
    for minutes in (2, 2, 2):
        home.put(DOOR, "on")
        freezer.tick(timedelta(minutes=minutes))
        home.put(DOOR, "off")
        freezer.tick(timedelta(days=1))
    await async_wait_recording_done(home.hass)
    await home.start()
    await home.change(DOOR, "on")
    freezer.tick(timedelta(minutes=90))
    await home.cycle("prebriefing")
    chart = await chart_for(home.bob)
    assert (chart["band"], chart["is_duration"]) == ([0, 2], True)
    assert (chart["points"][0][1], chart["points"][-1][1]) == (0, 90)
