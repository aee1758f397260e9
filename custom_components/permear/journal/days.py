"""The journal's files: one for each day, known by its `date` and not by its name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
import datetime as dt
from pathlib import Path
from typing import Any

from homeassistant.util import dt as dt_util

from ..errors import BrokenFileError, Phrase, reason_of
from ..storage import disk
from ..storage.keys import with_known_keys
from ..util.times import parse_date
from .entries import Briefed, Entry, Event, Learned, Turn

type Extremes = dict[str, tuple[float, float]]
"""Each entity's lowest and highest figure of a day."""
type Reading = tuple[disk.Stamp | None, Day | BrokenFileError | None]

WEEKDAYS = (
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
)
SECTIONS: Mapping[type[Entry], str] = {
    Event: "events",
    Turn: "interactions",
    Learned: "daily_memories",
    Briefed: "briefings",
}

_TABLES = ("ranges", "longest")
_OWN_FIELDS: Mapping[type[Entry], list[str]] = {
    kind: [f.name for f in fields(kind) if f.name not in ("id", "time", "extra")]
    for kind in (Event, Turn, Briefed)
}


@dataclass(slots=True, eq=False)
class Day:
    """One day's file, as it is held in RAM."""

    date: dt.date
    entries: dict[str, Entry] = field(default_factory=dict)
    tables: dict[str, Extremes] = field(default_factory=dict)
    not_logged: dict[str, int] = field(default_factory=dict)
    rest: dict[str, Any] = field(default_factory=lambda: {"briefing_sent": False})
    """The other keys, and under each section the items that are no entries."""
    unsaved: list[str] = field(default_factory=list)
    """The ids of additions, to make again if the file is edited meanwhile."""
    is_dirty: bool = False

    def in_file_order(self) -> list[Entry]:
        """Return the entries section by section, so that a position outlasts a restart."""
        return [
            e for kind in SECTIONS for e in self.entries.values() if isinstance(e, kind)
        ]

    def insert(self, position: int, entry: Entry) -> Entry:
        """Put an entry back where it stood, and return it as it is kept."""
        entries = self.in_file_order()
        if (
            entry.id in self.entries
        ):  # Positions stand in for the ids that a file lacks.
            entry = replace(entry, id=f"{entry.id}-{position}")
        entries.insert(position, entry)
        self.entries = {other.id: other for other in entries}
        return entry


def write_day(file: Path, day: Day) -> None:
    """Write a day that nothing else changes meanwhile."""
    data: dict[str, Any] = {"date": day.date.isoformat()}
    data |= {name: list(day.rest.get(name, ())) for name in SECTIONS.values()}
    for entry in day.entries.values():
        data[SECTIONS[type(entry)]].append(_as_item(entry))
    data |= {key: value for key, value in day.rest.items() if key not in data}
    tables = {**day.tables, "not_logged": day.not_logged}
    tables[SECTIONS[Briefed]] = data.pop(SECTIONS[Briefed])
    disk.write_json(
        file, data | {name: table for name, table in tables.items() if table}
    )


def read_changed(
    files: Iterable[Path], stamps: Mapping[Path, disk.Stamp | None]
) -> dict[Path, Reading]:
    """Read the files that came, went or changed."""
    now = {file: disk.stamp(file) for file in {*files, *stamps}}
    return {
        file: (stamp, read_day(file))
        for file, stamp in now.items()
        if stamp != stamps.get(file)
    }


def read_day(file: Path) -> Day | BrokenFileError | None:
    """Return a file's day, or why it cannot be read, or None if it holds nothing."""
    try:
        known = ("date", *SECTIONS.values())
        data = with_known_keys(disk.read_object(file) or {}, known)
        if not any(map(data.get, known)):
            return None
        when = parse_date(str(data.pop("date", None)))
    except BrokenFileError as err:
        return BrokenFileError(err.reason, err.line)
    except ValueError as err:
        return BrokenFileError(
            Phrase("date: {reason}; write it as 2030-12-31", reason=reason_of(err))
        )
    day = Day(when.date() if isinstance(when, dt.datetime) else when, rest=data)
    for kind, name in SECTIONS.items():
        items, data[name] = data.get(name) or [], []
        for item in items if isinstance(items, list) else [items]:
            if entry := _as_entry(kind, item, day):
                day.entries[entry.id] = entry
            else:
                data[name].append(item)
    day.tables = {name: _extremes(data.pop(name, None)) for name in _TABLES}
    if isinstance(counts := data.pop("not_logged", None), dict):
        day.not_logged = {k: n for k, n in counts.items() if isinstance(n, int)}
    return day


def _extremes(table: Any) -> Extremes:
    found: Extremes = {}
    for entity_id, value in table.items() if isinstance(table, dict) else ():
        match value:
            case [int() | float() as low, int() | float() as high]:
                found[entity_id] = low, high
    return found


def _as_entry(kind: type[Entry], item: Any, day: Day) -> Entry | None:
    """Read an item as people and older programs write it."""
    given = item.get("id") if isinstance(item, dict) else None
    entry_id = (
        given if isinstance(given, str) else f"{day.date:%m%d}-{len(day.entries)}"
    )
    while entry_id in day.entries:
        entry_id += "+"
    if kind is Learned:
        start = dt_util.start_of_local_day(day.date)
        return Learned(id=entry_id, time=start, text=str(item)) if item else None
    if not isinstance(item, dict):
        return None
    extra = {k: v for k, v in item.items() if k not in ("id", "at")}
    values: dict[str, Any] = {}
    for name in ("time", *_OWN_FIELDS[kind]):
        if name in item and (value := _value(name, item[name], day.date)) is not None:
            values[name] = value
            if _written(value) == item[name]:
                del extra[name]
    time = values.pop("time", None) or dt_util.start_of_local_day(day.date)
    # The day and the minute that people see and edit count for more than `at`.
    exact = _exact(item.get("at"))
    if exact and (exact.date(), _written(exact)) == (day.date, _written(time)):
        time = exact
    return kind(id=entry_id, time=time, extra=extra, **values)


def _value(name: str, value: Any, day: dt.date) -> Any:
    if value is None:
        return None
    if name in ("time", "until"):
        time = dt_util.parse_time(str(value))
        return time and dt.datetime.combine(day, time, dt_util.get_default_time_zone())
    if name == "memories":
        return tuple(map(str, value)) if isinstance(value, list) else None
    if name == "count":
        return value if isinstance(value, int) else None
    return bool(value) if name in ("command", "lookup", "alone") else str(value)


def _exact(text: Any) -> dt.datetime | None:
    try:
        return dt_util.as_local(dt.datetime.fromisoformat(text))
    except TypeError, ValueError, OverflowError:
        return None


def _written(value: Any) -> Any:
    if isinstance(value, dt.datetime):
        return f"{value.hour:02}:{value.minute:02}"
    return list(value) if isinstance(value, tuple) else value


def _as_item(entry: Entry) -> Any:
    if isinstance(entry, Learned):
        return entry.text
    names = ("time", *_OWN_FIELDS[type(entry)])
    item = {name: _written(value) for name in names if (value := getattr(entry, name))}
    return item | entry.extra | {"at": entry.time.isoformat(), "id": entry.id}
