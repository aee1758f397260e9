"""Undo brings back exactly what a stop, a mute or an unmute took away."""

import pytest

from tests.helpers.home import refused

FREEZER = "sensor.freezer"


@pytest.fixture
async def stored(home):
    """Give Ann and Bob a condition each, and return a reader of the file's entry."""
    home.put(FREEZER, "-18", device_class="temperature", unit_of_measurement="°C")
    await home.call("monitor_set", home.bob, target=FREEZER, above=-12, for_seconds=600)
    await home.call("monitor_set", home.ann, target=FREEZER, above=-5, critical=True)

    def entry():
        entries = home.read("monitored_entities.json")["entities"]
        return next(entry for entry in entries if entry["entity_id"] == FREEZER)

    return entry


@pytest.mark.parametrize(
    "change", [{"enabled": False}, {"enabled": False, "above": -5}, {"above": 0}]
)
async def test_a_monitor_comes_back_with_everyones_conditions(home, stored, change):
    before = stored()
    await home.call("monitor_set", home.ann, target=FREEZER, **change)
    assert stored() != before
    await home.call("monitor_set", home.ann, target=FREEZER, undo=True)
    assert stored() == before
    with refused("undo_outdated"):
        await home.call("monitor_set", home.ann, target=FREEZER, undo=True)


async def test_an_owner_who_heard_of_the_stop_hears_of_the_undo(home, stored):
    await home.call("monitor_set", home.ann, target=FREEZER, enabled=False)
    await home.call("monitor_set", home.ann, target=FREEZER, undo=True)
    await home.settle()
    stopped, back = home.told("task")
    assert "Ann stopped" in stopped
    assert "Ann brought this monitor back" in back


async def test_undo_never_drops_a_later_change(home, stored):
    await home.call("monitor_set", home.ann, target=FREEZER, enabled=False)
    await home.call("monitor_set", home.bob, target=FREEZER, below=-30)
    later = stored()
    with refused("undo_outdated"):
        await home.call("monitor_set", home.ann, target=FREEZER, undo=True)
    assert stored() == later


async def test_only_ones_own_conditions_are_marked(home, stored):
    monitors = await home.status("monitors", home.bob)
    (item,) = (item for item in monitors if item["entity_id"] == FREEZER)
    assert [c.get("own") for c in item["conditions"]] == [{"above": -12}, None]


async def mutes(home, user):
    return (await home.call("status", user, topic="alerts"))["mutes"]


async def test_an_unmute_is_undone_for_its_owner_even_if_its_id_was_reused(home):
    home.put(FREEZER, "-18")
    mute = await home.call("alert_mute", home.bob, target=FREEZER, until="3 days")
    (before,) = await mutes(home, home.bob)
    await home.call("alert_mute", home.ann, alert=mute["id"], enabled=False)
    other = await home.call("alert_mute", topic="humidity")
    assert other["id"] == mute["id"]
    await home.call("alert_mute", home.ann, alert=mute["id"], undo=True)
    household, back = sorted(await mutes(home, home.bob), key=lambda m: m["id"])
    assert (household["text"], household["needs_admin"]) == ("humidity", True)
    assert back == before | {"id": "m2"}


async def test_undoing_a_mute_brings_back_the_one_that_it_replaced(home):
    await home.call("alert_mute", home.bob, topic="humidity", until="3 days")
    before = await mutes(home, home.bob)
    for topic in ("humidity", "batteries"):
        mute = await home.call("alert_mute", home.bob, topic=topic)
        assert await mutes(home, home.bob) != before
        with refused("undo_outdated"):
            await home.call("alert_mute", home.ann, alert=mute["id"], undo=True)
        await home.call("alert_mute", home.bob, alert=mute["id"], undo=True)
        assert await mutes(home, home.bob) == before
