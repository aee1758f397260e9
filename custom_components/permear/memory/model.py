"""What a memory is."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
import re

from homeassistant.util import dt as dt_util

from ..const import PRIVATE_FOLDER
from ..util.relative_time import is_relative
from ..util.text import one_line, shorten
from ..util.times import end_of, parse_moment

VIA_LEARNED = "learned"
GUEST = "guest"
"""Stands for the user in the origin of what a guest saved."""
_SUMMARY_CHARS = 240
_OWN_TIME = re.compile(r"2\d{3}-\d\d-\d\dT[\d:]{8}\+00:00")


class MemoryType(StrEnum):
    """The category of a memory: what it is about."""

    USER = "user"
    FEEDBACK = "feedback"
    PROJECT = "project"
    REFERENCE = "reference"
    VOCABULARY = "vocabulary"


@dataclass(frozen=True, slots=True)
class Origin:
    """A memory's source: who saved it, from where and when."""

    user: str | None = None
    device: str | None = None
    via: str | None = None
    time: str | None = None

    @property
    def is_guest(self) -> bool:
        """Tell whether a guest saved it. Older files name no user for one."""
        return self.user == GUEST or (
            self.user is None
            and self.via not in (None, "action", "import", VIA_LEARNED)
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """One fact, as its file holds it."""

    path: str
    """Relative to the memory folder, and unique."""
    name: str
    owner: str | None
    """The user id for a private memory; None for the household's."""
    content: str
    description: str
    type: MemoryType = MemoryType.USER
    pinned: bool = False
    expires: date | datetime | None = None
    origin: Origin = field(default_factory=Origin)
    other_lines: tuple[str, ...] = ()
    """Front matter that we would not write this way, kept as it was written."""
    modified: float = field(default=0.0, compare=False)

    @property
    def kinds(self) -> list[str]:
        """Return what a list can be filtered by."""
        flags = {
            "pinned": self.pinned,
            "private": self.owner,
            "learned": self.origin.via == VIA_LEARNED,
        }
        return [self.type.value, *(kind for kind, is_so in flags.items() if is_so)]

    @property
    def is_guests_order(self) -> bool:
        """Tell whether it comes from a guest, and would steer the agent for everyone."""
        return (
            self.pinned or self.type is MemoryType.FEEDBACK
        ) and self.origin.is_guest

    @property
    def written_at(self) -> datetime | None:
        """Return when it got its text: as its file says, or else when that was last changed."""
        text = self.origin.time
        if text and _OWN_TIME.fullmatch(text):  # Far quicker, for a whole folder.
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        if text and (time := parse_moment(text)):
            return time
        return dt_util.utc_from_timestamp(self.modified) if self.modified else None

    def day_for(self, shown: str) -> date | None:
        """Return the day that it was written, if some of its text needs that to make sense."""
        time = self.written_at if is_relative(shown) else None
        return dt_util.as_local(time).date() if time else None

    def has_expired(self, now: datetime) -> bool:
        """Tell whether the fact has stopped being true."""
        return self.expires is not None and end_of(self.expires) <= now


def path_of(name: str, owner: str | None) -> str:
    """Return where a new memory goes."""
    return f"{name}.md" if owner is None else f"{PRIVATE_FOLDER}/{owner}/{name}.md"


def name_and_owner(path: str) -> tuple[str, str | None]:
    """Return what a memory's path says about it. A sub-folder is part of the name."""
    name = path[: -len(".md")]
    if path.startswith(f"{PRIVATE_FOLDER}/"):
        owner, _, name = name.partition("/")[2].partition("/")
        return name, owner
    return name, None


def summarize(content: str) -> str:
    """Describe a memory by its first line, and the next if that is only a heading."""
    first = with_heading_joined(content).partition("\n")[0]
    return shorten(one_line(first[: 4 * _SUMMARY_CHARS]), _SUMMARY_CHARS)


def with_heading_joined(content: str) -> str:
    """Return a text whose first line, if it is only a heading, runs on into the next."""
    first, _, rest = content.strip().partition("\n")
    first = first.strip()
    if rest and (first.startswith(("# ", "##")) or first[-1] == ":"):
        return f"{first.strip('#: ')}: {rest.strip()}"
    return content.strip()
