"""The ways in which people ask for a photo to be kept."""

import re

from ..util.discretion import without_asking_for_privacy
from ..util.words import fold

_LONGEST = 1024
_LEAD = r"(?:(?:please|pls|and|(?:can|could|would|will) you|bitte|und|kannst du|por favor|voce|pode) )*"
_KEEP = (
    r"(?:keep|save|store|remember|note|file"
    r"|merke? dir|(?:speicher|behalt|notier)e?(?: dir)?|speichern|merken|behalten|aufheben"
    r"|(?:guard|salv|anot|lembr)(?:e|ar?))"
)
_THIS = (
    r"(?:th(?:is|ese)|(?:the|my|our) (?:photo|picture|receipt|label|letter)s?"
    r"|dies\w*|d?(?:isso|isto|es[st][ea]s?))"
)
# These also begin other things, as in "remember that Tom…" and "keep it warm".
_IT = r"(?:it|that|them|those|das|es|sie)"
_TAIL = (
    r"(?: (?:please|down|too|bitte|mal|por favor|(?:for|fur|para|pra) (?:\w+ )?\w+))*"
)
_ASK = (
    rf"{_LEAD}(?:{_KEEP}(?: bitte)?(?: {_THIS}| {_IT})?"
    rf"|(?:dir )?(?:{_THIS}|das) (?:bitte )?{_KEEP}|hebe? das(?: bitte)? auf){_TAIL}"
)
_BARE = re.compile(_ASK)
_WITH_MORE = re.compile(rf"{_LEAD}{_KEEP}(?: bitte)? {_THIS}\b")
_FOR_ALL = re.compile(
    r"\b(?:for (?:every(?:one|body)|all of us|us|the (?:family|household|house))"
    r"|fur (?:alle|uns|die familie)|(?:para|pra) (?:todos|nos|a familia))\b"
)
_CLAUSE_END = re.compile(
    r"[.;:!?\n]|,(?! (?:that|dass|que)\b)| [-\N{EN DASH}\N{EM DASH}] "
)


def asks_to_keep(caption: str) -> bool:
    """Tell whether any part of a caption asks for its photo to be kept."""
    return any(
        _BARE.fullmatch(clause) or _WITH_MORE.match(clause)
        for clause in map(_plain, _CLAUSE_END.split(caption[:_LONGEST]))
    )


def only_asks_to_keep(text: str) -> bool:
    """Tell whether a text says "keep this" and nothing else."""
    return len(text) <= _LONGEST and bool(_BARE.fullmatch(_plain(text)))


def asks_to_share(caption: str) -> bool:
    """Tell whether a photo is to be kept for the whole household."""
    return any(
        _BARE.fullmatch(clause) and _FOR_ALL.search(clause)
        for clause in map(_plain, _CLAUSE_END.split(caption[:_LONGEST]))
    )


def _plain(text: str) -> str:
    words = re.findall(r"\w+", fold(without_asking_for_privacy(text).casefold()))
    return " ".join(words)
