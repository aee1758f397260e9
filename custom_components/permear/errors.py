"""What can go wrong, in words that name the cause and the fix."""

from contextlib import AbstractContextManager
from contextvars import ContextVar

from homeassistant.exceptions import (
    ConfigEntryError,
    HomeAssistantError,
    ServiceValidationError,
)

from .const import DOMAIN

REPORTED_ELSEWHERE = ContextVar("permear_reported_elsewhere", default=False)


def reported_elsewhere() -> AbstractContextManager[object]:
    """Mark work whose logged errors must not become alerts, such as sending an alert."""
    return REPORTED_ELSEWHERE.set(True)


class PermearError(HomeAssistantError):
    """An error whose message is under `exceptions` in the translations."""

    def __init__(self, key: str, /, **placeholders: object) -> None:
        super().__init__(
            translation_domain=DOMAIN,
            translation_key=key,
            translation_placeholders={
                name: str(value) for name, value in placeholders.items()
            },
        )


class RefusedError(PermearError, ServiceValidationError):
    """The request is not allowed or makes no sense. Nothing was changed."""


class StorageError(PermearError):
    """The disk did not take a write. The old content is still there."""

    def __init__(self, cause: OSError) -> None:
        # Not the file's name: it may be a private memory's.
        super().__init__("storage_failed", reason=cause.strerror or cause)


class NewerDataError(PermearError, ConfigEntryError):
    """Stored data is from a newer release, so PERMEAR does not start and leaves it alone."""

    def __init__(self, place: object) -> None:
        super().__init__("newer_data", place=place)


class BrokenFileError(Exception):
    """A file cannot be understood, so it is left alone."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line
