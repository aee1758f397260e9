"""What Undo needs, for mutes and monitors."""

from lru import LRU

from ..errors import RefusedError
from .owners import Actor

_MOST_UNDOABLE = 200


class LastChanges[T]:
    """Each actor's last change of each thing, kept until a restart so that they can undo it."""

    def __init__(self) -> None:
        self._changes: LRU[tuple[object, ...], T] = LRU(_MOST_UNDOABLE)

    def note(self, actor: Actor, thing: str, change: T) -> None:
        """Keep a change."""
        self._changes[_key(actor, thing)] = change

    def of(self, actor: Actor, thing: str) -> T:
        """Return the change that an actor may undo."""
        if (change := self._changes.get(_key(actor, thing))) is None:
            raise RefusedError("undo_outdated")
        return change

    def forget(self, actor: Actor, thing: str) -> None:
        """Drop a change that was undone."""
        self._changes.pop(_key(actor, thing), None)


def _key(actor: Actor, thing: str) -> tuple[object, ...]:
    # With the rights, so that nobody undoes what they could no longer do.
    return actor.key, actor.is_admin, actor.is_private, thing
