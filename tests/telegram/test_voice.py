"""Voice notes, through core's real pipelines and the real ffmpeg."""

from pathlib import Path

from homeassistant.components import assist_pipeline, stt
from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.bot_api import ANN, BOB, FAMILY
from tests.helpers.recordings import voice_note


class Engine(stt.SpeechToTextEntity):
    """Takes what Wyoming's engines take, and hears what it is told to."""

    entity_id = "stt.scripted"
    supported_languages = ("en",)
    supported_formats = (stt.AudioFormats.WAV,)
    supported_codecs = (stt.AudioCodecs.PCM,)
    supported_bit_rates = (16,)
    supported_sample_rates = (16_000,)
    supported_channels = (1,)
    text = "Is the <back> door **shut**?"
    audio = None

    async def async_process_audio_stream(self, metadata, stream):
        self.audio = b"".join([chunk async for chunk in stream])
        if isinstance(self.text, Exception):
            raise self.text
        return stt.SpeechResult(self.text, stt.SpeechResultState.SUCCESS)


@pytest.fixture
async def engine(home):
    hass, engine = home.hass, Engine()
    assert await async_setup_component(hass, "assist_pipeline", {})
    await hass.data[stt.DATA_COMPONENT].async_add_entities([engine])
    await assist_pipeline.async_update_pipeline(
        hass,
        assist_pipeline.async_get_pipeline(hass),
        stt_engine=engine.entity_id,
        stt_language="en",
    )
    return engine


@pytest.fixture
def speak(home, bot):
    async def send(content, chat=ANN, user=ANN, **how):
        bot.attach(chat, user, "voice", content=content, **how)
        reply = await bot.next_message(chat)
        assert not list(Path(home.hass.config.path("telegram_bot")).glob("*"))
        return reply

    return send


async def test_a_voice_note_is_a_turn_and_its_reply_shows_what_was_heard(
    home, engine, speak, ask
):
    reply = await speak(await voice_note(2))
    assert reply.text == f"🎤 “{engine.text}”\n\nOK."
    assert home.agent.turns[-1].text == engine.text
    assert len(engine.audio) == 2 * 16_000 * 2

    first = await ask(FAMILY, BOB, "@house_bot hello")
    await speak(await voice_note(), FAMILY, BOB, reply_to=first)
    assert "talking to Bob" in home.agent.turns[-1].prompt


async def test_only_an_engine_that_lacks_opus_needs_ffmpeg(
    home, engine, speak, monkeypatch
):
    note = await voice_note()
    monkeypatch.setenv("PATH", home.hass.config.path())
    assert "need ffmpeg" in (await speak(note)).text
    engine.supported_formats = (stt.AudioFormats.OGG,)
    engine.supported_codecs = (stt.AudioCodecs.OPUS,)
    engine.supported_sample_rates = (48_000,)
    assert (await speak(note)).text.endswith("OK.")
    assert engine.audio == note


@pytest.mark.parametrize("rate", [8_000, 12_000], ids=["by its pages", "decoded"])
async def test_two_minutes_are_the_limit(engine, speak, rate):
    assert "2 minutes" in (await speak(await voice_note(122, rate=rate))).text
    assert engine.audio is None
    assert (await speak(await voice_note(120, rate=rate))).text.endswith("OK.")


async def test_the_sender_is_told_what_went_wrong(home, engine, speak):
    assert "could not fetch" in (await speak(None)).text
    assert "10 MB" in (await speak(bytes(11_000_000))).text
    assert "could not make out" in (await speak(b"no sound at all")).text
    engine.text = " "
    assert "could not make out" in (await speak(await voice_note())).text
    engine.text = OSError("down")
    assert "gave me no text" in (await speak(await voice_note())).text
    assert not home.agent.turns


async def test_with_no_engine_the_sender_is_told_what_is_missing(speak):
    assert "need a speech-to-text engine" in (await speak(b"unread")).text


async def test_a_download_that_a_crash_left_is_deleted(home):
    folder = Path(home.hass.config.path("telegram_bot"))
    folder.mkdir()
    for name in ("permear-download-1-0.oga", "somebody-elses.jpg"):
        (folder / name).touch()
    await home.restart()
    assert [path.name for path in folder.iterdir()] == ["somebody-elses.jpg"]
