"""Tells one asker from another, and one turn from the next."""

from homeassistant.components.conversation.chat_log import current_chat_log

from ..people.callers import Caller


def key_of(caller: Caller) -> tuple[object, ...]:
    """Return what is equal for one asker with one audience. Guests differ by where they are."""
    account = caller.account.id if caller.account else None
    place = (account, caller.device_id, caller.route, caller.person)
    rights = (caller.user_id, caller.is_private, caller.is_admin)
    return (*rights, *place) if caller.is_guest else rights


def current_turn() -> object:
    """Return an object that is another in each turn, or None outside a conversation."""
    log = current_chat_log.get()
    said = (c for c in reversed(log.content if log else ()) if c.role == "user")
    return next(said, None)
