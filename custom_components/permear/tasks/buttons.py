"""Done and Snooze under a reminder."""

from datetime import timedelta

from homeassistant.core import CALLBACK_TYPE
from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..outbox.message import Press
from ..outbox.outbox import Outbox
from .manager import Tasks
from .model import Task

_SNOOZE = timedelta(minutes=15)


def answer_reminder_buttons(outbox: Outbox, tasks: Tasks) -> CALLBACK_TYPE:
    """Tell the outbox what the buttons do."""

    async def done(_subject: str, press: Press) -> str:
        return press.words("marked_done")

    async def snooze(subject: str, press: Press) -> str:
        # A task's id may be given out again, so only buttons of older releases hold it.
        found = (t for t in tasks.records.all() if subject in (t.message_id, t.id))
        if (task := next(found, None)) is None or task.message is None:
            raise RefusedError("button_outdated")
        now = dt_util.utcnow()
        # Only the words come back; an action has run already.
        await tasks.async_add(
            Task(
                asker=task.asker,
                created=now,
                due=now + _SNOOZE,
                message=task.message,
                recipient=task.recipient,
            )
        )
        return press.words("snoozed_until", time=press.words.when(now + _SNOOZE))

    return outbox.register_buttons({"done": done, "snooze_reminder": snooze})
