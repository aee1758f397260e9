"""What can go wrong, in words that name the cause and the fix."""

from contextlib import AbstractContextManager
from contextvars import ContextVar
import errno
import re
from typing import Self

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


class Phrase(str):
    """A reason in English, such as why a file cannot be read, that `Words` can translate.

    Its key under `common` is made of its words. A library's `detail` has only English.
    """

    __slots__ = ("key", "values")
    key: str
    values: dict[str, object]

    def __new__(cls, text: str, /, detail: object = None, **values: object) -> Self:
        """Fill in the values."""
        english = text.format(**values)
        phrase = super().__new__(cls, f"{english} ({detail})" if detail else english)
        phrase.key = "_".join(["why", *re.findall("[a-z0-9]+", text.lower())[:8]])
        phrase.values = values
        return phrase


def reason_of(error: Exception) -> str:
    """Return an error's text, as a `Phrase` if it was raised with one."""
    reason = error.args[0] if error.args else None
    return reason if isinstance(reason, Phrase) else str(error)


def disk_trouble(cause: OSError) -> Phrase:
    """Say what the disk complains of. Not the file's name: it may be a private memory's."""
    if cause.errno in (errno.ENOSPC, errno.EDQUOT):
        return Phrase("the disk is full", cause.strerror)
    if cause.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return Phrase("Home Assistant is not allowed to use it", cause.strerror)
    return Phrase("the disk reported an error", cause.strerror or cause)


class PermearError(HomeAssistantError):
    """An error whose message is under `exceptions` in the translations."""

    def __init__(self, key: str, /, **placeholders: object) -> None:
        super().__init__(
            translation_domain=DOMAIN,
            translation_key=key,
            translation_placeholders={
                name: value if isinstance(value, str) else str(value)
                for name, value in placeholders.items()
            },
        )


class RefusedError(PermearError, ServiceValidationError):
    """A request that is not allowed or makes no sense. Nothing was changed."""


class StorageError(PermearError):
    """A write that the disk did not take. The old content is still there."""

    def __init__(self, cause: OSError) -> None:
        super().__init__("storage_failed", reason=disk_trouble(cause))


class NewerDataError(PermearError, ConfigEntryError):
    """Stored data from a newer release. PERMEAR does not start, and leaves it alone."""

    def __init__(self, place: object) -> None:
        super().__init__("newer_data", place=place)


class BrokenFileError(Exception):
    """A file that cannot be understood, and so is left alone."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line
