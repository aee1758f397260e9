"""Field types that forgive the way models write them.

Each ends in a plain type, which is what the providers' schema converters look at.
"""

from collections.abc import Callable, Iterable
import json
import re
from typing import Any

from homeassistant.helpers import config_validation as cv
import probatio

from ..errors import Phrase
from ..house.conditions import as_number
from ..util.text import clean_text, one_line, unquoted_state

_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")


def _as_text(value: Any) -> Any:
    # Ollama's client parses any string that looks like JSON.
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, default=str).strip('"')
    if not (text := clean_text(value)):
        raise probatio.Invalid(Phrase("it is empty"))
    return text


def _as_line(value: Any) -> Any:
    return one_line(_as_text(value))


def _as_keyword(value: Any) -> Any:
    return _as_line(value).lower()


def _as_whole_number(value: Any) -> Any:
    try:
        return round(float(value))
    except (TypeError, ValueError, OverflowError) as err:
        raise probatio.Invalid(Phrase("expected a number")) from err


def _as_number(value: Any) -> Any:
    if (
        number := as_number(
            str(value).replace(",", ".")
            if _DECIMAL_COMMA.fullmatch(str(value))
            else value
        )
    ) is None:
        raise probatio.Invalid(Phrase("expected a number"))
    return number


def _as_state(value: Any) -> Any:
    return _as_line(unquoted_state(value))


def _as_given(value: str) -> Any:
    """Take anything. The annotation is what makes providers offer the field as text."""
    return value


STRUCTURED = probatio.All(_as_given)
"""Text for models, since free-form objects do not survive every provider."""
NUMBER = probatio.All(_as_number, float)
STATE = probatio.All(_as_state, str)
TEXT = probatio.All(_as_text, str)
LINE = probatio.All(_as_line, str)
FLAG = probatio.All(cv.boolean, bool)


def whole_number(lowest: int, highest: int | None = None) -> probatio.All[Any]:
    """Accept a number in a range, also as text."""
    return probatio.All(_as_whole_number, int, probatio.Range(lowest, highest))


def one_of(choices: Iterable[str]) -> probatio.All[Any]:
    """Accept one of some words, in any letter case."""
    return probatio.All(_as_keyword, probatio.In([str(choice) for choice in choices]))


def unlisted(check: Callable[[Any], str]) -> probatio.All[Any]:
    """Apply a check without showing it to models, whose prompt has no room. A refusal names it."""

    def apply(value: Any) -> Any:
        return check(value)

    return probatio.All(apply, str)
