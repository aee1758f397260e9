"""All that PERMEAR does with Home Assistant's chat log beyond its supported use.

Each hook fails alone. If core changes, a refresh is lost, and never a person's turn.
"""

from collections.abc import Callable
import logging
from typing import Any

from homeassistant.components.conversation import chat_log as core
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback

_LOGGER = logging.getLogger(__name__)
_SAID = "permear_said"


@callback
def async_on_utterance(
    hass: HomeAssistant, listener: Callable[[str, str], None]
) -> CALLBACK_TYPE:
    """Call back with a conversation's id and what was said, before any agent has it."""

    @callback
    def changed(conversation_id: str, kind: str, data: dict[str, Any]) -> None:
        try:
            # Newer releases create a log with its first utterance in it.
            new = (
                data["chat_log"]["content"][-1]
                if kind == "created"
                else data.get("content")
            )
            if new and new["role"] == "user":
                listener(conversation_id, new["content"])
        except Exception:
            _LOGGER.exception("Cannot follow a conversation")

    return core.async_subscribe_chat_logs(hass, changed)


@callback
def async_start_afresh(hass: HomeAssistant, conversation_id: str, api_id: str) -> None:
    """Take the notes out of earlier turns, and have core ask an API for its prompt again."""
    if (log := hass.data.get(core.DATA_CHAT_LOGS, {}).get(conversation_id)) is None:
        return
    for content in log.content:
        if isinstance(content, core.UserContent) and hasattr(content, _SAID):
            _overwrite(content, said_in(content))
    # Several APIs are merged under an id that lists them.
    if log.llm_api and api_id in log.llm_api.api.id.split("|"):
        log.llm_api = None


@callback
def async_add_note(note: str) -> bool:
    """Put a note after what was just said, and tell whether that worked."""
    log = core.current_chat_log.get()
    if not (log and isinstance(content := log.content[-1], core.UserContent)):
        return False
    try:
        object.__setattr__(content, _SAID, said := said_in(content))
        _overwrite(content, f"{said}\n\n{note}")
    except AttributeError:
        return False
    return True


def said_in(content: core.Content) -> str:
    """Return what a person said, without any note."""
    return getattr(content, _SAID, getattr(content, "content", "")) or ""


def utterance() -> str:
    """Return what was said in this turn. AI tasks and MCP clients have said nothing."""
    log = core.current_chat_log.get()
    spoken = (c for c in reversed(log.content if log else ()) if c.role == "user")
    return next(map(said_in, spoken), "")


def is_turn_over(log: core.ChatLog) -> bool:
    """Tell whether the agent has finished. Older releases store the log only then."""
    stored = log.hass.data.get(core.DATA_CHAT_LOGS, {}).get(log.conversation_id)
    return stored is log and not getattr(log, "turn_active", False)


def _overwrite(content: core.UserContent, text: str) -> None:
    # In place, since older releases work on a copy of the log that shares its items.
    object.__setattr__(content, "content", text)
