"""PERMEAR 9's settings, and the options that they become."""

from collections.abc import Callable, Mapping
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback, valid_entity_id
from homeassistant.util import dt as dt_util

from .. import const
from ..people.chats import chosen_chats

PREDECESSOR = "predecessor"
"""The key in the entry's data under which the old data and options are kept."""
NAME = "agent_name"
CHAT = "telegram_chat_id"
_TAKEN = "taken"
_WITHOUT_OPTION = (
    "conversation_fallback",
    "sensitivity",
    "daily_briefing_delivery",
    "primary_resident",
    "voice_script",
)


def _agent(_: HomeAssistant, text: str) -> str | None:
    return text if text.startswith("conversation.") and valid_entity_id(text) else None


def _ai_task(_: HomeAssistant, text: str) -> str | None:
    return text if text.startswith("ai_task.") and valid_entity_id(text) else None


def _time(_: HomeAssistant, text: str) -> str | None:
    time = dt_util.parse_time(text)
    return time.isoformat() if time else None


def _chats(hass: HomeAssistant, text: str) -> list[str] | None:
    """Take only a chat that a bot allows. Nobody is linked to it, so it has a guest's rights."""
    return [text] if chosen_chats(hass, [text]) else None


_OPTIONS: dict[str, tuple[str, Callable[[HomeAssistant, str], object]]] = {
    "conversation": (const.CONF_CONVERSATION_AGENT, _agent),
    "data": (const.CONF_AI_TASK_ENTITY, _ai_task),
    "data_fallback": (const.CONF_FALLBACK_MODEL, _ai_task),
    CHAT: (const.CONF_TELEGRAM_CHATS, _chats),
    "heartbeat_start": (const.CONF_PREBRIEFING_START, _time),
    "heartbeat_end": (const.CONF_PREBRIEFING_END, _time),
    "sleep_time": (const.CONF_BRIEFING_TIME, _time),
    "systems_time": (const.CONF_COMPILE_TIME, _time),
}


def old_settings(entry: ConfigEntry) -> dict[str, str]:
    """Return the known settings that had a value. Its options win over its data."""
    kept: Mapping[str, Any] = entry.data.get(PREDECESSOR, {})
    values = {**kept.get("data", {}), **kept.get("options", {})}
    return {
        key: text
        for key in (*_OPTIONS, NAME, *_WITHOUT_OPTION)
        if (text := str(values.get(key) or "").strip())
    }


def taken_settings(entry: ConfigEntry) -> list[str]:
    """Return the old settings that became options."""
    return list(entry.data.get(PREDECESSOR, {}).get(_TAKEN, ()))


@callback
def async_take_settings(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Fill in the options that nobody has chosen yet, once."""
    if (kept := entry.data.get(PREDECESSOR)) is None or _TAKEN in kept:
        return
    old, options, taken = old_settings(entry), dict(entry.options), []
    for key, (option, read) in _OPTIONS.items():
        value = read(hass, old[key]) if key in old else None
        if value and options.setdefault(option, value) == value:
            taken.append(key)
    # One write, so that a kill cannot part the options from the note that they were taken.
    hass.config_entries.async_update_entry(
        entry,
        data={**entry.data, PREDECESSOR: {**kept, _TAKEN: taken}},
        options=options,
    )
