"""A journal entry that stands for several changes says only what holds for them all."""

from homeassistant.core import Context

DOOR = "binary_sensor.front"


async def change(home, *states, context=None):
    for state in states:
        attributes = home.hass.states.get(DOOR).attributes
        home.hass.states.async_set(DOOR, state, attributes, context=context)
        await home.settle()


async def rows(home):
    items = reversed(await home.status("today"))
    return [(i["detail"].split(": ")[1], i.get("by"), i.get("count")) for i in items]


async def test_each_person_keeps_their_own_changes(home):
    ann, bob = (Context(user_id=user.id) for user in (home.ann, home.bob))
    await change(home, *("on", "off") * 3, context=ann)
    await change(home, "on", context=bob)
    await change(home, "off", "on")
    assert (await rows(home))[3:] == [
        ("on / off", "Ann", 3),
        ("on", "Bob", None),
        ("off / on", None, 2),
    ]


async def test_an_entry_with_several_causes_names_none(home):
    home.put("automation.airing", "on", friendly_name="Airing")
    run = Context()
    home.hass.bus.async_fire(
        "automation_triggered", {"entity_id": "automation.airing"}, context=run
    )
    await change(home, *("on", "off") * 2, "on", context=run)
    assert (await rows(home))[3:] == [("off / on", "Airing", 2)]
    await change(home, "off")
    await change(home, "on", context=run)
    assert (await rows(home))[3:] == [("off / on", None, 4)]
