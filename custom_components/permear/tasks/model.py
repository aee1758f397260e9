"""What a task is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from ..actions.owners import party_of
from ..actions.plan import Call, Plan
from ..house.conditions import Condition
from ..outbox.message import Audience
from ..people.callers import Owner
from ..util.translations import Words

_ASKED_AGAIN_WITHIN = timedelta(minutes=5)


class Status(StrEnum):
    """Where a task is in its life."""

    AWAITING_APPROVAL = "awaiting_approval"
    SCHEDULED = "scheduled"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    MISSED = "missed"
    EXPIRED = "expired"
    DECLINED = "declined"
    CANCELLED = "cancelled"


PENDING = frozenset({Status.AWAITING_APPROVAL, Status.SCHEDULED})


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """It runs at `due`, when `watch` meets `condition`, or with neither, once approved."""

    id: str = ""
    asker: Owner
    created: datetime
    status: Status = Status.SCHEDULED

    due: datetime | None = None
    delay_seconds: int = 0
    """Set if `due` was asked for as a delay."""
    watch: str | None = None
    condition: Condition | None = None
    expires: datetime | None = None
    held_since: datetime | None = None
    shares_trigger: bool = False
    """Whether the household could know of `watch` when the task was made."""

    plan: Plan | None = None
    message: str | None = None
    recipient: Audience | None = None
    """Whom the message is for, if not the asker."""

    finished: datetime | None = None
    outcome: str | None = None

    @property
    def is_private(self) -> bool:
        """Tell whether only the asker and the recipient may know of it."""
        return (self.recipient or Audience.of(self.asker)).private

    @property
    def message_id(self) -> str:
        """Return the id of its reminder, which keeps that from being sent twice."""
        return f"task_{self.id}_{self.created:%Y%m%d%H%M%S}"

    @property
    def calls(self) -> list[Call]:
        """Return the actions that it runs."""
        return self.plan.calls if self.plan else []

    @property
    def entity_ids(self) -> list[str]:
        """Return the entities that its description names."""
        return [
            *filter(None, [self.watch]),
            *(i for call in self.calls for i in call.entity_ids),
        ]

    def is_addressed_to(self, reader: str | None) -> bool:
        """Tell whether a reader is its recipient."""
        return bool(reader and self.recipient and self.recipient.member == reader)

    def is_open_to(self, reader: str | None) -> bool:
        """Tell whether its words are no secret from a reader."""
        return (
            not self.is_private
            or (reader is not None and reader == self.asker.user_id)
            or self.is_addressed_to(reader)
        )

    def without_data(self) -> Task:
        """Return it as it is kept once over: an action's fields may hold a code."""
        calls = [replace(call, data={}) for call in self.calls]
        return replace(self, plan=self.plan and replace(self.plan, calls=calls))

    def repeats(self, earlier: Task) -> bool:
        """Tell whether this is an earlier task, asked for again."""
        if self._essence() != earlier._essence():
            return False
        if self.expires and earlier.expires and self.plan and self.plan.concerns:
            # What an admin approved for an hour must not be stretched to a year.
            return self.expires - earlier.expires < _ASKED_AGAIN_WITHIN
        # "In ten minutes", said again after an answer that never came.
        same_delay = 0 < self.delay_seconds == earlier.delay_seconds
        soon_after = self.created - earlier.created < _ASKED_AGAIN_WITHIN
        return self.due == earlier.due or (same_delay and soon_after)

    def describe(self, words: Words, name_of: Callable[[str], str]) -> str:
        """Say what it does and when."""
        parts = [self.plan.describe(words, name_of)] if self.plan else []
        if self.message:
            parts.append(words("reminder", text=self.message))
        what = "; ".join(parts)
        if self.due:
            return words("task_at", what=what, time=words.when(self.due))
        if self.watch and self.condition:
            condition = self.condition.describe(words, name_of(self.watch))
            return words("task_when", what=what, condition=condition)
        return words("task_private_trigger", what=what) if self.expires else what

    def _essence(self) -> tuple[object, ...]:
        return (
            party_of(self.asker),
            self.is_private,
            self.watch,
            self.condition,
            self.plan and self.plan.calls,
            self.message and self.message.casefold().strip(".! "),
            self.message
            and (self.recipient or (self.asker.device_id, self.asker.route)),
            self.recipient,
        )
