"""The kinds of journal entry. Each is immutable, with an id and a full timestamp."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
import secrets
from typing import Any

from homeassistant.util import dt as dt_util

from ..memory.model import Memory


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """Something in the journal."""

    id: str = field(default_factory=lambda: secrets.token_hex(5))
    time: datetime = field(default_factory=lambda: dt_util.now().replace(microsecond=0))
    private: str | None = None
    """The only user who may read it."""
    extra: dict[str, Any] = field(default_factory=dict)
    """What someone else wrote into its file, kept as it is."""

    @property
    def day(self) -> date:
        """Return the day that it belongs to."""
        return self.time.date()


@dataclass(frozen=True, slots=True, kw_only=True)
class Event(Entry):
    """An entity's change (`auto`), a `note`, an `alert` or the end of a `task`."""

    type: str | None = None
    detail: str = ""
    entity_id: str | None = None
    state: str | None = None
    cause: str | None = None
    by: str | None = None
    count: int | None = None
    until: datetime | None = None
    """With `count`, the last of several quick changes."""

    @property
    def is_change(self) -> bool:
        """Tell whether it is about an entity."""
        return self.type in (None, "auto")

    @property
    def is_written(self) -> bool:
        """Tell whether its words come from a person."""
        return self.type in ("note", "task")


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn(Entry):
    """One thing that a person said, with the agent's reply."""

    channel: str | None = None
    summary: str = ""
    reply: str | None = None
    user: str | None = None
    name: str | None = None
    device: str | None = None
    conversation: str | None = None
    command: bool = False
    lookup: bool = False
    """True for a command that only asked about the house."""
    alone: bool = False
    """True if the speaker was the only resident."""
    memories: tuple[str, ...] = ()
    """The paths of the memories that came from it."""

    def as_source_of(self, memory: Memory) -> Turn:
        """Return it with a note that a memory came from it."""
        return replace(
            self,
            memories=tuple(dict.fromkeys((*self.memories, memory.path))),
            # What led to a private memory is private even in a home of one.
            alone=self.alone and memory.owner is None,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Learned(Entry):
    """A fact that PERMEAR learned by itself."""

    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Briefed(Entry):
    """An evening's briefing, as it was sent."""

    text: str = ""


def is_lasting(entry: Entry) -> bool:
    """Tell whether an entry belongs in the long journal."""
    match entry:
        case Event():
            return not entry.is_change
        case Turn():
            return entry.lookup or not entry.command
    return isinstance(entry, Briefed)
