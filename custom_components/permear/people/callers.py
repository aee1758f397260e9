"""The rights and the audience behind a request."""

from dataclasses import dataclass, field
from typing import Any

from homeassistant.auth.models import User
from homeassistant.core import Context

VIA_ACTION = "action"


@dataclass(frozen=True, slots=True, kw_only=True)
class Owner:
    """The stored form of a caller, to act for them and answer them later."""

    user_id: str | None = None
    account_id: str | None = None
    name: str | None = None
    is_admin: bool = False
    is_private: bool = False
    had_company: bool = False
    device_id: str | None = None
    language: str | None = None
    route: str | None = None

    @property
    def reader(self) -> str | None:
        """Return the user whose private data this is, if it is private."""
        return self.user_id if self.is_private else None


@dataclass(slots=True)
class TurnLog:
    """A log of what PERMEAR did in one turn of a chat, for its receipts."""

    setting: str = ""
    """What the agent needs to know of the chat so far."""
    was_prompted: bool = False
    done: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Each operation that changed something, with its response."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    """The person or automation that is asking now."""

    context: Context
    via: str
    """The integration that carried the request, or `action`."""
    user: User | None = None
    """None for a guest, and for the house's own automations."""
    account: User | None = None
    """The account in use, whose permissions bind a guest too."""
    is_admin: bool = False
    is_private: bool = False
    """True when nobody but `user` sees the answer."""
    had_company: bool = False
    """True when others live here too, which stays with whatever is asked for."""
    is_model: bool = False
    """True when the answer goes to a model."""
    device_id: str | None = None
    language: str | None = None
    route: str | None = None
    """The outbox route of the chat that the request came from."""
    person: str | None = None
    """The person behind a chat message, who may have no account."""
    turn: TurnLog | None = None

    @property
    def user_id(self) -> str | None:
        """Return the id of the user who is asking."""
        return self.user.id if self.user else None

    @property
    def reader(self) -> str | None:
        """Return the user whose private data this request may reach."""
        return self.user_id if self.is_private else None

    @property
    def is_guest(self) -> bool:
        """Tell whether it is neither a user nor one of the house's automations."""
        return self.user is None and not self.is_admin

    def may(self, policy: str, entity_id: str) -> bool:
        """Tell whether Home Assistant lets the account read or control an entity."""
        return not self.account or self.account.permissions.check_entity(
            entity_id, policy
        )

    def as_owner(self) -> Owner:
        """Return what to store."""
        return Owner(
            user_id=self.user_id,
            account_id=self.account.id if self.account else None,
            name=self.user.name if self.user else None,
            is_admin=self.is_admin,
            is_private=self.is_private,
            had_company=self.had_company,
            device_id=self.device_id,
            language=self.language,
            route=self.route,
        )
