"""A task in a sentence."""

from ..actions.describe import Describer
from ..util.spoken_time import describe_repeat
from ..util.translations import Words
from .model import Task
from .triggers import At, Check, OnChange, PresenceCheck, Undisclosed


def describe_task(task: Task, describer: Describer, words: Words) -> str:
    """Say what a task does, and when."""
    parts = []
    if act := task.act:
        parts.append(describer.calls(act.plan.calls, words))
        if act.undo_seconds:
            length = words.exact_duration(act.undo_seconds)
            parts[0] = words("task_for", what=parts[0], duration=length)
    if tell := task.tell:
        key = "reminder_until_done" if tell.nags else "reminder"
        key = "task_news" if tell.is_news else key
        parts.append(words(key, text=tell.message.rstrip(".")))
    what = "; ".join(parts)
    if task.only_if:
        check = describe_check(task.only_if, describer, words)
        what = words("task_only_if", what=what, condition=check)
    match trigger := task.trigger:
        case At(repeat=None):
            return words("task_at", what=what, time=words.when(trigger.due))
        case At() if trigger.repeat:
            repeat = describe_repeat(trigger.repeat, words)
            return words(
                "task_repeats", what=what, repeat=repeat, time=words.when(trigger.due)
            )
        case OnChange():
            condition = describer.condition(trigger.entity_id, trigger.condition, words)
            key = "task_whenever" if trigger.repeats else "task_when"
            what = words(key, what=what, condition=condition)
            if trigger.starts:
                return words("task_from", what=what, time=words.when(trigger.starts))
        case Undisclosed():
            return words("task_private_trigger", what=what)
    return what


def describe_check(check: Check, describer: Describer, words: Words) -> str:
    """Say what has to hold."""
    if isinstance(check, PresenceCheck):
        return words("if_somebody_home" if check.somebody else "if_nobody_home")
    return describer.condition(check.entity_id, check.condition, words)
