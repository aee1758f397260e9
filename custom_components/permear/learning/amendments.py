"""Applies accepted changes to the profile. Only the fields listed here can ever change."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from homeassistant.util import dt as dt_util

from ..profile import lists
from ..profile.files import ProfileFile
from ..util.text import shorten
from ..util.translations import Words
from .evidence import Evidence, Line

FIELDS = {
    "pattern": (ProfileFile.INSIGHTS, "detected_patterns"),
    "pending": (ProfileFile.INSIGHTS, "pending_items"),
    "suggestion": (ProfileFile.INSIGHTS, "automation_suggestions"),
    "rule": (ProfileFile.SOUL, "behavior_rules"),
    "tone": (ProfileFile.SOUL, "tone"),
    "interest": (ProfileFile.USERS, "interests"),
    "habit": (ProfileFile.USERS, "observed_patterns"),
    "style": (ProfileFile.USERS, "response_style"),
}
_FADING = ("detected_patterns", "pending_items")
_FADES_AFTER = timedelta(days=30)
PATTERN_DAYS = 3


@dataclass(frozen=True, slots=True)
class Amendment:
    """A change that has its evidence."""

    kind: str
    text: str
    lines: list[Line]
    is_said: bool = False
    profile: str | None = None
    automation: Any = None

    @property
    def is_from_guest(self) -> bool:
        """Tell whether it rests only on what unknown speakers said."""
        return all(line.said and not line.said.user for line in self.lines)


@dataclass(frozen=True, slots=True)
class Change:
    """A record of what was done to a file, and why."""

    file: str
    kind: str
    text: str
    evidence: list[str]
    days: int = 0
    is_said: bool = False

    def describe(self, words: Words) -> str:
        """Say what changed and why."""
        text = words(f"change_{self.kind}", text=self.text.rstrip("."))
        if self.is_said or self.days > 1:
            return f"{text} {words('because_said') if self.is_said else words('because_seen', count=self.days)}"
        return text


def apply(
    file: ProfileFile,
    value: dict[str, Any],
    amendments: list[Amendment],
    evidence: Evidence,
) -> list[Change]:
    """Change one file's value, and return what was done."""
    changes: list[Change] = []
    for amendment in amendments:
        if amendment.kind == "drop":
            changes += _drop(file, value, amendment)
        elif FIELDS[amendment.kind][0] is file:
            holder = (
                value.setdefault(amendment.profile, {}) if amendment.profile else value
            )
            changes += _add(file, holder, amendment) if isinstance(holder, dict) else ()
    if file is ProfileFile.INSIGHTS:
        changes += _fade(value, evidence)
    return changes


def undo(value: dict[str, Any], before: dict[str, Any], changes: list[Change]) -> None:
    """Take some changes out of one file's value, and leave whatever came later."""
    for key in (None, *before.keys() | value.keys()):
        holder, old = (value.get(key), before.get(key, {})) if key else (value, before)
        if isinstance(holder, dict) and isinstance(old, dict):
            for change in changes:
                _undo(holder, old, change)


def _undo(holder: dict[str, Any], old: dict[str, Any], change: Change) -> None:
    if change.kind not in FIELDS:  # It was archived.
        for field in lists.CAPS:
            if (item := lists.find(old, field, change.text)) is not None:
                lists.unarchive(holder, field, item, lists.support_of(old, item))
    elif (field := FIELDS[change.kind][1]) in lists.CAPS:
        if lists.find(old, field, change.text) is None:
            lists.discard(holder, field, change.text)
    elif holder.get(field) == change.text:
        holder[field] = old.get(field, "")


def _change(file: ProfileFile, kind: str, amendment: Amendment) -> Change:
    days = len({day for line in amendment.lines for day in line.days})
    shown = [shorten(line.shown, 300) for line in amendment.lines[:5]]
    return Change(file, kind, amendment.text, shown, days, amendment.is_said)


def _add(
    file: ProfileFile, holder: dict[str, Any], amendment: Amendment
) -> Iterator[Change]:
    field, text = FIELDS[amendment.kind][1], amendment.text
    if field not in lists.CAPS:
        if holder.get(field) != text:
            holder[field] = text
            yield _change(file, amendment.kind, amendment)
        return
    if (known := lists.find(holder, field, text)) is None:
        for item in lists.add(holder, field, text):
            yield Change(file, "crowded_out", str(item), [])
        yield _change(file, amendment.kind, amendment)
    events = [line.text for line in amendment.lines[:5] if not line.said]
    lists.note_support(
        holder,
        known or text,
        said=amendment.is_said,
        guest=known is None and amendment.is_from_guest,
        events=events,
    )


def _drop(
    file: ProfileFile, value: dict[str, Any], amendment: Amendment
) -> Iterator[Change]:
    for place, field in FIELDS.values():
        if place is not file or file is ProfileFile.USERS or field not in lists.CAPS:
            continue
        if (item := lists.find(value, field, amendment.text)) is None:
            continue
        # Only a person takes back what a person said.
        if amendment.is_said or not (
            file is ProfileFile.SOUL or lists.is_said(value, item)
        ):
            lists.archive(value, field, item)
            yield _change(file, "drop", amendment)


def _fade(insights: dict[str, Any], evidence: Evidence) -> Iterator[Change]:
    recurring = {
        line.text for line in evidence.lines.values() if len(line.days) >= PATTERN_DAYS
    }
    oldest = dt_util.now().date() - _FADES_AFTER
    for field in _FADING:
        for item in list(lists.items(insights, field)):
            seen, events = (
                lists.last_seen(insights, item),
                lists.support_of(insights, item).get("events"),
            )
            # An item that came from elsewhere starts its 30 days now.
            if seen is None or (
                isinstance(events, list) and recurring.intersection(map(str, events))
            ):
                lists.note_support(insights, item)
            elif seen <= oldest and not lists.is_said(insights, item):
                lists.archive(insights, field, item)
                yield Change(ProfileFile.INSIGHTS, "faded", str(item), [])
