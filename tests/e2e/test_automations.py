"""An automation's whole life in a real Home Assistant."""

from demo.model.chat import ToolCall
from demo.waiting import wait_for

PROPOSAL = """
alias: Porch light for the door
triggers:
  - trigger: state
    entity_id: Front door
    to: open
actions:
  - action: light.turn_on
    target: {entity_id: Porch}
"""


async def test_proposed_approved_fired_edited_and_removed(
    home, model, agent, config_folder
):
    async def move_door():
        await home.api.call(
            "input_boolean.toggle", entity_id="input_boolean.front_door"
        )

    async def porch_is_on():
        return (await home.api.state("light.porch"))["state"] == "on"

    for _ in range(4):
        await move_door()
    model.script(ToolCall("automation_propose", {"config": PROPOSAL}), "I have asked.")
    await home.api.converse(agent, "Porch light on whenever the door opens")
    asked = model.requests[-1].tool_results[0]["data"]
    assert "Front door becomes open" in asked["summary"]
    assert "would have run 2 times" in asked["replay"]
    assert await home.api.ws(
        "permear/decide", approval_id=asked["id"], approve=True
    ) == {"failure": None}
    await move_door()
    await wait_for(porch_is_on, "the automation")

    (made,) = (await home.api.ask("permear.status", topic="automations"))["items"]
    path = f"/api/config/automation/config/{made['id']}"
    config = await home.api.get(path)
    await home.api.post(path, config | {"alias": "Renamed", "mode": "restart"})
    await home.restart()

    removal = await home.api.ask("permear.automation_remove", id="Renamed")
    await home.api.ws("permear/decide", approval_id=removal["id"], approve=True)
    assert (config_folder / "automations.yaml").read_text() == "[]\n"
    listed = [
        *await home.api.ws("get_states"),
        *await home.api.ws("config/entity_registry/list"),
    ]
    assert not [
        entity for entity in listed if entity["entity_id"].startswith("automation.")
    ]
    assert home.process.complaints() == []
