"""Voice notes and photos in the real Home Assistant, with core's own providers."""

import io
import wave

import pytest

from demo import flows
from demo.waiting import wait_for
from tests.helpers.bot_api import ANN
from tests.helpers.recordings import voice_note


@pytest.fixture
def home_env(model):
    """Point core's OpenAI integration at the stand-in."""
    return {"OPENAI_BASE_URL": f"{model.url}/v1"}


def downloads(home):
    return list((home.folder / "telegram_bot").glob("*"))


async def test_a_voice_note_sets_a_reminder(bot, home, model):
    await flows.add_entry(home.api, "openai_conversation", {"api_key": "stand-in"})

    async def engines():
        return (await home.api.ws("stt/engine/list"))["providers"]

    (engine,) = await wait_for(engines, "the speech-to-text engine")
    (pipeline,) = (await home.api.ws("assist_pipeline/pipeline/list"))["pipelines"]
    pipeline |= {"stt_engine": engine["engine_id"], "stt_language": "en-US"}
    await home.api.ws(
        "assist_pipeline/pipeline/update", pipeline_id=pipeline.pop("id"), **pipeline
    )

    model.transcript = "Remind me to call Gran in 20 minutes."
    # This engine takes no Opus at that rate, so ffmpeg has to convert it.
    bot.attach(ANN, ANN, "voice", content=await voice_note(3, rate=24_000))
    reply = await bot.next_message(ANN)
    assert reply.text.startswith(f"🎤 “{model.transcript}”")
    assert "✓ Task 1" in reply.text
    with wave.open(io.BytesIO(model.recordings[0])) as sound:
        assert (sound.getframerate(), sound.getnframes()) == (16_000, 48_000)
    bot.say(ANN, ANN, "/tasks")
    assert "call gran" in (await bot.next_message(ANN)).text.lower()
    assert (downloads(home), bot.refusals, home.process.complaints()) == ([], [], [])
