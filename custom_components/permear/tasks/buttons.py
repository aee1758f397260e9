"""Done and Snooze under a reminder."""

from datetime import timedelta

from homeassistant.core import CALLBACK_TYPE

from ..errors import RefusedError
from ..outbox.message import Press
from ..outbox.outbox import Outbox
from .manager import Tasks
from .model import Task
from .runs import Runs

SNOOZE = timedelta(minutes=15)


def answer_reminder_buttons(outbox: Outbox, tasks: Tasks, runs: Runs) -> CALLBACK_TYPE:
    """Tell the outbox what the buttons do."""

    def task_of(subject: str) -> Task | None:
        """Return a button's task. In the first release, it named no run."""
        return tasks.records.get(subject.removeprefix("task_").partition("_")[0])

    async def done(subject: str, press: Press) -> str:
        if task := task_of(subject):
            await runs.async_close_run(task, subject)
        return press.words("marked_done")

    async def snooze(subject: str, press: Press) -> str:
        if not ((task := task_of(subject)) and task.tell):
            raise RefusedError("button_outdated")
        again = await tasks.async_snooze(task, subject, SNOOZE)
        return press.words("snoozed_until", time=press.words.when(again.next_time))

    return outbox.register_buttons({"done": done, "snooze_reminder": snooze})
