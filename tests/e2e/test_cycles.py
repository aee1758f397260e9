"""The cycles in a real Home Assistant, through core's Ollama integration."""

import json

import pytest

from demo import flows
from demo.waiting import wait_for
from tests.helpers.agent import cite


@pytest.fixture
async def background(home, permear, ollama):
    entity_id = await ollama.add_ai_task()
    await flows.set_options(home.api, permear, {"ai_task_entity": entity_id})


async def notifications(home):
    return [
        shown["message"] for shown in await home.api.ws("persistent_notification/get")
    ]


async def test_a_prebriefing(home, model, background):
    assert (await home.api.ask("permear.run_cycle", cycle="prebriefing"))[
        "model_used"
    ] is False
    # With no owner, so that it is the pre-briefing's to tell.
    rule = {"trigger_type": "numeric_state", "below": 17, "alert": True}
    entry = {
        "entity_id": "sensor.living_room_temperature",
        "monitor": True,
        "events": [rule],
    }
    file = home.folder / "memory" / "monitored_entities.json"
    listed = [
        e
        for e in json.loads(file.read_text())["entities"]
        if e["entity_id"] != entry["entity_id"]
    ]
    file.write_text(json.dumps({"entities": [*listed, entry]}))
    await home.api.call(
        "input_number.set_value",
        entity_id="input_number.living_room_temperature",
        value=12,
    )
    model.script(
        '```json\n{"alerts": [{"finding": "1", "message": "It is cold inside."}]}\n```'
    )
    assert (await home.api.ask("permear.run_cycle", cycle="prebriefing"))["model_used"]
    assert await wait_for(lambda: notifications(home), "the alert") == [
        "It is cold inside."
    ]
    (request,) = model.requests
    assert "below 17" in request.utterance
    assert "Front door lock: Locked" in request.utterance
    assert not request.tools
    assert "alerts" in request.body["format"]["properties"]

    await home.restart()
    assert (await home.api.ask("permear.run_cycle", cycle="prebriefing"))["found"] == 0
    assert (await home.api.state("sensor.permear_model_calls"))["state"] == "1"


async def test_a_briefing_and_a_compile(home, model, agent, background):
    model.script("Noted.", "Will do.")
    await home.api.converse(agent, "My sister Carla lives in Lisbon")
    await home.api.converse(agent, "Please keep your answers short")
    fact = {
        "fact": "Sister Carla lives in Lisbon",
        "quote": "sister Carla lives in Lisbon",
    }
    await home.api.ask("permear.journal_add", text="The plumber came")
    model.script({"text": "A calm day.", "memories": [fact]})
    assert (await home.api.ask("permear.run_cycle", cycle="briefing"))["learned"]
    assert (await home.api.state("sensor.permear_briefing"))["attributes"][
        "text"
    ] == "A calm day."
    (turn,) = (await home.api.ask("permear.memory_search", query="Lisbon"))["journal"]
    assert turn["reply"] == "Noted."

    async def review(request):
        evidence = cite(request.utterance, "answers short")
        return {
            "changes": [
                {"kind": "rule", "text": "Keep answers short", "evidence": evidence}
            ]
        }

    model.script(review)
    await home.api.ask("permear.run_cycle", cycle="compile")
    await home.api.converse(agent, "Hello")
    assert all(
        text in model.requests[-1].prompt for text in ("Keep answers short", "Carla")
    )
    assert home.process.complaints() == []
