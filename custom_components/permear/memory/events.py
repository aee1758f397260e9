"""Tells the logbook of a change. The recorder keeps events, so no memory's words go in one."""

from homeassistant.core import HomeAssistant, callback

from ..const import EVENT_MEMORY_CHANGED
from ..people.callers import Caller
from .model import Memory
from .names import quotes_content


@callback
def async_announce(
    hass: HomeAssistant,
    change: str,
    memory: Memory | None,
    caller: Caller | None = None,
) -> None:
    """Fire the event. With no caller, the change was PERMEAR's own."""
    private = memory is not None and memory.owner is not None
    name = None
    if memory and not private and not quotes_content(memory.name, memory.content):
        name = memory.name
    hass.bus.async_fire(
        EVENT_MEMORY_CHANGED,
        {
            "change": change,
            "name": name,
            "private": private,
            "user_id": caller and caller.user_id,
            "device_id": caller and caller.device_id,
        },
        context=caller.context if caller else None,
    )
