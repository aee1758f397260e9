"""Forgetting a memory also forgets the talk about it, so that it is not learned again."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from ..errors import PermearError
from ..folder import MemoryFolder
from ..journal import Journal
from ..memory import lists
from ..memory.days import INTERACTIONS, MEMORIES, Entry
from ..memory.keys import texts
from ..memory.model import Memory
from ..memory.profile import ProfileFile
from ..recall.overlap import stems
from .conversations import Conversations

type Test = Callable[[str], bool]

_GIVES_AWAY = 0.6


class Forgetting:
    """Errs on the side of removing a turn too many."""

    def __init__(
        self, folder: MemoryFolder, journal: Journal, conversations: Conversations
    ) -> None:
        self.elsewhere: list[Callable[[Test], Awaitable[None]]] = []
        """Others who may hold a household memory's words."""
        self._folder = folder
        self._journal = journal
        self._conversations = conversations

    async def async_forget(self, memory: Memory) -> None:
        """Remove the turns that a memory came from or that repeat it, and the request itself."""
        self._conversations.async_catch_up()
        request = self._conversations.current()
        gives_away = giveaway(memory.description)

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

        await self._journal.async_remove(INTERACTIONS, is_about_it)
        if memory.owner is None:
            await self._journal.async_remove(
                MEMORIES, lambda text: gives_away(str(text))
            )
            with suppress(PermearError):
                await self._folder.async_update(
                    ProfileFile.INSIGHTS, lambda value: _drop_pending(value, gives_away)
                )
            for forget in self.elsewhere:
                await forget(gives_away)
        await self._journal.async_try_flush()


def giveaway(fact: str) -> Test:
    """Return a test for texts that repeat most of a fact."""
    telling = stems(fact)
    return lambda text: (
        bool(telling) and len(telling & stems(text)) >= _GIVES_AWAY * len(telling)
    )


def link(turn: Entry, memory: Memory) -> None:
    """Note on a turn that a memory came from it."""
    turn["memories"] = list(dict.fromkeys([*_links(turn), memory.path]))


def _links(turn: Entry) -> list[str]:
    return turn["memories"] if isinstance(turn.get("memories"), list) else []


def _drop_pending(insights: dict[str, Any], gives_away: Test) -> None:
    for item in texts(insights.get("pending_items")):
        if gives_away(item):
            lists.discard(insights, "pending_items", item)
