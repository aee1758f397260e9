"""Files from a chat, kept only while they are read.

They lie in `telegram_bot`'s own folder, which is not served. Core allows no other folder that is not.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
import mimetypes
from pathlib import Path
import secrets
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ..const import DOMAIN
from ..errors import PermearError, RefusedError
from ..people.chats import BOT_DOMAIN, Chat
from .bot import Bots

_MOST_MEGABYTES = 10
_PREFIX = f"{DOMAIN}-download-"
_PICTURES = frozenset({"image/jpeg", "image/png", "image/webp"})


@dataclass(frozen=True, slots=True)
class File:
    """A message's attachment, as Telegram describes it."""

    id: str
    mime_type: str
    size: int
    has_name: bool

    @classmethod
    def of(cls, event: Mapping[str, Any]) -> File:
        """Read an attachment's event. A sticker has no type, and a location no file."""
        return cls(
            event.get("file_id") or "",
            event.get("file_mime_type") or "",
            event.get("file_size") or 0,
            has_name=bool(event.get("file_name")),
        )

    @property
    def is_voice(self) -> bool:
        """Tell a voice note from music and other files, which have a name."""
        return self.mime_type.startswith("audio/") and not self.has_name

    @property
    def is_picture(self) -> bool:
        """Tell whether it is a photo, or a picture sent as a file."""
        return self.mime_type in _PICTURES


class Downloads:
    """The fetcher of files, which deletes each one after its use."""

    def __init__(self, hass: HomeAssistant, bots: Bots) -> None:
        self._hass = hass
        self._bots = bots
        self._folder = Path(hass.config.path(BOT_DOMAIN))

    async def async_clear(self) -> None:
        """Delete what a crash has left."""
        await self._hass.async_add_executor_job(self._delete, _PREFIX)

    @asynccontextmanager
    async def async_fetched(
        self, chat: Chat, *files: File
    ) -> AsyncIterator[list[Path]]:
        """Have some files on the disk for the length of a block."""
        _check_size(max(file.size for file in files))
        prefix = f"{_PREFIX}{secrets.token_hex(16)}"
        try:
            yield [
                await self._async_fetch(chat, file, f"{prefix}-{number}")
                for number, file in enumerate(files)
            ]
        finally:
            await self._hass.async_add_executor_job(self._delete, prefix)

    async def _async_fetch(self, chat: Chat, file: File, stem: str) -> Path:
        run = self._hass.async_add_executor_job
        # Some providers tell a file's type by its name.
        extension = await run(mimetypes.guess_extension, file.mime_type)
        path = self._folder / f"{stem}{extension or ''}"
        try:
            await self._bots.async_download(chat, file.id, path.name)
        except HomeAssistantError as err:
            # Not its text, which may hold an address with the bot's token.
            raise PermearError("download_failed") from err
        _check_size((await run(path.stat)).st_size)  # Telegram need not tell it.
        return path

    def _delete(self, prefix: str) -> None:
        for path in self._folder.glob(f"{prefix}*"):
            path.unlink(missing_ok=True)


def _check_size(size: int) -> None:
    if size > _MOST_MEGABYTES * 1024 * 1024:
        raise RefusedError("download_too_large", limit=_MOST_MEGABYTES)
