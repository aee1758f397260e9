"""Fetches a sentence model, resuming where an earlier try stopped."""

from collections.abc import Callable
from contextlib import AsyncExitStack
import hashlib
from http import HTTPStatus
import os
from pathlib import Path

import aiofiles
import aiohttp
from homeassistant.core import HomeAssistant
from homeassistant.helpers.aiohttp_client import async_create_clientsession

from .models import Model

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=30, sock_read=300)
_CHUNK_BYTES = 1024 * 1024


def discard_damaged(model: Model, folder: Path) -> list[str]:
    """Delete the files that are not what they should be, and return their names."""
    damaged = [
        name
        for name, (_, digest) in model.files.items()
        if (folder / name).exists() and _digest(folder / name) != digest
    ]
    for name in damaged:
        (folder / name).unlink()
    return damaged


async def async_download(
    hass: HomeAssistant, model: Model, folder: Path, report: Callable[[float], None]
) -> None:
    """Fetch the files that are missing, reporting the share that is done."""
    # The variable that Hugging Face's own clients use for a mirror.
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    done = 0

    def report_bytes(have: int) -> None:
        report((done + have) / model.size)

    for name, (size, digest) in model.files.items():
        have = await hass.async_add_executor_job(_bytes_so_far, folder / name)
        if have is not None:
            if have < size:
                await _fetch(
                    hass,
                    f"{hub}/{model.repository}/resolve/{model.revision}/{name}",
                    _part(folder / name),
                    range(have, size),
                    report_bytes,
                )
            await hass.async_add_executor_job(_finish, folder / name, digest)
        done += size


async def _fetch(
    hass: HomeAssistant,
    url: str,
    part: Path,
    missing: range,
    report: Callable[[int], None],
) -> None:
    # The shared session takes no notice of HTTPS_PROXY and its kin.
    session = async_create_clientsession(hass, auto_cleanup=False, trust_env=True)
    headers = {"Range": f"bytes={missing.start}-"} if missing.start else None
    async with AsyncExitStack() as stack:
        stack.callback(session.detach)
        response = await stack.enter_async_context(
            session.get(url, headers=headers, timeout=_TIMEOUT)
        )
        response.raise_for_status()
        have = missing.start if response.status == HTTPStatus.PARTIAL_CONTENT else 0
        async with aiofiles.open(part, "ab" if have else "wb") as file:
            async for chunk in response.content.iter_chunked(_CHUNK_BYTES):
                have += await file.write(chunk)
                report(have)
                if have > missing.stop:
                    break


def _part(file: Path) -> Path:
    return file.with_name(f"{file.name}.part")


def _bytes_so_far(file: Path) -> int | None:
    """Return how much of a file has come, or None if it is complete."""
    if file.exists():
        return None
    file.parent.mkdir(parents=True, exist_ok=True)
    return _part(file).stat().st_size if _part(file).exists() else 0


def _finish(file: Path, digest: str) -> None:
    if _digest(_part(file)) != digest:
        _part(file).unlink()
        raise ValueError(f"{file.name} arrived damaged")
    _part(file).rename(file)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
