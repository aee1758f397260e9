"""Whether a model's sentence says what a person said. Words are all that it compares."""

import re

from ..util.words import split_words, stems
from .denials import Clause, clauses, spell_out_opposites
from .figures import figures_in

SUPPORTED = 0.6
_NAME = re.compile(r"(?<!^)(?<![.!?] )\b[^\W\d_]+")

# What models call a speaker whose name they do not know.
_SOMEONE = stems(
    "someone user person speaker resident household family member they there les los las het"
    " jemand nutzer benutzer bewohner haushalt alguém usuário morador pessoa"
)
_SYNONYMS = {
    stem: group.split()[0]
    for group in (
        "like love prefer enjoy favourite favorite mag liebe liebt gosto gosta prefiro",
        "name named called",
    )
    for stem in stems(group)
}


def gist(text: str, speaker: str | None = None) -> set[str]:
    """Return what a text says, apart from who says it."""
    said = stems(text) - _SOMEONE - stems(speaker or "")
    return {_SYNONYMS.get(stem, stem) for stem in said}


def is_supported(
    claim: str, source: str, speaker: str | None, least: float = SUPPORTED
) -> bool:
    """Tell whether a claim keeps to a source's words, and adds no name or number."""
    figures = figures_in(claim)
    names = (word for word in _NAME.findall(figures.rest) if word[0].isupper())
    claimed, said = gist(figures.rest, speaker), gist(source)
    count = len(figures.stated)
    return (
        len(claimed & said) + count >= max(least * (len(claimed) + count), 1)
        and gist(" ".join(names), speaker) <= said
        and (not count or figures.are_among(figures_in(source)))
    )


def keeps_subject(claim: str, source: str, speaker: str | None) -> bool:
    """Tell whether a claim's first word, which may be a name, is the source's too."""
    first = "".join(split_words(figures_in(claim).rest)[:1])
    return len(first) <= 2 or gist(first, speaker) <= gist(source)


def changes_a_denial(claim: str, source: str) -> bool:
    """Tell whether a claim states what its source denies, or denies what it states."""
    said = clauses(spell_out_opposites(source, claim), gist)
    for part in clauses(spell_out_opposites(claim, source), gist):
        shared = {word for clause in said for word in clause.words} & {*part.words}
        if not shared:
            if part.denials({*part.words}) and not any(c.is_denied for c in said):
                return True
        elif part.denials(shared) != _denials_said(shared, said):
            return True
    return False


def _denials_said(words: set[str], said: list[Clause]) -> int:
    """Count the denials of the clause that says these words."""
    if whole := [clause for clause in said if words <= {*clause.words}]:
        return min(reversed(whole), key=lambda c: len(c.words)).denials(words)
    # A clause leaves out what came before it ("…, but Ann has one"), so the one that
    # brings the last of the words decides, unless a denied one is repeated end to end.
    missing = set(words)
    for clause in said:
        missing.difference_update(clause.words)
        is_repeated = (
            len(clause.words) > 1 and {clause.words[0], clause.words[-1]} <= words
        )
        if not missing or (clause.is_denied and is_repeated):
            break
    return clause.denials(words)
