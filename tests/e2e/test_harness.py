"""The parts of the harness that the other tests would not notice breaking."""

import socket

import psutil
import pytest

from demo import isolation
from demo.client import ApiError
from demo.model.chat import Failure, ToolCall
from demo.waiting import wait_for


@pytest.mark.skipif(not isolation.is_isolated(), reason="No network namespaces here")
def test_only_loopback_has_an_address():
    addressed = {
        name
        for name, addresses in psutil.net_if_addrs().items()
        if any(a.family in (socket.AF_INET, socket.AF_INET6) for a in addresses)
    }
    assert addressed == {"lo"}


async def test_the_stand_in_drives_the_house_through_ollama(home, model, ollama):
    agent = await ollama.add_agent(apis=["assist"])
    task = await ollama.add_ai_task()

    async def turn_on_the_porch(request):
        (tool,) = (name for name in request.tools if name.endswith("TurnOn"))
        return ToolCall(tool, {"name": "Porch"})

    model.script(turn_on_the_porch, "It is on.", {"rooms": 3}, Failure())

    assert (await home.api.converse(agent, "Light, please")).speech == "It is on."
    assert (await home.api.state("light.porch"))["state"] == "on"
    prompt = model.requests[-1].system_prompt
    for exposed in ("Heater", "Front door", "Living room temperature"):
        assert exposed in prompt
    assert "Front door lock" not in prompt

    result = await home.api.ask(
        "ai_task.generate_data",
        entity_id=task,
        task_name="count",
        instructions="Count the rooms",
        structure={"rooms": {"selector": {"number": {}}}},
    )
    assert result["data"] == {"rooms": 3}
    assert "rooms" in model.requests[-1].body["format"]["properties"]

    with pytest.raises(ApiError, match="scripted to fail"):
        await home.api.converse(agent, "Hello")
    assert any("scripted to fail" in x for x in home.process.complaints("ollama"))

    await home.api.call("input_boolean.turn_on", entity_id="input_boolean.front_door")

    async def door_is_open():
        return (await home.api.state("binary_sensor.front_door"))["state"] == "on"

    await wait_for(door_is_open, "the door sensor to follow its helper")
