"""What a message is, and whom it is for."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from homeassistant.auth.models import User

from ..people.callers import Owner
from ..util.text import one_line, shorten
from ..util.translations import Words

OVERDUE_AFTER_ROUNDS = 4
_LONGEST_NAME = 30


class Kind(StrEnum):
    """What a message is about."""

    ALERT = "alert"
    BRIEFING = "briefing"
    REMINDER = "reminder"
    TASK = "task"
    APPROVAL = "approval"
    COMPILE = "compile"


class Urgency(StrEnum):
    """How much a message may disturb. `timing` and `routes` say what follows from it."""

    CRITICAL = "critical"
    """Smoke, gas or a leak: it rings on every phone and satellite."""
    AFTERMATH = "aftermath"
    """What became of an alarm: it takes the alarm's place everywhere, without ringing."""
    ASKED = "asked"
    """Someone asked for it, or waits for it."""
    URGENT = "urgent"
    """Nobody asked, but it cannot wait for the morning."""
    ORDINARY = "ordinary"
    RECORD = "record"
    """It disturbs nobody: only the event fires."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Audience:
    """Whom a message is for. With nothing set, it is the household."""

    member: str | None = None
    private: bool = False
    had_company: bool = False
    """Others lived here when it was asked for, so no shared place is ever private enough."""
    admins: bool = False
    area_id: str | None = None
    """A room, whose satellites say it."""
    device_id: str | None = None
    route: str | None = None
    language: str | None = None

    @classmethod
    def of(cls, asker: Owner) -> Audience:
        """Answer someone where they asked."""
        return cls(
            member=asker.user_id,
            private=asker.is_private,
            had_company=asker.had_company,
            device_id=asker.device_id,
            route=asker.route,
            language=asker.language,
        )


HOUSEHOLD = Audience()
ADMINS = Audience(admins=True)


@dataclass(frozen=True, slots=True)
class Button:
    """A button under a message. `verb` picks its label and its handler, which gets `subject`."""

    verb: str
    subject: str
    about: str | None = None
    """Names the subject, in a message that has several."""

    @property
    def key(self) -> str:
        """Return what tells it from the message's other buttons."""
        return f"{self.verb}:{self.subject}" if self.about else self.verb

    def label(self, words: Words) -> str:
        """Return what it says."""
        label = words(f"button_{self.verb}")
        if not self.about:
            return label
        name = shorten(one_line(self.about), _LONGEST_NAME)
        return words("button_about", label=label, name=name)


@dataclass(frozen=True, slots=True)
class Press:
    """Who pressed a button."""

    user: User | None
    words: Words
    person: str | None = None
    """The person behind a press in a chat, who may have no account."""
    shows_outcome: bool = True
    """False where the handler's answer is not shown, as in the companion app."""

    @property
    def key(self) -> str | None:
        """Return what a member is found by."""
        return self.user.id if self.user else self.person


class DeliveryState(StrEnum):
    """How far a message got on one route."""

    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Delivery:
    """A message on its way to one person or one shared place.

    Its routes are tried in order, until one takes it. A route is `<channel>:<address>`.
    """

    routes: list[str]
    text: str
    language: str
    is_shared: bool = False
    """It is for a place, such as a group or a room, and not for one person."""
    state: DeliveryState = DeliveryState.PENDING
    rounds: int = 0
    sent_by: str | None = None
    errors: dict[str, str] = field(default_factory=dict)
    """By route."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """Something said to someone, and what became of it."""

    id: str
    kind: Kind
    urgency: Urgency
    time: datetime
    text: str
    audience: Audience
    deliveries: list[Delivery]
    tag: str | None = None
    """On a phone, a message replaces an earlier one with its tag."""
    not_before: datetime | None = None
    tried_until: datetime | None = None
    """When it is given up, if that is sooner than usual."""
    buttons: list[Button] = field(default_factory=list)
    details: str | None = None
    """More than a notification has room for."""
    answered: bool = False
    rerouted_from: int | None = None
    """The position of the first delivery that stands in for routes which stayed down."""
    dismissed: bool = False
    """A person has cleared it from the sidebar, or from the list of what is waiting."""

    @property
    def is_answered_by_each(self) -> bool:
        """Tell whether a press speaks only for whoever pressed, and uses nothing up."""
        return self.kind is Kind.ALERT

    @property
    def vital(self) -> list[int]:
        """Return the positions of the deliveries that need stand-ins if they all stay down.

        Those are the shared places, since people who read one get nothing of their own.
        """
        own = self.deliveries[: self.rerouted_from]
        return [n for n, d in enumerate(own) if d.is_shared] or list(range(len(own)))

    @property
    def button_rows(self) -> list[list[Button]]:
        """Return the buttons, with a row for each subject that they name."""
        rows: dict[str | None, list[Button]] = {}
        for button in self.buttons:
            rows.setdefault(button.about and button.subject, []).append(button)
        return list(rows.values())

    @property
    def undelivered(self) -> bool:
        """Tell whether it has reached nobody, and should by now."""
        return not (self.dismissed or self.urgency is Urgency.RECORD) and all(
            d.state is DeliveryState.FAILED
            or (d.state is DeliveryState.PENDING and d.rounds >= OVERDUE_AFTER_ROUNDS)
            for d in self.deliveries
        )

    @property
    def is_owed(self) -> bool:
        """Tell whether somebody has yet to get it."""
        pending = any(d.state is DeliveryState.PENDING for d in self.deliveries)
        return pending or self.undelivered
