"""How far the takeover has come. It is kept with the old files, so it outlasts the entry."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ..errors import BrokenFileError, Phrase
from ..storage import disk
from ..storage.codec import decode, encode

PROGRESS = ".takeover.json"


class Tally(StrEnum):
    """What the notice counts."""

    MEMORIES = "memories"
    INSIGHTS = "insights"
    MUTES = "mutes"
    RULES = "rules"
    MONITORS = "monitors"
    RENAMED = "renamed"
    SENSORS = "sensors"
    PASSING = "passing"
    REFUSED = "refused"


@dataclass(slots=True, kw_only=True)
class Progress:
    """What was dealt with, and so is never brought over again."""

    entry_id: str
    """The entry that took over. A later one gets no notice of it."""
    finished: list[str] = field(default_factory=list)
    handled: dict[str, int] = field(default_factory=dict)
    """For each old file, how many of its items."""
    counts: dict[str, int] = field(default_factory=dict)
    left: list[dict[str, str]] = field(default_factory=list)
    """What was refused and why, in each language."""
    hidden: list[str] = field(default_factory=list)
    """The entities that were listed, and are not exposed."""

    def count(self, tally: Tally, more: int = 1) -> None:
        """Add to a count."""
        self.counts[tally.value] = self.counts.get(tally, 0) + more


def read_progress(file: Path) -> Progress | None:
    """Return the stored progress, if there is any."""
    if (stored := disk.read_object(file)) is None:
        return None
    try:
        progress: Progress = decode(Progress, stored)
    except (LookupError, TypeError, ValueError) as err:
        raise BrokenFileError(Phrase("it is damaged")) from err
    return progress


def write_progress(file: Path, progress: Progress) -> None:
    """Store the progress."""
    disk.write_json(file, encode(progress), 0o600)
