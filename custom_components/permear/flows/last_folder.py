"""The memory folder of a PERMEAR that was removed, which the next set-up offers."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import Store

from ..const import CONF_FOLDER, DEFAULT_FOLDER, DOMAIN


async def async_keep_folder(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Note an entry's folder. The default needs no note."""
    folder = entry.data.get(CONF_FOLDER, DEFAULT_FOLDER)
    if folder == DEFAULT_FOLDER:
        await _store(hass).async_remove()
    else:
        await _store(hass).async_save({CONF_FOLDER: folder})


async def async_last_folder(hass: HomeAssistant) -> str:
    """Return the folder that was noted, or else the default."""
    return (await _store(hass).async_load() or {}).get(CONF_FOLDER, DEFAULT_FOLDER)


def _store(hass: HomeAssistant) -> Store[dict[str, str]]:
    return Store(hass, 1, f"{DOMAIN}.last_folder")
