"""Tasks in a real Home Assistant that is killed."""

import asyncio
from datetime import UTC, datetime, timedelta

from demo.model.chat import ToolCall
from demo.waiting import wait_for


async def test_a_timer_and_a_watcher_survive_a_kill_and_fire_once(home, model, agent):
    since = (datetime.now(UTC) - timedelta(minutes=1)).isoformat()
    # Toggles, so that a second firing would show.
    timer = {"delay_seconds": 8, "action": "switch.toggle", "target": "Heater"}
    watcher = {
        "watch": "Front door",
        "to": "open",
        "action": "light.toggle",
        "target": "Porch",
    }
    model.script(
        [ToolCall("task_schedule", timer), ToolCall("task_watch", watcher)], "Both set."
    )
    await home.api.converse(
        agent, "Heater on shortly, and the porch light when the door opens"
    )
    assert [r["data"].get("status") for r in model.requests[-1].tool_results] == [
        "scheduled"
    ] * 2
    await home.process.kill()
    await home.start()
    model.requests.clear()

    async def is_on(entity_id):
        return (await home.api.state(entity_id))["state"] == "on"

    await wait_for(lambda: is_on("switch.heater"), "the timer")
    assert not await is_on("light.porch")
    for _ in range(3):
        await home.api.call(
            "input_boolean.toggle", entity_id="input_boolean.front_door"
        )
    await wait_for(lambda: is_on("light.porch"), "the watcher")

    await asyncio.sleep(1)
    await home.restart()
    await asyncio.sleep(1)
    log = await home.api.ws("logbook/get_events", start_time=since)
    ran = [entry["message"] for entry in log if entry.get("domain") == "permear"]
    assert sorted(ran) == ["ran light.toggle", "ran switch.toggle"]
    porch = await home.api.ask("permear.entity_inspect", target="Porch")
    assert "light.turn_off" in porch["actions"]
    assert {"permear"} <= {change["cause"] for change in porch["changes"]}
    assert not model.requests
    assert home.process.complaints() == []
