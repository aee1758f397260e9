"""Which of the journal's turns can be learned from, and by whom."""

from collections.abc import Iterable
from datetime import date

from ..journal.entries import Turn
from ..journal.journal import Journal
from ..people.household import Member
from ..util.words import split_words
from .claims import statements

_SHORTEST_STATEMENT = 3


def said_on(journal: Journal, days: Iterable[date]) -> list[Turn]:
    """Return all that was said, in private too, oldest first."""
    return [
        turn
        for day in days
        for turn in journal.all_entries(Turn, day)
        # The scripts that came before PERMEAR logged their own alerts as interactions.
        if turn.channel != "prebriefing"
    ]


def may_teach(turn: Turn) -> bool:
    """Tell whether a turn could state a fact that has not been saved already."""
    return not (turn.command or turn.memories) and (
        len(split_words(" ".join(statements(turn.summary)))) >= _SHORTEST_STATEMENT
    )


def is_shared(turn: Turn, only_resident: Member | None) -> bool:
    """Tell whether the household may learn from a turn.

    Private talk counts if its speaker lived alone then, and still does.
    """
    return turn.private is None or (
        turn.alone and only_resident is not None and only_resident.key == turn.private
    )
