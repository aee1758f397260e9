"""Times, lengths and repeats as people say them, in English, German and Portuguese.

A text is understood whole, or refused with `UnclearTime`. `vocabulary` and `normalize`
turn it into one plain spelling, `grammar` reads that into a `Phrase`, and `moments` and
`schedules` place the phrase on the calendar. `periods` reads stretches of the past.
"""

from .describe import describe_repeat
from .in_sentences import is_time_of_day, parse_number, stands_alone
from .moments import parse_length, parse_until, parse_when
from .period_search import find_period
from .periods import Period, parse_period
from .phrase import Sun, UnclearTime
from .repeat import Repeat
from .schedules import change_repeat, parse_repeat
from .triggers import as_triggers

__all__ = [
    "Period",
    "Repeat",
    "Sun",
    "UnclearTime",
    "as_triggers",
    "change_repeat",
    "describe_repeat",
    "find_period",
    "is_time_of_day",
    "parse_length",
    "parse_number",
    "parse_period",
    "parse_repeat",
    "parse_until",
    "parse_when",
    "stands_alone",
]
