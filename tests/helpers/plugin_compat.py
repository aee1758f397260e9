"""Let the pytest plugin, built for Home Assistant 2026.10, run on later versions.

Loaded with `-p`, because conftest.py comes too late.
"""

# Home Assistant aliases httpx on import, so it has to come before the plugin's imports.
from homeassistant.components import logger
from homeassistant.components.logger import helpers

# isort: split
import habluetooth.util

# The plugin looks for this function where 2026.10 kept it.
_MOVED = "_clear_logger_overwrites"
if not hasattr(logger, _MOVED):
    setattr(logger, _MOVED, getattr(helpers, _MOVED))

# It also replaces this one with a mock, which newer releases of the library no longer have.
vars(habluetooth.util).setdefault("recover_adapter", None)
