"""Has what is being batched written before a backup."""

from homeassistant.core import HomeAssistant

from .const import DOMAIN
from .runtime.parts import PermearConfigEntry


async def async_pre_backup(hass: HomeAssistant) -> None:
    """Flush the journal and the index. A failure here must not stop the backup."""
    entries: list[PermearConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    for entry in entries:
        await entry.runtime_data.journal.async_try_flush()
        await entry.runtime_data.folder.async_flush()


async def async_post_backup(hass: HomeAssistant) -> None:
    """Do nothing: every write is atomic, so none was paused. Core requires the hook."""
