"""Whose request something is. People without an account are told apart by where they ask."""

from ..outbox.message import ADMINS, Audience
from ..people.callers import Caller, Owner
from ..util.translations import Words


def party_of(asker: Owner) -> tuple[object, ...]:
    """Return what one party's requests have in common.

    A party is a user, all guests together, the house's automations, or PERMEAR itself.
    """
    return (asker.user_id,) if asker.user_id else (asker.is_admin, asker.name)


def is_owner(caller: Caller, asker: Owner) -> bool:
    """Tell whether a caller is the one who asked."""
    now = caller.as_owner()
    return party_of(now) == party_of(asker) and (
        asker.user_id is not None or _place(now) == _place(asker)
    )


def owner_to_tell(caller: Caller, asker: Owner) -> Audience | None:
    """Return who has to hear that a caller ended a request, unless it was their own.

    The admins answer for the house's automations, and for PERMEAR.
    """
    if asker.user_id is None and (asker.is_admin or asker.name):
        return None if caller.is_admin else ADMINS
    return None if is_owner(caller, asker) else Audience.of(asker)


def who(asker: Owner, words: Words) -> str:
    """Say who someone is."""
    return asker.name or words("the_house" if asker.is_admin else "a_guest")


def _place(asker: Owner) -> tuple[str | None, ...]:
    return asker.account_id, asker.device_id, asker.route
