"""Keeps tasks on disk, arms them, and sees that each fires at most once."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..actions.approvals import Approval, Approvals, Decision
from ..actions.owners import owner_to_tell
from ..errors import PermearError, RefusedError, StorageError
from ..house.entities import Entities
from ..house.watch import Watch
from ..people.callers import Caller
from ..storage.numbers import Numbers
from ..storage.records import Records, outdated
from ..util.callbacks import Listeners
from ..util.text import shorten
from ..util.timers import Timers
from ..util.translations import Translations
from .access import Access, unseen_part
from .approval import KIND, approval_for
from .execution import GRACE, Execution, Report
from .model import PENDING, Status, Task

MAX_PENDING = 500
_DEVICES_CONNECT_WITHIN = timedelta(minutes=2)
_KEPT_FOR = timedelta(days=7)
_MOST_KEPT = 200


class Tasks:
    """A change of status is made in RAM at once, which settles any race, then on disk."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        entities: Entities,
        execution: Execution,
        approvals: Approvals,
        numbers: Numbers,
        translations: Translations,
    ) -> None:
        self.records = Records(hass, "tasks", Task)
        self.access = Access(entities)
        self._finished: Listeners[[Task]] = Listeners()
        self._hass = hass
        self._entry = entry
        self._entities = entities
        self._execution = execution
        self._approvals = approvals
        self._numbers = numbers
        self._translations = translations
        self._timers = Timers(hass, entry)
        self._watches: dict[str, Watch] = {}
        self._interrupted: list[Task] = []
        self._adding = asyncio.Lock()
        self._settled_at = dt_util.utcnow()
        entry.async_on_unload(approvals.register_kinds({KIND: self._async_decided}))
        entry.async_on_unload(self._async_stop)

    def register_listener(self, listener: Callable[[Task], None]) -> CALLBACK_TYPE:
        """Call back with each task that has ended."""
        return self._finished.register(listener)

    def pending(self) -> list[Task]:
        """Return the tasks that have yet to fire."""
        return [task for task in self.records.all() if task.status in PENDING]

    def shared(self) -> list[Task]:
        """Return the pending tasks as the household sees them."""
        return [*filter(None, map(self.access.for_household, self.pending()))]

    def seen_by(self, caller: Caller) -> list[Task]:
        """Return the tasks as a caller sees them, finished ones too."""
        seen = (self.access.for_caller(caller, task) for task in self.records.all())
        return [*filter(None, seen)]

    async def async_load(self) -> None:
        """Read the stored tasks."""
        await self.records.async_load()
        self._interrupted = [
            t for t in self.records.all() if t.status is Status.RUNNING
        ]

    async def async_start(self, *, after_boot: bool) -> None:
        """Arm the stored tasks, and own up to what a crash interrupted."""
        if after_boot:
            self._settled_at = dt_util.utcnow() + _DEVICES_CONNECT_WITHIN
        for task in self.records.all():
            if task.status is Status.SCHEDULED:
                self._arm(_without_stale_hold(task))
            elif task.finished and task != task.without_data():
                await self.records.async_note(task.without_data())
        unsure = PermearError("interrupted")
        for task in self._interrupted:
            report = (
                self._execution.report(task, Status.FAILED, unsure)
                if task.plan
                else None
            )
            await self._async_finish(task, report, remind=True)
        async with self._adding:
            for task in self.pending():
                if (
                    task.status is Status.AWAITING_APPROVAL
                    and task.id not in self._approvals.waiting
                ):
                    await self._async_finish(
                        task, self._execution.report(task, Status.EXPIRED)
                    )
            asked = {t.id for t in self.pending() if t.status is not Status.SCHEDULED}
            for approval in self._approvals.waiting.all():
                # Its task was damaged or cancelled, so approving would do nothing.
                if approval.kind == KIND and approval.id not in asked:
                    with suppress(StorageError):
                        await self._approvals.async_withdraw(approval.id)

    async def async_add(self, task: Task) -> tuple[Task, bool]:
        """Store a task. Return it, or the one that it repeats, and whether it is new."""
        async with self._adding:
            pending = self.pending()
            if earlier := next(filter(task.repeats, pending), None):
                is_free = not (task.plan and task.plan.concerns)
                if (
                    is_free
                    and task.expires
                    and earlier.expires
                    and task.expires > earlier.expires
                ):
                    await self.records.async_note(
                        earlier := replace(earlier, expires=task.expires)
                    )
                    self._arm_timer(self.records[earlier.id])
                return earlier, False
            if len(pending) >= MAX_PENDING:
                raise RefusedError("too_many_tasks", limit=MAX_PENDING)
            if task.plan and task.plan.concerns:
                self._approvals.check_room(task.asker)
                task = replace(task, status=Status.AWAITING_APPROVAL)
            task = replace(
                task,
                id=await self._numbers.async_next(),
                shares_trigger=self.access.shares_trigger(task),
            )
            await self.records.async_put(task)
            if task.status is Status.SCHEDULED:
                self._arm(task)
            else:
                await self._async_ask(task)
        return task, True

    async def async_cancel(self, caller: Caller, task_id: str) -> None:
        """Cancel as much of a task as a caller sees. Its owner hears who did."""
        task = self.records.get(task_id)
        if not (task and (seen := self.access.for_caller(caller, task))):
            mine = (t.id for t in self.seen_by(caller) if t.status in PENDING)
            ids = shorten(", ".join(mine), 200) or "-"
            raise RefusedError("task_unknown", id=shorten(task_id, 40), ids=ids)
        if task.status not in PENDING:
            raise RefusedError("task_over", id=task_id, status=task.status)
        rest = unseen_part(task, seen)
        if rest and not rest.plan:
            rest = replace(
                rest, status=Status.SCHEDULED
            )  # A reminder needs no approval.
        await self._async_cut(task, rest)
        if not (rest and rest.plan == task.plan):
            await self._approvals.async_withdraw(task_id)
            if rest and rest.status is Status.AWAITING_APPROVAL:
                await self._async_ask(rest)
        if owner := owner_to_tell(caller, task.asker):
            gone = replace(task, plan=seen.plan, message=seen.message)
            await self._execution.async_tell_cancelled(
                owner, gone, rest, caller.as_owner()
            )

    def is_shared(self, task: Task) -> bool:
        """Tell whether everyone, and so any model, may know all of a task."""
        return self.access.is_shared(task)

    def describe(self, task: Task, language: str | None = None) -> str:
        """Say what a task does and when."""
        return task.describe(self._translations(language), self._entities.name)

    async def _async_cut(self, task: Task, rest: Task | None) -> None:
        """Put `rest` in a task's place, or with None end it, or raise and change nothing."""
        self._disarm(task.id)
        after = rest or replace(
            task.without_data(), status=Status.CANCELLED, finished=dt_util.utcnow()
        )
        try:
            if not await self.records.async_note(after):
                if rest:
                    await self.records.async_put(rest)
                else:
                    await self.records.async_remove(task.id)  # Works on a full disk.
        except StorageError:
            # The caller hears that it failed, so the task has to stand.
            await self.records.async_note(task)
            raise
        finally:
            self._arm_if_scheduled(task.id)

    async def _async_ask(self, task: Task) -> None:
        outline = self.access.outline(task)
        approval = approval_for(task, outline, self._translations, self._entities.name)
        try:
            await self._approvals.async_request(approval)
        except PermearError:
            await self.records.async_prune([task])
            raise

    async def _async_decided(
        self, approval: Approval, decision: Decision
    ) -> str | None:
        task = self.records.get(approval.id)
        if task is None or task.status is not Status.AWAITING_APPROVAL:
            return self._translations().error(
                PermearError("approval_unknown", id=approval.id)
            )
        if decision is not Decision.APPROVED:
            report = self._execution.report(task, Status(decision.value))
            is_ahead = task.due or (task.expires and task.expires > dt_util.utcnow())
            if task.message and is_ahead:
                # The reminder needed nobody's approval.
                await self.records.async_note(
                    replace(task, plan=None, status=Status.SCHEDULED)
                )
                self._arm_if_scheduled(task.id)
                await self._execution.async_tell_interim(task, report)
            else:
                await self._async_finish(task, report)
            return None
        await self.records.async_note(replace(task, status=Status.SCHEDULED))
        if (task := self._scheduled(task.id)) is None:
            return self._translations().error(
                PermearError("approval_unknown", id=approval.id)
            )
        if task.watch or (task.due and task.due > dt_util.utcnow()):
            self._arm(task)
            await self._execution.async_tell_interim(
                task, self._execution.report(task, Status.SCHEDULED)
            )
            return None
        # Without waiting for devices to connect: the approver waits for the outcome.
        ran = await self._async_run(task)
        return ran.problem(self._translations()) if ran and ran.problem else None

    def _arm_if_scheduled(self, task_id: str) -> None:
        """Arm a task as it is now, since it may have been cancelled during a write."""
        if task := self._scheduled(task_id):
            self._arm(task)

    def _arm(self, task: Task) -> None:
        self._disarm(task.id)
        self._arm_timer(task)
        if (
            task.watch
            and task.condition
            and self.records[task.id].status is Status.SCHEDULED
        ):
            self._watches[task.id] = Watch(
                self._hass,
                task.watch,
                task.condition,
                lambda _: self._spawn(self._async_fire(task.id)),
                on_hold=lambda since: self._spawn(
                    self._async_note_hold(task.id, since)
                ),
                held_since=task.held_since,
            )

    def _arm_timer(self, task: Task) -> None:
        if task.due:
            self._timers.async_set(
                task.id, task.due, partial(self._async_fire, task.id)
            )
        else:
            # With no trigger at all, it was approved just before a crash: too long ago.
            when = task.expires or task.created
            self._timers.async_set(task.id, when, partial(self._async_expire, task.id))

    def _disarm(self, task_id: str) -> None:
        self._timers.async_cancel(task_id)
        if watch := self._watches.pop(task_id, None):
            watch.async_stop()

    def _scheduled(self, task_id: str) -> Task | None:
        task = self.records.get(task_id)
        return task if task and task.status is Status.SCHEDULED else None

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._entry.async_create_task(self._hass, work)

    async def _async_note_hold(self, task_id: str, since: datetime | None) -> None:
        if task := self._scheduled(task_id):
            await self.records.async_note(replace(task, held_since=since))

    async def _async_expire(self, task_id: str) -> None:
        if task := self._scheduled(task_id):
            await self._async_finish(task, self._execution.report(task, Status.EXPIRED))

    async def _async_fire(self, task_id: str) -> None:
        if (task := self._scheduled(task_id)) is None:
            return
        now = dt_util.utcnow()
        if task.expires and task.expires < now:
            await self._async_expire(task_id)
            return
        self._disarm(task_id)
        if now < self._settled_at and not self._execution.is_ready(task):
            self._timers.async_set(
                task_id, now + timedelta(seconds=5), partial(self._async_fire, task_id)
            )
            return
        await self._async_run(task)

    async def _async_run(self, task: Task) -> Report | None:
        report = None
        try:
            # The claim reaches the disk first, so that a crash cannot make it fire again.
            if not await self.records.async_note(replace(task, status=Status.RUNNING)):
                await self.records.async_remove(task.id)
        except PermearError as err:
            report = (
                self._execution.report(task, Status.FAILED, err) if task.plan else None
            )
        if task.plan and not report:
            report = await self._execution.async_act(task, task.plan)
        await self._async_finish(task, report, remind=True)
        return report

    async def _async_finish(
        self, task: Task, report: Report | None, *, remind: bool = False
    ) -> None:
        self._disarm(task.id)
        end = report or Report(
            Status.DONE, partial(task.describe, name_of=self._entities.name)
        )
        ended = replace(
            task.without_data(),
            status=end.status,
            finished=dt_util.utcnow(),
            outcome=end.text(self._translations()),
        )
        # While it is marked as running, a restart still delivers the reminder.
        if remind:
            await self._execution.async_tell(task, report, remind=True)
        await self.records.async_note(ended)
        if not remind:
            await self._execution.async_tell(task, report, remind=False)
        self._finished.notify(ended)
        over = [task for task in self.records.all() if task.finished]
        await self.records.async_prune(
            outdated(over, lambda task: task.finished, _KEPT_FOR, _MOST_KEPT)
        )

    @callback
    def _async_stop(self) -> None:
        for task_id in list(self._watches):
            self._disarm(task_id)


def _without_stale_hold(task: Task) -> Task:
    """Count again from now if a hold ran out long ago, with nobody watching."""
    now = dt_util.utcnow()
    if (
        task.held_since
        and task.condition
        and now - task.held_since
        > GRACE + timedelta(seconds=task.condition.for_seconds)
    ):
        return replace(task, held_since=now)
    return task
