"""What each caller has deleted, so that "bring that back" needs no name."""

from contextlib import suppress
import hashlib
from pathlib import Path
import threading

from ..errors import BrokenFileError
from ..people.callers import Caller
from ..storage import disk
from ..storage.history import History, Version
from .askers import key_of
from .traces import Trace

type Traces = dict[str, list[Trace]]
"""What was taken out, by where it was."""


class Deletions:
    """Each caller's deletions. They lie in the history, so pruning and erasing reach them.

    Reading and writing block.
    """

    def __init__(self, folder: Path) -> None:
        self._history = History(folder, "deletions")
        self._turns: dict[object, object] = {}
        self._lock = threading.Lock()

    def add(self, caller: Caller, undo: Traces, turn: object) -> None:
        """Keep what undoes a deletion. Those of one turn count as one."""
        with self._lock:
            is_same_turn = turn is not None and self._turns.get(key_of(caller)) is turn
            if is_same_turn and (last := self.last(caller)):
                record, old = last
                undo = old | {k: [*old.get(k, ()), *new] for k, new in undo.items()}
            else:
                record = self._history.keep(_name(caller), None, "")
            disk.write_json(record.traces, {k: v for k, v in undo.items() if v}, 0o600)
            self._turns[key_of(caller)] = turn

    def last(self, caller: Caller) -> tuple[Version, Traces] | None:
        """Return a caller's latest deletion that is not undone yet."""
        records = self._history.versions(_name(caller), None)
        return (records[-1], read_traces(records[-1])) if records else None


def read_traces(version: Version) -> Traces:
    """Return what was forgotten along with a version."""
    with suppress(BrokenFileError):
        return disk.read_object(version.traces) or {}
    return {}


def _name(caller: Caller) -> str:
    return hashlib.sha256(repr(key_of(caller)).encode()).hexdigest()[:16]
