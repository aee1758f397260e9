"""Voice notes and photos in the real Home Assistant, with core's own providers."""

import asyncio
from base64 import b64decode
from datetime import date, timedelta
import io
import wave

import pytest

from demo import flows
from demo.waiting import wait_for
from tests.helpers.bot_api import ANN
from tests.helpers.recordings import photo, voice_note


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


async def test_a_photo_becomes_a_memory(bot, home, model, permear, ollama):
    task = await ollama.add_ai_task()
    await flows.set_options(home.api, permear, {"ai_task_entity": task})
    day = date.today() + timedelta(days=20)  # noqa: DTZ011
    model.script(
        {
            "title": "School trip",
            "text": "Class 4b visits the zoo. Bring 12 pounds.",
            "dates": [{"what": "Zoo trip", "date": str(day), "time": "09:30"}],
        }
    )
    picture = await photo()
    bot.attach(ANN, ANN, "photo", content=picture, caption="Keep this")
    reply = await bot.next_message(ANN)
    assert "✓ Remembered for you alone: Text of a photo: School trip" in reply.text
    (image,) = model.requests[-1].body["messages"][-1]["images"]
    assert (b64decode(image), model.requests[-1].tools) == (picture, [])
    assert any(
        "12 pounds" in f.read_text() for f in home.folder.rglob("memory/**/*.md")
    )
    pressed = bot.press(reply, f"⏰ {day} 08:30 Zoo trip (09:30)", ANN)
    assert "✓ Task 1" in await bot.answer_to(pressed)
    assert (downloads(home), bot.refusals, home.process.complaints()) == ([], [], [])

    async def crash(_):
        assert downloads(home)
        await home.process.kill()
        await asyncio.Event().wait()

    await home.wait_until_entries_saved()
    model.script(crash)
    bot.attach(ANN, ANN, "photo", content=picture, caption="Keep this")
    await bot.until(lambda: not home.process.running, "the kill")
    # What is sent meanwhile is fetched early in the start.
    bot.say(ANN, ANN, "/chatid")
    await home.start()
    replies = [(await bot.next_message(ANN, within=30)).text for _ in range(2)]
    assert all(text in str(replies) for text in ("restarted", str(ANN.id))), replies
    assert (downloads(home), home.process.complaints()) == ([], [])
