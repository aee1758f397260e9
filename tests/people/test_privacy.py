"""A private memory reaches only its owner, and only where nobody else hears."""

from homeassistant.const import MATCH_ALL
import pytest
from pytest_homeassistant_custom_component.common import async_capture_events

from tests.helpers.home import refused


@pytest.fixture
async def secret(home):
    await home.call(
        "memory_save",
        home.bob,
        name="gift",
        content="The gift is a kayak",
        private=True,
    )


async def test_the_owner_sees_it(home, secret):
    await home.restart()
    assert "kayak (private)" in await home.prompt(user=home.bob)
    assert await home.found("kayak", home.bob) == ["gift"]
    assert (home.folder / "private" / home.bob.id / "gift.md").exists()


async def test_nobody_else_does(home, secret):
    voip = await home.hass.auth.async_create_system_user("VoIP")
    for who in (
        {},
        {"user": home.ann},
        {"user": voip},
        {"user": home.bob, "device_id": home.add_satellite()},
    ):
        turn = await home.say(
            "What is the gift?",
            ("memory_search", {"query": "gift"}),
            ("memory_read", {"name": "gift"}),
            ("memory_delete", {"name": "gift"}),
            ("memory_save", {"content": "The gift is a surprise"}),
            **who,
        )
        assert "kayak" not in turn.prompt + str(turn.results)
    assert await home.found("kayak") == []
    assert await home.found("kayak", home.bob) == ["gift"]


async def test_a_shared_account_is_a_guest(home, secret):
    await home.restart(shared_accounts=[home.bob.id])
    prompt = await home.prompt(user=home.bob)
    assert "kayak" not in prompt
    assert "do not guess" in prompt
    assert await home.found("kayak", home.bob) == []


async def test_it_is_in_no_event_sensor_index_or_repair(home):
    events = async_capture_events(home.hass, MATCH_ALL)
    home.write(f"private/{home.bob.id}/kayak_plan.md", b"\xff")
    await home.tool(
        "memory_save", home.bob, name="kayak", content="A kayak", private=True
    )
    await home.until(home.repairs)
    await home.restart()

    shown = [
        [event.data for event in events],
        home.hass.states.async_all(),
        home.repairs(),
    ]
    assert "kayak" not in str(shown)
    assert "kayak" not in (home.folder / "MEMORY.md").read_text()
    assert home.sensor("memory").state == "0"


async def test_a_correction_keeps_it_private(home, secret):
    await home.tool("memory_save", home.bob, name="gift", content="The gift is a canoe")
    assert "canoe" not in await home.prompt(user=home.ann)
    assert "canoe" in await home.prompt(user=home.bob)


async def test_only_the_owner_restores_it(home, secret):
    await home.call("memory_delete", home.bob, name="gift")
    with refused("history_empty"):
        await home.call("memory_restore", home.ann, name="gift")
    await home.call("memory_restore", home.bob, name="gift")
    assert await home.found("kayak", home.ann) == []
    assert await home.found("kayak", home.bob) == ["gift"]


async def test_in_a_home_of_one_the_speaker_is_known(home):
    assert "do not guess" in await home.prompt()
    await home.hass.auth.async_remove_user(home.bob)
    assert "talking to Ann" in await home.prompt()
    home.hass.states.async_set("person.child", "home")
    assert "do not guess" in await home.prompt()


async def test_making_a_memory_private_leaves_no_shared_copy(home):
    fact = {"name": "pills", "content": "Ann takes lithium"}
    await home.call("memory_save", home.ann, **fact)
    await home.call("memory_save", home.ann, private=True, **fact)
    assert await home.found("lithium", home.ann) == ["pills"]
    assert await home.found("lithium", home.bob) == []
    with refused("history_empty"):
        await home.call("memory_restore", home.bob, name="pills")


async def test_a_derived_name_is_not_hidden_by_the_savers_private_memory(home):
    await home.call(
        "memory_save", home.ann, content="Safe code number is 1111", private=True
    )
    shared = await home.call(
        "memory_save", home.ann, content="Safe code number for the shed is 2222"
    )
    assert (
        "2222"
        in (await home.call("memory_read", home.ann, name=shared["name"]))["content"]
    )


async def test_a_fact_is_made_private_without_its_name_too(home):
    await home.call("memory_save", home.ann, content="Ann takes lithium")
    await home.call("memory_save", home.ann, content="Ann takes lithium", private=True)
    assert await home.found("lithium", home.bob) == []
