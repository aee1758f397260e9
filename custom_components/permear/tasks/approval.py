"""What an admin is asked about a task, and what comes of the answer."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from homeassistant.config_entries import ConfigEntry
from homeassistant.util import dt as dt_util

from ..actions.approvals import Approval, Approvals, Decision
from ..actions.plan import Call, Plan
from ..errors import PermearError, StorageError
from ..util import yaml_input
from ..util.translations import Translations, Words
from .access import Access
from .execution import GRACE
from .model import Act, Status, Task
from .notices import Notices
from .runs import Runs
from .store import TaskStore
from .triggers import At, Now, OnChange

KIND = "task"
_APPROVE_NOW_WITHIN = timedelta(hours=1)
_APPROVE_WITHIN = timedelta(days=7)


def approval_for(
    task: Task, outline: Task, translations: Translations, notices: Notices
) -> Approval:
    """Return the request. In public, a private task is told by its `outline`."""

    def summary(subject: Task, words: Words) -> str:
        what = notices.describe(subject.with_steps(subject.act), words)
        if task.expires:
            return words("task_until", what=what, time=words.when(task.expires))
        return what

    now = dt_util.utcnow()
    deadline = (
        task.due + GRACE if task.due else task.expires or now + _APPROVE_NOW_WITHIN
    )
    bare = Act(plan=Plan([Call(call.action, []) for call in task.calls], []))
    public = outline.with_steps(outline.act or bare)
    steps = [call.as_step() for call in task.calls]
    if task.act and task.act.undo_seconds:
        steps.append({"undo_after_seconds": task.act.undo_seconds})
    return Approval(
        id=task.id,
        kind=KIND,
        asker=task.asker,
        expires=min(deadline, now + _APPROVE_WITHIN),
        summary=translations.in_each_language(partial(summary, task)),
        headline=summary(public, translations()) if task.is_private else None,
        exact=yaml_input.dump(steps),
    )


class TaskApprovals:
    """The requests for tasks that need an admin, and what follows from each decision."""

    def __init__(
        self,
        entry: ConfigEntry,
        *,
        approvals: Approvals,
        store: TaskStore,
        runs: Runs,
        access: Access,
        notices: Notices,
        translations: Translations,
    ) -> None:
        self._approvals = approvals
        self._store = store
        self._runs = runs
        self._access = access
        self._notices = notices
        self._translations = translations
        entry.async_on_unload(approvals.register_kinds({KIND: self._async_decided}))

    def check_room(self, task: Task) -> None:
        """Refuse a task whose request would be one too many."""
        if task.needs_approval and task.id not in self._approvals.waiting:
            self._approvals.check_room(task.asker)

    async def async_follow(self, task: Task) -> None:
        """Ask for a task as it is now, if it needs that. An earlier request does not carry over."""
        await self._approvals.async_withdraw(task.id)
        if task.needs_approval:
            outline = self._access.outline(task)
            await self._approvals.async_request(
                approval_for(task, outline, self._translations, self._notices)
            )

    async def async_start(self) -> None:
        """End the tasks that have lost their request, and the reverse."""
        asking = {
            task.id: task for task in self._store.pending() if task.needs_approval
        }
        for task in asking.values():
            if task.id not in self._approvals.waiting:
                await self._runs.async_end(
                    task, self._notices.report(task, Status.EXPIRED)
                )
        for approval in self._approvals.waiting.all():
            if approval.kind == KIND and approval.id not in asking:
                with suppress(StorageError):
                    await self._approvals.async_withdraw(approval.id)

    async def _async_decided(
        self, approval: Approval, decision: Decision
    ) -> str | None:
        words, now = self._translations(), dt_util.utcnow()
        task = self._store.records.get(approval.id)
        if task is None or not task.needs_approval:
            return words.error(PermearError("approval_unknown", id=approval.id))
        granted = replace(task, needs_approval=False)
        is_ahead = (task.due or task.expires or now) > now
        if decision is not Decision.APPROVED:
            report = self._notices.report(task, Status(decision.value))
            if task.tell and (is_ahead or not isinstance(task.trigger, OnChange)):
                # The reminder needed nobody's approval.
                reminder = granted.with_steps(task.tell)
                trigger = At(due=now) if isinstance(task.trigger, Now) else task.trigger
                await self._store.async_note(replace(reminder, trigger=trigger))
                await self._notices.async_tell(task, report)
            else:
                await self._runs.async_end(task, report)
            return None
        if is_ahead or isinstance(task.trigger, OnChange):
            await self._store.async_note(granted)
            await self._notices.async_tell(
                task, self._notices.report(task, Status.SCHEDULED)
            )
            return None
        # Without waiting for devices to connect: the approver waits for the outcome.
        ran = await self._runs.async_run(granted, is_awaited=True)
        return ran.problem(words) if ran and ran.problem else None
