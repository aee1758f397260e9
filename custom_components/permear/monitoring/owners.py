"""Whose a mute or a monitor is, and telling them when somebody else ends it."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..outbox.message import Audience, Kind, Press, Urgency
from ..outbox.outbox import Outbox
from ..people.callers import Caller
from ..people.household import Household, Member
from ..util.translations import Say, Words

GUESTS = "guests"
"""Stands for a member's key where the speaker is unknown, and for the shared channels."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    """Who changes a mute or a monitor: a member, a guest or an automation."""

    member: Member | None
    is_admin: bool
    is_private: bool = False

    @property
    def key(self) -> str | None:
        """Return the owner of what they make. What an automation makes has none."""
        if self.member:
            return self.member.key
        return None if self.is_admin else GUESTS

    def name(self, words: Words) -> str:
        """Say who it was."""
        if self.member:
            return self.member.name
        return words("actor_automation" if self.is_admin else "actor_guest")


class Actors:
    """The source of actors, and the sender of their notices."""

    def __init__(self, household: Household, outbox: Outbox) -> None:
        self._household = household
        self._outbox = outbox

    async def async_caller(self, caller: Caller) -> Actor:
        """Return who is behind a request."""
        member = await self._household.async_member(caller.user_id or caller.person)
        return Actor(
            member=member,
            is_admin=caller.is_admin,
            is_private=caller.is_private and member is not None,
        )

    async def async_presser(self, press: Press) -> Actor:
        """Return who pressed a button."""
        user = press.user
        member = await self._household.async_member(user.id if user else press.person)
        return Actor(member=member, is_admin=bool(member and user and user.is_admin))

    async def async_tell(
        self, owners: Iterable[str | None], actor: Actor, say: Say, *, private: bool
    ) -> None:
        """Tell owners what the actor did. Admins stand in for what has no owner."""
        others = set(owners) - {actor.key}
        for member in await self._household.async_members():
            if not member.keys.isdisjoint(others):
                audience = Audience(member=member.key, private=private)
                await self._outbox.async_send(
                    Kind.TASK, say, audience, Urgency.ORDINARY
                )
        if None in others and not actor.is_admin:
            await self._outbox.async_send(
                Kind.TASK, say, Audience(admins=True), Urgency.ORDINARY
            )
