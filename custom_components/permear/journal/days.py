"""The journal's files: one for each day, known by its `date` and not by its name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
import datetime as dt
from pathlib import Path
from typing import Any

from ..errors import BrokenFileError
from ..storage import disk
from ..storage.keys import with_known_keys
from ..util.times import parse_date

type Entry = dict[str, Any]

EVENTS = "events"
INTERACTIONS = "interactions"
MEMORIES = "daily_memories"
WEEKDAYS = (
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
)
_LISTS = (EVENTS, INTERACTIONS, MEMORIES)


@dataclass(slots=True, eq=False)
class Day:
    """One day. `data` is all that its file holds, unknown keys included."""

    date: dt.date
    data: dict[str, Any]
    unsaved: list[tuple[str, Any]] = field(default_factory=list)
    """Additions, with their lists, to make again if the file is edited meanwhile."""
    is_dirty: bool = False

    @classmethod
    def blank(cls, day: dt.date) -> Day:
        """Return a day on which nothing has happened yet."""
        lists: dict[str, Any] = {name: [] for name in _LISTS}
        # `briefing_sent` is only for people and their own scripts.
        return cls(day, {"date": day.isoformat(), **lists, "briefing_sent": False})

    def entries(self, section: str, reader: str | None = None) -> list[Entry]:
        """Return the events or interactions that a reader may see."""
        return [
            entry
            for entry in self.data[section]
            if isinstance(entry, dict) and entry.get("private") in (None, reader)
        ]

    def table(self, name: str) -> dict[str, Any]:
        """Return one of the day's tables of counts."""
        if not isinstance(table := self.data.get(name), dict):
            table = self.data[name] = {}
        return table


type Reading = tuple[disk.Stamp | None, Day | BrokenFileError | None]


def read_changed(
    files: Iterable[Path], stamps: Mapping[Path, disk.Stamp | None]
) -> dict[Path, Reading]:
    """Read the files that came, went or changed."""
    now = {file: disk.stamp(file) for file in {*files, *stamps}}
    return {
        file: (stamp, _read(file))
        for file, stamp in now.items()
        if stamp != stamps.get(file)
    }


def _read(file: Path) -> Day | BrokenFileError | None:
    try:
        data = with_known_keys(disk.read_object(file) or {}, ("date", *_LISTS))
        if not data.get("date") and not any(data.get(name) for name in _LISTS):
            return None
        when = parse_date(str(data.get("date")))
        for name in _LISTS:
            if not isinstance(data.get(name), list):
                data[name] = [data[name]] if data.get(name) else []
        return Day(when.date() if isinstance(when, dt.datetime) else when, data)
    except BrokenFileError as err:
        return BrokenFileError(err.reason, err.line)
    except ValueError as err:
        return BrokenFileError(f"date: {err}; write it as 2030-12-31")
