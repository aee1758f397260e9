"""What tasks were before their last change, for as long as Undo is offered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..actions.owners import is_owner
from ..errors import RefusedError
from ..people.callers import Caller, Owner
from ..storage.records import Records
from .model import Task

_UNDO_WITHIN = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class _LastChange:
    before: Task
    after: Task | None
    by: Owner
    time: datetime


class LastChanges:
    """The last change to each task. Only in RAM, since an action's fields may hold a code."""

    def __init__(self, records: Records[Task]) -> None:
        self._records = records
        self._changes: dict[str, _LastChange] = {}

    @contextmanager
    def noting(self, caller: Caller, task: Task) -> Iterator[None]:
        """Note what a caller does to a task, unless that fails."""
        yield
        self._prune()
        self._changes[task.id] = _LastChange(
            task, self._records.get(task.id), caller.as_owner(), dt_util.utcnow()
        )

    def before(self, caller: Caller, task_id: str) -> Task:
        """Return a task as it was. Refuse if it has run, or anyone has changed it, since."""
        self._prune()
        last = self._changes.get(task_id)
        if not (
            last
            and last.after
            and is_owner(caller, last.by)
            and last.after == self._records.get(task_id)
        ):
            raise RefusedError("task_undo_gone")
        return last.before

    def _prune(self) -> None:
        since = dt_util.utcnow() - _UNDO_WITHIN
        self._changes = {i: c for i, c in self._changes.items() if c.time > since}
