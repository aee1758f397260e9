"""What an admin is asked about a task."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial

from ..actions.approvals import Approval
from ..actions.plan import Call, Plan
from ..util import yaml_input
from ..util.translations import Translations, Words
from .execution import GRACE
from .model import Task

KIND = "task"
_APPROVE_NOW_WITHIN = timedelta(hours=1)
_APPROVE_WITHIN = timedelta(days=7)


def approval_for(
    task: Task, outline: Task, translations: Translations, name_of: Callable[[str], str]
) -> Approval:
    """Return the request. In public, a private task is told by its `outline`."""

    def summary(subject: Task, words: Words) -> str:
        what = replace(subject, message=None).describe(words, name_of)
        if task.expires:
            return words("task_until", what=what, time=words.when(task.expires))
        return what

    if task.due:
        deadline = task.due + GRACE
    else:
        deadline = task.expires or task.created + _APPROVE_NOW_WITHIN
    bare = Plan([Call(call.action, []) for call in task.calls], [])
    public = replace(outline, plan=outline.plan or bare)
    return Approval(
        id=task.id,
        kind=KIND,
        asker=task.asker,
        expires=min(deadline, task.created + _APPROVE_WITHIN),
        summary=translations.in_each_language(partial(summary, task)),
        headline=summary(public, translations()) if task.is_private else None,
        exact=yaml_input.dump([call.as_step() for call in task.calls]),
    )
