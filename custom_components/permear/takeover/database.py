"""Reads PERMEAR 9's database from a copy, since SQLite writes beside any that it opens."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from enum import Enum, auto
import fcntl
import json
from pathlib import Path
import shutil
import sqlite3
from typing import Any

from ..errors import BrokenFileError, Phrase, disk_trouble
from ..util.secrets import mask_spoken_secrets
from ..util.text import clean_text
from ..util.times import parse_moment

DATABASE = "permear_memory.db"
# The length and start of the bytes that SQLite locks to write, in each of its files.
_WRITE_LOCKS = {"": (512, 0x40000000), "-shm": (1, 120)}
_INSIGHT_LISTS = {"suggestion": "automation_suggestions", "pending": "pending_items"}


class Use(Enum):
    """What a row becomes."""

    MEMORY = auto()
    MUTE = auto()
    INSIGHT = auto()
    LEFT = auto()
    """It was passing, had faded or was rejected."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """One of the `memory_items`."""

    content: str
    kind: str
    tier: str
    first_seen: str | None
    last_seen: str | None
    metadata: dict[str, Any]

    @property
    def is_rule(self) -> bool:
        """Tell whether it says how the assistant should behave."""
        return self.kind == "behavior_rule"

    @property
    def insight_list(self) -> str | None:
        """Return the list of insights.json that it belongs in."""
        return _INSIGHT_LISTS.get(str(self.metadata.get("insight_type")))

    @property
    def use(self) -> Use:
        """Return what it becomes."""
        if self.tier == "faded" or not self.content:
            return Use.LEFT
        if self.is_rule and self.metadata.get("restriction"):
            return Use.MUTE
        if self.metadata.get("rejected"):
            return Use.LEFT
        if self.insight_list:
            return Use.INSIGHT
        is_lasting = self.is_rule or self.tier in ("active", "stable")
        return Use.MEMORY if is_lasting else Use.LEFT


def read_rows(database: Path, scratch: Path) -> list[Row] | None:
    """Return the rows that are not bookkeeping, oldest first, or None with no database."""
    try:
        if not database.is_file():
            return None
        shutil.rmtree(scratch, ignore_errors=True)  # A kill may have left a copy.
        scratch.mkdir(mode=0o700, parents=True)
        _copy(database, scratch)
        with closing(sqlite3.connect(scratch / database.name)) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = _text
            found = connection.execute("SELECT * FROM memory_items ORDER BY id")
            return [_row(row) for row in map(dict, found) if not _is_bookkeeping(row)]
    except BlockingIOError as err:
        raise BrokenFileError(Phrase("another program has locked it")) from err
    except OSError as err:
        raise BrokenFileError(disk_trouble(err)) from err
    except sqlite3.Error as err:
        raise BrokenFileError(Phrase("it is damaged", err)) from err
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _copy(database: Path, folder: Path) -> None:
    """Copy it with its logs, while no other program can write."""
    with ExitStack() as held:
        for suffix, (length, start) in _WRITE_LOCKS.items():
            with suppress(FileNotFoundError):
                file = held.enter_context(Path(f"{database}{suffix}").open("rb"))
                fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, length, start)
        # Closing a file drops its lock, so the database goes last.
        for suffix in ("-wal", "-journal", ""):
            with suppress(FileNotFoundError):
                shutil.copyfile(
                    f"{database}{suffix}", folder / f"{database.name}{suffix}"
                )


def _is_bookkeeping(row: dict[str, Any]) -> bool:
    return row.get("source") == "heartbeat" or _text(row.get("key")).startswith(
        "event:"
    )


def _row(row: dict[str, Any]) -> Row:
    first, last = _time(row.get("first_seen")), _time(row.get("last_seen"))
    return Row(
        # Nobody asked for these to be kept, so a code in one is not.
        content=mask_spoken_secrets(clean_text(_text(row.get("content")))),
        kind=_text(row.get("kind")),
        tier=_text(row.get("tier")),
        first_seen=first or last,
        last_seen=last,
        metadata=_metadata(row.get("metadata")),
    )


def _text(value: object) -> str:
    """Read a column, which in SQLite may hold any type."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def _time(value: object) -> str | None:
    moment = parse_moment(_text(value))
    return moment.isoformat(timespec="seconds") if moment else None


def _metadata(value: object) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(metadata := json.loads(_text(value)), dict):
            return metadata
    return {}
