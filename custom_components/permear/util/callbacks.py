"""Lists and tables of callbacks that other parts join, and can leave again."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from homeassistant.core import CALLBACK_TYPE


class Listeners[**P]:
    """Callbacks that are all told of the same thing."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def register(self, listener: Callable[P, object]) -> CALLBACK_TYPE:
        """Add a listener, and return the undo."""
        self._listeners.append(listener)
        return partial(self._listeners.remove, listener)

    def notify(self, *args: P.args, **kwargs: P.kwargs) -> None:
        """Call each listener."""
        for listener in list(self._listeners):
            listener(*args, **kwargs)


class Handlers[T](Mapping[str, T]):
    """Handlers by name."""

    def __init__(self, handlers: Mapping[str, T] | None = None) -> None:
        self._handlers = dict(handlers or {})

    def register(self, handlers: Mapping[str, T]) -> CALLBACK_TYPE:
        """Add some handlers, and return the undo."""
        self._handlers |= handlers

        def undo() -> None:
            for name in handlers:
                del self._handlers[name]

        return undo

    def __getitem__(self, name: str) -> T:
        return self._handlers[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._handlers)

    def __len__(self) -> int:
        return len(self._handlers)
