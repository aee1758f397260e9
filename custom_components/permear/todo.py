"""The household's pending items and undone reminders, as a to-do list. Nothing here is private."""

from contextvars import ContextVar
from typing import override

from homeassistant.components.todo import (
    TodoItem,
    TodoItemStatus,
    TodoListEntity,
    TodoListEntityFeature,
)
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .const import DOMAIN
from .entity import PermearEntity
from .errors import RefusedError
from .learning.pending import async_close_pending, pending_items
from .people.callers import Caller
from .runtime.parts import PermearConfigEntry
from .tasks.model import Task

PARALLEL_UPDATES = 0

# Core hands an action's context to the entity, but none for what Assist does with a list.
_context: ContextVar[Context | None] = ContextVar("context", default=None)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: PermearConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the list."""
    async_add_entities([TaskList(entry, f"todo.{DOMAIN}", "tasks")])


class TaskList(PermearEntity, TodoListEntity):
    """A list on which ticking an item off marks it as done, and removing it cancels it."""

    _attr_supported_features = (
        TodoListEntityFeature.UPDATE_TODO_ITEM | TodoListEntityFeature.DELETE_TODO_ITEM
    )

    @override
    @callback
    def async_set_context(self, context: Context) -> None:
        super().async_set_context(context)
        _context.set(context)

    @override
    async def async_update_todo_item(self, item: TodoItem) -> None:
        if any(
            old.uid == item.uid and old.summary != item.summary
            for old in self.todo_items or ()
        ):
            raise RefusedError("todo_rename")
        if item.uid and item.status == TodoItemStatus.COMPLETED:
            await self._async_close(item.uid, is_done=True)

    @override
    async def async_delete_todo_items(self, uids: list[str]) -> None:
        for uid in uids:
            await self._async_close(uid, is_done=False)

    @override
    def _read(self) -> None:
        tasks, now = self._runtime.tasks, dt_util.utcnow()
        self._attr_todo_items = [
            *(
                TodoItem(
                    summary=tasks.title(
                        task.with_steps(task.tell) if task.act else task
                    ),
                    uid=task.id,
                    status=TodoItemStatus.NEEDS_ACTION,
                    due=due and dt_util.as_local(due),
                )
                for task in tasks.undone()
                for due in [
                    task.run.due if task.run and task.is_open(now) else task.due
                ]
            ),
            *(
                TodoItem(summary=text, uid=uid, status=TodoItemStatus.NEEDS_ACTION)
                for uid, text in pending_items(self._runtime.folder).items()
            ),
        ]

    async def _async_close(self, uid: str, *, is_done: bool) -> None:
        tasks, caller = self._runtime.tasks, await self._async_caller()
        task: Task | None = tasks.records.get(uid)
        if task is None:
            await async_close_pending(self._runtime.folder, uid)
        elif is_done or task.act or not task.is_pending:
            await tasks.async_mark_done(caller, task)
        else:
            await tasks.async_cancel(caller, task)
        await self._async_write()

    async def _async_caller(self) -> Caller:
        return await self._runtime.household.async_entity_caller(_context.get())
