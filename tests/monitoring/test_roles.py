"""What each entity is taken for, and correcting that."""

from homeassistant.helpers import device_registry as dr, entity_registry as er
import pytest

from tests.helpers.home import refused

NAMES = {
    "door": {
        "outer_door": [
            "Front door",
            "Bedroom balcony door",
            "Haustür",
            "Porta da frente",
        ],
        "inner_door": [
            "Toilet door",
            "Front room door",
            "Schlafzimmertür",
            "Porta do quarto",
        ],
        "appliance_door": ["Dishwasher door", "Garage freezer", "Kühlschranktür"],
        "window": ["Fenster Bad"],
        "vehicle": ["Car trunk"],
        "unsure": ["Kitchen door", "Contact 7"],
    },
    "temperature": {
        "freezer": ["Garage freezer", "Tiefkühler", "Congelador"],
        "fridge": ["Kitchen fridge", "Geladeira"],
        "machine": ["Kitchen oven", "Nozzle temperature", "Vorlauftemperatur"],
        "outdoor": ["Garden", "Außentemperatur"],
        "unheated": ["Keller"],
        "room": ["Living room", "Wohnzimmer Temperatur", "Cozinha"],
        "unsure": ["Probe 2"],
    },
}


async def roles(home):
    return {item["name"]: item.get("role") for item in await home.status("monitors")}


async def test_names_in_each_language(home):
    expected = {}
    for kind, by_role in NAMES.items():
        for role, names in by_role.items():
            for name in names:
                domain, state = (
                    ("binary_sensor", "off") if kind == "door" else ("sensor", "5")
                )
                expected[label := f"{name} #{len(expected)}"] = role
                home.put(
                    f"{domain}.e{len(expected)}",
                    state,
                    device_class=kind,
                    friendly_name=label,
                )
    await home.cycle("discovery")
    assert expected.items() - (await roles(home)).items() == set()


async def test_a_lock_on_something_that_drives_is_no_way_in(home, clock):
    device = dr.async_get(home.hass).async_get_or_create(
        config_entry_id=home.agent_entry.entry_id,
        identifiers={("scripted", "1")},
        name="Leaf",
    )
    for domain, kind in (("lock", None), ("sensor", "distance")):
        er.async_get(home.hass).async_get_or_create(
            domain,
            "scripted",
            "1",
            suggested_object_id="leaf",
            device_id=device.id,
            original_device_class=kind,
        )
    home.put("lock.leaf", "unlocked", friendly_name="Leaf")
    await home.cycle("discovery")
    await clock.tick(hours=16, step=60)
    assert ((await roles(home))["Leaf"], home.told()) == ("vehicle", [])


async def test_what_is_unsure_stays_quiet_and_is_asked_about_once(home, clock):
    home.put("binary_sensor.x", "on", device_class="door", friendly_name="Contact 7")
    await home.cycle("discovery")
    await clock.tick(days=2, step=180)
    (briefing,) = home.told("briefing")
    assert ("Contact 7" in briefing, home.told()) == (True, [])

    entry = await home.call(
        "monitor_set", home.bob, target="Contact 7", role="Outer door"
    )
    assert (entry["role"], entry["role_reason"]) == (
        "outer_door",
        "Somebody chose this.",
    )
    await home.restart()
    await clock.tick(minutes=30)
    assert "Contact 7 has been open" in home.told()[0]


@pytest.mark.parametrize(("target", "role"), [("Front", "inner"), ("Cellar", "rain")])
async def test_only_an_admin_takes_a_safety_role_away(home, clock, target, role):
    home.put(
        "binary_sensor.cellar", "off", device_class="moisture", friendly_name="Cellar"
    )
    with refused("role_needs_admin"):
        await home.call("monitor_set", home.bob, target=target, role=role)
    with refused("role_unknown", target):
        await home.call("monitor_set", home.ann, target=target, role="freezer")
    await home.call("monitor_set", home.ann, target=target, role=role)
    await home.change(f"binary_sensor.{target.lower()}", "on")
    await clock.tick(hours=2, step=30)
    assert home.told() == []
