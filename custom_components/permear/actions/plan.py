"""Exactly what will run, once the guard has passed it."""

from collections.abc import Callable
from dataclasses import dataclass, field
import re
from typing import Any

from ..util import yaml_input
from ..util.translations import Words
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

    def describe(self, words: Words, name_of: Callable[[str], str]) -> str:
        """Say what the call does, without its secrets."""
        names = words.names([name_of(entity_id) for entity_id in self.entity_ids])
        verb = f"do_{self.action.partition('.')[2]}"
        if names and verb in words:
            text = words(verb, names=names)
        else:
            text = f"{self.action}: {names}" if names else self.action
        return (
            f"{text} {yaml_input.dump(_masked(self.data), inline=True).strip()}"
            if self.data
            else text
        )

    def as_step(self) -> dict[str, Any]:
        """Return the call as an approver sees it."""
        step = {
            "action": self.action,
            "entity_id": self.entity_ids,
            "data": _masked(self.data),
        }
        return {key: value for key, value in step.items() if value}

    def without_secrets(self, text: str) -> str:
        """Blank the call's codes in a text, such as a device's error."""
        shown = set(map(str, leaves(_masked(self.data))))
        for secret in set(map(str, leaves(self.data))) - shown - {""}:
            text = text.replace(secret, "***")
        return text


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: "***" if _SECRET_FIELD.search(key) else _masked(item)
            for key, item in value.items()
        }
    return [_masked(item) for item in value] if isinstance(value, list) else value


@dataclass(frozen=True, slots=True)
class Plan:
    """`concerns` names each entity or action for which an admin has to say yes."""

    calls: list[Call]
    concerns: list[str]

    def describe(self, words: Words, name_of: Callable[[str], str]) -> str:
        """Say what the plan does."""
        return "; ".join(call.describe(words, name_of) for call in self.calls)
