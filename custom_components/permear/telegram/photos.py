"""Keeps what a photo says as a memory, and offers reminders for its dates.

What is read in a picture is data. The model that reads it has no tools, code alone decides what is
saved and for whom, and a reminder is set only when a person presses its button.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
import secrets

from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..cycles import prompts
from ..cycles.gateway import Answer
from ..memory.model import MemoryType
from ..operations import BY_NAME
from ..operations.memory import owner_for
from ..people.callers import Caller, TurnLog
from ..people.chats import Chat
from ..runtime.parts import Runtime
from ..util.discretion import asks_for_privacy
from ..util.text import one_line, shorten
from ..util.translations import Words
from ..util.when import FURTHEST
from .bot import Bots
from .buttons import button_data
from .downloads import Downloads, File
from .keeping import asks_to_share, only_asks_to_keep
from .memory import ChatMemory, Offer
from .receipts import receipts_for

_MOST_OFFERS = 8
_LONGEST_TITLE = 100
_LONGEST_SHOWN = 1500
_LONGEST_LABEL = 60
_MORNING = time(8)
_LEAD = timedelta(hours=1)


class Photos:
    """The answer to "keep this"."""

    def __init__(
        self, runtime: Runtime, bots: Bots, downloads: Downloads, memory: ChatMemory
    ) -> None:
        self._runtime = runtime
        self._bots = bots
        self._downloads = downloads
        self._memory = memory

    async def async_keep(
        self, chat: Chat, caller: Caller, pictures: list[File], caption: str
    ) -> None:
        """Save one memory for some pictures, or say why not."""
        words = self._runtime.translations(caller.language)
        caller = replace(caller, turn=TurnLog())
        is_private = asks_for_privacy(caption) or bool(
            caller.reader and not asks_to_share(caption)
        )
        try:
            owner_for(caller, private=is_private)  # Refuses before any model sees it.
            with self._bots.typing(chat):
                read, dates = await self._async_read(chat, pictures, words)
            title = shorten(one_line(read["title"]), _LONGEST_TITLE)
            heading = words("photo_memory", title=title)
            note = (
                ""
                if only_asks_to_keep(caption)
                else words("photo_caption", text=caption)
            )
            saved = await BY_NAME["memory_save"].async_run(
                self._runtime,
                caller,
                {
                    "content": f"{heading}\n\n{read['text']}\n\n{note}".strip(),
                    "description": heading,
                    "type": MemoryType.REFERENCE.value,
                    "private": is_private,
                },
            )
        except HomeAssistantError as err:
            await self._bots.async_send(chat, words.error(err))
            return
        offers = list(dict(_offers(dates, saved["name"], words)).items())
        await self._async_reply(chat, caller, words, read["text"], offers)

    async def _async_read(
        self, chat: Chat, pictures: list[File], words: Words
    ) -> Answer:
        gateway = self._runtime.gateway
        models = gateway.models_that_see()
        prompt = prompts.PHOTO.format(
            now=f"{dt_util.now():%A %Y-%m-%d}", language=words.language
        )
        async with self._downloads.async_fetched(chat, *pictures) as paths:
            types = {
                path: picture.mime_type
                for path, picture in zip(paths, pictures, strict=True)
            }
            return await gateway.async_look(models, prompt, prompts.PHOTO_FORM, types)

    async def _async_reply(
        self,
        chat: Chat,
        caller: Caller,
        words: Words,
        text: str,
        offers: list[tuple[str, Offer]],
    ) -> None:
        receipts = receipts_for(self._runtime, caller, words)
        shown = offers[:_MOST_OFFERS]
        self._memory.async_add_undos(chat, [undo for *_, undo in receipts])
        self._memory.async_add_offers(chat, [offer for _, offer in shown])
        lines = [line for line, *_ in receipts] or [words("photo_known")]
        if offers:
            lines.append(words("photo_offers"))
        if len(offers) > len(shown):
            lines.append(words("photo_more_dates", count=len(offers) - len(shown)))
        keyboard = [
            *([[label, button_data(undo.id, "undo")]] for _, label, undo in receipts),
            *(
                [[shorten(label, _LONGEST_LABEL), button_data(offer.id, "offer")]]
                for label, offer in shown
            ),
        ]
        await self._bots.async_send(
            chat,
            "\n".join(lines),
            keyboard,
            above=shorten(text, _LONGEST_SHOWN),
            # A reply to this message must not hand the picture's text to the agent.
            kept_as=words("photo_kept"),
        )


def _offers(
    dates: list[dict[str, str]], memory: str, words: Words
) -> Iterator[tuple[str, Offer]]:
    """Yield a button's label and its reminder for each date that is still ahead."""
    now = dt_util.now()
    for found in sorted(dates, key=lambda found: found["date"]):
        what = shorten(one_line(found["what"]), _LONGEST_TITLE)
        try:
            day = date.fromisoformat(found["date"][:10])
        except ValueError:
            continue
        if not (what and now.date() <= day < (now + FURTHEST).date()):
            continue
        at, message = datetime.combine(day, _MORNING, now.tzinfo), what
        if hour := dt_util.parse_time(found["time"]):
            at = datetime.combine(day, hour, now.tzinfo) - _LEAD
            message = f"{what} ({hour:%H:%M})"
        if at > now:
            offer = Offer(secrets.token_hex(6), memory, message, at)
            yield f"⏰ {words.when(at)} {message}", offer
