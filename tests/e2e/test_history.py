"""An entity's past in a real Home Assistant that is stopped and killed."""

import asyncio
import time

from demo.model.chat import ToolCall


async def test_the_time_that_it_was_down_is_missing(home, model, agent):
    for action in ("light.turn_on", "light.turn_off", "light.turn_on"):
        await home.api.call(action, entity_id="light.porch")
    missing = 0
    for stop in (home.process.stop, home.process.kill):
        await asyncio.sleep(1)
        await stop()
        stopped = time.time()
        await asyncio.sleep(2)
        await home.start()
        model.script([ToolCall("entity_history", {"target": "Porch"})], "Twice.")
        await home.api.converse(agent, "How often was the porch light on?")
        answer = model.requests[-1].tool_results[0]["data"]
        assert (answer["count"], answer["complete"]) == (2, False)
        assert 2 <= answer["missing_seconds"] - missing < time.time() - stopped + 10
        missing = answer["missing_seconds"]
    assert home.process.complaints() == []
