"""What is kept of a proposal, and how it relates to other automations."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from homeassistant.components.automation import DATA_COMPONENT, automations_with_entity
from homeassistant.core import HomeAssistant

from ..actions.steps import CONTROL_FLOW, as_list, leaves, walk
from ..people.callers import Owner
from .normalize import Config
from .replay import Week

ID_PREFIX = "permear_agent_"


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """A request about an automation, and what came of it."""

    id: str
    alias: str
    asker: Owner
    time: datetime
    gist: str
    """What it does, so loosely that a suggestion is known again at another hour."""
    is_suggestion: bool = False
    outcome: str | None = None
    replayed: Week | None = None
    """Kept only while it waits."""

    def closed(self, outcome: str) -> Proposal:
        """Return it as it is kept once decided."""
        return replace(self, outcome=outcome, replayed=None)

    @property
    def automation_id(self) -> str:
        """Return the id that it has in the automations file."""
        return f"{ID_PREFIX}{int(self.time.timestamp())}_{self.id}"


def gist_of(config: Config) -> str:
    """Return the actions with their targets."""
    steps = (step for _, step in walk(config["actions"]) if "action" in step)
    return " ".join(
        sorted(
            {
                f"{s['action']}:{i}"
                for s in steps
                for i in as_list(s.get("target", {}).get("entity_id", "-"))
            }
        )
    )


def controllers_of(hass: HomeAssistant, entity_id: str) -> list[str]:
    """Return the automations that act on an entity, and not those that only read it."""

    def acts_on_it(automation: Any) -> bool:
        steps = (
            walk(automation.action_script.sequence)
            if hasattr(automation, "action_script")
            else ()
        )
        return any(
            entity_id in leaves(step)
            for kind, step in steps
            if kind not in CONTROL_FLOW
        )

    return [
        i
        for i in automations_with_entity(hass, entity_id)
        if acts_on_it(hass.data[DATA_COMPONENT].get_entity(i))
    ]
