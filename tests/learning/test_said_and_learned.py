"""What the evening's model is shown of the day's talk, and may make of it."""

import pytest


@pytest.mark.parametrize(
    ("said", "turned"),
    [
        ("Tom has no nut allergy", "Tom has a nut allergy"),
        ("Tom hat eine Nussallergie", "Tom hat keine Nussallergie"),
        ("Ninguém aqui bebe café forte", "Aqui bebe café forte"),
    ],
)
async def test_a_fact_that_was_turned_round_is_not_learned(
    home, model, clock, said, turned
):
    await home.say(said)
    facts = [{"fact": fact, "quote": said} for fact in (turned, said)]
    model.answers["briefing"] = {"text": "A day.", "memories": facts}
    (name,) = (await home.cycle("briefing"))["learned"]
    assert (await home.call("memory_read", name=name))["content"] == said


async def test_the_model_gets_ordinary_speech_but_no_code(home, model, clock):
    await home.say("The bus pass is in the drawer")
    await home.say("The garage code is 4821")
    model.answers["briefing"] = {"text": "A day.", "memories": []}
    await home.cycle("briefing")
    prompt = model.tasks[-1].instructions
    assert "The bus pass is in the drawer" in prompt
    assert "The garage code is ***" in prompt
