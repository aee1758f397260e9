"""How PERMEAR's doings read in the logbook."""

from collections.abc import Callable

from homeassistant.components.logbook import LOGBOOK_ENTRY_MESSAGE, LOGBOOK_ENTRY_NAME
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.translation import async_get_cached_translations

from .const import DOMAIN, EVENT_ACTION, EVENT_MEMORY_CHANGED, NAME

type _Describer = Callable[[Event], dict[str, str]]


@callback
def async_describe_events(
    hass: HomeAssistant, async_describe_event: Callable[[str, str, _Describer], None]
) -> None:
    """Describe PERMEAR's events."""

    def say(key: str, **values: object) -> str:
        found = async_get_cached_translations(
            hass, hass.config.language, "common", DOMAIN
        )
        return found.get(f"component.{DOMAIN}.common.logbook_{key}", key).format(
            **values
        )

    @callback
    def describe(event: Event) -> dict[str, str]:
        data = event.data
        if data["name"]:
            subject = say("named", name=data["name"])
        else:
            subject = say("private" if data["private"] else "unnamed")
        message = say(data["change"], subject=subject)
        if device := dr.async_get(hass).async_get(data["device_id"] or ""):
            message = say(
                "from", text=message, device=device.name_by_user or device.name
            )
        return {LOGBOOK_ENTRY_NAME: NAME, LOGBOOK_ENTRY_MESSAGE: message}

    @callback
    def describe_action(event: Event) -> dict[str, str]:
        message = say("ran", action=event.data["action"])
        return {LOGBOOK_ENTRY_NAME: NAME, LOGBOOK_ENTRY_MESSAGE: message}

    async_describe_event(DOMAIN, EVENT_MEMORY_CHANGED, describe)
    async_describe_event(DOMAIN, EVENT_ACTION, describe_action)
