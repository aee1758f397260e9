"""The profile's lists of short texts. Each has a cap, and what leaves one is archived."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from homeassistant.util import dt as dt_util

from ..util.text import name_key

CAPS = {
    "detected_patterns": 30,
    "pending_items": 20,
    "automation_suggestions": 10,
    "behavior_rules": 15,
    "restrictions": 20,
    "interests": 20,
    "observed_patterns": 20,
}
SUPPORT = "_support"
"""For each item: the day it was last borne out, and whether a person said it."""
ARCHIVE = "_archived"
_MOST_ARCHIVED = 100


def items(holder: dict[str, Any], field: str) -> list[Any]:
    """Return a list to change. A value of another type becomes its first item."""
    if not isinstance(value := holder.get(field), list):
        value = holder[field] = [value] if value else []
    return value


def find(holder: dict[str, Any], field: str, text: str) -> Any:
    """Return the item that says this, or None."""
    listed = holder.get(field)
    alike = (
        i
        for i in (listed if isinstance(listed, list) else [listed])
        if name_key(str(i)) == name_key(text)
    )
    return next(alike, None)


def add(holder: dict[str, Any], field: str, text: str) -> list[Any]:
    """Add an item that is not there yet. Return what was archived to make room."""
    if find(holder, field, text) is not None:
        return []
    listed, archived = items(holder, field), []
    if len(listed) >= CAPS[field]:
        archived.append(
            min(
                listed,
                key=lambda item: (
                    is_said(holder, item),
                    last_seen(holder, item) or date.min,
                ),
            )
        )
        archive(holder, field, archived[0])
    listed.append(text)
    return archived


def discard(holder: dict[str, Any], field: str, text: str) -> None:
    """Remove an item without a trace."""
    if (item := find(holder, field, text)) is not None:
        items(holder, field).remove(item)
        if isinstance(support := holder.get(SUPPORT), dict):
            support.pop(str(item), None)


def archive(holder: dict[str, Any], field: str, item: Any) -> None:
    """Move an item to where people can still read it, but models do not."""
    discard(holder, field, str(item))
    archived = items(holder, ARCHIVE)
    archived.append(
        {"from": field, "item": item, "on": dt_util.now().date().isoformat()}
    )
    del archived[:-_MOST_ARCHIVED]


def put_back(
    holder: dict[str, Any], field: str, item: Any, support: dict[str, Any], at: int
) -> None:
    """Return a removed item to its place, unless it is there again."""
    if find(holder, field, str(item)) is None:
        items(holder, field).insert(at, item)
        if support and isinstance(known := holder.setdefault(SUPPORT, {}), dict):
            known[str(item)] = support


def unarchive(
    holder: dict[str, Any], field: str, item: Any, support: dict[str, Any]
) -> None:
    """Undo `archive`."""
    put_back(holder, field, item, support, len(items(holder, field)))
    if isinstance(archived := holder.get(ARCHIVE), list):
        archived[:] = [
            old
            for old in archived
            if not (isinstance(old, dict) and old.get("item") == item)
        ]


def note_support(holder: dict[str, Any], item: Any, **facts: Any) -> None:
    """Note that an item has support today."""
    if not isinstance(holder.get(SUPPORT), dict):
        holder[SUPPORT] = {}
    facts = {key: value for key, value in facts.items() if value}
    holder[SUPPORT][str(item)] = (
        support_of(holder, item) | facts | {"seen": dt_util.now().date().isoformat()}
    )


def support_of(holder: Mapping[str, Any], item: Any) -> dict[str, Any]:
    """Return what is known of an item's support."""
    support = holder.get(SUPPORT)
    found = support.get(str(item)) if isinstance(support, dict) else None
    return found if isinstance(found, dict) else {}


def drop_evidence(holder: dict[str, Any], is_unwanted: Callable[[str], bool]) -> None:
    """Remove some texts from what is known of the items' support."""
    if not isinstance(support := holder.get(SUPPORT), dict):
        return
    for item, facts in list(support.items()):
        if is_unwanted(item):
            del support[item]
        elif isinstance(facts, dict) and isinstance(facts.get("events"), list):
            facts["events"] = [e for e in facts["events"] if not is_unwanted(str(e))]


def last_seen(holder: dict[str, Any], item: Any) -> date | None:
    """Return the day an item was last borne out."""
    return dt_util.parse_date(str(support_of(holder, item).get("seen")))


def is_said(holder: dict[str, Any], item: Any) -> bool:
    """Tell whether a person stated an item, which then never fades."""
    return bool(support_of(holder, item).get("said"))
