"""Runs a task's actions, if they are still allowed and not too late."""

from dataclasses import replace
from datetime import datetime, timedelta

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..actions.guard import Guard
from ..actions.plan import Call, Plan
from ..actions.runner import Runner
from ..actions.undo import undo_of
from ..errors import RefusedError
from ..people.callers import Caller, Owner
from ..people.household import Household
from .model import Act, Status, Task
from .notices import Notices, Report
from .triggers import At, Now

GRACE = timedelta(minutes=10)

_SAFE_LATE = (".turn_off", ".close_valve")
_WAIT_IF_SAFE = timedelta(days=1)
_WAITED_FOR = ("cover.", "lock.")


class Execution:
    """The part of a task that touches the house. It keeps no state."""

    def __init__(
        self,
        hass: HomeAssistant,
        *,
        household: Household,
        guard: Guard,
        runner: Runner,
        notices: Notices,
    ) -> None:
        self._hass = hass
        self._household = household
        self._guard = guard
        self._runner = runner
        self._notices = notices

    async def async_owner(self, asker: Owner) -> Caller:
        """Return a task's asker, with the rights that they have now."""
        return await self._household.async_caller_again(asker)

    def judged(self, caller: Caller, act: Act) -> Act:
        """Return a step with all that an admin must approve, now and in its undo."""
        undo = undo_of(self._hass, act.plan.calls) if act.undo_seconds else []
        concerns = self._guard.judge(caller, [*act.plan.calls, *undo]).concerns
        return replace(act, plan=Plan(act.plan.calls, concerns))

    def missing(self, task: Task) -> list[str]:
        """Return the targets that are not there to be acted on."""
        return self._runner.unavailable(task.act.plan) if task.act else []

    def is_worth_waiting(self, calls: list[Call], due: datetime) -> bool:
        """Tell whether some calls would still run, if their devices came back now."""
        late = dt_util.utcnow() - due
        return bool(calls) and all(
            late < _WAIT_IF_SAFE
            if call.action.endswith(_SAFE_LATE)
            else late < GRACE and call.action.startswith(_WAITED_FOR)
            for call in calls
        )

    def catch_up_of(self, task: Task, due: datetime) -> Task | None:
        """Return a task for the targets that are away, and can be waited for."""
        missing = self.missing(task)
        away = (c.on([i for i in c.entity_ids if i in missing]) for c in task.calls)
        calls = [c for c in away if c.entity_ids and self.is_worth_waiting([c], due)]
        # Whoever asked for something now, or approved it, waits to hear how it went.
        if not (task.act and calls) or isinstance(task.trigger, Now):
            return None
        act = replace(task.act, plan=Plan(calls, task.act.plan.concerns))
        return Task(
            asker=task.asker, created=dt_util.utcnow(), trigger=At(due=due), steps=[act]
        )

    def undo_of(self, task: Task) -> Task | None:
        """Return the task that reverses a task which is about to act."""
        if not ((act := task.act) and act.undo_seconds):
            return None
        now, calls = dt_util.utcnow(), act.plan.calls
        plan = Plan(undo_of(self._hass, calls), act.plan.concerns)
        return Task(
            asker=task.asker,
            created=now,
            trigger=At(due=now + timedelta(seconds=act.undo_seconds)),
            steps=[Act(plan=plan, undoes=calls)],
        )

    async def async_act(self, task: Task, act: Act) -> Report:
        """Run the actions, and say what came of it."""
        due, plan = task.run.due if task.run else None, act.plan
        is_late = due is not None and dt_util.utcnow() - due > GRACE
        if is_late and not all(call.action.endswith(_SAFE_LATE) for call in plan.calls):
            return self._notices.report(task, Status.MISSED)
        try:
            caller = await self.async_owner(task.asker)
            if not set(self._guard.judge(caller, plan.calls).concerns) <= set(
                plan.concerns
            ):
                raise RefusedError("needs_approval_now")
            result = await self._runner.async_run(plan, caller.context)
        except HomeAssistantError as err:
            return self._notices.report(task, Status.FAILED, err)
        return self._notices.success(task, result.unavailable)
