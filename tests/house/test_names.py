"""Finding what people mean by a name, and telling the truth about it."""

from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
)
import pytest

from tests.helpers.home import refused


@pytest.fixture(autouse=True)
async def house(clock, home):
    registry = er.async_get(home.hass)
    for entity_id, name, area in (
        ("light.study_top", "Top light", "Study"),
        ("light.desk", "Desk", "Study"),
        ("light.hall_top", "Top light", "Hall"),
        ("switch.socket", "Socket 2", "Study"),
    ):
        domain, key = entity_id.split(".")
        registry.async_get_or_create(domain, "test", key, suggested_object_id=key)
        area_id = ar.async_get(home.hass).async_get_or_create(area).id
        registry.async_update_entity(entity_id, area_id=area_id, name=name)
        home.put(entity_id, "on", friendly_name=name)
    registry.async_update_entity(
        "switch.socket", aliases=[er.COMPUTED_NAME, "Lava lamp"]
    )
    home.device_action("light.turn_off", "switch.turn_off")


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Study lights", ["light.desk", "light.study_top"]),
        ("the lights in the study", ["light.desk", "light.study_top"]),
        ("Socket 2, Lava lamp", ["switch.socket"]),
        ("hall top light", ["light.hall_top"]),
    ],
)
async def test_targets_as_people_name_them(home, said, meant):
    await home.call("action_run", action="homeassistant.turn_off", target=said)
    assert sorted(i for _, *ids in home.acted for i in ids) == meant


async def test_a_shared_name_means_the_one_in_the_speakers_room(home):
    with refused("target_ambiguous", "Study", "Hall"):
        await home.call("action_run", action="light.turn_off", target="Top light")
    speaker = home.add_satellite()
    dr.async_get(home.hass).async_update_device(speaker, area_id="hall")
    await home.tool(
        "action_run", device_id=speaker, action="light.turn_off", target="Top light"
    )
    assert home.acted == [("light.turn_off", "light.hall_top")]
