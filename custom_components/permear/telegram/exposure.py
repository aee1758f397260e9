"""Warns that a bot's own event entity shows private chats to every user."""

from collections.abc import Iterable

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..people.chats import Chat, entities_showing
from ..util.repairs import Issues
from ..util.text import as_code


@callback
def async_watch_event_entities(
    hass: HomeAssistant, entry: ConfigEntry, chosen: Iterable[Chat]
) -> None:
    """Keep a repair that names those of the bots with a private chat."""
    issue = Issues(hass, "telegram_event_entity")
    private = [chat for chat in chosen if chat.is_private]

    @callback
    def check(_: object = None) -> None:
        names = sorted({as_code(i) for c in private for i in entities_showing(hass, c)})
        issue.async_set({"names": ", ".join(names)} if names else None)

    if private:
        is_event_entity = callback(lambda data: data["entity_id"].startswith("event."))
        entry.async_on_unload(
            hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED, check, is_event_entity
            )
        )
    check()
