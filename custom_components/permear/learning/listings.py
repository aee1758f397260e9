"""What forgetting a topic would delete, as it was listed to whoever asked."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..memory.model import Memory
from ..memory.store import MemoryStore
from ..memory.topics import Topic
from ..people.callers import Caller
from ..storage.history import Version, folder_name
from ..util.words import stems
from .askers import current_turn, key_of

MOST_MEMORIES = 50
_OPEN_FOR = timedelta(minutes=10)
# One mention does not make a house manual a note about the topic.
_LONGEST_FACT = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """The memories about a topic, as they were when they were listed."""

    words: str
    topic: Topic
    memories: list[Memory]
    past: list[tuple[str, Version]]
    """The earlier versions that mention it, of the memories that stay, with their paths."""
    made: datetime = field(default_factory=dt_util.utcnow)


class Listings:
    """Each caller's latest listing, while it waits for a yes."""

    def __init__(self, store: MemoryStore) -> None:
        self._store = store
        self._open: dict[object, tuple[Listing, object]] = {}

    def find(self, caller: Caller, words: str, language: str) -> Listing:
        """Return what a caller has about a topic. This blocks."""
        if (topic := Topic(words, language)).is_empty:
            raise RefusedError("topic_empty")
        visible = sorted(self._store.visible(caller.reader), key=lambda m: m.path)
        memories = [memory for memory in visible if _is_about(memory, topic)]
        if len(memories) > MOST_MEMORIES:
            raise RefusedError(
                "topic_too_wide", count=len(memories), limit=MOST_MEMORIES
            )
        past = [] if caller.is_guest else self._past(caller.reader, topic, memories)
        return Listing(words=words, topic=topic, memories=memories, past=past)

    def offer(self, caller: Caller, listing: Listing) -> None:
        """Note that a caller is being shown a listing."""
        self._drop_old()
        self._open[key_of(caller)] = listing, current_turn()

    def any_open(self) -> bool:
        """Tell whether anybody has yet to answer."""
        self._drop_old()
        return bool(self._open)

    def take(self, caller: Caller, words: str | None) -> Listing | None:
        """Return the listing that a caller says yes to. A model cannot say it for them."""
        self._drop_old()
        listing, turn = self._open.get(key_of(caller), (None, None))
        if not listing or (words and stems(words) != stems(listing.words)):
            return None
        if turn is not None and turn is current_turn():
            raise RefusedError("ask_first")
        del self._open[key_of(caller)]
        return listing

    def _drop_old(self) -> None:
        oldest = dt_util.utcnow() - _OPEN_FOR
        self._open = {k: v for k, v in self._open.items() if v[0].made > oldest}

    def _past(
        self, reader: str | None, topic: Topic, going: list[Memory]
    ) -> list[tuple[str, Version]]:
        store = self._store
        kept = {owner: set(store.history.names(owner)) for owner in (None, reader)}
        return [
            (memory.path, version)
            for memory in store.visible(reader)
            if folder_name(memory.name) in kept[memory.owner] and memory not in going
            for version, old in store.with_history(memory.name, memory.owner)[1]
            if version.is_lasting and _is_about(old, topic)
        ]


def _is_about(memory: Memory, topic: Topic) -> bool:
    text = memory.content if len(memory.content) <= _LONGEST_FACT else ""
    return topic(f"{memory.name} {memory.description} {text}")
