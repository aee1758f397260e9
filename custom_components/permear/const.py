"""Names and limits that several parts share."""

from typing import Final

DOMAIN: Final = "permear"
NAME: Final = "PERMEAR"

CONF_FOLDER: Final = "folder"
CONF_MEANING_SEARCH: Final = "meaning_search"
CONF_MODEL_FOLDER: Final = "model_folder"
CONF_PROMPT_BUDGET: Final = "prompt_budget"
CONF_SHARED_ACCOUNTS: Final = "shared_accounts"

MEANING_OFF: Final = "off"

DEFAULT_FOLDER: Final = "memory"
DEFAULT_PROMPT_BUDGET: Final = 4000

EVENT_MEMORY_CHANGED: Final = "permear_memory_changed"
SIGNAL_UPDATED: Final = "permear_updated"

MAX_MEMORIES: Final = 20_000
MAX_CONTENT_BYTES: Final = 64 * 1024
MAX_DESCRIPTION_CHARS: Final = 1000
# File systems allow 255 bytes, and an extension has to fit too.
MAX_NAME_BYTES: Final = 200
