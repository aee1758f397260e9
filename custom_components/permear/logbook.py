"""How PERMEAR's doings read in the logbook."""

from collections.abc import Callable

from homeassistant.components.logbook import LOGBOOK_ENTRY_MESSAGE, LOGBOOK_ENTRY_NAME
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import device_registry as dr

from .const import DOMAIN, EVENT_ACTION, EVENT_MEMORY_CHANGED, NAME

type _Describer = Callable[[Event], dict[str, str]]


@callback
def async_describe_events(
    hass: HomeAssistant, async_describe_event: Callable[[str, str, _Describer], None]
) -> None:
    """Describe PERMEAR's events."""

    @callback
    def describe(event: Event) -> dict[str, str]:
        data = event.data
        if data["change"] == "imported":
            subject = "memories"
        elif data["name"]:
            subject = f"the memory {data['name']}"
        else:
            subject = "a private memory" if data["private"] else "a memory"
        message = f"{data['change']} {subject}"
        if device := dr.async_get(hass).async_get(data["device_id"] or ""):
            message += f" (from {device.name_by_user or device.name})"
        return {LOGBOOK_ENTRY_NAME: NAME, LOGBOOK_ENTRY_MESSAGE: message}

    @callback
    def describe_action(event: Event) -> dict[str, str]:
        return {
            LOGBOOK_ENTRY_NAME: NAME,
            LOGBOOK_ENTRY_MESSAGE: f"ran {event.data['action']}",
        }

    async_describe_event(DOMAIN, EVENT_MEMORY_CHANGED, describe)
    async_describe_event(DOMAIN, EVENT_ACTION, describe_action)
