"""Turns a voice note into text, with the speech-to-text engine of an Assist pipeline.

The pipeline itself is not run: it would stop at the first pause, and show admins what was said.
"""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from importlib import import_module
import logging
from pathlib import Path
import struct

from homeassistant.components import stt
from homeassistant.core import HomeAssistant
from homeassistant.util import language as language_util

from ..errors import PermearError, RefusedError
from ..people.chats import Chat
from ..util.text import clean_text
from .downloads import Downloads, File

type Engine = stt.SpeechToTextEntity | stt.Provider

_LOGGER = logging.getLogger(__name__)
_MOST_MINUTES = 2
# Telegram shows whole seconds.
_TOO_LONG_SECONDS = 60 * _MOST_MINUTES + 1
_TIMEOUT_SECONDS = 300
_CHUNK_BYTES = 4096
_PCM_RATE = stt.AudioSampleRates.SAMPLERATE_16000
# RFC 7845: the first page holds the channels and the recording's rate, and every page its
# position at 48 kHz.
_OPUS_HEAD = struct.Struct("<4s24x8sxB2xI")
_PAGE_START = b"OggS\0"
_POSITION = slice(6, 14)
_OPUS_RATE = 48_000


async def async_transcribe(
    hass: HomeAssistant, downloads: Downloads, chat: Chat, note: File, language: str
) -> str:
    """Return what was said, or raise an error that tells the sender why not."""
    engine, spoken = _engine_for(hass, language)
    metadata = stt.SpeechMetadata(
        spoken,
        stt.AudioFormats.WAV,
        stt.AudioCodecs.PCM,
        stt.AudioBitRates.BITRATE_16,
        _PCM_RATE,
        stt.AudioChannels.CHANNEL_MONO,
    )
    async with downloads.async_fetched(chat, note) as (path,):
        audio = await hass.async_add_executor_job(path.read_bytes)
        if opus := _as_opus(audio, metadata):
            last_page = audio[audio.rfind(_PAGE_START) :]
            _check_length(int.from_bytes(last_page[_POSITION], "little") / _OPUS_RATE)
        if opus and engine.check_metadata(opus):
            metadata = opus
        else:
            audio = await _async_as_pcm(hass, path)
            _check_length(len(audio) / 2 / _PCM_RATE)
    return await _async_recognize(engine, metadata, audio)


def _engine_for(hass: HomeAssistant, language: str) -> tuple[Engine, str]:
    """Return an engine and its language: the sender's if possible, and the preferred one's first."""
    if "assist_pipeline" in hass.config.components:
        # Loaded by now. Imported with PERMEAR, it would bring its audio libraries along.
        assist = import_module("homeassistant.components.assist_pipeline")
        preferred = assist.async_get_pipeline(hass)
        for pipeline in sorted(
            assist.async_get_pipelines(hass),
            key=lambda pipeline: (
                not language_util.matches(language, [pipeline.language]),
                pipeline.id != preferred.id,
            ),
        ):
            if pipeline.stt_engine:
                engine = stt.async_get_speech_to_text_engine(hass, pipeline.stt_engine)
                if engine is None:  # Another one might be outside the house.
                    raise PermearError("voice_failed")
                return engine, pipeline.stt_language or pipeline.language
    raise RefusedError("voice_needs_engine")


def _as_opus(audio: bytes, pcm: stt.SpeechMetadata) -> stt.SpeechMetadata | None:
    """Describe an Ogg Opus file, if core has the words for it."""
    try:
        container, codec, channels, rate = _OPUS_HEAD.unpack_from(audio)
        opus = replace(
            pcm,
            format=stt.AudioFormats.OGG,
            codec=stt.AudioCodecs.OPUS,
            sample_rate=stt.AudioSampleRates(rate),
            channel=stt.AudioChannels(channels),
        )
    except struct.error, ValueError:
        return None
    return opus if (container, codec) == (b"OggS", b"OpusHead") else None


def _check_length(seconds: float) -> None:
    if seconds >= _TOO_LONG_SECONDS:
        raise RefusedError("voice_too_long", limit=_MOST_MINUTES)


async def _async_as_pcm(hass: HomeAssistant, path: Path) -> bytes:
    """Decode to what every engine takes from a pipeline: bare 16-bit mono samples."""
    # Every pipeline has loaded it, for its speech.
    ffmpeg = import_module("homeassistant.components.ffmpeg")
    try:
        process = await asyncio.create_subprocess_exec(
            ffmpeg.get_ffmpeg_manager(hass).binary,
            # What Telegram allows in a voice note, and so no playlist that names other files.
            *("-nostdin", "-format_whitelist", "ogg,mp3,mov", "-i", path),
            *(
                "-t",
                str(_TOO_LONG_SECONDS + 1),
                "-ac",
                "1",
                "-ar",
                str(_PCM_RATE.value),
            ),
            *("-f", "s16le", "pipe:"),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
    except OSError as err:
        raise PermearError("voice_needs_ffmpeg") from err
    try:
        audio, _ = await asyncio.wait_for(process.communicate(), _TIMEOUT_SECONDS)
    except TimeoutError as err:
        raise PermearError("voice_unclear") from err
    finally:
        if process.returncode is None:
            process.kill()
    if process.returncode or not audio:
        raise PermearError("voice_unclear")
    return audio


async def _async_recognize(
    engine: Engine, metadata: stt.SpeechMetadata, audio: bytes
) -> str:
    async def chunks() -> AsyncIterator[bytes]:
        for start in range(0, len(audio), _CHUNK_BYTES):
            yield audio[start : start + _CHUNK_BYTES]
            await asyncio.sleep(0)

    if not engine.check_metadata(metadata):
        raise PermearError("voice_failed")
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            result = await engine.async_process_audio_stream(metadata, chunks())
    except Exception as err:  # Engines raise whatever they like.
        _LOGGER.warning("Speech-to-text failed: %s", type(err).__name__)
        raise PermearError("voice_failed") from err
    if result.result is not stt.SpeechResultState.SUCCESS:
        raise PermearError("voice_failed")
    if not (text := clean_text(result.text or "")):
        raise PermearError("voice_unclear")
    return text
