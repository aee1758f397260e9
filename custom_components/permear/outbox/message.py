"""What a message is, and whom it is for."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from homeassistant.auth.models import User

from ..callers import Asker
from ..wording import Words


class Kind(StrEnum):
    """What a message is about."""

    ALERT = "alert"
    BRIEFING = "briefing"
    REMINDER = "reminder"
    TASK = "task"
    APPROVAL = "approval"
    COMPILE = "compile"


@dataclass(frozen=True, slots=True, kw_only=True)
class Audience:
    """Whom a message is for. With nothing set, it is the household."""

    member: str | None = None
    private: bool = False
    admins: bool = False
    urgent: bool = False
    """Reach every member directly as well."""
    device_id: str | None = None
    route: str | None = None
    language: str | None = None

    @classmethod
    def of(cls, asker: Asker) -> Audience:
        """Answer someone where they asked."""
        return cls(
            member=asker.user_id,
            private=asker.is_private,
            device_id=asker.device_id,
            route=asker.route,
            language=asker.language,
        )


HOUSEHOLD = Audience()
EVERYONE = Audience(urgent=True)
ADMINS = Audience(admins=True)


@dataclass(frozen=True, slots=True)
class Button:
    """`verb` picks the label and the handler, which is given `subject`."""

    verb: str
    subject: str


@dataclass(frozen=True, slots=True)
class Press:
    """Who pressed a button."""

    user: User | None
    words: Words


class DeliveryState(StrEnum):
    """How far a message got on one route."""

    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Delivery:
    """A message on one route. A route is `<channel>:<address>`."""

    route: str
    text: str
    language: str
    state: DeliveryState = DeliveryState.PENDING
    tries: int = 0
    error: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """Something said to someone, and what became of it."""

    id: str
    kind: Kind
    time: datetime
    text: str
    audience: Audience
    deliveries: list[Delivery]
    buttons: list[Button] = field(default_factory=list)
    details: str | None = None
    """More than a notification has room for."""
    answered: bool = False

    @property
    def undelivered(self) -> bool:
        """Tell whether it reached nobody on its own routes, and never will."""
        return all(
            delivery.state is DeliveryState.FAILED for delivery in self.deliveries
        )
