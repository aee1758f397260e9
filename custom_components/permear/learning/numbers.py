"""Numbers that are spelled out, in English, German and Portuguese.

The words come folded, and in lower case.
"""

from contextlib import suppress
import re

from ..util.spoken_time.normalize import plain_spellings
from ..util.spoken_time.phrase import UnclearTime

_ONE = "a an um uma ein eine einen einem einer once einmal"
_TWO = "segundo segunda twice zweimal both beide"
SOMETIMES_NUMBERS = (
    dict.fromkeys(_ONE.split(), 1)
    | dict.fromkeys(_TWO.split(), 2)
    | {"quarto": 4, "quarta": 4, "quinta": 5, "sexta": 6}
)
"""These are more often other words, so they may stand for a number but claim none."""

_SCALES = {
    "hundred": 100,
    "hundert": 100,
    "thousand": 1000,
    "tausend": 1000,
    "mil": 1000,
}
_GERMAN_SCALE = re.compile(r"(hundert|tausend)(?:und)?")
_HUNDREDS = "duzent trezent quatrocent quinhent seiscent setecent oitocent novecent"
_ORDINALS = "sext setim oitav non decim"
# What the words for time have no need of.
_MORE = (
    {
        stem + ending: 100 * number
        for number, stem in enumerate(_HUNDREDS.split(), 2)
        for ending in ("os", "as")
    }
    | {
        stem + ending: number
        for number, stem in enumerate(_ORDINALS.split(), 6)
        for ending in "oa"
    }
    | {"cento": 100, "second": 2, "dozen": 12, "dutzend": 12, "duzia": 12}
    | _SCALES
)
_HALVES = (["and", "a", "half"], ["e", "meio"])
_POINTS = (["point"], ["komma"], ["virgula"])


def spellings(said: str) -> set[str]:
    """Return some words as each language's words for time would read them."""
    with suppress(UnclearTime):
        return plain_spellings(said)
    return set()


def number_at(words: list[str], at: int) -> tuple[int, float]:
    """Return how many words from here on are one number, if any, and that number."""
    end, total = at, 0.0
    while end < len(words):
        joins = int(total >= 100 and words[end] in ("and", "e"))
        size, values = _values_at(words, end + joins)
        if not size or (total % 100 and values[0] not in _SCALES.values()):
            break
        for value in values:
            if value in _SCALES.values():
                total += (total % 1000 or 1) * value - total % 1000
            else:
                total += value
        end += joins + size
    size, fraction = _fraction_at(words, end) if end > at else (0, 0)
    return end - at + size, round(total + fraction, 1)


def _fraction_at(words: list[str], at: int) -> tuple[int, float]:
    for half in _HALVES:
        if words[at : at + len(half)] == half:
            return len(half), 0.5
    size, values = _values_at(words, at + 1)
    if words[at : at + 1] in _POINTS and size and values[0] < 10:
        return 1 + size, values[0] / 10
    return 0, 0


def _values_at(words: list[str], at: int) -> tuple[int, list[float]]:
    """Read one number below a hundred, or a word for a larger one in its parts."""
    if at >= len(words) or words[at] in SOMETIMES_NUMBERS or not words[at].isalpha():
        return 0, []
    if _value(words[at]) in range(20, 100, 10):
        for said in (words[at : at + 3], words[at : at + 2]):
            if (value := _value(" ".join(said))) and value % 10:
                return len(said), [value]
    parts = filter(None, _GERMAN_SCALE.split(words[at]))
    values = [1 if part == "ein" else _value(part) for part in parts]
    return (0, []) if None in values else (1, [v for v in values if v is not None])


def _value(said: str) -> float | None:
    if said in _MORE:
        return _MORE[said]
    plain = (re.fullmatch(r"(\d+(?:\.5)?)(?:th| times)?", x) for x in spellings(said))
    return next((float(found[1]) for found in plain if found), None)
