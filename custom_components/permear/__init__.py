"""PERMEAR: a lasting memory for any conversation agent."""

from pathlib import Path

from homeassistant.const import Platform
from homeassistant.core import CoreState, HomeAssistant
from homeassistant.helpers import config_validation as cv, llm
from homeassistant.helpers.typing import ConfigType

from .config_flow import PermearConfigFlow
from .const import (
    CONF_FOLDER,
    CONF_PROMPT_BUDGET,
    CONF_SHARED_ACCOUNTS,
    DEFAULT_FOLDER,
    DEFAULT_PROMPT_BUDGET,
    DOMAIN,
)
from .folder import MemoryFolder
from .household import Household
from .indexer import Indexer
from .llm_api import PermearAPI
from .recall.ranking import Recall
from .runtime import PermearConfigEntry, Runtime
from .services import async_setup_services

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.SENSOR]

_FOREIGN_ENTRY_VERSION = 2


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the actions."""
    async_setup_services(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Wire the parts together."""
    options = entry.options
    recall = Recall(
        int(options.get(CONF_PROMPT_BUDGET, DEFAULT_PROMPT_BUDGET)),
        [hass.config.language],
    )
    indexer = Indexer(hass, entry, recall)
    path = Path(hass.config.path(entry.data.get(CONF_FOLDER, DEFAULT_FOLDER)))
    runtime = entry.runtime_data = Runtime(
        hass=hass,
        household=Household(hass, options.get(CONF_SHARED_ACCOUNTS, ())),
        folder=MemoryFolder(hass, entry, path, indexer.memories_changed),
        recall=recall,
        indexer=indexer,
    )
    indexer.async_start()
    entry.async_on_unload(llm.async_register_api(hass, PermearAPI(runtime)))
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)

    opening = entry.async_create_background_task(
        hass, runtime.folder.async_open(), "open the memory folder"
    )
    # A large folder must not hold up Home Assistant's start. Requests wait for it.
    if hass.state is CoreState.running:
        await opening
    return True


async def async_unload_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Unload the sensors; everything else is tied to the entry."""
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_migrate_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Take over an entry left by another integration with this domain."""
    is_foreign = entry.version == _FOREIGN_ENTRY_VERSION
    hass.config_entries.async_update_entry(
        entry,
        data={} if is_foreign else entry.data,
        options={} if is_foreign else entry.options,
        version=PermearConfigFlow.VERSION,
    )
    return True
