"""A model's "Saved" is true, and "just for me" is heard by code."""

from homeassistant.exceptions import HomeAssistantError
import pytest

WISH = "Please remember that the spare key is under the mat."
SAVE = ("memory_save", {"content": "The ring is in the attic"})


@pytest.fixture(autouse=True)
async def with_a_model(home):
    await home.restart(sentences=False)
    home.agent.reply = "Saved!"


async def saved(home, clock):
    await home.settle()
    await clock.tick(seconds=1)
    return (await home.call("memory_search", query="key ring"))["results"]


async def test_code_saves_what_the_model_only_claimed_to(home, clock):
    changes = []
    home.hass.bus.async_listen("permear_memory_changed", changes.append)
    first = await home.say("Hello", user=home.bob)
    await home.say(WISH, user=home.bob, after=first)
    (memory,) = await saved(home, clock)
    assert memory["description"] == "The spare key is under the mat"
    assert [event.context.user_id for event in changes] == [home.bob.id]


@pytest.mark.parametrize(
    ("said", "reply", "calls"),
    [
        (WISH, "Which key do you mean?", ()),
        (WISH, "Sorry, I can't store that.", ()),
        (WISH, "Saved!", [("memory_save", {"content": "The key", "private": True})]),
        (WISH, HomeAssistantError("down"), ()),
        ("Remember to put the key under the mat", "Saved!", ()),
        ("Do you remember that the key is under the mat", "Yes.", ()),
        ("Remember that the key is under the mat?", "Yes.", ()),
    ],
)
async def test_but_never_otherwise(home, clock, said, reply, calls):
    home.agent.reply = reply
    await home.say(said, *calls)
    assert await saved(home, clock) == []


@pytest.mark.parametrize(
    "calls", [[], [SAVE], [(SAVE[0], SAVE[1] | {"private": False})]]
)
@pytest.mark.parametrize(
    "said",
    [
        "Remember that the ring is in the attic, just for me",
        "Don't tell anyone: remember that the ring is in the attic",
        "Merk dir nur für mich, dass the ring is in the attic",
    ],
)
async def test_just_for_me_whatever_the_model_sends(home, clock, said, calls):
    await home.say(said, *calls, device_id=home.add_satellite())
    assert await saved(home, clock) == []
    await home.restart()
    assert not any(
        "attic" in file.read_text()
        for file in home.folder.rglob("*.*")
        if file.is_file()
    )

    await home.say(said, *calls, user=home.bob)
    assert await saved(home, clock) == []
    assert await home.found("ring", home.bob)
