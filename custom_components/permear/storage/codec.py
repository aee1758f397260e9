"""Dataclasses to plain JSON values and back."""

from datetime import date, datetime
from functools import cache
from typing import Any

from mashumaro.codecs.basic import BasicDecoder, BasicEncoder
from mashumaro.dialect import Dialect


def _moment(text: str) -> datetime:
    if (moment := datetime.fromisoformat(text)).tzinfo is None:
        raise ValueError("expected a time with an offset")
    return moment


def _only(kind: type) -> dict[str, Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, kind):
            raise TypeError(f"expected {kind.__name__}")
        return value

    return {"deserialize": check}


class _Strict(Dialect):
    """A dialect that refuses a damaged value, which mashumaro would otherwise convert."""

    serialization_strategy = {  # noqa: RUF012
        date: {"serialize": date.isoformat, "deserialize": date.fromisoformat},
        datetime: {"serialize": datetime.isoformat, "deserialize": _moment},
        **{kind: _only(kind) for kind in (str, int, bool)},
    }


@cache
def codec(kind: Any) -> tuple[BasicEncoder[Any], BasicDecoder[Any]]:
    """Return a type's encoder and decoder. The first call compiles them, which is slow."""
    return BasicEncoder(kind, default_dialect=_Strict), BasicDecoder(
        kind, default_dialect=_Strict
    )


def encode(value: Any) -> Any:
    """Return a dataclass as JSON can hold it."""
    kind: Any = type(value)
    return codec(kind)[0].encode(value)


def decode(kind: Any, value: Any) -> Any:
    """Return a JSON value as `kind`. Raise LookupError, TypeError or ValueError if it is none."""
    return codec(kind)[1].decode(value)
