"""Adding, finding, changing and cancelling tasks, with the rights of whoever asks."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..actions.owners import is_owner, owner_to_tell
from ..actions.plan import Call
from ..errors import PermearError, RefusedError
from ..people.callers import Caller
from ..util.slices import async_listed
from ..util.text import shorten
from ..util.translations import Translations
from ..util.when import Clock
from ..util.words import stems
from .access import Access, unseen_part
from .approval import TaskApprovals
from .changes import Change, changed
from .execution import Execution
from .last_changes import LastChanges
from .model import Act, Status, Task
from .notices import Notices
from .runs import Runs
from .scheduler import Scheduler
from .store import TaskStore, ended
from .triggers import At, Now, OnChange

MAX_PENDING = 500


class Tasks:
    """The tasks as people deal with them. Nobody changes what they cannot see."""

    def __init__(
        self,
        *,
        store: TaskStore,
        scheduler: Scheduler,
        access: Access,
        approvals: TaskApprovals,
        runs: Runs,
        execution: Execution,
        notices: Notices,
        translations: Translations,
        clock: Clock,
    ) -> None:
        self.records = store.records
        self.access = access
        self.last_changes = LastChanges(store.records)
        self._store = store
        self._scheduler = scheduler
        self._approvals = approvals
        self._runs = runs
        self._execution = execution
        self._notices = notices
        self._translations = translations
        self._clock = clock
        self._lock = asyncio.Lock()

    async def async_load(self) -> None:
        """Read the stored tasks."""
        await self._scheduler.async_load()

    async def async_start(self, *, after_boot: bool) -> None:
        """Arm them, and own up to what a crash interrupted."""
        await self._scheduler.async_start(after_boot=after_boot)
        async with self._lock:
            await self._approvals.async_start()

    def judged(self, caller: Caller, act: Act) -> Act:
        """Return a step with all that an admin must approve, now and in its undo."""
        return self._execution.judged(caller, act)

    def pending(self) -> list[Task]:
        """Return the tasks that have something left to do, the next first."""
        return sorted(self._store.pending(), key=lambda task: task.next_time)

    def undo_of(self, calls: list[Call]) -> Task | None:
        """Return the pending task that will reverse some calls."""
        return next(
            (t for t in self._store.pending() if t.act and t.act.undoes == calls), None
        )

    def shared(self) -> Iterator[Task]:
        """Yield the pending tasks as the household sees them. Each costs a look at its entities."""
        return filter(None, map(self.access.for_household, self.pending()))

    def upcoming(self) -> Iterator[Task]:
        """Yield those of them that will run at a time, the next first."""
        timed = [task for task in self.records.all() if task.due and task.is_armed]
        timed.sort(key=lambda task: task.due or task.created)
        return filter(None, map(self.access.for_household, timed))

    def undone(self) -> list[Task]:
        """Return the household's reminders that somebody could mark as done."""
        now = dt_util.utcnow()
        tasks = (task for task in self.records.all() if task.is_undone(now))
        return sorted(
            filter(self.access.is_shared, tasks), key=lambda task: task.next_time
        )

    def seen_by(self, caller: Caller) -> list[Task]:
        """Return the tasks as a caller sees them, finished ones too, in order of time."""
        seen = (self.access.for_caller(caller, task) for task in self.records.all())
        return sorted(filter(None, seen), key=lambda task: task.next_time)

    def describe(self, task: Task, language: str | None = None) -> str:
        """Say what a task does and when."""
        return self._notices.describe(task, self._translations(language))

    def title(self, task: Task, language: str | None = None) -> str:
        """Say what a task does, for a place that shows its time by itself."""
        if task.tell and not task.act:
            return task.tell.message
        what = self.describe(replace(task, trigger=Now()), language)
        return what[:1].upper() + what[1:]

    async def async_find(self, caller: Caller, said: str) -> list[Task]:
        """Return the task with a number or some words, the caller's last, or all their reminders."""
        number = said.lower().removeprefix("task").strip(" #").removesuffix(".0")
        if (task := self.records.get(number)) and self.access.for_caller(caller, task):
            return [task]
        now = dt_util.utcnow()
        seen = [t for t in self.seen_by(caller) if t.is_pending or t.is_open(now)]
        own = [
            t
            for t in seen
            if is_owner(caller, t.asker) or t.is_addressed_to(caller.reader)
        ]
        if self._translations.means("words_all_tasks", said):
            found = [task for task in own if task.tell and task.is_pending]
        elif self._translations.means("words_last_task", said):
            found = sorted(
                own, key=lambda t: (t.run.started if t.run else t.created, int(t.id))
            )[-1:]
        else:
            wanted = stems(said) - stems(
                " ".join(w("words_task") for w in self._translations.all())
            )
            matches = await async_listed(
                task if wanted <= stems(self.describe(task, caller.language)) else None
                for task in ([] if number.isdecimal() or not wanted else seen)
            )
            found = [task for task in matches if task and task.id in self.records]
            if len(found) > 1:
                raise RefusedError("task_ambiguous", tasks=self._listed(caller, found))
        if not found:
            raise RefusedError(
                "task_unknown", id=shorten(said, 40), ids=self._listed(caller, seen)
            )
        return [self.records[task.id] for task in found]

    async def async_add(self, task: Task) -> tuple[Task, bool]:
        """Store a task. Return it, or the one that it repeats, and whether it is new."""
        async with self._lock:
            pending = self._store.pending()
            if earlier := next(filter(task.duplicates, pending), None):
                return await self._async_extend(earlier, task), False
            if len(pending) >= MAX_PENDING:
                raise RefusedError("too_many_tasks", limit=MAX_PENDING)
            needs_approval = bool(task.act and task.act.plan.concerns)
            task = replace(self.access.decided(task), needs_approval=needs_approval)
            self._approvals.check_room(task)
            task = await self._store.async_add(task)
            try:
                await self._approvals.async_follow(task)
            except PermearError:
                await self.records.async_prune([task])
                raise
        if isinstance(task.trigger, Now) and not needs_approval:
            await self._runs.async_run(task)
        return self.records.get(task.id, task), True

    async def async_cancel(self, caller: Caller, task: Task) -> None:
        """Cancel as much of a task as a caller sees. Its owner hears who did."""
        seen = self._pending_for(caller, task)
        rest = unseen_part(task, seen)
        if rest and not rest.act:
            rest = replace(rest, needs_approval=False)
        await self._store.async_commit(after := rest or ended(task, Status.CANCELLED))
        if not (rest and rest.calls == task.calls):
            await self._approvals.async_follow(after)
        if after.end and task.is_open(dt_util.utcnow()):
            await self._runs.async_close(after)
        if owner := owner_to_tell(caller, task.asker):
            gone = task.with_steps(seen.act, seen.tell)
            await self._notices.async_tell_owner(
                owner, "task_cancelled_by", gone, caller.as_owner(), rest
            )

    def changed(self, caller: Caller, task: Task, change: Change) -> Task:
        """Return what a change would make of a task. Its action is judged afresh, with the caller's rights."""
        is_snoozed = (
            change.at and task.end and task.tell and task.is_open(dt_util.utcnow())
        )
        if is_snoozed and self.access.for_caller(caller, task):
            task = replace(
                task.with_steps(task.tell), end=None, trigger=Now(), only_if=None
            )
        if unseen_part(task, self._pending_for(caller, task)) or (
            change.is_for_owner and not is_owner(caller, task.asker)
        ):
            raise RefusedError("task_not_yours", id=task.id)
        if (new := changed(task, change, self._clock)) is None:
            return ended(task, Status.SKIPPED)
        if change.is_for_owner:
            new = self.access.decided(new)
        return self._judged_afresh(caller, new)

    async def async_change(self, caller: Caller, task: Task, change: Change) -> Task:
        """Change a task. An approval does not carry over."""
        return await self._async_replace(
            caller, task, self.changed(caller, task, change)
        )

    async def async_undo(self, caller: Caller, task_id: str) -> Task:
        """Take back a caller's last change. The task is judged afresh, with its owner's rights."""
        asker = self.last_changes.before(caller, task_id).asker
        owner = await self._execution.async_owner(asker)
        # Asked again, since the task may have changed meanwhile.
        before, now = self.last_changes.before(caller, task_id), self.records[task_id]
        if not now.is_pending and len(self._store.pending()) >= MAX_PENDING:
            raise RefusedError("too_many_tasks", limit=MAX_PENDING)
        if isinstance(trigger := before.trigger, OnChange):
            before = replace(before, trigger=replace(trigger, held_since=None))
        try:
            if before.is_pending and not before.run:
                before = self._judged_afresh(owner, before)
        except RefusedError:
            if is_owner(caller, asker):
                raise
            # The reason may name what only the owner sees.
            raise RefusedError("task_undo_gone") from None
        return await self._async_replace(caller, now, before)

    def _judged_afresh(self, caller: Caller, task: Task) -> Task:
        if not task.act:
            return task
        act = self._execution.judged(caller, task.act)
        return replace(
            task.with_steps(act, task.tell), needs_approval=bool(act.plan.concerns)
        )

    async def _async_replace(self, caller: Caller, task: Task, new: Task) -> Task:
        self._approvals.check_room(new)
        await self._store.async_commit(new)
        await self._approvals.async_follow(new)
        if task.run and not new.run:
            await self._notices.async_withdraw_reminder(task)
        if owner := owner_to_tell(caller, task.asker):
            await self._notices.async_tell_owner(
                owner, "task_changed_by", new, caller.as_owner()
            )
        return new

    async def async_mark_done(self, caller: Caller, task: Task) -> Task:
        """Note that a reminder was dealt with: the last one sent, or else today's that is to come."""
        now, seen = dt_util.utcnow(), self.access.for_caller(caller, task)
        if not (seen and seen.tell):
            raise RefusedError("done_needs_reminder", id=task.id)
        if task.is_open(now):
            await self._runs.async_close(task)
            # Only a reminder that still nags has anything left to stop.
            if not (task.run and task.run.next_nag):
                return self.records.get(task.id, task)
        else:
            self._pending_for(caller, task)
            if not task.is_undone(now):
                return task
            rest = (
                changed(task, Change(skip=True), self._clock) if task.repeats else None
            )
            rest = task.with_steps(task.act) if task.act else rest
            await self._store.async_commit(rest or ended(task, Status.DONE))
        if owner := owner_to_tell(caller, task.asker):
            await self._notices.async_tell_owner(
                owner, "task_done_by", task, caller.as_owner()
            )
        return self.records.get(task.id, task)

    def open_for(self, caller: Caller) -> list[Task]:
        """Return the reminders that a caller could answer, the latest last."""
        now = dt_util.utcnow()
        tasks = (
            task for task in self.seen_by(caller) if task.tell and task.is_open(now)
        )
        return sorted(tasks, key=lambda task: task.run.started if task.run else now)

    def has_reminded_since(self, moment: datetime) -> bool:
        """Tell whether any reminder that is not yet done was sent, or sent again, since a moment."""
        runs = (
            task.run for task in self.records.all() if task.run and task.run.is_open
        )
        return any(run.next_nag or run.started >= moment for run in runs)

    def check_open(self, caller: Caller, task: Task) -> None:
        """Refuse a task whose reminder does not wait for this caller's answer."""
        if task.id not in (other.id for other in self.open_for(caller)):
            raise RefusedError("snooze_needs_reminder", id=task.id)

    async def async_snooze(self, task: Task, run_id: str, length: timedelta) -> Task:
        """Close one run's reminder, and return a task that brings its words back."""
        now = dt_util.utcnow()
        # Only the words come back; an action has run already.
        again = Task(
            asker=task.asker, created=now, trigger=At(due=now + length), steps=[]
        )
        again, _ = await self.async_add(again.with_steps(task.tell))
        await self._runs.async_close_run(self.records.get(task.id, task), run_id)
        return again

    def _pending_for(self, caller: Caller, task: Task) -> Task:
        """Return what a caller sees of a task that can still be changed, or refuse."""
        if (seen := self.access.for_caller(caller, task)) is None:
            raise RefusedError("task_unknown", id=task.id, ids="-")
        if not task.is_pending:
            status = self._translations(caller.language)(f"panel_status_{task.status}")
            raise RefusedError("task_over", id=task.id, status=status.lower())
        return seen

    async def _async_extend(self, earlier: Task, again: Task) -> Task:
        """Have a watcher that is asked for again last as long as it was asked for now."""
        trigger, expires = earlier.trigger, again.expires
        is_free = not (again.act and again.act.plan.concerns)
        if (
            is_free
            and isinstance(trigger, OnChange)
            and expires
            and expires > (trigger.expires or expires)
        ):
            earlier = replace(earlier, trigger=replace(trigger, expires=expires))
            await self._store.async_note(earlier)
        return earlier

    def _listed(self, caller: Caller, tasks: list[Task]) -> str:
        lines = (
            f"{t.id} ({shorten(self.describe(t, caller.language), 60)})"
            for t in tasks[:8]
        )
        return ", ".join(lines) or "-"
