"""Dataclasses to plain JSON values and back, checking each field's type."""

from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints


def encode(value: Any) -> Any:
    """Return a value as JSON can hold it."""
    if is_dataclass(value):
        return {
            field.name: encode(getattr(value, field.name)) for field in fields(value)
        }
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, list):
        return [encode(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value


def decode(kind: Any, value: Any) -> Any:
    """Return a JSON value as `kind`. Raise TypeError or ValueError if it is none."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any or (value is None and NoneType in arguments):
        return value
    if origin is UnionType:
        return decode(arguments[0], value)
    if origin is list:
        return [decode(arguments[0], item) for item in _checked(list, value)]
    if origin is dict:
        return {
            key: decode(arguments[1], item)
            for key, item in _checked(dict, value).items()
        }
    if isinstance(kind, type) and is_dataclass(kind):
        given, hints = _checked(dict, value), _hints(kind)
        return kind(
            **{name: decode(hints[name], given[name]) for name in hints.keys() & given}
        )
    if kind in (str, int, bool):
        return _checked(kind, value)
    decoded = getattr(kind, "fromisoformat", kind)(value)
    if isinstance(decoded, datetime) and decoded.tzinfo is None:
        raise ValueError("expected a time with an offset")
    return decoded


def _checked(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


_hints = cache(get_type_hints)
