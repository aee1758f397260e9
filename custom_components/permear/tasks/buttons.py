"""Done and Snooze under a reminder."""

from datetime import timedelta

from homeassistant.core import CALLBACK_TYPE
from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..outbox.message import Press
from ..outbox.outbox import Outbox
from .manager import Tasks
from .model import Task
from .runs import Runs
from .triggers import At

_SNOOZE = timedelta(minutes=15)


def answer_reminder_buttons(outbox: Outbox, tasks: Tasks, runs: Runs) -> CALLBACK_TYPE:
    """Tell the outbox what the buttons do."""

    async def close(subject: str) -> Task | None:
        """Close the run that a button is for. In the first release it named only the task."""
        task = tasks.records.get(subject.removeprefix("task_").partition("_")[0])
        if task and task.run_id == subject:
            await runs.async_close(task)
        return task

    async def done(subject: str, press: Press) -> str:
        await close(subject)
        return press.words("marked_done")

    async def snooze(subject: str, press: Press) -> str:
        if not ((task := await close(subject)) and task.tell):
            raise RefusedError("button_outdated")
        now = dt_util.utcnow()
        # Only the words come back; an action has run already.
        await tasks.async_add(
            Task(
                asker=task.asker,
                created=now,
                trigger=At(due=now + _SNOOZE),
                steps=[task.tell],
            )
        )
        return press.words("snoozed_until", time=press.words.when(now + _SNOOZE))

    return outbox.register_buttons({"done": done, "snooze_reminder": snooze})
