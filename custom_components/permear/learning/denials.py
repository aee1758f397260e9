"""The ways to say no in English, German and Portuguese, and how far each one reaches."""

from collections.abc import Callable
from dataclasses import dataclass, replace
import re

from ..util.words import fold, split_words, stems

type _Gist = Callable[[str], set[str]]

# The patterns are for text in lower case and without accents, apart from the "é".
_BREAK = re.compile(
    r"((?<!\bno)[.!?]\s|[;:\n—–]|\s-\s|,\s(?!(?:dass|wenn|ob|when|if|that|que|quando|(?:\w+ ){0,4}zu \w+n)\b)"
    r"|\b(?:and|und|e|but|aber|sondern|mas|porem|because|weil|denn|porque|although|though"
    r"|obwohl|embora|whereas|while|wahrend|enquanto)\b)"
)
_LIST_JOINS = frozenset({",", "and", "und", "e"})
_LIST_ITEM = re.compile(
    r"(?:(?:or|oder|ou) )?(?:(?:an?|the|any|de|d[oa]s?|eine?n?|uma?) )?"
    # The first of two words may not look like a verb or a pronoun.
    r"(?:(?!(?:i|s?he|we|they|you|ich|er|sie|wir|eu|ele|mag|tem|come|bebe|only|just|nur|so) )\w+(?<![sta]) )?"
    r"(?!(?:does|do|is|has|can|schon|doch|sim|tem)\b)\w+(?: (?:or|oder|ou) \w+)?"
)
_NO_DENIAL = re.compile(
    r"^(?:(?:oh|well|no|nao|nein),? )*(?:no|nao|nein)[,.!] |\bno(?:\. ?| )(?=\d)"
    r"|\b(?:not (?:only|just)|nicht nur|nao (?:so|apenas)|no (?:doubt|wonder|matter|problem)|sem duvida"
    r"|(?:do not|don'?t|never) (?:forget|worry)|vergiss nicht|nicht vergessen|nao (?:se )?esquec\w+"
    r"|(?:is|am|are|was|were|be|gets?|got|getting|\w+'[sm]|\w+'re) used to|(?:bus|tram|the|a) stops?"
    r"|stops? (?:at|by)|can'?t wait)\b"
    r"|, (?:isn'?t|doesn'?t|don'?t|aren'?t) (?:s?he|it|they|you|we)\b|, nicht wahr\b"
    r"|, (?:however|though|actually|sadly|of course|jedoch|leider|porem|infelizmente),"
)
# Several of these in a clause are one denial: "neither … nor", "não tem nada".
_NOT = re.compile(
    r"\b(?:not|\w+n't|(?:do|does|did|is|are|was|were|has|have|ca|wo|could|would|should)nt|cannot"
    r"|never|no(?: one| longer| more)?|none|nobody|noone|nothing|nowhere|neither|nor|zero(?= [a-z])"
    r"|hardly|barely|scarcely|rarely|seldom"
    r"|nichts?|nix|kein\w*|nie|niemals|niemand\w*|nirgend\w+|weder|kaum|selten"
    r"|nao|nunca|jamais|nem|nenhum\w*|ninguem|tampouco|raramente|nada(?= de\b|\s*$)|^\s*nada"
    r"|pas|niet|geen)\b"
)
_NOT_BY_MEANING = re.compile(
    r"\b(?:stop(?:s|ped)?|quits?|ceased?|g[ai]ves? up|given up|used to|formerly|outgr[eo]wn?|gr[eo]wn? out of"
    r"|avoid\w*|dislik\w+|hate[sd]?|detests?|lack(?:s|ed|ing)|lack(?= \w)|den(?:y|ies|ied)|refus\w+"
    r"|ruled out|unable|fails? to|false|untrue|(?:tested|tests) negative"
    r"|aufgehort|aufgegeben|hor\w* auf|fruher(?= \w)|(?:ver)?meide\w*|hass\w{1,2}|verzichte\w*|bestreite\w*"
    r"|leugne\w*|verweiger\w*|fehl(?:t|en)"
    r"|(?:deix|par)(?:ou|ei|amos|aram|e|ar) de|largou|desistiu|costumava\w*|antigamente|evit[aeo]\w*"
    r"|odei[ao]m?|detest[ao]m?|neg(?:a|ou|am)|recus[ao]\w*|carece\w*)\b"
)
# These deny only the words that they capture.
_WITHOUT = re.compile(
    r"\b(?:without|with no|free (?:of|from)|instead of|rather than|except|ohne|frei von|(?:an)?statt|ausser"
    r"|sem|livre de|isent[oa] de|em vez de|exceto) (.+)"
    r"|\b(?:non[- ]?(?!e\b|[oa]s?\b)|ex[- ]|former |ehemalige\w? |nicht-?(?=\w{4})|nao-)(\w+)"
    r"|\b(\w+)-(?:free|frei\w{0,2})\b"
    r"|\b(gluten|sugar|dairy|lactose|nut|meat|alcohol|caffeine|smoke|allergy|pain|cancer) free\b"
    r"|\b(\w{3,}?)(?:frei(?:e[mnrs]?)?|less)\b|\b(\w{3,}[bdfghkmnrstz])los(?:e[mnrs]?)?\b"
)
_OPPOSITE = re.compile(r"\b(?:un|in|im|ir|dis|des)(\w{4,})", re.IGNORECASE)
_ENGLISH = re.compile(
    r"\b(?:has|have|had|is|are|was|i|my|of|to|in|at|us\w+s)\b|th|sh|[wyk]|e[ae]|oo|[bcdfgnpt]s?\b"
)
_PORTUGUESE = re.compile(
    r"\b(?:e|em|de|um|que|eu|ele|tem|com)\b|[ãõçáéíóúâêô]|(?:[ao]s?|am|ou)\b"
)


@dataclass(frozen=True, slots=True)
class Clause:
    """A part of a sentence: the words that carry its meaning, and how it denies them."""

    words: tuple[str, ...]
    of_all: int
    """How many denials reach over the whole clause."""
    without: frozenset[str]
    """Words that are denied by themselves, as in "without sugar"."""

    @property
    def is_denied(self) -> bool:
        """Tell whether the clause denies anything."""
        return bool(self.of_all or self.without)

    def denials(self, words: set[str]) -> int:
        """Count the denials that bear on some of its words."""
        return self.of_all + bool(self.without & words)


def clauses(text: str, gist: _Gist) -> list[Clause]:
    """Split a text into clauses. `gist` gives the words that carry meaning."""
    found: list[Clause] = []
    pieces = ["", *_BREAK.split(_plain(text))]
    for join, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if not (translations := piece.strip(" .!?")):
            continue
        clause = _clause(translations, gist)
        is_item = join.strip() in _LIST_JOINS and _LIST_ITEM.fullmatch(translations)
        if found and is_item and not clause.is_denied:
            # "No nuts, fish and eggs" denies all three.
            last = found[-1]
            without = frozenset(clause.words if last.without else ())
            clause = replace(clause, of_all=last.of_all, without=without)
        elif found and not clause.words and join.strip() == ",":
            # "Nuts, never."
            found[-1] = replace(found[-1], of_all=found[-1].of_all or clause.of_all)
        found.append(clause)
    return found


def spell_out_opposites(text: str, other: str) -> str:
    """Write "unhappy" as "non-happy", if the other text speaks of "happy"."""
    others = stems(other)

    def spell(word: re.Match[str]) -> str:
        is_opposite = stems(word[1]) & others and not stems(word[0]) & others
        return f"non-{word[1]}" if is_opposite else word[0]

    return _OPPOSITE.sub(spell, text)


def _plain(text: str) -> str:
    """Return a text without what only looks like a denial."""
    is_portuguese = _is_portuguese(text)
    # Without its accent, "is" would be "and".
    text = re.sub(r"\bé\b|(?<=\bn[aã]o )e\b", "is", text.casefold().replace("’", "'"))
    text = _NO_DENIAL.sub(" ", fold(text))
    return re.sub(r"\bno\b", "em", text) if is_portuguese else text


def _is_portuguese(text: str) -> bool:
    """Tell by the words' shapes whether "no" means "in the". Names say nothing."""
    first, *rest = text.split() or [""]
    words = " ".join(w for w in (first.lower(), *rest) if not w.istitle()).lower()
    words = re.sub(
        r"\b(?:no|has|was)\b", lambda w: "" if w[0] == "no" else "is is", words
    )
    return len(_PORTUGUESE.findall(words)) > len(_ENGLISH.findall(words))


def _clause(text: str, gist: _Gist) -> Clause:
    without: set[str] = set()

    def take(found: re.Match[str]) -> str:
        denied = found[found.lastindex or 0]
        without.update(gist(denied))
        return denied

    text, by_meaning = _NOT_BY_MEANING.subn(" ", _WITHOUT.sub(take, text))
    text, nots = _NOT.subn(" ", text)
    words = dict.fromkeys(stem for word in split_words(text) for stem in gist(word))
    return Clause(tuple(words), bool(nots) + bool(by_meaning), frozenset(without))
