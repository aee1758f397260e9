"""Neither a stale incident nor a stray word silences a safety alert."""

from datetime import timedelta
import json
from pathlib import Path

from homeassistant.util import dt as dt_util
import pytest

from tests.helpers.home import refused

SMOKE, FREEZER, FRONT = "binary_sensor.smoke", "sensor.freezer", "binary_sensor.front"


def rings(phone):
    return sum("Smoke detected" in push["message"] for push in phone)


@pytest.fixture(params=["detector", "monitor"])
async def danger(request, home):
    """An entity, its critical state and its harmless one."""
    await home.restart(cycles=[])
    if request.param == "detector":
        return SMOKE, "on", "off"
    await home.call("monitor_set", target="Freezer", above=0, critical=True)
    return FREEZER, "5", "-18"


@pytest.mark.parametrize("gap", ["unavailable", "unknown", "removed"])
@pytest.mark.parametrize("is_long", [False, True])
async def test_a_danger_after_a_long_silence_is_new(home, clock, danger, gap, is_long):
    entity_id, bad, _ = danger
    minutes, alerts = (20 * 24 * 60, 2) if is_long else (1, 1)
    await home.change(entity_id, bad)
    attributes = home.hass.states.get(entity_id).attributes
    if gap == "removed":
        home.hass.states.async_remove(entity_id)
    else:
        home.hass.states.async_set(entity_id, gap)
    await clock.tick(minutes=minutes)
    home.hass.states.async_set(entity_id, bad, attributes)
    await home.settle()
    assert len(home.told()) == alerts
    await clock.tick(step=5, minutes=30)
    assert len(home.told()) == alerts


async def test_a_trip_just_after_coming_back_is_told_at_once(home, clock, danger):
    entity_id, bad, well = danger
    await home.change(entity_id, bad, "unavailable")
    await clock.tick(days=3)
    await home.change(entity_id, well, bad)
    assert len(home.told()) == 2


async def test_downtime_ends_an_incident_and_a_reload_does_not(home, clock, danger):
    await home.change(*danger[:2])
    await clock.tick(hours=1)
    await home.restart()
    assert len(home.told()) == 1
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    clock.jump(dt_util.utcnow() + timedelta(days=2))
    await home.restart()
    assert len(home.told()) == 2


async def test_a_critical_mute_is_named_and_lasts_a_day(home, clock, danger, anns):
    await home.change(*danger[:2])
    with refused("alert_which", "a1"):
        await home.call("alert_mute", home.ann)
    with refused("critical_needs_admin"):
        await home.call("alert_mute", home.bob, alert="a1")
    mute = await home.call("alert_mute", home.ann, alert="a1", until="3 weeks")
    assert "a day at most" in mute["note"]
    await clock.tick(hours=1, step=5)
    await clock.tick(hours=22)
    await home.restart()
    assert len(anns) == 1
    await clock.tick(hours=1)
    assert len(anns) == 2
    await clock.tick(days=2, step=60)
    assert len({push["data"]["tag"] for push in anns}) == 1
    assert len(anns) <= 5


async def test_an_admins_own_mute_leaves_the_others_their_alarm(
    home, clock, anns, bobs
):
    await home.change(SMOKE, "on", "off")
    await home.call("alert_mute", home.ann, alert="a1")
    await clock.tick(hours=1)
    await home.change(SMOKE, "on")
    assert (rings(anns), rings(bobs)) == (1, 2)
    await home.call("alert_mute", home.ann, alert="a2", enabled=False)
    await home.settle()
    assert (rings(anns), rings(bobs)) == (2, 2)


async def test_an_endless_critical_mute_of_the_first_version_ends(home, clock):
    mute = {"id": "m1", "text": "Hall", "profile": "household", "by_admin": True}
    file = Path(home.hass.config.path(".storage/permear/mutes/m1.json"))
    file.parent.mkdir(parents=True, exist_ok=True)
    data = mute | {"alerts": [f"danger {SMOKE}"]}
    file.write_text(json.dumps({"version": 1, "data": data}))
    await home.restart()
    await home.change(SMOKE, "on")
    await clock.tick(hours=12)
    await home.restart()
    assert not home.told()
    await clock.tick(hours=12)
    assert len(home.told()) == 1


async def test_a_bare_mute_asks_unless_one_recent_alert_is_meant(home, clock):
    await home.change(SMOKE, "on", "off")
    await clock.until("2027-03-07 09:00+01:00")
    with refused("alert_which", "Hall"):
        await home.call("alert_mute", home.ann)
    await home.change(FRONT, "on")
    await home.change("binary_sensor.back", "on")
    await clock.tick(minutes=30)
    with refused("alert_which", "Front", "Back"):
        await home.call("alert_mute", home.ann)
    await home.change(FRONT, "off", "on")
    await clock.tick(minutes=30)
    assert "Front" in (await home.call("alert_mute", home.ann))["text"]
    await clock.tick(days=2)
    with refused("alert_which"):
        await home.call("alert_mute", home.bob)


async def test_a_bare_mute_does_not_mean_what_only_others_got(home, anns, clock):
    await home.restart(notify_targets=["notify.mobile_app_ann_phone"])
    await home.change(FRONT, "on")
    await clock.tick(minutes=30)
    with refused("alert_which", "Front"):
        await home.call("alert_mute", home.bob)


async def test_a_detector_that_takes_a_renamed_ones_id_is_heard(home, clock):
    await home.change(SMOKE, "on")
    attributes = home.hass.states.get(SMOKE).attributes
    home.hass.states.async_remove(SMOKE)
    home.hass.states.async_set("binary_sensor.old_smoke", "off", attributes)
    await clock.tick(minutes=30)
    assert not (await home.status("alerts"))[0]["ongoing"]
    home.hass.states.async_set(SMOKE, "on", attributes)
    await home.settle()
    assert len(home.told()) == 2
