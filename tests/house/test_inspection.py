"""What `entity_inspect` says is true of that very entity."""

from homeassistant.core import Context
from homeassistant.setup import async_setup_component


async def test_a_dimmer_is_offered_no_colours(home):
    assert await async_setup_component(home.hass, "light", {})
    home.put("light.dimmer", "on", supported_color_modes=["brightness"])
    home.put("light.strip", "on", supported_color_modes=["rgb"])
    for target, has_colours in (("light.dimmer", False), ("light.strip", True)):
        fields = (await home.call("entity_inspect", target=target))["actions"][
            "light.turn_on"
        ]
        assert "brightness_pct" in fields
        assert ("rgb_color" in fields) == has_colours


async def test_a_new_target_has_its_own_time_and_cause(clock, home):
    home.put("climate.hall", "heat", temperature=19)
    await clock.tick(hours=1)
    home.hass.states.async_set(
        "climate.hall",
        "heat",
        {"temperature": 22},
        context=Context(user_id=home.bob.id),
    )
    report = await home.call("entity_inspect", target="climate.hall")
    assert report["attributes_changed"] == {
        "time": "2027-03-01T19:00:00+01:00",
        "cause": "person",
        "by": "Bob",
    }
    assert report["changes"][0]["cause"] == "unknown"
