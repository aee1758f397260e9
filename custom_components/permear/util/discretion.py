"""The ways in which people ask for something to stay private."""

import re

from .words import fold

_PHRASES = re.compile(
    r"\b(?:(?:just|only) (?:for me|between us|between you and me|for my eyes)"
    r"|for me only|for my eyes only|between (?:you and me|ourselves)|between us$|^between us"
    r"|privately|in private|in confidence|confidential(?:ly)?|off the record"
    r"|(?:this|that|it) ?(?:is|s|stays) (?:private|a secret|secret|between us)"
    r"|as a (?:private|secret) \w+|as a secret"
    r"|keep (?:this|that|it) (?:private|a secret|secret|quiet|to yourself|between us)"
    r"|(?:don ?t|do not|never) (?:tell|share (?:it |this |that )?with) (?:any|the others)\w*"
    r"|(?:nobody|no one) else (?:should|may|must|can) (?:know|see)"
    # German
    r"|nur fur mich|(?:nur |ganz |bleibt )unter uns|^unter uns|vertraulich|im vertrauen"
    r"|(?:ist|bleibt|ganz|bitte|dir|dir das) (?:privat|geheim)|behalte? (?:es|das) fur dich"
    r"|(?:sag|erzahl|verrat)e? (?:es |das )?(?:bitte )?niemandem"
    # Portuguese
    r"|(?:so|somente|apenas) (?:para|pra) mim|entre nos|em particular|em segredo|confidencial"
    r"|e (?:um )?segredo|e (?:privado|particular)|nao cont[ae] (?:a|para|pra) ninguem"
    r")\b"
)
_LONGEST_END = 500
_LONGEST_PHRASE = 7
_WORD = re.compile(r"\w+")


def asks_for_privacy(said: str) -> bool:
    """Tell whether someone said that this is for them alone. That comes first or last."""
    return any(
        _PHRASES.search(_plain(end))
        for end in {said[:_LONGEST_END], said[-_LONGEST_END:]}
    )


def without_asking_for_privacy(said: str) -> str:
    """Return a sentence without the words that ask for privacy."""
    words = said.split()
    for size in range(_LONGEST_PHRASE, 0, -1):
        for start in range(min(len(words), _LONGEST_END)):
            if _PHRASES.fullmatch(_plain(" ".join(words[start : start + size]))):
                return " ".join(words[:start] + words[start + size :])
    return said


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(fold(text.casefold())))
