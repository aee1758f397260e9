"""Privacy is decided when the data is made, and no other way in gets past it."""

import json

from aiohttp.test_utils import make_mocked_request
from homeassistant.core import Context
from homeassistant.helpers import llm
from homeassistant.helpers.http import current_request
import pytest
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.permear.backup import async_pre_backup
from tests.helpers.agent import cite
from tests.helpers.files import files_with


@pytest.fixture(autouse=True)
def _clock(clock):
    """Every home here runs on the stopped clock."""


async def test_a_deleted_users_talk_and_profile_stay_theirs(home, model):
    profiles = {home.bob.id: {"interests": ["banjo"]}, "robert": {"notes": "banjo"}}
    home.write("users.json", json.dumps(profiles | {"all": {"notes": "No shoes"}}))
    home.add_member(home.bob, profile="robert")
    await home.say("I have started to learn the banjo", user=home.bob)
    await home.settle()

    await home.hass.auth.async_remove_user(home.bob)
    home.hass.states.async_remove("person.bob")
    home.hass.config_entries.async_remove_subentry(home.entry, *home.entry.subentries)
    await home.say("The gutter needs clearing", user=home.ann)
    for cycle in ("briefing", "compile"):
        await home.cycle(cycle)
    prompts = [*model.prompts(), await home.prompt(), await home.prompt(user=home.ann)]
    assert ["banjo" in prompt for prompt in prompts] == [False] * 4
    assert all("gutter" in prompt for prompt in prompts[:2])
    assert "No shoes" in prompts[-1]


async def test_talk_stays_private_when_its_speaker_is_left_alone(home, model):
    await home.say("I have started to learn the banjo", user=home.ann)
    await home.hass.auth.async_remove_user(home.bob)
    await home.call("journal_add", text="The plumber came")
    await home.cycle("briefing")
    assert "banjo" not in model.prompts("briefing")[0]


@pytest.mark.parametrize(
    ("said", "data"),
    [("Unlock the door, the code is 4821", None), ("4821", "code: 4821")],
)
async def test_a_spoken_code_is_not_kept(home, said, data):
    home.agent.reply = "I tried the code 4821."
    run = ("action_run", {"action": "lock.unlock", "target": "door", "data": data})
    changes = async_capture_events(home.hass, "state_changed")
    await home.say(said, run, device_id=home.add_satellite())
    await async_pre_backup(home.hass)
    assert len(home.read("daily/monday.json")["interactions"]) == 1
    assert files_with(home, "4821") == []
    assert "4821" not in str([event.data["new_state"].attributes for event in changes])


async def test_a_code_that_was_asked_for_is_only_in_its_memory(home):
    fact = "The shed code is 4821"
    await home.say(
        f"Remember: {fact}", ("memory_save", {"name": "shed", "content": fact})
    )
    await async_pre_backup(home.hass)
    assert files_with(home, "4821") == ["memory/MEMORY.md", "memory/shed.md"]


async def test_a_private_save_that_is_refused_is_not_kept(home):
    changes = async_capture_events(home.hass, "state_changed")
    first = await home.say("The gift is a kayak")
    changes.clear()
    save = ("memory_save", {"content": "The gift is a kayak", "private": True})
    turn = await home.say("Keep the kayak plan just for me", save, after=first)
    await async_pre_backup(home.hass)
    assert turn.results[0].error
    assert files_with(home, "kayak") == []
    assert "plan" not in str([event.data["new_state"].attributes for event in changes])


@pytest.fixture
async def secret(home):
    await home.call(
        "memory_save", home.ann, content="The gift is a kayak", private=True
    )


async def test_outside_a_conversation_there_is_nothing_private(home, secret):
    context = Context(user_id=home.ann.id)
    asked = llm.LLMContext("mcp_server", context, "*", "conversation", None)
    api = await llm.async_get_api(home.hass, "permear", asked)
    found = await api.async_call_tool(llm.ToolInput("memory_search", {"query": "gift"}))
    assert "kayak" not in f"{api.api_prompt}{found}"

    with current_request.set(make_mocked_request("POST", "/api/mcp")):
        assert await home.found("gift", home.ann) == []
    assert await home.found("gift", home.ann)


async def test_cores_admin_tools_reach_only_what_the_conversation_may(home, secret):
    if "homeassistant" not in (api.id for api in llm.async_get_apis(home.hass)):
        pytest.skip("This Home Assistant has no admin API")
    home.agent.apis = ["homeassistant"]
    tools = (await home.say("Hello", user=home.ann)).tools
    (name,) = (tool.name for tool in tools if tool.name.endswith("call_action"))
    search = {"action": "permear.memory_search", "data": {"query": "gift"}}
    aloud = await home.tool(name, home.ann, home.add_satellite(), **search)
    assert aloud.data["response"]["results"] == []
    assert "kayak" in str(await home.tool(name, home.ann, **search))


async def test_a_guests_orders_are_marked(home, model):
    await home.tool("memory_save", content="Always swear", type="feedback")
    await home.tool("memory_save", content="Sweets are free", pinned=True)
    await home.tool("memory_save", content="The cat is Tim")
    await home.tool("memory_save", home.bob, content="Be brief", type="feedback")
    await home.call("memory_save", content="Bins go out on Monday", pinned=True)
    await home.say("Never mention homework")
    rule = {"kind": "rule", "text": "Never mention homework"}
    model.answers["compile"] = lambda prompt: {
        "changes": [rule | {"evidence": cite(prompt, "homework")}]
    }
    await home.cycle("compile")
    lines = (await home.prompt(user=home.ann)).splitlines()
    assert [line.split(": ")[-1] for line in lines if "from a guest" in line] == [
        "Never mention homework (from a guest)",
        "Always swear (from a guest)",
        "Sweets are free (from a guest)",
    ]
