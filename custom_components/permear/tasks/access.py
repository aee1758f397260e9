"""How much of a task each reader sees, which is also how much of it they may change.

Reminders, and what sets them off, are private. What the house's devices will do is not.
"""

from dataclasses import replace
from functools import partial

from homeassistant.auth.permissions.const import POLICY_READ

from ..actions.owners import is_owner
from ..actions.plan import Call, Plan
from ..house.entities import Entities, EntityFilter
from ..people.callers import Caller
from .model import Act, Task
from .triggers import OnChange, StateCheck, Undisclosed

_WHEREABOUTS = ("person.", "device_tracker.")


class Access:
    """The rules on who sees a task. Each reader gets a copy with only what they may know."""

    def __init__(self, entities: Entities) -> None:
        self._entities = entities

    def is_shared(self, task: Task) -> bool:
        """Tell whether everyone, and so any model, may know all of a task."""
        return not task.is_private and all(
            map(self._entities.is_shared, task.entity_ids)
        )

    def decided(self, task: Task) -> Task:
        """Return a new task with a note of whether the household may know its trigger."""
        if not isinstance(trigger := task.trigger, OnChange):
            return task
        is_shared = self._may_name(task, trigger.entity_id)
        return replace(task, trigger=replace(trigger, is_shared=is_shared))

    def for_household(self, task: Task) -> Task | None:
        """Return what anyone may know of a task, if anything."""
        if self.is_shared(task):
            return task
        if not task.act:
            return None
        outline = self.outline(task)
        return outline if outline.steps else None

    def for_caller(self, caller: Caller, task: Task) -> Task | None:
        """Return what a caller may know of a task, if anything."""
        may_read = partial(caller.may, POLICY_READ)
        sees_hidden = caller.is_admin and not caller.is_model
        if task.is_readable_by(caller.reader) and (
            is_owner(caller, task.asker)
            or sees_hidden
            or all(self._entities.is_shared(i) and may_read(i) for i in task.entity_ids)
        ):
            return task
        outline = self.outline(task, may_read)
        if task.tell and task.is_addressed_to(caller.reader):
            return outline.with_steps(outline.act, task.tell)
        if sees_hidden and task.needs_approval and (act := task.without_data().act):
            # Admins see what they are asked to approve.
            return outline.with_steps(replace(act, report_to=None))
        return outline if outline.steps else None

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
        trigger, check = task.trigger, task.only_if
        if isinstance(trigger, OnChange) and not (
            trigger.is_shared
            and self._entities.is_shared(trigger.entity_id)
            and may_read(trigger.entity_id)
        ):
            trigger = Undisclosed(expires=trigger.expires)
        if isinstance(check, StateCheck) and not (
            self._may_name(task, check.entity_id) and may_read(check.entity_id)
        ):
            check = None
        undo_seconds = task.act.undo_seconds if task.act else 0
        return replace(
            task,
            trigger=trigger,
            only_if=check,
            steps=[Act(plan=Plan(calls, []), undo_seconds=undo_seconds)]
            if calls
            else [],
            end=task.end and replace(task.end, text=None),
        )

    def _may_name(self, task: Task, entity_id: str) -> bool:
        return self._entities.is_shared(entity_id) and not (
            task.is_private and entity_id.startswith(_WHEREABOUTS)
        )


def unseen_part(task: Task, seen: Task) -> Task | None:
    """Return what is left of a task without the part that someone sees, if anything."""
    actions = {call.action for call in seen.calls}
    targets = {entity_id for call in seen.calls for entity_id in call.entity_ids}
    rest = task.with_calls(
        [
            replace(call, entity_ids=left)
            for call in task.calls
            if (left := [i for i in call.entity_ids if i not in targets])
            or call.action not in actions
        ]
    )
    rest = rest.with_steps(rest.act, None if seen.tell else rest.tell)
    return rest if rest.steps else None
