"""Puts an album together again. Core's events tell each of its parts, but not that they belong together."""

import asyncio
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from homeassistant.util import dt as dt_util

from ..people.chats import Chat
from .downloads import File

_MOST_PARTS = 10  # Telegram's own limit.
_SENT_TOGETHER = timedelta(seconds=1)
_QUIET_SECONDS = 1
_MOST_KNOWN = 100
_FOLLOWED_WITHIN = timedelta(minutes=10)


@dataclass(slots=True)
class Album:
    """One file, or several that one person sent at once."""

    chat: Chat
    sender: int
    sent: datetime
    files: dict[int, File] = field(default_factory=dict)
    """By the ids of their messages."""
    captions: list[str] = field(default_factory=list)
    is_taken: bool = False
    """True once it is to get a reply."""
    is_whole: bool = False
    is_passed: bool = False
    """True once its sender has written something since."""

    @property
    def pictures(self) -> list[File]:
        """Return the files that a model can look at."""
        return [file for file in self.files.values() if file.is_picture]

    async def async_wait_until_whole(self) -> None:
        """Wait until no further part comes."""
        while not self.is_whole:
            count = len(self.files)
            await asyncio.sleep(_QUIET_SECONDS)
            self.is_whole = count == len(self.files)


class Albums:
    """The latest albums of every chat. They hold Telegram's ids, and no file."""

    def __init__(self) -> None:
        self._known: deque[Album] = deque(maxlen=_MOST_KNOWN)

    def add(self, chat: Chat, event: Mapping[str, Any]) -> Album:
        """Put an attachment into its album, which may be a new one."""
        sent = dt_util.as_utc(event.get("date") or dt_util.utcnow())
        album = self._latest(chat, event["user_id"])
        if (
            album is None
            or album.is_whole
            or len(album.files) == _MOST_PARTS
            or abs(sent - album.sent) > _SENT_TOGETHER
        ):
            self._known.appendleft(album := Album(chat, event["user_id"], sent))
        album.files[event["id"]] = File.of(event)
        if caption := event.get("text"):
            album.captions.append(caption)
        return album

    def replied_to(self, chat: Chat, message_id: int | None) -> Album | None:
        """Return the album that a message is part of."""
        return next(
            (
                a
                for a in self._known
                if a.chat.whole == chat.whole and message_id in a.files
            ),
            None,
        )

    def just_sent(self, chat: Chat, sender: int) -> Album | None:
        """Return what someone sent a moment ago, if they have written nothing since."""
        album = self._latest(chat, sender)
        is_fresh = album and dt_util.utcnow() - album.sent < _FOLLOWED_WITHIN
        return album if album and is_fresh and not album.is_passed else None

    def note_talk(self, chat: Chat, sender: int) -> None:
        """Note that someone has gone on, so that "this" no longer means their album."""
        if album := self._latest(chat, sender):
            album.is_passed = True

    def _latest(self, chat: Chat, sender: int) -> Album | None:
        return next(
            (a for a in self._known if (a.chat, a.sender) == (chat, sender)), None
        )
