"""Why an entity changed: a person, an automation, PERMEAR, or nobody knows."""

from dataclasses import dataclass
from enum import StrEnum

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, Event, HomeAssistant, callback
from lru import LRU

from ..const import EVENT_ACTION

_REMEMBERED_RUNS = 2000


class CauseKind(StrEnum):
    """The kinds of cause. A switch pressed by hand leaves no trace, so it is unknown."""

    PERSON = "person"
    AUTOMATION = "automation"
    PERMEAR = "permear"
    UNKNOWN = "unknown"


KIND_OF_EVENT = {
    "automation_triggered": CauseKind.AUTOMATION,
    "script_started": CauseKind.AUTOMATION,
    EVENT_ACTION: CauseKind.PERMEAR,
}


@dataclass(frozen=True, slots=True)
class Cause:
    """The cause of a change, with the automation's entity id and the user, where known."""

    kind: CauseKind
    entity_id: str | None = None
    user_id: str | None = None


def cause_from(
    event_type: str | None, entity_id: str | None, user_id: str | None
) -> Cause:
    """Name a cause by the event that began its context."""
    if kind := KIND_OF_EVENT.get(event_type or ""):
        return Cause(kind, entity_id, user_id)
    return Cause(CauseKind.PERSON if user_id else CauseKind.UNKNOWN, None, user_id)


class Causes:
    """A record of which recent contexts belong to automations, scripts and PERMEAR."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._runs: LRU[str, Cause] = LRU(_REMEMBERED_RUNS)
        for event_type in KIND_OF_EVENT:
            entry.async_on_unload(hass.bus.async_listen(event_type, self._note))

    def of(self, context: Context) -> Cause:
        """Return the cause of a change that has this context."""
        if known := self._runs.get(context.id) or self._runs.get(
            context.parent_id or ""
        ):
            return known
        return cause_from(None, None, context.user_id)

    @callback
    def _note(self, event: Event) -> None:
        if event.context.id not in self._runs:
            self._runs[event.context.id] = cause_from(
                str(event.event_type),
                event.data.get("entity_id"),
                event.context.user_id,
            )
