"""What a task is, and what one run of it is."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from homeassistant.util import dt as dt_util

from ..actions.owners import party_of
from ..actions.plan import Call, Plan
from ..outbox.message import Audience
from ..people.callers import Owner
from .triggers import At, Check, OnChange, StateCheck, Trigger, Undisclosed

OPEN_FOR = timedelta(days=1)
"""How long after its run a reminder can be marked as done."""

_ASKED_AGAIN_WITHIN = timedelta(minutes=5)


class Status(StrEnum):
    """Where a task is in its life, or how it or a run ended."""

    AWAITING_APPROVAL = "awaiting_approval"
    SCHEDULED = "scheduled"
    RUNNING = "running"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"
    MISSED = "missed"
    EXPIRED = "expired"
    DECLINED = "declined"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True, kw_only=True)
class Act:
    """The step that runs actions."""

    kind: Literal["act"] = "act"
    plan: Plan
    undo_seconds: int = 0
    """How long after them they are undone."""
    undoes: list[Call] | None = None
    """For an undo, the calls that it reverses."""
    report_to: Audience | None = None
    """Who asked to be told that they ran."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tell:
    """The step that sends a reminder."""

    kind: Literal["tell"] = "tell"
    message: str
    recipient: Audience | None = None
    """Whom it is for, if not the asker."""
    nags: bool = False
    is_news: bool = False
    """Its words only say that the awaited change has happened."""


type Step = Act | Tell


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """One firing of a task. It is stored before anything happens, so none happens twice."""

    started: datetime
    due: datetime | None = None
    is_finished: bool = False
    is_open: bool = False
    """Its reminder was sent, and nobody has said that it is done."""
    nags: int = 0
    next_nag: datetime | None = None


@dataclass(frozen=True, slots=True)
class End:
    """How and when a task ended."""

    status: Status
    time: datetime
    text: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """What somebody asked for: a trigger and some steps. It carries its latest run."""

    id: str = ""
    asker: Owner
    created: datetime
    trigger: Trigger
    steps: list[Step]
    only_if: Check | None = None
    needs_approval: bool = False
    runs: int = 0
    run: Run | None = None
    end: End | None = None

    @property
    def act(self) -> Act | None:
        """Return the step that runs actions."""
        return self._step(Act)

    @property
    def tell(self) -> Tell | None:
        """Return the step that reminds."""
        return self._step(Tell)

    def _step[T: Step](self, kind: type[T]) -> T | None:
        # The entities ask this of every task at each change, and a generator takes thrice as long.
        for step in self.steps:
            if isinstance(step, kind):
                return step
        return None

    @property
    def calls(self) -> list[Call]:
        """Return the actions that it runs."""
        return act.plan.calls if (act := self.act) else []

    @property
    def recipient(self) -> Audience | None:
        """Return whom it is for, if not the asker."""
        tell, act = self.tell, self.act
        return tell.recipient if tell else act.report_to if act else None

    @property
    def due(self) -> datetime | None:
        """Return its next time, if it has one."""
        return self.trigger.due if isinstance(self.trigger, At) else None

    @property
    def expires(self) -> datetime | None:
        """Return when it stops waiting for a change."""
        trigger = self.trigger
        return trigger.expires if isinstance(trigger, OnChange | Undisclosed) else None

    @property
    def repeats(self) -> bool:
        """Tell whether it can run more than once."""
        trigger = self.trigger
        if isinstance(trigger, At):
            return trigger.repeat is not None
        return isinstance(trigger, OnChange) and trigger.repeats

    @property
    def is_armed(self) -> bool:
        """Tell whether its trigger can still set it off."""
        return self.status is Status.SCHEDULED and (self.repeats or self.run is None)

    @property
    def status(self) -> Status:
        """Return where it is. One that only nags is still scheduled."""
        if self.end:
            return self.end.status
        if self.needs_approval:
            return Status.AWAITING_APPROVAL
        is_running = self.run and not (self.run.is_finished or self.repeats)
        return Status.RUNNING if is_running else Status.SCHEDULED

    @property
    def is_pending(self) -> bool:
        """Tell whether it has something left to do that can be changed."""
        return self.status in (Status.AWAITING_APPROVAL, Status.SCHEDULED)

    @property
    def is_private(self) -> bool:
        """Tell whether only the asker and the recipient may know of it."""
        return to.private if (to := self.recipient) else self.asker.is_private

    @property
    def run_id(self) -> str:
        """Return the id of its latest run's reminder, which keeps that from being sent twice."""
        first = f"task_{self.id}_{self.created:%Y%m%d%H%M%S}"
        return first if self.runs < 2 else f"{first}_{self.runs}"

    @property
    def entity_ids(self) -> list[str]:
        """Return the entities that its description names."""
        parts = (self.trigger, self.only_if)
        watched = [p.entity_id for p in parts if isinstance(p, (OnChange, StateCheck))]
        return watched + [i for call in self.calls for i in call.entity_ids]

    @property
    def next_time(self) -> datetime:
        """Return what a list in order of time goes by."""
        nag = self.run and self.run.next_nag
        starts = self.trigger.starts if isinstance(self.trigger, OnChange) else None
        return nag or self.due or starts or self.expires or self.created

    def is_open(self, now: datetime) -> bool:
        """Tell whether its last reminder still waits for somebody's "done"."""
        return bool(self.run and self.run.is_open and now - self.run.started < OPEN_FOR)

    def is_undone(self, now: datetime) -> bool:
        """Tell whether it is a reminder that can be done. A repeat is that only on its day."""
        if (is_open := self.is_open(now)) or not (self.tell and self.is_pending):
            return is_open
        return not self.repeats or bool(
            self.due
            and dt_util.as_local(self.due).date() == dt_util.as_local(now).date()
        )

    def is_addressed_to(self, reader: str | None) -> bool:
        """Tell whether a reader is its recipient."""
        return bool(reader and self.recipient and self.recipient.member == reader)

    def is_readable_by(self, reader: str | None) -> bool:
        """Tell whether its words are no secret from a reader."""
        return (
            not self.is_private
            or (reader is not None and reader == self.asker.user_id)
            or self.is_addressed_to(reader)
        )

    def with_steps(self, *steps: Step | None) -> Task:
        """Return it with these steps in place of its own."""
        return replace(self, steps=[step for step in steps if step])

    def with_calls(self, calls: list[Call]) -> Task:
        """Return it with other actions, or with none."""
        act = self.act
        changed = (
            replace(act, plan=replace(act.plan, calls=calls)) if act and calls else None
        )
        return self.with_steps(changed, self.tell)

    def without_targets(self, entity_ids: Collection[str]) -> Task:
        """Return it without its actions on some entities."""
        return self.with_calls(
            [
                call.on(left)
                for call in self.calls
                if (left := [i for i in call.entity_ids if i not in entity_ids])
                or not call.entity_ids
            ]
        )

    def without_data(self) -> Task:
        """Return it as it is kept once over: an action's fields may hold a code."""
        bare = self.with_calls([replace(call, data={}) for call in self.calls])
        return bare.with_steps(bare.act and replace(bare.act, undoes=None), bare.tell)

    def duplicates(self, earlier: Task) -> bool:
        """Tell whether this is an earlier task, asked for again."""
        if (
            earlier.run and not earlier.repeats
        ) or self._essence() != earlier._essence():
            return False
        match self.trigger, earlier.trigger:
            case At() as new, At() as old:
                # "In ten minutes", said again after an answer that never came.
                is_same_delay = 0 < new.delay_seconds == old.delay_seconds
                soon_after = self.created - earlier.created < _ASKED_AGAIN_WITHIN
                return replace(new, delay_seconds=old.delay_seconds) == old or (
                    is_same_delay and soon_after
                )
            case OnChange() as new, OnChange() as old:
                if _watched(new) != _watched(old):
                    return False
                # What an admin approved for an hour must not be stretched to a year.
                if self.act and self.act.plan.concerns and new.expires and old.expires:
                    return new.expires - old.expires < _ASKED_AGAIN_WITHIN
                return (new.expires is None) == (old.expires is None)
        return self.trigger == earlier.trigger

    def _essence(self) -> tuple[object, ...]:
        act, tell = self.act, self.tell
        return (
            party_of(self.asker),
            self.is_private,
            self.only_if,
            self.recipient,
            act and (act.plan.calls, act.undo_seconds),
            tell and (tell.message.casefold().strip(".! "), tell.nags),
            tell and not tell.recipient and (self.asker.device_id, self.asker.route),
        )


def _watched(trigger: OnChange) -> tuple[object, ...]:
    return trigger.entity_id, trigger.condition, trigger.repeats, trigger.starts
