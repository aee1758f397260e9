"""What happens when a task is due, and what its people are told."""

from dataclasses import dataclass, replace
from datetime import timedelta

from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..actions.guard import Guard
from ..actions.owners import who
from ..actions.plan import Plan
from ..actions.runner import Runner
from ..errors import RefusedError
from ..house.entities import Entities
from ..outbox.message import Audience, Button, Kind, Urgency
from ..outbox.outbox import Outbox
from ..people.callers import Owner
from ..people.household import Household
from ..util.translations import Say, Words
from .model import Status, Task

GRACE = timedelta(minutes=10)
_NOTICEABLY_LATE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Report:
    """What became of a task."""

    status: Status
    text: Say
    problem: Say | None = None
    """Why some or all of its actions did not run."""


class Execution:
    """Acts and reports. It needs no model, and keeps no state."""

    def __init__(
        self,
        household: Household,
        entities: Entities,
        guard: Guard,
        runner: Runner,
        outbox: Outbox,
    ) -> None:
        self._household = household
        self._entities = entities
        self._guard = guard
        self._runner = runner
        self._outbox = outbox

    def is_ready(self, task: Task) -> bool:
        """Tell whether every target is there to be acted on."""
        return not (task.plan and self._runner.unavailable(task.plan))

    async def async_act(self, task: Task, plan: Plan) -> Report:
        """Run a task's actions, if they are still allowed and not too late."""
        too_late = task.due is not None and dt_util.utcnow() - task.due > GRACE
        if too_late and not all(
            call.action.endswith(".turn_off") for call in plan.calls
        ):
            return self.report(task, Status.MISSED)
        try:
            caller = await self._household.async_caller_again(task.asker)
            now = self._guard.judge(caller, plan.calls)
            if not set(now.concerns) <= set(plan.concerns):
                raise RefusedError("needs_approval_now")
            result = await self._runner.async_run(plan, caller.context)
        except HomeAssistantError as err:
            return self.report(task, Status.FAILED, err)

        def left_out(words: Words) -> str:
            names = words.names([self._entities.name(i) for i in result.unavailable])
            return words("not_reached", names=names)

        def text(words: Words) -> str:
            done = words("task_done", what=plan.describe(words, self._entities.name))
            if result.unavailable:
                done += f" {left_out(words)}"
            return done + _lateness(task, words)

        return Report(Status.DONE, text, left_out if result.unavailable else None)

    def report(
        self, task: Task, status: Status, error: HomeAssistantError | None = None
    ) -> Report:
        """Word any end of a task other than success."""
        # A message for someone else, or one that is sent anyway, is not repeated here.
        subject = replace(task, message=None) if task.plan else task

        def reason(words: Words) -> str:
            return words.error(error).rstrip(".") if error else ""

        def text(words: Words) -> str:
            what = subject.describe(words, self._entities.name)
            return words(f"task_{status}", what=what, reason=reason(words))

        return Report(status, text, reason if error else text)

    async def async_tell(
        self, task: Task, report: Report | None, *, remind: bool
    ) -> None:
        """Deliver the reminder and the report: as one message, if both go to the asker."""
        asker, once = Audience.of(task.asker), task.message_id

        def reminder(words: Words) -> str:
            name = task.asker.name
            key = "reminder_from" if task.recipient and name else "reminder"
            text = words(key, text=task.message, name=name) + _lateness(task, words)
            return (
                f"{text}\n{report.text(words)}"
                if report and not task.recipient
                else text
            )

        if reminds := remind and task.message is not None:
            await self._outbox.async_send(
                Kind.REMINDER,
                reminder,
                task.recipient or asker,
                Urgency.ASKED,
                buttons=[Button("done", once), Button("snooze_reminder", once)],
                once=once,
            )
        if report and task.recipient and task.message is None:
            await self._outbox.async_send(
                Kind.TASK, report.text, task.recipient, Urgency.ASKED, once=once
            )
        if report and (task.recipient or not reminds):
            await self._outbox.async_send(
                Kind.TASK, report.text, asker, Urgency.ASKED, once=f"{once}_result"
            )

    async def async_tell_interim(self, task: Task, report: Report) -> None:
        """Tell the asker of a decision, after which the task is still pending."""
        await self._outbox.async_send(
            Kind.TASK, report.text, Audience.of(task.asker), Urgency.ASKED
        )

    async def async_tell_cancelled(
        self, owner: Audience, cancelled: Task, rest: Task | None, by: Owner
    ) -> None:
        """Tell an owner who cancelled their task, and what is left of it."""

        def text(words: Words) -> str:
            what = cancelled.describe(words, self._entities.name)
            told = words("task_cancelled_by", who=who(by, words), what=what)
            if rest is None:
                return told
            what = rest.describe(words, self._entities.name)
            return f"{told} {words('task_rest_stays', what=what)}"

        await self._outbox.async_send(Kind.TASK, text, owner, Urgency.ORDINARY)


def _lateness(task: Task, words: Words) -> str:
    if task.due is None or dt_util.utcnow() - task.due <= _NOTICEABLY_LATE:
        return ""
    return f" {words('late', time=words.when(task.due))}"
