"""Times, lengths and repeats as people say them, in English, German and Portuguese.

A text is understood whole, or refused with `UnclearTime`. `vocabulary` and `normalize`
turn it into one plain spelling, `grammar` reads that into a `Phrase`, and `moments` and
`schedules` place the phrase on the calendar.
"""

from .describe import describe_repeat
from .moments import parse_length, parse_until, parse_when
from .phrase import Sun, UnclearTime
from .repeat import Repeat
from .schedules import change_repeat, parse_repeat
from .triggers import as_triggers

__all__ = [
    "Repeat",
    "Sun",
    "UnclearTime",
    "as_triggers",
    "change_repeat",
    "describe_repeat",
    "parse_length",
    "parse_repeat",
    "parse_until",
    "parse_when",
]
