"""Recall by meaning in a real Home Assistant."""

from benchmarks.stores import household
from demo import flows
from demo.waiting import wait_for
from tests.helpers import models

FACT = "Mr Okafor repaired the burst pipe under the bath"


async def test_a_fact_among_a_thousand_reaches_the_model(home, permear, agent, model):
    options = {
        "meaning_search": "english",
        "model_folder": str(models.require("english")),
    }
    await flows.set_options(home.api, permear, options)
    for number, text in enumerate([FACT, *household("en", 999, seed=0).memories]):
        (home.folder / "memory" / f"m{number}.md").write_text(text)

    async def indexed():
        sensor = await home.api.state("sensor.permear_memory")
        return sensor["state"] == "1000" and sensor["attributes"]["search"] == "meaning"

    await wait_for(indexed, "the memories to be indexed", within=120)
    await home.api.converse(agent, "Do we know a plumber?")
    prompt = model.requests[-1].prompt
    assert FACT in prompt
    assert prompt.count("\n- m") < 100

    await home.process.stop()
    assert home.process.complaints() == []
