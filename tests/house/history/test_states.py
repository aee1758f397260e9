"""How often, how long and when last."""

from pathlib import Path

from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.clock import Clock
from tests.helpers.home import refused
from tests.helpers.past import Past, moment

HOUR = 3600


def figures(answer):
    return answer["count"], answer["seconds"], answer["complete"]


def totals_folder(home):
    return Path(home.hass.config.path(".storage/permear/totals"))


async def test_a_night_is_split_at_midnight(past):
    past.live(
        "light.porch", {"03-01 00:00": "off", "03-01 22:00": "on", "03-02 01:30": "off"}
    )
    past.at("03-02 12:00")
    assert await past.ask("porch", period="yesterday") == {
        "entity_id": "light.porch",
        "name": "porch",
        "state": "on",
        "count": 1,
        "seconds": 2 * HOUR,
        "duration": "2 h 0 min",
        "last": "2027-03-01T22:00:00+01:00",
        "period": (
            day := {
                "start": "2027-03-01T00:00:00+01:00",
                "end": "2027-03-02T00:00:00+01:00",
            }
        ),
        "covers": day,
        "complete": True,
    }
    assert figures(await past.ask("porch", period="today")) == (0, 1.5 * HOUR, True)


@pytest.mark.parametrize(("day", "hours"), [("03-28", 23), ("10-31", 25)])
async def test_a_day_on_which_the_clocks_change(past, day, hours):
    past.live("switch.pump", {"03-01 00:00": "on"})
    past.at(moment(f"{day} 12:00").replace(day=1, month=int(day[:2]) + 1))
    answer = await past.ask("pump", start=f"2027-{day}", end=f"2027-{day}")
    assert figures(answer) == (0, hours * HOUR, True)


async def test_a_dropout_is_neither_time_on_nor_a_switching(past):
    states = ["off", "on", "unavailable", "on", "off", "unknown", "on", "off"]
    past.live("fan.loft", {f"03-01 0{n}:00": state for n, state in enumerate(states)})
    past.at("03-02 12:00")
    answer = await past.ask("loft", period="yesterday")
    assert figures(answer) == (2, 3 * HOUR, False)
    assert answer["missing_seconds"] == 2 * HOUR
    assert "no data for 2 hours" in answer["note"]


@pytest.mark.parametrize(("power_cut", "hours"), [(False, 4), (True, 3)])
async def test_time_without_home_assistant_is_missing(past, power_cut, hours):
    past.live("light.porch", {"03-01 00:00": "off", "03-01 08:00": "on"})
    past.live("sensor.last_sign", {"03-01 09:00": 1})
    await past.down("03-01 10:00", "03-01 22:00", power_cut=power_cut)
    for now in ("03-02 12:00", "03-20 12:00"):
        await past.night(now)
        answer = await past.ask("porch", period="1 March")
        assert figures(answer) == (1, hours * HOUR, False)
        assert answer["missing_seconds"] == (16 - hours) * HOUR


async def test_march_has_an_answer_in_may(past, hass, freezer):
    clock = Clock(hass, freezer)
    past.live("vacuum.robbie", {"02-28 23:30": "docked"})
    past.live("light.hidden", {"02-28 23:30": "on"}, exposed=False)
    past.live("person.cy", {"02-28 23:30": "home"})
    for day in range(2, 31, 7):
        await clock.until(moment(f"03-{day:02} 09:00"))
        past.home.put("vacuum.robbie", "cleaning")
        await clock.tick(minutes=40)
        past.home.put("vacuum.robbie", "docked")
    await clock.until(moment("04-02 09:00"))
    await past.night("05-10 09:00")

    answer = await past.ask("the vacuum", period="in March")
    assert figures(answer) == (5, 5 * 40 * 60, True)
    assert (await past.ask("Robbie"))["last"] == "2027-03-30T09:00:00+02:00"
    part = await past.ask("Robbie", start="2027-03-09 08:00", end="2027-03-09 12:00")
    assert (*figures(part), part["covers"]) == (None, None, False, None)
    quiet = await past.ask("Robbie", start="2027-03-10 08:00", end="2027-03-10 12:00")
    assert figures(quiet) == (0, 0, True)

    saved = "".join(file.read_text() for file in totals_folder(past.home).glob("*/*"))
    assert "hidden" not in saved
    assert "person" not in saved


async def test_a_day_is_written_once(past):
    past.live("light.porch", {"03-01 00:00": "off", "03-01 08:00": "on"})
    await past.night("03-02 05:00")
    (file,) = totals_folder(past.home).glob("*/2027-03-*")
    written = file.stat()
    await past.night("03-03 05:00")
    assert file.stat().st_ino == written.st_ino
    assert written.st_size < 150


async def test_the_first_change_in_weeks_is_counted(past):
    past.live("switch.heater", {"03-01 00:00": "off"})
    past.live("sensor.busy", {"03-19 00:00": 1})
    await past.night("03-20 05:00")
    await past.night("03-21 05:00")
    past.live("switch.heater", {"03-21 10:00": "on"})
    past.at("03-21 11:00")
    assert figures(await past.ask("heater", period="today")) == (1, HOUR, True)


async def test_a_period_from_before_the_data_is_partial(past):
    past.live("light.porch", {"03-10 00:00": "off", "03-10 08:00": "on"})
    past.at("03-10 09:00")
    answer = await past.ask("porch", period="this month")
    assert figures(answer) == (1, HOUR, False)
    assert answer["covers"]["start"] == "2027-03-10T00:00:00+01:00"
    nothing = await past.ask("porch", period="in January")
    assert figures(nothing) == (None, None, False)
    assert "not known" in nothing["note"]


async def test_totals_follow_a_rename_and_outlive_a_damaged_file(past, hass):
    registry = er.async_get(hass)
    registry.async_get_or_create("light", "test", "1", suggested_object_id="old")
    past.live("light.old", {"03-01 00:00": "on", "03-04 00:00": "off"})
    await past.night("03-05 05:00")
    await past.night("04-05 05:00")
    registry.async_update_entity("light.old", new_entity_id="light.new")
    past.home.put("light.new", "off")
    (totals_folder(past.home) / "2027/2027-03-02.txt").write_text('{"day":')
    answer = await past.ask("light.new", start="2027-03-01", end="2027-03-03")
    assert figures(answer) == (0, 48 * HOUR, False)


async def test_the_heating_is_on_while_it_heats(past):
    modes = {"hvac_modes": ["off", "heat"]}
    for hour, mode, action in (
        (0, "off", "off"),
        (6, "heat", "heating"),
        (8, "heat", "idle"),
        (17, "heat", "heating"),
        (18, "off", "off"),
    ):
        when = f"03-01 {hour:02}:00"
        past.live("climate.hall", {when: mode}, hvac_action=action, **modes)
        past.live("climate.plain", {when: mode}, exposed=False, **modes)
    for now in ("03-02 12:00", "03-20 12:00"):
        for to, count, hours in ((None, 2, 3), ("heating", 2, 3), ("heat", 1, 12)):
            past.at(now)
            answer = await past.ask("the heating", period="1 March", to=to)
            assert figures(answer) == (count, hours * HOUR, True)
        if now == "03-02 12:00":
            plain = await past.ask("climate.plain", period="1 March", to="heating")
            assert (plain["state"], plain["seconds"]) == ("heat", 12 * HOUR)
        await past.night(now)
        await past.night("03-20 12:00")


async def test_states_as_people_say_them(past, hass):
    assert await async_setup_component(hass, "binary_sensor", {})
    door = {"03-01 00:00": "off", "03-01 01:00": "on", "03-01 02:00": "off"}
    past.live("binary_sensor.door", door, device_class="door")
    tv = ["off", "playing", "paused", "playing", "standby"]
    past.live("media_player.tv", {f"03-01 0{n}:00": s for n, s in enumerate(tv)})
    past.live("sensor.washer", {"03-01 00:00": "idle"}, options=["idle", "spinning"])
    past.at("03-01 06:00")
    assert figures(await past.ask("door", to="Open")) == (1, HOUR, True)
    assert figures(await past.ask("tv")) == (1, 3 * HOUR, True)
    assert figures(await past.ask("tv", to="playing")) == (2, 2 * HOUR, True)
    with refused("state_impossible", "off, on"):
        await past.ask("door", to="ajar")
    with refused("history_state_missing", "idle, spinning"):
        await past.ask("washer")
    with refused("history_period_empty"):
        await past.ask("door", start="2027-03-01", end="2027-02-01")
    with refused("period_invalid"):
        await past.ask("door", period="when pigs flew")


async def test_a_doorbell_rings_but_not_when_it_is_restored(past):
    first, second = (moment(f"03-01 {hour}:00").isoformat() for hour in (10, 11))
    states = ["unknown", first, second, "unavailable", second]
    past.live("event.bell", {f"03-01 {9 + n:02}:00": s for n, s in enumerate(states)})
    answer = await past.ask("bell", period="today")
    assert (answer["count"], answer["last"]) == (2, "2027-03-01T11:00:00+01:00")


async def test_why_reaches_as_far_back_as_the_recorder(past, hass):
    assert await async_setup_component(hass, "logbook", {})
    past.live("light.porch", {"03-01 00:00": "off"})
    past.at("03-01 20:00")
    hass.states.async_set("automation.dusk", "on", {"friendly_name": "Dusk"})
    context = Context()
    about = {"entity_id": "automation.dusk", "name": "Dusk"}
    assert await async_setup_component(hass, "automation", {})
    hass.bus.async_fire("automation_triggered", about, context=context)
    past.at("03-01 20:05")
    hass.states.async_set("light.porch", "on", context=context)
    past.live("light.porch", {"03-01 23:00": "off"})
    await past.night("03-09 12:00")
    changes = (await past.home.call("entity_inspect", target="porch"))["changes"]
    assert (changes[1]["state"], changes[1]["by"]) == ("on", "Dusk")
    answer = await past.ask("porch", period="1 March")
    assert (answer["cause"], answer["by"]) == ("automation", "Dusk")


async def test_the_first_start_saves_all_that_the_recorder_has(bare_home, freezer):
    past = Past(bare_home, freezer)
    past.live("light.porch", {"02-28 23:30": "off"})
    for day in range(1, 32):
        evening = {f"03-{day:02} 20:00": "on", f"03-{day:02} 21:00": "off"}
        past.live("light.porch", evening)
    past.at("04-01 12:00")
    await bare_home.start()
    past.at("05-01 12:00")
    await past.purge()
    assert figures(await past.ask("porch", period="March")) == (31, 31 * HOUR, True)


async def test_a_day_that_cannot_be_written_is_saved_the_next_night(past, caplog):
    past.live("light.porch", {"03-01 00:00": "off", "03-01 23:00": "on"})
    totals_folder(past.home).parent.mkdir(parents=True, exist_ok=True)
    totals_folder(past.home).write_text("in the way")
    await past.night("03-02 05:00")
    assert "Cannot save the daily totals" in caplog.text
    totals_folder(past.home).unlink()
    await past.night("03-03 05:00")
    await past.night("04-03 05:00")
    assert figures(await past.ask("porch", period="1 March")) == (1, HOUR, True)


@pytest.mark.parametrize(("features", "state"), [(0, "unlocked"), (1, "open")])
async def test_open_means_unlocked_unless_the_lock_has_a_latch(past, features, state):
    day = {"03-01 08:00": "locked", "03-01 09:00": state, "03-01 10:00": "locked"}
    past.live("lock.front", day, supported_features=features)
    answer = await past.ask("lock.front", to="open")
    assert (answer["state"], *figures(answer)) == (state, 1, HOUR, True)
