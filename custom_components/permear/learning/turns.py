"""Which of the journal's turns can be learned from, and by whom."""

from collections.abc import Iterable
from datetime import date
import re

from ..journal.entries import Turn
from ..journal.journal import Journal
from ..people.household import Member
from ..util.words import fold, split_words
from .statements import statements

_SHORTEST_STATEMENT = 3
_ORDER = re.compile(
    r"(?:(?:please|ok|okay|hey|and|now|bitte|por favor) )*(?:(?:can|could|would|will) you"
    r"|turn|switch|set|put|dim|brighten|open|close|shut|lock|unlock|start|stop|pause|resume|play|skip"
    r"|remind|cancel|snooze|add|show|list|tell me|let me know|thanks?|good (?:morning|night|evening)"
    r"|what|when (?:is|does|did|will)|where|who|why|how|which|is|are|does|did"
    r"|kannst du|schalte?|mach|mache|stell|stelle|offne|schliesse?|starte|stoppe|spiele?|erinnere?"
    r"|zeig|zeige|sag mir|danke|gute nacht|guten morgen|was|wie|wo|wann|wer|warum"
    r"|ligue|liga|desligue|desliga|acenda|acende|apague|apaga|abra|abre|feche|fecha|toque|coloque"
    r"|me lembre|me lembra|me avise|obrigad[oa]|boa noite|bom dia|qual|onde|quem)\b"
)
_REASON = re.compile(
    r"\b(?:because|since|always|never|prefers?|likes|(?:i|we) like|weil|denn|immer|nie|porque|pois|sempre|nunca)\b"
)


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
    told = [s for s in statements(turn.summary) if not _is_an_order(s)]
    return (
        not (turn.command or turn.memories)
        and len(split_words(" ".join(told))) >= _SHORTEST_STATEMENT
    )


def _is_an_order(sentence: str) -> bool:
    """Tell whether a sentence is an order or a question, and gives no reason that could be a fact."""
    plain = " ".join(map(fold, split_words(sentence)))
    return bool(_ORDER.match(plain)) and not _REASON.search(plain)


def is_shared(turn: Turn, only_resident: Member | None) -> bool:
    """Tell whether the household may learn from a turn.

    Private talk counts if its speaker lived alone then, and still does.
    """
    return turn.private is None or (
        turn.alone and only_resident is not None and only_resident.key == turn.private
    )
