"""Names and limits that several parts share."""

from enum import StrEnum
from typing import Any, Final

DOMAIN: Final = "permear"
NAME: Final = "PERMEAR"

CONF_AI_TASK_ENTITY: Final = "ai_task_entity"
CONF_BRIEFING_TIME: Final = "briefing_time"
CONF_COMPILE_TIME: Final = "compile_time"
CONF_CONVERSATION_AGENT: Final = "conversation_agent"
CONF_CONVERSATION_MEMORY: Final = "conversation_memory"
CONF_CYCLES: Final = "cycles"
CONF_DAILY_MODEL_CALLS: Final = "daily_model_calls"
CONF_DISCOVERY_TIME: Final = "discovery_time"
CONF_FALLBACK_MODEL: Final = "fallback_model"
CONF_FOLDER: Final = "folder"
CONF_KEEP_TALK: Final = "keep_talk"
CONF_MAX_AUTOMATIONS: Final = "max_automations"
CONF_MEANING_SEARCH: Final = "meaning_search"
CONF_MODEL_FOLDER: Final = "model_folder"
CONF_MONITOR_PEOPLE: Final = "monitor_people"
CONF_NOTIFY_TARGETS: Final = "notify_targets"
CONF_PREBRIEFING_END: Final = "prebriefing_end"
CONF_PREBRIEFING_MINUTES: Final = "prebriefing_minutes"
CONF_PREBRIEFING_START: Final = "prebriefing_start"
CONF_PROMPT_BUDGET: Final = "prompt_budget"
CONF_QUIET_END: Final = "quiet_end"
CONF_QUIET_START: Final = "quiet_start"
CONF_SELF_ERROR_SOURCES: Final = "self_error_sources"
CONF_SENTENCES: Final = "sentences"
CONF_SHARED_ACCOUNTS: Final = "shared_accounts"
CONF_STILLNESS: Final = "stillness"
CONF_SUBFOLDERS: Final = "subfolders"
CONF_TELEGRAM_CHATS: Final = "telegram_chats"
CONF_TOOL_GROUPS: Final = "tool_groups"

SUBENTRY_MEMBER: Final = "member"
CONF_FORMER_IDS: Final = "former_ids"
CONF_LANGUAGE: Final = "language"
CONF_NOTIFY: Final = "notify"
CONF_PERSON: Final = "person"
CONF_PROFILE: Final = "profile"
CONF_TELEGRAM_ID: Final = "telegram_id"

MEANING_OFF: Final = "off"
TALK_DAYS: Final = {"week": 7, "year": 366}

PRIVATE_FOLDER: Final = "private"
JOURNAL_FOLDER: Final = "journal"
DAILY_FOLDER: Final = "daily"
DEFAULT_FOLDER: Final = "memory"

EVENT_ACTION: Final = "permear_action"
EVENT_MESSAGE: Final = "permear_message"
EVENT_MEMORY_CHANGED: Final = "permear_memory_changed"
SIGNAL_UPDATED: Final = "permear_updated"
# These two are for what changes often, and for what is costly to read.
SIGNAL_JOURNAL: Final = "permear_journal"
SIGNAL_MONITORS: Final = "permear_monitors"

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
    MONITORING = "monitoring"
    AUTOMATIONS = "automations"


class CycleName(StrEnum):
    """The name of a job that PERMEAR runs by itself, at set times."""

    DISCOVERY = "discovery"
    PREBRIEFING = "prebriefing"
    BRIEFING = "briefing"
    COMPILE = "compile"
    MORNING = "morning"


OPTIONAL_CYCLES: Final = [
    cycle.value for cycle in CycleName if cycle is not CycleName.MORNING
]
"""The morning briefing is switched on by asking for it."""


DEFAULTS: Final[dict[str, Any]] = {
    CONF_BRIEFING_TIME: "21:00:00",
    CONF_COMPILE_TIME: "00:05:00",
    CONF_CONVERSATION_MEMORY: True,
    CONF_CYCLES: OPTIONAL_CYCLES,
    CONF_DAILY_MODEL_CALLS: 6,
    CONF_DISCOVERY_TIME: "06:00:00",
    CONF_KEEP_TALK: "week",  # Set-up suggests a year, and says so.
    CONF_MAX_AUTOMATIONS: 20,
    CONF_MEANING_SEARCH: MEANING_OFF,  # Set-up suggests a model, and asks.
    CONF_MONITOR_PEOPLE: False,  # Set-up offers it, ticked.
    CONF_NOTIFY_TARGETS: [],
    CONF_PREBRIEFING_END: "20:00:00",
    CONF_PREBRIEFING_MINUTES: 30,
    CONF_PREBRIEFING_START: "08:00:00",
    CONF_PROMPT_BUDGET: 4000,
    CONF_QUIET_END: "07:00:00",
    CONF_QUIET_START: "22:00:00",
    CONF_SELF_ERROR_SOURCES: [
        "conversation",
        "ai_task",
        "telegram_bot",
        "notify",
        "mobile_app",
    ],
    CONF_SENTENCES: False,  # Set-up offers it, ticked. So does a repair, after an upgrade.
    CONF_SHARED_ACCOUNTS: [],
    CONF_STILLNESS: False,
    CONF_SUBFOLDERS: False,  # Set-up offers it, ticked. After an upgrade, a repair asks.
    CONF_TELEGRAM_CHATS: [],
    CONF_TOOL_GROUPS: [group.value for group in ToolGroup],
}
"""The options that have a default."""
