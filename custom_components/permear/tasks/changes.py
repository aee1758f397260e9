"""What can be changed about a task, and the task that results."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto

from homeassistant.util import dt as dt_util

from ..actions.plan import Plan
from ..errors import RefusedError
from ..outbox.message import Audience
from ..util.when import Clock
from .model import Act, Task, Tell
from .triggers import At, Check, OnChange, Trigger


class _Unset(Enum):
    """What stands for a field that is left out, where None is a value."""

    UNSET = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A change to a task, with its times as a person said them. What is left out stays."""

    at: str | None = None
    repeat: str | None = None
    until: str | None = None
    is_once: bool = False
    is_endless: bool = False
    message: str | None = None
    nag: bool | None = None
    skip: bool = False
    pause_until: str | None = None
    watch: OnChange | None = None
    news: str = ""
    """What says that the change in `watch` has happened."""
    plan: Plan | None = None
    undo_seconds: int | None = None
    only_if: Check | _Unset | None = _Unset.UNSET
    recipient: Audience | _Unset | None = _Unset.UNSET

    @property
    def is_for_owner(self) -> bool:
        """Tell whether it changes what is done in the owner's name, or who hears of it."""
        return (
            (self.watch, self.plan, self.undo_seconds) != (None,) * 3
            or self.only_if is not _Unset.UNSET
            or self.recipient is not _Unset.UNSET
        )

    @property
    def is_retiming(self) -> bool:
        """Tell whether it gives a task another time or repeat."""
        return any((self.at, self.repeat, self.until, self.is_once, self.is_endless))


def changed(task: Task, change: Change, clock: Clock) -> Task | None:
    """Return a task with a change made, or None if that leaves nothing to do."""
    task = _with_new_steps(task, change)
    if change.only_if is not _Unset.UNSET:
        task = replace(task, only_if=change.only_if)
    trigger: Trigger | None = task.trigger
    if watch := change.watch:
        starts = trigger.starts if isinstance(trigger, OnChange) else None
        is_paused = starts and starts > dt_util.utcnow()
        trigger = _paused(watch, starts, clock) if starts and is_paused else watch
    elif change.is_retiming:
        trigger = _retimed(task, change, clock)
    if trigger and change.skip:
        trigger = _skipped(trigger, clock)
    if trigger and change.pause_until:
        trigger = _paused(trigger, clock.start(change.pause_until), clock)
    if trigger is None:
        return None
    if change.is_retiming or change.watch or change.skip or change.pause_until:
        task = replace(task, run=None)  # It stops nagging, and can run again.
    task = replace(task, trigger=trigger)
    if task.repeats and task.act:
        raise RefusedError("repeat_is_automation")
    return task


def _with_new_steps(task: Task, change: Change) -> Task:
    act, tell = task.act, task.tell
    if change.plan:
        act = (
            replace(act, plan=change.plan, undoes=None)
            if act
            else Act(plan=change.plan)
        )
    if change.message:
        tell = tell or Tell(message="", recipient=task.recipient)
        tell = replace(tell, message=change.message, is_news=False)
    elif tell and tell.is_news and change.news:
        tell = replace(tell, message=change.news)
    if (change.nag and not tell) or (change.undo_seconds and not act):
        raise RefusedError("nothing_to_do")
    if act and change.undo_seconds is not None:
        act = replace(act, undo_seconds=change.undo_seconds)
    if tell and change.nag is not None:
        tell = replace(tell, nags=change.nag)
    if change.recipient is not _Unset.UNSET:
        if tell:
            tell = replace(tell, recipient=change.recipient)
        elif act:
            act = replace(act, report_to=change.recipient or Audience.of(task.asker))
    return task.with_steps(act, tell)


def _retimed(task: Task, change: Change, clock: Clock) -> At:
    if isinstance(old := task.trigger, OnChange):
        raise RefusedError("change_needs_time", id=task.id)
    due, repeat, until = (
        (old.due, old.repeat, old.until) if isinstance(old, At) else (None,) * 3
    )
    if change.until or change.is_endless:
        until = clock.end(change.until) if change.until else None
    if repeat and not change.is_once:
        if change.repeat or change.at:
            repeat = clock.changed_repeat(repeat, change.repeat, change.at)
    elif change.repeat:
        at = change.at or (f"{dt_util.as_local(due):%H:%M}" if due else None)
        repeat = clock.repeat(change.repeat, at)
    elif due and change.is_once and not change.at:
        return At(due=due)
    elif change.at and not change.until:
        return At(due=clock.moved(due, change.at))
    else:
        raise RefusedError("time_missing")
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
