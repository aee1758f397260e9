"""Monitors and their rules, and how monitored_entities.json writes them."""

from dataclasses import dataclass, replace
from datetime import timedelta
import math
from typing import Any

from homeassistant.helpers import config_validation as cv
import probatio

from ..errors import BrokenFileError, Phrase, reason_of
from ..house.conditions import Condition
from ..house.roles import Role, role_called
from ..storage.keys import with_known_keys
from ..util.text import unquoted_state

TRIGGER_TYPES = ("state", "numeric_state")

_ENTITY_KEYS = frozenset(
    {"entity_id", "monitor", "events", "only_while_exposed", "owner", "role"}
)
_EVENT_KEYS = frozenset(
    {"trigger_type", "id", "to", "from", "for", "above", "below"}
    | {"alert", "critical", "owner", "additional", "unit"}
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """A condition on a monitored entity, and what to do when it is met."""

    condition: Condition
    label: str | None = None
    alert: bool = False
    critical: bool = False
    owner: str | None = None
    additional: bool = False
    """It leaves PERMEAR's own findings about the entity in place."""

    def alerts_like(self, other: Rule) -> bool:
        """Tell whether two rules give the same alert."""
        mine = (self.condition, self.alert, self.critical)
        return mine == (other.condition, other.alert, other.critical)

    def as_event(self) -> dict[str, Any]:
        """Return it as one of an entry's `events`."""
        condition = self.condition
        minutes, seconds = divmod(condition.for_seconds, 60)
        held = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        event = {
            "trigger_type": "numeric_state" if condition.to is None else "state",
            "to": condition.to,
            "above": condition.above,
            "below": condition.below,
            "unit": condition.unit,
            "for": held if condition.for_seconds else None,
            "alert": self.alert,
            "critical": self.critical or None,
            "owner": self.owner,
            "additional": self.additional or None,
        }
        return {key: value for key, value in event.items() if value is not None}


@dataclass(frozen=True, slots=True, kw_only=True)
class Monitor:
    """One of the file's `entities`."""

    entity_id: str
    monitor: bool
    rules: tuple[Rule, ...]
    only_while_exposed: bool
    """No admin chose it, so it must not outlast its exposure to Assist."""


def check_monitored(value: dict[str, Any]) -> None:
    """Spell the file's keys and ids the usual way, or say which entry is wrong."""
    entries = value["entities"] = value.get("entities") or []
    if not isinstance(entries, list):
        raise BrokenFileError(Phrase("entities must be a list"))
    for position, entry in enumerate(entries):
        try:
            entry = entries[position] = with_known_keys(entry, _ENTITY_KEYS)  # noqa: PLW2901
            entry["entity_id"] = cv.entity_id(str(entry.get("entity_id")).strip())
            if events := entry.get("events"):
                entry["events"] = [
                    with_known_keys(e, _EVENT_KEYS) for e in cv.ensure_list(events)
                ]
            monitor_of(entry)
            role_of(entry)
        except (
            probatio.Invalid,
            AttributeError,
            TypeError,
            ValueError,
            OverflowError,
        ) as err:
            raise BrokenFileError(
                Phrase(
                    "entry {number} of entities: {reason}",
                    number=position + 1,
                    reason=reason_of(err),
                )
            ) from err
    entries[:] = _merged(entries)


def _merged(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Make one entry of an entity that is listed twice, with all that either asks for."""
    merged: dict[str, dict[str, Any]] = {}
    for entry in entries:
        if (first := merged.setdefault(entry["entity_id"], entry)) is entry:
            continue
        events = first.get("events") or []
        merged[entry["entity_id"]] = (
            first
            | entry
            | {
                "monitor": _flag(first, "monitor") or _flag(entry, "monitor"),
                "only_while_exposed": all(
                    _flag(e, "only_while_exposed") for e in (first, entry)
                ),
                "events": events
                + [e for e in entry.get("events") or () if e not in events],
            }
        )
    return list(merged.values())


def tie_to_exposure(entries: list[dict[str, Any]]) -> list[str]:
    """Mark the entries that show no admin's choice as `only_while_exposed`, and name them."""
    tied = []
    for entry in entries:
        monitor = monitor_of(entry)
        is_chosen = owner_of(entry) or any(
            rule.alert and not rule.additional for rule in monitor.rules
        )
        if "only_while_exposed" not in entry and not is_chosen:
            entry["only_while_exposed"] = True
            tied.append(monitor.entity_id)
    return tied


def monitor_of(entry: dict[str, Any]) -> Monitor:
    """Read an entry that has been checked."""
    return Monitor(
        entity_id=entry["entity_id"],
        monitor=_flag(entry, "monitor"),
        rules=tuple(r for event in entry.get("events") or () for r in rules_of(event)),
        only_while_exposed=_flag(entry, "only_while_exposed"),
    )


def is_monitored(entry: dict[str, Any]) -> bool:
    """Tell whether the pre-briefing looks at an entry."""
    return _flag(entry, "monitor")


def rules_of(event: dict[str, Any]) -> list[Rule]:
    """Read an event, as a rule for its range and for each state. One of an unknown type is skipped."""
    if (kind := trigger_type(event)) not in TRIGGER_TYPES:
        return []
    above, below = _number(event.get("above")), _number(event.get("below"))
    if kind == "numeric_state" and above is None and below is None:
        raise ValueError(Phrase("numeric_state needs above or below"))
    held: timedelta = (
        cv.positive_time_period(event["for"]) if event.get("for") else timedelta()
    )
    base = Condition(
        came_from=_states(event.get("from")),
        for_seconds=min(int(held.total_seconds()), 366 * 86400),
    )
    conditions = [replace(base, to=state) for state in _states(event.get("to"))]
    if above is not None or below is not None:
        unit = str(event["unit"]) if event.get("unit") else None
        conditions.insert(0, replace(base, above=above, below=below, unit=unit))
    return [
        Rule(
            condition=condition,
            label=str(event["id"]) if event.get("id") else None,
            alert=_flag(event, "alert") or _flag(event, "critical"),
            critical=_flag(event, "critical"),
            owner=owner_of(event),
            additional=_flag(event, "additional"),
        )
        for condition in conditions or [replace(base, for_seconds=0)]
    ]


def trigger_type(event: dict[str, Any]) -> str:
    """Return an event's type, which may be an unknown one."""
    return str(event.get("trigger_type") or "state").strip().lower()


def role_of(entry: dict[str, Any]) -> Role | None:
    """Return the role that was chosen in an entry."""
    if not entry.get("role"):
        return None
    if (role := role_called(str(entry["role"]))) is None:
        raise ValueError(Phrase("{value} is not a role", value=entry["role"]))
    return role


def owner_of(values: dict[str, Any]) -> str | None:
    """Return whose an entry or an event is."""
    return str(values["owner"]) if values.get("owner") else None


def _flag(values: dict[str, Any], key: str) -> bool:
    value = values.get(key) or False
    return value if isinstance(value, bool) else cv.boolean(value)


def _number(value: Any) -> float | None:
    if value is None or value == "":
        return None
    if not math.isfinite(number := float(value)):
        raise ValueError(Phrase("{value} is not a number", value=value))
    return number


def _states(value: Any) -> tuple[str, ...]:
    listed = map(unquoted_state, cv.ensure_list(value))
    return tuple(text for state in listed if (text := str(state).strip().casefold()))
