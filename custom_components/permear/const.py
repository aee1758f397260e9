"""Names and limits that several parts share."""

from enum import StrEnum
from typing import Any, Final

DOMAIN: Final = "permear"
NAME: Final = "PERMEAR"

CONF_FOLDER: Final = "folder"
CONF_MEANING_SEARCH: Final = "meaning_search"
CONF_MODEL_FOLDER: Final = "model_folder"
CONF_NOTIFY_TARGETS: Final = "notify_targets"
CONF_TOOL_GROUPS: Final = "tool_groups"
CONF_PROMPT_BUDGET: Final = "prompt_budget"
CONF_SHARED_ACCOUNTS: Final = "shared_accounts"

SUBENTRY_MEMBER: Final = "member"
CONF_LANGUAGE: Final = "language"
CONF_NOTIFY: Final = "notify"
CONF_PERSON: Final = "person"
CONF_PROFILE: Final = "profile"
CONF_TELEGRAM_ID: Final = "telegram_id"

MEANING_OFF: Final = "off"

DEFAULT_FOLDER: Final = "memory"

EVENT_ACTION: Final = "permear_action"
EVENT_MESSAGE: Final = "permear_message"
EVENT_MEMORY_CHANGED: Final = "permear_memory_changed"
SIGNAL_UPDATED: Final = "permear_updated"

MAX_MEMORIES: Final = 20_000
MAX_CONTENT_BYTES: Final = 64 * 1024
MAX_DESCRIPTION_CHARS: Final = 1000
# File systems allow 255 bytes, and an extension has to fit too.
MAX_NAME_BYTES: Final = 200


class ToolGroup(StrEnum):
    """Tools that can be switched off together, for small models."""

    MEMORY = "memory"
    TASKS = "tasks"
    CONTROL = "control"


DEFAULTS: Final[dict[str, Any]] = {
    CONF_MEANING_SEARCH: MEANING_OFF,  # Set-up suggests a model, and asks.
    CONF_NOTIFY_TARGETS: [],
    CONF_PROMPT_BUDGET: 4000,
    CONF_SHARED_ACCOUNTS: [],
    CONF_TOOL_GROUPS: [group.value for group in ToolGroup],
}
"""The options that have a default."""
