"""A fact to save, and how it combines with the memory that it replaces."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from homeassistant.util import dt as dt_util

from . import past
from .model import Memory, MemoryType, Origin, summarize

NEW = "new"


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A fact to save. What is None is kept from the old version, or made up."""

    content: str
    origin: Origin
    owner: str | None = None
    name: str | None = None
    description: str | None = None
    type: MemoryType | None = None
    pinned: bool | None = None
    expires: date | datetime | None = None
    ends_never: bool = False
    only_over: str | None = None
    """The revision that it may replace, or `NEW`."""
    other_lines: tuple[str, ...] = ()
    """Further front matter, for a new file."""


@dataclass(frozen=True, slots=True)
class Saved:
    """The result of a save. `changed` is false when the fact was already there."""

    memory: Memory
    replaced: bool
    changed: bool


def is_said_anew(draft: Draft, old: Memory) -> bool:
    """Tell whether the same words, such as "changed it today", now mean another day."""
    new = replace(old, origin=draft.origin)
    return not draft.only_over and past.supersedes(new, old)


def merge(draft: Draft, old: Memory) -> Memory:
    """Return a memory as a draft leaves it."""
    # A description and an end date belong to the text that they were given for.
    same_text = draft.content == old.content
    still_true = (
        same_text and not draft.ends_never and not old.has_expired(dt_util.utcnow())
    )
    return replace(
        old,
        content=draft.content,
        description=draft.description
        or (old.description if same_text else summarize(draft.content)),
        type=draft.type or old.type,
        pinned=old.pinned if draft.pinned is None else draft.pinned,
        expires=draft.expires or (old.expires if still_true else None),
        origin=draft.origin,
        other_lines=old.other_lines or draft.other_lines,
    )
