"""Times and numbers amid other words, where "2 tomorrow" is likelier two pills than two o'clock."""

import re

from .grammar import CLOCK, LENGTH
from .normalize import plain_spellings
from .phrase import UnclearTime
from .vocabulary.shared import MONTH, PART, WEEKDAY

_SELF_EVIDENT = r"(?:at|in|after|every|this|next|afternext|today|tomorrow|overmorrow)\b"
_OPENING = re.compile(
    rf"{_SELF_EVIDENT}|{WEEKDAY}|weekend|{MONTH} \d|\d+(?:th)? (?:of )?{MONTH}|\d+th|\d+[:.]\d"
    rf"|\d+ (?:am|pm|uhr|oclock)\b|{LENGTH} (?:before|after|later)"
)
_TIME_OF_DAY = re.compile(rf"at (?:{CLOCK}|sunrise|sunset)(?: (?:at |in )?{PART})?")
_NUMBER = re.compile(r"(?:(\d) 100 ?|(100) )?(?:and )?(\d+(?:[.,]\d+)?)?")


def stands_alone(text: str) -> bool:
    """Tell whether some words begin as a time does, and take none from the words before."""
    spellings = _spellings(text)
    # The "on" of "turn the heating on at five" is not the one of "on Friday".
    same = spellings & _spellings(text.partition(" ")[2])
    if any(
        re.match(_SELF_EVIDENT, plain) and not re.match("every|this|next", plain)
        for plain in same
    ):
        return False
    return any(map(_OPENING.match, spellings))


def is_time_of_day(text: str) -> bool:
    """Tell whether some words name an hour, and no day."""
    return any(map(_TIME_OF_DAY.fullmatch, _spellings(text)))


def parse_number(text: str) -> float | None:
    """Read a number in digits, or one below a thousand in words."""
    sign = -1 if text.startswith(("-", "−")) else 1
    for plain in _spellings(text.lstrip("-−")):
        if match := _NUMBER.fullmatch(plain):
            hundreds = int(match[1] or bool(match[2]))
            return sign * (100 * hundreds + float((match[3] or "0").replace(",", ".")))
    return None


def _spellings(text: str) -> set[str]:
    try:
        return plain_spellings(text)
    except UnclearTime:
        return set()
