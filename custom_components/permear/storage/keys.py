"""Reading JSON as people and older programs write it."""

from collections.abc import Container, Mapping
from typing import Any


def with_known_keys(value: Mapping[str, Any], known: Container[str]) -> dict[str, Any]:
    """Read "Name" as "name". Other people's keys are left as they are."""
    return {
        plain if (plain := key.strip().lower()) in known else key: item
        for key, item in value.items()
    }


def texts(value: Any) -> list[str]:
    """Read a field that should be a list of texts."""
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if item]


def shown_fields(profile: Any) -> dict[str, Any]:
    """Return a profile of any shape as fields, without its bookkeeping."""
    fields = profile if isinstance(profile, Mapping) else {"notes": profile}
    return {key: value for key, value in fields.items() if not key.startswith("_")}
