"""Keeps prompts, replies and talk out of what is shown of errors."""

import logging
import re

from homeassistant.core import HomeAssistant

WITHHELD = "The text is in Home Assistant's log"
_TALK_PLATFORMS = ("conversation", "ai_task", "stt", "tts")
# Core's own parts, and the libraries and providers whose loggers have no platform's name.
_TALKERS = frozenset(
    {
        *_TALK_PLATFORMS,
        *("assist_pipeline", "assist_satellite", "intent", "llm", "chat_session"),
        *("mcp", "mcp_server", "anthropic", "litellm", "llama_cpp", "ollama"),
        *("openai", "openai_conversation", "open_router", "google_genai"),
        "google_generative_ai_conversation",
    }
)
_CARRIERS = frozenset({"notify", "telegram", "telegram_bot", "mobile_app"})
_QUOTES = re.compile(
    r"```|JSON response|(?:Assistant|User|System|ToolResult)Content\("
    r"|<ServiceCall (?:permear|notify|telegram_bot|conversation|ai_task|tts|assist_)"
)
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-#+\d.]*[a-z]")
_CAUSES = re.compile(
    r"\b(?:40[0-4]|429|50[0234]|529|quota|rate limit|insufficient funds|billing|api key"
    r"|unauthorized|forbidden|overloaded|not found|timed out|timeout|connection|blocked)\b"
)


def is_talk(hass: HomeAssistant, logger: str, source: str, text: str) -> bool:
    """Tell whether a logged error may quote what a model or a person said."""
    return (
        not _TALKERS.isdisjoint(logger.split("."))
        or any(f"{source}.{p}" in hass.config.components for p in _TALK_PLATFORMS)
        or bool(_QUOTES.search(text))
    )


def carries_messages(logger: str) -> bool:
    """Tell whether a logger belongs to a channel, whose errors may quote a message."""
    return not _CARRIERS.isdisjoint(logger.split("."))


def template_of(record: logging.LogRecord) -> str:
    """Return a record's fixed words. Without arguments, any of them may be a quote."""
    if record.args and isinstance(record.msg, str):
        return _PLACEHOLDER.sub("…", record.msg)
    return WITHHELD


def with_causes(label: str, text: str) -> str:
    """Add to a label the well-known causes that a text names, and no other word of it."""
    lowered = text.lower().replace("_", " ")
    causes = ", ".join(dict.fromkeys(_CAUSES.findall(lowered)))
    return f"{label} ({causes})" if causes else label
