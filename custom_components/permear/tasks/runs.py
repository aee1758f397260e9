"""One run of a task: the claim, the check, the actions, the reminder and its nags."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..actions.plan import Call
from ..errors import PermearError
from ..house.sun import sun_of
from ..util.translations import Translations
from .execution import Execution
from .model import OPEN_FOR, Run, Status, Task
from .notices import Notices, Report
from .store import TaskStore, ended
from .triggers import At, OnChange

_LOOK_BACK = timedelta(days=2)
_FIRST_NAG = timedelta(minutes=15)

type OutcomeListener = Callable[[Task, Status, str], None]
"""Hears of each run and each end, with its words."""


class Runs:
    """What happens once a task is set off. Each run and each nag happens at most once."""

    def __init__(
        self,
        hass: HomeAssistant,
        *,
        store: TaskStore,
        execution: Execution,
        notices: Notices,
        translations: Translations,
        on_outcome: OutcomeListener,
    ) -> None:
        self._hass = hass
        self._store = store
        self._execution = execution
        self._notices = notices
        self._translations = translations
        self._on_outcome = on_outcome

    async def async_run(self, task: Task, *, is_awaited: bool = False) -> Report | None:
        """Run a task now. With `is_awaited`, its asker hears also that it went well."""
        task = self._claimed(task)
        report = None
        try:
            # The claim reaches the disk first, so that a crash cannot make it fire again.
            await self._store.async_commit(task)
        except PermearError as err:
            await self._store.async_note(task)
            report = (
                self._notices.report(task, Status.FAILED, err) if task.act else None
            )
        if task.only_if and not (holds := task.only_if.holds(self._hass)):
            unknown = PermearError("check_unknown") if holds is None else None
            report = self._notices.report(
                task, Status.FAILED if unknown else Status.SKIPPED, unknown
            )
            await self._notices.async_tell(task, report)
            await self._async_finish(task, report, is_open=False)
            return report
        if task.act and not report:
            report = await self._async_act(task)
        await self.async_conclude(task, report, is_awaited=is_awaited)
        return report

    async def async_conclude(
        self, task: Task, report: Report | None, *, is_awaited: bool = False
    ) -> None:
        """Tell of a run, and mark it as finished. Until then a restart still tells of it."""
        await self._notices.async_tell_run(task, report, is_awaited=is_awaited)
        await self._async_finish(task, report, is_open=task.tell is not None)

    async def async_nag(self, task: Task) -> None:
        """Remind again, with a longer pause before the next time."""
        if not (task.run and task.run.next_nag):
            return
        run = replace(task.run, nags=task.run.nags + 1)
        again = dt_util.utcnow() + _FIRST_NAG * 2**run.nags
        task = replace(
            task,
            run=replace(
                run, next_nag=again if again < run.started + OPEN_FOR else None
            ),
        )
        await self._store.async_note(self._ended_if_spent(task, None))
        if task.is_open(dt_util.utcnow()):
            await self._notices.async_remind(task)

    async def async_close(self, task: Task) -> None:
        """Note that the latest reminder was dealt with, wherever it still shows."""
        if task.run:
            closed = replace(task, run=replace(task.run, is_open=False, next_nag=None))
            await self._store.async_note(
                closed if task.end else self._ended_if_spent(closed, None)
            )
        await self._notices.async_withdraw_reminder(task)

    async def async_close_run(self, task: Task, run_id: str) -> None:
        """Note that one reminder was dealt with. A newer one of the task still waits."""
        if run_id == task.run_id:
            await self.async_close(task)
        else:
            await self._notices.async_withdraw_run(run_id)

    async def async_end(self, task: Task, report: Report) -> None:
        """End a task without a run."""
        text = report.text(self._translations())
        await self._store.async_note(ended(task, report.status, text))
        await self._notices.async_tell(task, report)
        self._on_outcome(task, report.status, text)
        await self._store.async_prune()

    def _claimed(self, task: Task) -> Task:
        """Return a task with a new run, and its trigger moved on past every missed time."""
        now, trigger, due = dt_util.utcnow(), task.trigger, task.due
        if isinstance(trigger, At) and trigger.repeat:
            sun = sun_of(self._hass)
            # After downtime the one late reminder stands for the latest of them.
            due, since = trigger.due, max(trigger.due, now - _LOOK_BACK)
            while (later := trigger.next_after(since, sun)) and later <= now:
                due = since = later
            trigger = replace(trigger, due=later) if later else At(due=due)
        elif isinstance(trigger, OnChange):
            trigger = replace(trigger, held_since=None)
        return replace(
            task, trigger=trigger, runs=task.runs + 1, run=Run(started=now, due=due)
        )

    async def _async_act(self, task: Task) -> Report | None:
        """Run the actions. What is to follow is stored first, so that a crash cannot lose it."""
        execution, due = (
            self._execution,
            (task.run and task.run.due) or dt_util.utcnow(),
        )
        try:
            if catch_up := execution.catch_up_of(task, due):
                await self._store.async_add(catch_up)
                task = task.without_targets(catch_up.entity_ids)
            new_undo = await self._async_keep_undo(task)
        except PermearError as err:
            return self._notices.report(task, Status.FAILED, err)
        if (act := task.act) is None:
            return None
        report = await execution.async_act(task, act)
        if new_undo and report.status is not Status.DONE:
            await self._store.records.async_prune([new_undo])
        return report

    async def _async_keep_undo(self, task: Task) -> Task | None:
        """Store a task's undo and return it, or move the one that the same targets have."""
        if (undo := self._execution.undo_of(task)) is None:
            return None
        for other in self._store.pending():
            # That one knows the value from before both.
            if (
                other.act
                and other.act.undoes
                and _targets(other.act.undoes) == _targets(task.calls)
            ):
                act = replace(other.act, undoes=task.calls)
                await self._store.async_commit(
                    replace(other, trigger=undo.trigger, steps=[act])
                )
                return None
        return await self._store.async_add(undo)

    async def _async_finish(
        self, task: Task, report: Report | None, *, is_open: bool
    ) -> None:
        words, now = self._translations(), self._store.records.get(task.id, task)
        text = report.text(words) if report else self._notices.describe(task, words)
        # It may have been changed, cancelled or run again meanwhile.
        if now.run and now.runs == task.runs and not (now.end or now.run.is_finished):
            nags = is_open and now.tell and now.tell.nags
            next_nag = dt_util.utcnow() + _FIRST_NAG if nags else None
            run = replace(now.run, is_finished=True, is_open=is_open, next_nag=next_nag)
            await self._store.async_note(
                self._ended_if_spent(replace(now, run=run), report)
            )
        self._on_outcome(task, report.status if report else Status.DONE, text)
        await self._store.async_prune()

    def _ended_if_spent(self, task: Task, report: Report | None) -> Task:
        if task.repeats or (task.run and task.run.next_nag):
            return task
        words = self._translations()
        if report:
            return ended(task, report.status, report.text(words))
        return ended(task, Status.DONE, self._notices.describe(task, words))


def _targets(calls: list[Call]) -> set[tuple[str, str]]:
    return {(call.action, entity_id) for call in calls for entity_id in call.entity_ids}
