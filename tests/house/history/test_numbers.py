"""How cold, and how much energy."""

from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.home import refused
from tests.helpers.past import moment

CELSIUS = {"device_class": "temperature", "unit_of_measurement": "°C"}
ENERGY = {"device_class": "energy", "unit_of_measurement": "kWh"}
METER = ENERGY | {"state_class": "total_increasing"}


def hourly(*values, day="03-01"):
    return {f"{day} {hour:02}:00": value for hour, value in enumerate(values)}


async def test_the_mean_is_over_time_and_leaves_gaps_out(past):
    past.live("sensor.shed", hourly(10, 10, 10, -2, "unavailable", 8), **CELSIUS)
    past.at("03-01 06:00")
    answer = await past.ask("shed", period="today")
    assert [answer[key] for key in ("min", "max", "mean", "change")] == [
        -2,
        10,
        7.2,
        -2,
    ]
    assert (answer["unit"], answer["missing_seconds"]) == ("°C", 3600)


async def test_another_unit_is_converted(past):
    past.live("sensor.shed", {"03-01 00:00": 0}, **CELSIUS)
    past.live("sensor.shed", {"03-01 01:00": 50}, unit_of_measurement="°F")
    past.at("03-01 02:00")
    answer = await past.ask("shed")
    assert (answer["min"], answer["mean"], answer["unit"]) == (32, 41, "°F")


async def test_energy_from_power(past):
    watts = {"device_class": "power", "unit_of_measurement": "W"}
    past.live("sensor.kettle", hourly(0, 2000, 500, 0), **watts)
    past.at("03-02 09:00")
    answer = await past.ask("kettle", period="yesterday")
    assert (answer["energy_kwh"], answer["complete"]) == (2.5, True)


@pytest.mark.parametrize(
    ("readings", "used", "missing"),
    [
        ((100, 103, 1, 4), 7, None),
        ((100, 103, 102.5, 104), 4, None),
        ((100, "unavailable", "unavailable", 104), 4, None),
        ((100, 103, "unavailable", 2), 5, 3600),
        (("unavailable", 100, 103, 104), 4, 3600),
    ],
    ids=["reset", "wobble", "gap", "reset in a gap", "gap at the start"],
)
async def test_a_meter(past, readings, used, missing):
    past.live("sensor.meter", hourly(*readings), **METER)
    past.at("03-01 06:00")
    answer = await past.ask("meter", period="today")
    assert (answer["change"], answer.get("missing_seconds")) == (used, missing)


async def test_a_net_meter_may_fall_and_says_when_it_is_reset(past):
    net = ENERGY | {"state_class": "total"}
    past.live("sensor.net", hourly(10, 4, 6), last_reset="2027-02-01", **net)
    past.live("sensor.net", {"03-01 03:00": 7}, last_reset="2027-03-01")
    assert (await past.ask("net", period="today"))["change"] == -6 + 2 + 7


async def test_statistics_and_states_meet_without_a_seam(past, hass):
    assert await async_setup_component(hass, "sensor", {})
    readings = [(hour * 2) % 50 for hour in range(24 * 3)]
    for hour, reading in enumerate(readings):
        when = f"03-0{1 + hour // 24} {hour % 24:02}:20"
        past.live("sensor.meter", {when: reading}, **METER)
        past.live("sensor.shed", {when: reading}, state_class="measurement", **CELSIUS)
    past.at("03-03 23:50")
    asked = {"start": "2027-03-01 05:30", "end": "2027-03-03 23:30"}
    exact = [await past.ask(target, **asked) for target in ("meter", "shed")]
    assert (exact[0]["change"], exact[0]["complete"]) == (2 * (66 - 2), True)

    await past.compile("03-01 00:00", "03-03 22:00")
    for keep_days in (10, 1):
        await past.purge(keep_days)
        meter, shed = [await past.ask(t, **asked) for t in ("meter", "shed")]
        assert meter["min"] is None  # The statistics were used.
        assert meter["change"] == exact[0]["change"]
        assert (shed["min"], shed["max"]) == (0, 48)
        # Once the states are purged, the half hour at the start is gone.
        assert shed.get("missing_seconds") == (None if keep_days == 10 else 1800)
        assert shed["mean"] == pytest.approx(exact[1]["mean"], abs=0.15)


async def test_an_old_gap_does_not_put_its_energy_into_the_next_day(past):
    hours = [{"sum": n + 1, "state": 500 + n} for n in range(72)]
    hours[20:30] = [None] * 10
    await past.statistics("sensor.meter", "01-01 00:00", hours, "kWh", "energy")
    past.home.put("sensor.meter", "900", **METER)
    second = await past.ask("meter", period="2 January")
    assert (second["change"], second["complete"]) == (17, False)
    assert second["covers"]["start"] == "2027-01-02T07:00:00+01:00"
    whole = await past.ask("meter", start="2027-01-01", end="2027-01-03")
    assert (whole["change"], whole["complete"]) == (72, True)


async def test_statistics_that_fill_an_outage_are_not_believed(past):
    past.live("sensor.shed", {"03-01 00:00": 5}, **CELSIUS)
    await past.down("03-01 06:00", "03-01 18:00")
    hours = [{"min": v, "mean": v, "max": v} for v in [5] * 18 + [9] * 6]
    await past.statistics("sensor.shed", "03-01 00:00", hours, "°C", "temperature")
    await past.night("03-02 05:00")
    past.live("sensor.shed", {moment("04-01 00:00"): 6})
    await past.night("04-02 05:00")
    answer = await past.ask("shed", period="1 March")
    assert (answer["mean"], answer["missing_seconds"]) == (7, 12 * 3600)


async def test_the_weather_and_a_thermostat_know_how_cold_it_was(past):
    for when, degrees in hourly(4, -3, 2).items():
        past.live(
            "weather.home", {when: "cloudy"}, temperature=degrees, temperature_unit="°C"
        )
        past.live("climate.hall", {when: "heat"}, current_temperature=degrees + 18)
    past.at("03-01 03:00")
    outside = await past.ask("the weather", period="today")
    assert (outside["min"], outside["mean"], outside["unit"]) == (-3, 1, "°C")
    inside = (await past.ask("hall", period="today"))["temperature"]
    assert (inside["min"], inside["max"], inside["complete"]) == (15, 22, True)
    assert (await past.ask("weather.home", to="cloudy"))["seconds"] == 3 * 3600


async def test_a_range_is_refused_and_not_passed_over(past):
    past.live("sensor.shed", hourly(10, -2, 8), **CELSIUS)
    with refused("history_range_not_counted", "shed", "lowest"):
        await past.ask("shed", to="below 0")
    assert (await past.ask("shed", to="-2"))["seconds"] == 3600
