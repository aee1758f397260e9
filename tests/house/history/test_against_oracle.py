"""Random weeks around a clock change, against counting them minute by minute."""

from datetime import timedelta
import random

from homeassistant.util import dt as dt_util
import pytest

from tests.helpers.past import moment

DAY = 24 * 60
DAYS = 24


def at(minute):
    return moment("03-15 00:00") + timedelta(minutes=minute)


def midnight(day):
    """Return the minute at which a day begins."""
    start = dt_util.start_of_local_day(dt_util.as_local(at(day * DAY + 12 * 60)))
    return round((start.timestamp() - at(0).timestamp()) / 60)


async def live_through(past, rng, entity_id, next_state, **attributes):
    """Return the state in each minute, or None, with outages and nightly purges."""
    minutes, night = [], 1
    while len(minutes) < DAYS * DAY:
        now, state = len(minutes), next_state()
        past.live(entity_id, {at(now): state}, **attributes)
        length = rng.choice([1, 7, 45, 300, 900, 2500])
        minutes += [None if state == "unavailable" else state] * length
        while (purge := midnight(night) + 252) < len(minutes):
            night += 1
            if purge > now and night % 3 == 0:
                past.live("sensor.busy", {at(purge): night})
                await past.night(at(purge))
        if rng.random() < 0.1:
            length = rng.choice([2, 200, 2000])
            await past.down(at(len(minutes)), at(len(minutes) + length))
            minutes += [None] * length + [minutes[-1]]
    past.at(at(len(minutes)))
    return minutes


def recent_periods(rng, minutes):
    for _ in range(12):
        yield sorted(rng.sample(range(len(minutes) - 6 * DAY, len(minutes)), 2))


async def ask(past, entity_id, start, end):
    return await past.ask(
        entity_id, start=at(start).isoformat(), end=at(end).isoformat()
    )


@pytest.mark.parametrize("seed", range(5))
async def test_states(past, seed):
    rng = random.Random(seed)
    states = ["on", "off", "on", "off", "unavailable"]
    minutes = await live_through(past, rng, "fan.loft", lambda: rng.choice(states))
    entries, before = [], None
    for minute, state in enumerate(minutes):
        if (before, state) == ("off", "on"):
            entries.append(minute)
        before = state or before

    days = [map(midnight, sorted(rng.sample(range(DAYS), 2))) for _ in range(12)]
    for start, end in (*days, *recent_periods(rng, minutes)):
        answer, part = await ask(past, "fan.loft", start, end), minutes[start:end]
        assert answer.get("missing_seconds", 0) == part.count(None) * 60
        assert answer["complete"] == (None not in part)
        if any(part):
            inside = [minute for minute in entries if start <= minute < end]
            assert answer["count"] == len(inside)
            assert answer["seconds"] == part.count("on") * 60
            last = answer["last"] and dt_util.parse_datetime(answer["last"])
            assert last == (at(inside[-1]) if inside else None)


@pytest.mark.parametrize("seed", range(3))
async def test_power(past, seed):
    rng = random.Random(seed)
    minutes = await live_through(
        past,
        rng,
        "sensor.oven",
        lambda: rng.randint(1, 3000) if rng.random() < 0.8 else "unavailable",
        unit_of_measurement="W",
    )
    for start, end in recent_periods(rng, minutes):
        answer, part = await ask(past, "sensor.oven", start, end), minutes[start:end]
        assert answer.get("missing_seconds", 0) == part.count(None) * 60
        if known := [watts for watts in part if watts]:
            assert (answer["min"], answer["max"]) == (min(known), max(known))
            assert answer["mean"] == pytest.approx(sum(known) / len(known), abs=0.001)
            assert answer["energy_kwh"] == pytest.approx(sum(known) / 60e3, abs=0.001)
            assert answer["change"] == known[-1] - known[0]


@pytest.mark.parametrize("seed", range(3))
async def test_a_meter_that_is_reset(past, seed):
    rng, shown, used = random.Random(seed), 1000, [0] * (3 * DAY)
    meter = {"state_class": "total_increasing", "unit_of_measurement": "kWh"}
    past.live("sensor.meter", {at(-1): shown}, **meter)
    for minute in sorted(rng.sample(range(len(used)), 80)):
        used[minute] = rng.randint(1, 9)
        is_reset = shown > 50 and rng.random() < 0.2
        shown = used[minute] + (0 if is_reset else shown)
        past.live("sensor.meter", {at(minute): shown})
    past.at(at(len(used)))
    for _ in range(20):
        start, end = sorted(rng.sample(range(len(used)), 2))
        answer = await ask(past, "sensor.meter", start, end)
        assert (answer["change"], answer["complete"]) == (sum(used[start:end]), True)
