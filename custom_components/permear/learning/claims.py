"""Whether a model's sentence says what a person said. Words are all that it compares."""

import re

from ..recall.overlap import stems
from ..recall.tokens import fold, split_words

SUPPORTED = 0.6
_NAME_OR_NUMBER = re.compile(r"\d+|(?<!^)(?<![.!?] )\b[^\W\d_]+")
_SENTENCE = re.compile(r".+?(?:[.!?]+(?:\s+|$)|[。！？\n]|$)", re.DOTALL)
_CLAUSE_END = re.compile(r"[,;.!?]\s|\b(?:and|but|und|aber|mas|e)\b")
_DENIAL = re.compile(
    r"\b(?:not|\w+n['’]t|dont|doesnt|cannot|never|no(?= longer| more)|stop\w*|avoid\w*|without"
    r"|dislike\w*|hate\w*|nicht|kein\w*|nie|niemals|ohne|nao|nunca|sem|pas|jamais|niet|geen)\b"
)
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


def statements(text: str) -> list[str]:
    """Return the sentences that are not questions."""
    return [
        s for s in _SENTENCE.findall(text) if not s.rstrip("! \n").endswith(("?", "？"))
    ]


def gist(text: str, speaker: str | None = None) -> set[str]:
    """Return what a text says, apart from who says it."""
    said = stems(text) - _SOMEONE - stems(speaker or "")
    return {_SYNONYMS.get(stem, stem) for stem in said}


def is_borne_out(
    claim: str, source: str, speaker: str | None, least: float = SUPPORTED
) -> bool:
    """Tell whether a claim keeps to a source's words, and adds no name or number."""
    specifics = (
        word
        for word in _NAME_OR_NUMBER.findall(claim)
        if word[0].isupper() or word.isdecimal()
    )
    claimed, said = gist(claim, speaker), gist(source)
    return (
        len(claimed & said) >= max(least * len(claimed), 1)
        and gist(" ".join(specifics), speaker) <= said
    )


def keeps_subject(claim: str, source: str, speaker: str | None) -> bool:
    """Tell whether a claim's first word, which may be a name, is the source's too."""
    first = "".join(split_words(claim)[:1])
    return len(first) <= 2 or gist(first, speaker) <= gist(source)


def denies(text: str) -> bool:
    """Tell whether a text holds a "not"."""
    return _DENIAL.search(fold(text.casefold())) is not None


def drops_a_denial(claim: str, source: str) -> bool:
    """Tell whether a claim states what the source's closest clause denies."""
    claimed = gist(claim)
    closest = max(_CLAUSE_END.split(source), key=lambda part: len(claimed & gist(part)))
    return denies(closest) and not denies(claim)
