"""Keeps attributes and tool results small, and says where they were cut."""

from collections.abc import Mapping
from typing import Any

from .text import shorten

_MORE = "…"
_DEEPEST = 8


def bounded(value: Any, budget: int) -> Any:
    """Return a JSON-ready copy of `value` that takes about `budget` characters at most."""
    left = budget

    def copy(item: Any, depth: int) -> Any:
        nonlocal left
        left -= 4
        if depth > _DEEPEST:
            return _MORE
        if isinstance(item, Mapping):
            pairs: dict[str, Any] = {}
            for key, child in item.items():
                if left <= 0:
                    return pairs | {_MORE: f"{len(item) - len(pairs)} more"}
                name = copy(str(key), depth)
                pairs[name] = copy(child, depth + 1)
            return pairs
        if isinstance(item, list | tuple | set | frozenset):
            children: list[Any] = []
            for child in item:
                if left <= 0:
                    return [*children, f"{_MORE} {len(item) - len(children)} more"]
                children.append(copy(child, depth + 1))
            return children
        text = shorten(str(item), max(left, 40))
        left -= len(text)
        is_plain = item is None or (isinstance(item, int | float) and abs(item) < 2**63)
        return item if is_plain else text

    return copy(value, 0)
