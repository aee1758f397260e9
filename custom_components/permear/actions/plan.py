"""Exactly what will run, once the guard has passed it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .. import yaml_input
from ..wording import Words

_SECRET_FIELDS = frozenset({"code", "pin", "password", "token"})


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
            f"{text} {yaml_input.dump(self._shown(), inline=True).strip()}"
            if self.data
            else text
        )

    def as_step(self) -> dict[str, Any]:
        """Return the call as an approver sees it."""
        step = {
            "action": self.action,
            "entity_id": self.entity_ids,
            "data": self._shown(),
        }
        return {key: value for key, value in step.items() if value}

    def _shown(self) -> dict[str, Any]:
        return {k: "***" if k in _SECRET_FIELDS else v for k, v in self.data.items()}


@dataclass(frozen=True, slots=True)
class Plan:
    """`concerns` names each entity or action for which an admin has to say yes."""

    calls: list[Call]
    concerns: list[str]

    def describe(self, words: Words, name_of: Callable[[str], str]) -> str:
        """Say what the plan does."""
        return "; ".join(call.describe(words, name_of) for call in self.calls)
