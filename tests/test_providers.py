"""Later turns and made-up saves, through core's own model integrations."""

import asyncio

from homeassistant.components import conversation
from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import Context
import pytest

from demo.model.stand_in import MODEL, StandIn
from tests.helpers.home import FILLER


@pytest.fixture
async def server(socket_enabled):
    async with StandIn() as stand_in:
        yield stand_in


@pytest.fixture(params=["ollama", "llama_cpp"])
async def say(request, server, bare_home):
    """Talk to an agent of a real provider, in a home with more memories than fit."""
    home, entries = bare_home, bare_home.hass.config_entries
    home.write_all([*FILLER, "The boiler man is Mr Patel", "The key is under the mat"])
    await home.start()
    forms = {
        "ollama": [{"url": server.url}],
        "llama_cpp": [{"base_url": f"{server.url}/v1"}, {"chat_model": MODEL}],
    }
    step = await entries.flow.async_init(request.param, context={"source": "user"})
    for form in forms[request.param]:
        step = await entries.flow.async_configure(step["flow_id"], form)
    await home.settle()
    entry = step["result"]
    settings = {"model": MODEL, "chat_model": MODEL, "llm_hass_api": ["permear"]}
    agent = ConfigSubentry(
        data=settings, subentry_type="conversation", title="Mine", unique_id=None
    )
    entries.async_add_subentry(entry, agent)
    await home.settle()

    async def say(text, reply, conversation_id=None):
        server.script(reply)
        result = await conversation.async_converse(
            home.hass, text, conversation_id, Context(), agent_id="conversation.mine"
        )
        assert result.response.speech["plain"]["speech"] == reply
        return result.conversation_id

    return say


async def test_a_later_turn_has_its_own_recall(bare_home, server, say):
    talk = await say("Where is the key?", "Outside.")
    await bare_home.call("memory_delete", name="m151")
    await bare_home.call("memory_save", content="The boiler is ten years old")
    await asyncio.sleep(1)  # Core's own prompt would tell the time to the second.
    await say("Who is the boiler man?", "Let me see.", talk)
    first, second = server.requests[-2:]
    assert second.system_prompt == first.system_prompt
    assert second.texts("user")[0] == "Where is the key?"
    assert ["the mat" in r.prompt for r in (first, second)] == [True, False]
    assert all(fact in second.prompt for fact in ("Patel", "ten years old"))


async def test_a_save_that_was_only_claimed_is_made(bare_home, say):
    await say("Remember that the tortoise is called Gulliver", "Saved!")
    await bare_home.until(lambda: bare_home.sensor("memory").state == "153")
    assert await bare_home.found("Gulliver")
