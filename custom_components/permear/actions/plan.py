"""Exactly what will run, once the guard has passed it."""

from dataclasses import dataclass, field, replace
import re
from typing import Any

from .steps import leaves

_SECRET_FIELD = re.compile(
    r"(?:^|_)(?:(?:user|pass|pin)?code|pin|password|passphrase|token|secret|api_key)$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Call:
    """One action, on entities named by id."""

    action: str
    entity_ids: list[str]
    data: dict[str, Any] = field(default_factory=dict)

    def on(self, entity_ids: list[str]) -> Call:
        """Return the same action on other entities."""
        return replace(self, entity_ids=entity_ids)

    def as_step(self) -> dict[str, Any]:
        """Return the call as an approver sees it."""
        step = {
            "action": self.action,
            "entity_id": self.entity_ids,
            "data": masked(self.data),
        }
        return {key: value for key, value in step.items() if value}

    def without_secrets(self, text: str) -> str:
        """Blank the call's codes in a text, such as a device's error."""
        shown = set(map(str, leaves(masked(self.data))))
        for secret in set(map(str, leaves(self.data))) - shown - {""}:
            text = text.replace(secret, "***")
        return text


def masked(value: Any) -> Any:
    """Return an action's data with its codes blanked."""
    if isinstance(value, dict):
        return {
            key: "***" if _SECRET_FIELD.search(key) else masked(item)
            for key, item in value.items()
        }
    return [masked(item) for item in value] if isinstance(value, list) else value


@dataclass(frozen=True, slots=True)
class Plan:
    """The calls that will run. `concerns` names each entity or action that needs an admin."""

    calls: list[Call]
    concerns: list[str]
