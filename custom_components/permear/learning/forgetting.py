"""Forgetting a memory also forgets the talk about it, so that it is not learned again."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from ..errors import PermearError
from ..folder import MemoryFolder
from ..journal import Journal
from ..memory import lists
from ..memory.days import EVENTS, INTERACTIONS, MEMORIES, Entry
from ..memory.model import Memory
from ..memory.profile import ProfileFile
from ..recall.overlap import stems
from .claims import statements
from .conversations import Conversations

type Test = Callable[[str], bool]

_GIVES_AWAY = 0.6
_MOST_SENTENCES = 50
_FEWEST_STEMS = 3
_LEARNED = (
    "detected_patterns",
    "pending_items",
    "automation_suggestions",
    "interests",
    "observed_patterns",
)


class Forgetting:
    """Errs on the side of removing a turn too many."""

    def __init__(
        self, folder: MemoryFolder, journal: Journal, conversations: Conversations
    ) -> None:
        self.elsewhere: list[Callable[[Test], Awaitable[None]]] = []
        """Others who may hold a household memory's words."""
        self.in_chats: list[Callable[[Test], Awaitable[None]]] = []
        """Others who may hold any memory's words, a private one's too."""
        self._folder = folder
        self._journal = journal
        self._conversations = conversations

    async def async_forget(self, memory: Memory) -> None:
        """Remove the turns that a memory came from or that repeat it, and the request itself."""
        self._conversations.async_catch_up()
        request = self._conversations.current()
        gives_away = giveaway(memory)
        await self._journal.async_refresh()

        def is_about_it(turn: Any) -> bool:
            if turn is request:
                return True
            if not isinstance(turn, dict) or memory.owner not in (
                None,
                turn.get("private"),
            ):
                return False
            return memory.path in _links(turn) or gives_away(
                f"{turn.get('summary')} {turn.get('reply')}"
            )

        def is_a_note_of_it(event: Any) -> bool:
            return (
                isinstance(event, dict)
                and event.get("type") in ("note", "task")
                and memory.owner in (None, event.get("private"))
                and gives_away(str(event.get("detail")))
            )

        await self._journal.async_remove(INTERACTIONS, is_about_it)
        await self._journal.async_remove(EVENTS, is_a_note_of_it)
        if memory.owner is None:
            await self._journal.async_remove(
                MEMORIES, lambda text: gives_away(str(text))
            )
            for file in (ProfileFile.INSIGHTS, ProfileFile.USERS):
                with suppress(PermearError):
                    await self._folder.async_update(file, partial(_unlearn, gives_away))
        for forget in (*self.in_chats, *(() if memory.owner else self.elsewhere)):
            await forget(gives_away)
        await self._journal.async_try_flush()


def giveaway(memory: Memory) -> Test:
    """Return a test for texts that repeat most of a memory's description or of a sentence."""
    sentences = map(stems, statements(memory.content)[:_MOST_SENTENCES])
    facts = [
        stems(memory.description),
        *(s for s in sentences if len(s) >= _FEWEST_STEMS),
    ]

    def test(text: str) -> bool:
        said = stems(text)
        return any(len(fact & said) >= _GIVES_AWAY * len(fact) > 0 for fact in facts)

    return test


def link(turn: Entry, memory: Memory) -> None:
    """Note on a turn that a memory came from it."""
    turn["memories"] = list(dict.fromkeys([*_links(turn), memory.path]))


def _links(turn: Entry) -> list[str]:
    return turn["memories"] if isinstance(turn.get("memories"), list) else []


def _unlearn(gives_away: Test, file: dict[str, Any]) -> None:
    """Clear the lists of insights.json, or those of each person in users.json."""
    for holder in (file, *(v for v in file.values() if isinstance(v, dict))):
        for field in _LEARNED:
            listed = holder.get(field)
            for item in list(listed) if isinstance(listed, list) else [listed]:
                if item and gives_away(str(item)):
                    lists.discard(holder, field, str(item))
        if isinstance(archived := holder.get(lists.ARCHIVE), list):
            archived[:] = [old for old in archived if not gives_away(str(old))]
