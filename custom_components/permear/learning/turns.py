"""What people said, as the journal has it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from ..journal.days import INTERACTIONS, Day, Entry
from ..people.household import Member
from ..util.words import split_words
from .claims import statements

_SHORTEST_STATEMENT = 3


@dataclass(frozen=True, slots=True)
class Said:
    """One thing that a person said."""

    day: date
    entry: Entry

    @property
    def text(self) -> str:
        """Return their words."""
        return str(self.entry.get("summary") or "")

    @property
    def speaker(self) -> str | None:
        """Return their name, if it is known."""
        return self._field("name")

    @property
    def user_id(self) -> str | None:
        """Return their user id, if it is known."""
        return self._field("user")

    @property
    def owner(self) -> str | None:
        """Return the only user who may read it, if it was said in private."""
        return self._field("private")

    @property
    def may_teach(self) -> bool:
        """Tell whether it could state a fact that has not been saved already."""
        return not (self.entry.get("command") or self.entry.get("memories")) and (
            len(split_words(" ".join(statements(self.text)))) >= _SHORTEST_STATEMENT
        )

    def is_shared(self, only_resident: Member | None) -> bool:
        """Tell whether the household may learn from it.

        Private talk counts if its speaker lived alone then, and still does.
        """
        if self.owner is None:
            return True
        return (
            only_resident is not None
            and only_resident.key == self.owner
            and self.entry.get("alone") is True
        )

    def _field(self, key: str) -> str | None:
        return str(self.entry[key]) if self.entry.get(key) else None


def said_on(days: Iterable[Day]) -> list[Said]:
    """Return all that was said, in private too, oldest first."""
    return [
        Said(day.date, entry)
        for day in days
        for entry in day.data[INTERACTIONS]
        # The scripts that came before PERMEAR logged their own alerts as interactions.
        if isinstance(entry, dict) and entry.get("channel") != "prebriefing"
    ]
