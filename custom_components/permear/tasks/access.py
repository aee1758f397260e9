"""How much of a task each reader sees, which is also how much of it they may cancel.

Reminders, and what sets them off, are private. What the house's devices will do is not.
"""

from dataclasses import replace
from functools import partial

from homeassistant.auth.permissions.const import POLICY_READ

from ..actions.owners import is_owner
from ..actions.plan import Call, Plan
from ..house.entities import Entities, EntityFilter
from ..people.callers import Caller
from .model import Status, Task

_WHEREABOUTS = ("person.", "device_tracker.")


class Access:
    """Gives each reader a copy of a task that holds only what they may know."""

    def __init__(self, entities: Entities) -> None:
        self._entities = entities

    def is_shared(self, task: Task) -> bool:
        """Tell whether everyone, and so any model, may know all of a task."""
        return not task.is_private and all(
            map(self._entities.is_shared, task.entity_ids)
        )

    def shares_trigger(self, task: Task) -> bool:
        """Tell whether the household may know what a new task waits for."""
        return (
            task.watch is not None
            and self._entities.is_shared(task.watch)
            and not (task.is_private and task.watch.startswith(_WHEREABOUTS))
        )

    def for_household(self, task: Task) -> Task | None:
        """Return what anyone may know of a task, if anything."""
        if self.is_shared(task):
            return task
        outline = self.outline(task)
        return outline if outline.plan else None

    def for_caller(self, caller: Caller, task: Task) -> Task | None:
        """Return what a caller may know of a task, if anything."""
        may_read = partial(caller.may, POLICY_READ)
        sees_hidden = caller.is_admin and not caller.is_model
        if task.is_open_to(caller.reader):
            if (
                is_owner(caller, task.asker)
                or sees_hidden
                or all(
                    self._entities.is_shared(i) and may_read(i) for i in task.entity_ids
                )
            ):
                return task
            if task.message and task.is_addressed_to(caller.reader):
                return replace(self.outline(task, may_read), message=task.message)
        outline = self.outline(task, may_read)
        if sees_hidden and task.status is Status.AWAITING_APPROVAL:
            # Admins see what they are asked to approve.
            return replace(outline, plan=task.without_data().plan)
        return outline if outline.plan else None

    def outline(self, task: Task, may_read: EntityFilter = lambda _: True) -> Task:
        """Return what a task does to exposed entities, with none of its words."""

        def is_shown(entity_id: str) -> bool:
            return self._entities.is_exposed(entity_id) and may_read(entity_id)

        calls = [
            Call(call.action, shown)
            for call in task.calls
            # A script is also an action, under its entity's id.
            if (shown := [*filter(is_shown, call.entity_ids)]) or is_shown(call.action)
        ]
        outline = replace(
            task,
            plan=Plan(calls, []) if calls else None,
            message=None,
            recipient=None,
            outcome=None,
        )
        watch = task.watch if task.shares_trigger else None
        if watch and self._entities.is_shared(watch) and may_read(watch):
            return outline
        return replace(outline, watch=None, condition=None, held_since=None)


def unseen_part(task: Task, seen: Task) -> Task | None:
    """Return what is left of a task without the part that someone sees, if anything."""
    actions = {call.action for call in seen.calls}
    targets = {entity_id for call in seen.calls for entity_id in call.entity_ids}
    calls = [
        replace(call, entity_ids=left)
        for call in task.calls
        if (left := [i for i in call.entity_ids if i not in targets])
        or call.action not in actions
    ]
    rest = replace(
        task, plan=replace(task.plan, calls=calls) if task.plan and calls else None
    )
    if seen.message:
        rest = replace(rest, message=None, recipient=None)
    return rest if rest.plan or rest.message else None
