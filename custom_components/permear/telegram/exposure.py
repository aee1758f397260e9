"""Warns that a bot's own event entity shows private chats to every user."""

from collections.abc import Iterable

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..chats import Chat
from ..issues import Issues
from ..text import as_code


@callback
def async_watch_event_entities(
    hass: HomeAssistant, entry: ConfigEntry, chosen: Iterable[Chat]
) -> None:
    """Keep a repair that names those of the bots with a private chat."""
    issue = Issues(hass, "telegram_event_entity")
    bots = {chat.bot for chat in chosen if chat.is_private}

    @callback
    def check(_: object = None) -> None:
        entities = (
            e
            for bot in bots
            for e in er.async_entries_for_config_entry(er.async_get(hass), bot)
        )
        names = sorted(
            as_code(e.entity_id)
            for e in entities
            if e.domain == "event" and not e.disabled
        )
        issue.async_set({"names": ", ".join(names)} if names else None)

    if bots:
        is_event_entity = callback(lambda data: data["entity_id"].startswith("event."))
        entry.async_on_unload(
            hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED, check, is_event_entity
            )
        )
    check()
