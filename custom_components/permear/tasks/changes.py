"""What can be changed about a task, and the task that results."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ..errors import RefusedError
from ..util.when import Clock
from .model import Task, Tell
from .triggers import At, OnChange, Trigger


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A change as a person said it. What is None stays."""

    at: str | None = None
    repeat: str | None = None
    message: str | None = None
    skip: bool = False
    pause_until: str | None = None


def changed(task: Task, change: Change, clock: Clock) -> Task | None:
    """Return a task with a change made, or None if that leaves nothing to do."""
    if change.message:
        tell = (
            replace(task.tell, message=change.message, is_news=False)
            if task.tell
            else None
        )
        task = task.with_steps(
            task.act, tell or Tell(message=change.message, recipient=task.recipient)
        )
    trigger: Trigger | None = task.trigger
    if change.at or change.repeat:
        trigger = _retimed(task, change, clock)
    if trigger and change.skip:
        trigger = _skipped(trigger, clock)
    if trigger and change.pause_until:
        trigger = _paused(trigger, clock.start(change.pause_until), clock)
    if trigger is None:
        return None
    if change.at or change.repeat or change.skip or change.pause_until:
        task = replace(task, run=None)  # It stops nagging, and can run again.
    return replace(task, trigger=trigger)


def _retimed(task: Task, change: Change, clock: Clock) -> At:
    if isinstance(old := task.trigger, OnChange):
        raise RefusedError("change_needs_time", id=task.id)
    due, repeat, until = (
        (old.due, old.repeat, old.until) if isinstance(old, At) else (None,) * 3
    )
    if repeat:
        repeat = clock.changed_repeat(repeat, change.repeat, change.at)
    elif change.repeat:
        at = change.at or (f"{dt_util.as_local(due):%H:%M}" if due else None)
        repeat = clock.repeat(change.repeat, at)
    else:
        return At(due=clock.moved(due, change.at or ""))
    if task.act:
        raise RefusedError("repeat_is_automation")
    return At(due=clock.first(repeat, until), repeat=repeat, until=until)


def _skipped(trigger: Trigger, clock: Clock) -> Trigger | None:
    if not isinstance(trigger, At):
        raise RefusedError("skip_needs_time")
    due = trigger.next_after(trigger.due, clock.sun)
    return replace(trigger, due=due) if due else None


def _paused(trigger: Trigger, until: datetime, clock: Clock) -> Trigger | None:
    """Leave out the repeats until then. What comes only once waits until then."""
    if isinstance(trigger, OnChange):
        expires = trigger.expires
        if expires and expires <= until:
            expires = until + (expires - dt_util.utcnow())
        return replace(trigger, starts=until, expires=expires)
    if not isinstance(trigger, At):
        return trigger
    if trigger.repeat is None:
        return At(due=max(trigger.due, until))
    due = trigger.next_after(
        max(until - timedelta(seconds=1), dt_util.utcnow()), clock.sun
    )
    return replace(trigger, due=due) if due else None
