"""Voice notes and photos, made by the real ffmpeg."""

import asyncio
import os
import shutil

import pytest


async def voice_note(seconds=2, *, rate=48_000):
    """Return a tone as Ogg Opus, which is what Telegram's apps record."""
    tone = f"sine=duration={seconds}:sample_rate={rate}"
    return await _make(tone, "-c:a", "libopus", "-compression_level", "0", "-f", "ogg")


async def photo(colour="white"):
    return await _make(f"color={colour}:size=64x64", "-frames:v", "1", "-f", "mjpeg")


async def _make(source, *options):
    if not shutil.which("ffmpeg"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run: scripts/programs")
    process = await asyncio.create_subprocess_exec(
        *(
            "ffmpeg",
            "-nostdin",
            "-v",
            "error",
            "-f",
            "lavfi",
            "-i",
            source,
            *options,
            "-",
        ),
        stdout=asyncio.subprocess.PIPE,
    )
    content, _ = await process.communicate()
    assert process.returncode == 0
    return content
