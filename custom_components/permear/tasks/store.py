"""The stored tasks."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from homeassistant.core import CALLBACK_TYPE, HomeAssistant
from homeassistant.util import dt as dt_util

from ..errors import StorageError
from ..storage.numbers import Numbers
from ..storage.records import Records, outdated
from ..util.callbacks import Listeners
from .model import End, Status, Task

_KEPT_FOR = timedelta(days=7)
_MOST_KEPT = 200


class TaskStore:
    """The tasks by id. A change is made in RAM at once, which settles any race, then on disk."""

    def __init__(self, hass: HomeAssistant, numbers: Numbers) -> None:
        self.records = Records(hass, "tasks", Task)
        self._numbers = numbers
        self._changed: Listeners[[str]] = Listeners()

    def register_listener(self, listener: Callable[[str], None]) -> CALLBACK_TYPE:
        """Call back with the id of each task that has changed."""
        return self._changed.register(listener)

    def pending(self) -> list[Task]:
        """Return the tasks that have something left to do."""
        return [task for task in self.records.all() if task.is_pending]

    async def async_add(self, task: Task) -> Task:
        """Store a task under a new id, or raise and change nothing."""
        task = replace(task, id=await self._numbers.async_next())
        await self.records.async_put(task)
        self._changed.notify(task.id)
        return task

    async def async_note(self, task: Task) -> bool:
        """Change a task, and tell whether the disk took the change too."""
        try:
            return await self.records.async_note(task)
        finally:
            self._changed.notify(task.id)

    async def async_commit(self, task: Task) -> None:
        """Change a task for certain, or raise and leave it as it was."""
        before = self.records[task.id]
        if await self.async_note(task):
            return
        try:
            if task.end or task.status is Status.RUNNING:
                await self.records.async_remove(task.id)  # This works on a full disk.
            else:
                await self.records.async_put(task)
        except StorageError:
            await self.async_note(before)
            raise

    async def async_prune(self) -> None:
        """Delete the tasks that ended long ago."""
        over = [task for task in self.records.all() if task.end]
        await self.records.async_prune(
            outdated(
                over,
                lambda task: task.end.time if task.end else None,
                _KEPT_FOR,
                _MOST_KEPT,
            )
        )


def ended(task: Task, status: Status, text: str | None = None) -> Task:
    """Return a task as it is kept once over."""
    run = task.run and replace(task.run, is_finished=True, next_nag=None)
    end = End(status, dt_util.utcnow(), text)
    return replace(task.without_data(), needs_approval=False, run=run, end=end)
