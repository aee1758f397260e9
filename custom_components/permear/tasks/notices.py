"""What a task's people are told, and how urgently."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..actions.describe import Describer
from ..actions.owners import who
from ..outbox.message import Audience, Button, Kind, Urgency
from ..outbox.outbox import Outbox
from ..people.callers import Owner
from ..util.translations import Say, Words
from .model import Status, Task
from .summary import describe_task
from .triggers import Now

_NOTICEABLY_LATE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Report:
    """What became of a task, or of one run."""

    status: Status
    text: Say
    problem: Say | None = None
    """Why some or all of its actions did not run, or that its request was not granted."""


class Notices:
    """The messages about tasks. What went as planned is recorded, and disturbs nobody."""

    def __init__(self, outbox: Outbox, describer: Describer) -> None:
        self._outbox = outbox
        self._describer = describer

    def describe(self, task: Task, words: Words) -> str:
        """Say what a task does, and when."""
        return describe_task(task, self._describer, words)

    def report(
        self, task: Task, status: Status, error: HomeAssistantError | None = None
    ) -> Report:
        """Word any outcome other than success."""
        # A message for someone else, or one that is sent anyway, is not repeated here.
        subject = task.with_steps(task.act) if task.act else task

        def reason(words: Words) -> str:
            return words.error(error).rstrip(".") if error else ""

        def text(words: Words) -> str:
            what = self.describe(subject, words)
            return words(f"task_{status}", what=what, reason=reason(words))

        is_planned = status is Status.SKIPPED or (
            status is Status.EXPIRED and not task.needs_approval
        )
        return Report(status, text, reason if error else None if is_planned else text)

    def success(self, task: Task, unavailable: list[str]) -> Report:
        """Word a run whose actions went through, but for some entities."""
        describer = self._describer
        ran = task.without_targets(unavailable).calls

        def left_out(words: Words) -> str:
            return words("not_reached", names=describer.names(unavailable, words))

        def text(words: Words) -> str:
            more = f" {left_out(words)}" if unavailable else ""
            return f"{describer.done(ran, words)}.{more}{_lateness(_due(task), words)}"

        return Report(Status.DONE, text, left_out if unavailable else None)

    async def async_tell_run(
        self, task: Task, report: Report | None, *, is_awaited: bool = False
    ) -> None:
        """Deliver a run's reminder and report: as one message, if both go to the asker."""
        recipient = task.recipient
        if task.tell:
            await self.async_remind(task, None if recipient else report)
        elif report and recipient:
            await self._outbox.async_send(
                Kind.TASK, report.text, recipient, Urgency.ASKED, once=task.run_id
            )
        if report and (recipient or not task.tell):
            await self.async_tell(task, report, is_awaited=is_awaited)

    async def async_remind(self, task: Task, report: Report | None = None) -> None:
        """Send the latest run's reminder, or nag about it."""
        tell, nags, name = task.tell, task.run.nags if task.run else 0, task.asker.name
        if tell is None:
            return

        def text(words: Words) -> str:
            kind = (
                "message"
                if tell.is_news or isinstance(task.trigger, Now)
                else "reminder"
            )
            kind = "reminder_again" if nags else kind
            key = f"{kind}_from" if tell.recipient and name and not nags else kind
            said = words(key, text=tell.message, name=name)
            said += "" if nags else _lateness(_due(task), words)
            return f"{said}\n{report.text(words)}" if report else said

        await self._outbox.async_send(
            Kind.REMINDER,
            text,
            tell.recipient or Audience.of(task.asker),
            Urgency.ASKED,
            buttons=[Button(verb, task.run_id) for verb in ("done", "snooze_reminder")],
            once=f"{task.run_id}_nag{nags}" if nags else task.run_id,
            tag=task.run_id,
        )

    async def async_withdraw_reminder(self, task: Task) -> None:
        """Take the latest run's reminder off the phones and the sidebar."""
        await self.async_withdraw_run(task.run_id)

    async def async_withdraw_run(self, run_id: str) -> None:
        """Take one run's reminder off the phones and the sidebar."""
        await self._outbox.async_withdraw(run_id)

    async def async_tell(
        self, task: Task, report: Report, *, is_awaited: bool = False
    ) -> None:
        """Tell the asker, if they wait for it or something went wrong."""
        urgency = Urgency.ASKED if is_awaited or report.problem else Urgency.RECORD
        await self._outbox.async_send(
            Kind.TASK, report.text, Audience.of(task.asker), urgency
        )

    async def async_tell_owner(
        self, owner: Audience, key: str, task: Task, by: Owner, rest: Task | None = None
    ) -> None:
        """Tell an owner what someone else did to their task, and what is left of it."""

        def text(words: Words) -> str:
            told = words(key, who=who(by, words), what=self.describe(task, words))
            if rest is None:
                return told
            return f"{told} {words('task_rest_stays', what=self.describe(rest, words))}"

        await self._outbox.async_send(Kind.TASK, text, owner, Urgency.ORDINARY)


def _due(task: Task) -> datetime | None:
    return task.run.due if task.run else None


def _lateness(due: datetime | None, words: Words) -> str:
    if due is None or dt_util.utcnow() - due <= _NOTICEABLY_LATE:
        return ""
    return f" {words('late', time=words.when(due))}"
