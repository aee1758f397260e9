"""Who may ask about the past."""

import json

from homeassistant.core import Context
from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.home import refused
from tests.test_llm_api import as_provider_sends


@pytest.mark.parametrize(
    ("entity_id", "attributes"),
    [
        ("person.cy", {}),
        ("device_tracker.phone", {}),
        ("binary_sensor.cy_in", {"device_class": "presence"}),
        ("group.family", {"entity_id": ["person.cy"]}),
    ],
)
async def test_a_guest_gets_no_comings_and_goings(past, entity_id, attributes):
    home = past.home
    is_place = entity_id.startswith(("person", "device"))
    away, back = ("not_home", "home") if is_place else ("off", "on")
    past.live(entity_id, {"03-01 08:00": away})
    past.at("03-01 23:47")
    home.hass.states.async_set(entity_id, back, attributes)
    past.at("03-02 09:00")
    for tool in ("entity_history", "entity_inspect"):
        for who, is_told in (
            ({"user": home.bob}, True),
            ({}, False),
            ({"user": home.ann, "device_id": home.add_satellite()}, False),
        ):
            result = await home.tool(tool, target=entity_id, **who)
            assert ("23:47" in str(result)) == is_told


async def test_a_guest_is_not_told_who_unlocked_the_door(past, hass):
    assert await async_setup_component(hass, "logbook", {})
    home = past.home
    past.live("lock.front", {"03-01 08:00": "locked"})
    past.at("03-01 23:47")
    hass.states.async_set(
        "lock.front", "unlocked", context=Context(user_id=home.bob.id)
    )
    past.at("03-02 09:00")
    for tool in ("entity_history", "entity_inspect"):
        assert "Bob" in str(await home.tool(tool, home.ann, target="front"))
        guest = str(await home.tool(tool, target="front"))
        assert "23:47" in guest
        assert "Bob" not in guest


async def test_what_is_hidden_has_no_past_except_for_an_admin_in_person(past):
    home = past.home
    past.live("vacuum.secret", {"03-01 08:00": "cleaning"}, exposed=False)
    past.at("03-01 09:00")
    assert (await past.ask("vacuum.secret", home.ann))["seconds"] == 3600
    for target in ("vacuum.secret", "the vacuum"):
        with refused("target_unknown"):
            await past.ask(target, home.bob)
        assert (await home.tool("entity_history", home.ann, target=target)).error


async def test_being_monitored_shows_the_mode_and_not_the_heating(past):
    home = past.home
    attributes = {"hvac_action": "idle", "hvac_modes": ["off", "heat"]}
    past.live("climate.hall", {"03-01 08:00": "heat"}, exposed=False, **attributes)
    await home.call("monitor_set", target="climate.hall")
    past.at("03-01 09:00")
    answer = await past.ask("climate.hall", home.bob, to="heating")
    assert (answer["state"], answer["seconds"]) == ("heat", 3600)
    with refused("history_state_missing", "off, heat"):
        await past.ask("climate.hall", home.bob)


async def test_the_tool_is_small(home):
    turn = await home.say("Hello", user=home.ann)
    (tool,) = (tool for tool in turn.tools if tool.name == "entity_history")
    sent = {"type": "function", "function": as_provider_sends("llama_cpp", tool)}
    assert len(json.dumps(sent, separators=(",", ":"))) <= 330
