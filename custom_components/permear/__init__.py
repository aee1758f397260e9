"""PERMEAR: memory, tasks, automations and a caretaker for any conversation agent."""

from functools import partial
import shutil

from homeassistant.const import Platform
from homeassistant.core import CoreState, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv, llm
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.helpers.typing import ConfigType

from .assembly import async_assemble, async_start
from .config_flow import PermearConfigFlow
from .const import DOMAIN
from .issues import async_withdraw_all
from .llm_api import PermearAPI
from .panel import async_serve_files, async_show_panel
from .runtime import PermearConfigEntry
from .services import async_setup_services
from .telegram.inbox import Telegram
from .websocket import async_setup_websocket

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.SENSOR]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the actions, the websocket commands and the panel's files."""
    async_setup_services(hass)
    async_setup_websocket(hass)
    await async_serve_files(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Wire the parts together."""
    runtime = entry.runtime_data = await async_assemble(hass, entry)
    telegram = Telegram(runtime, entry)
    await telegram.async_listen()
    entry.async_on_unload(llm.async_register_api(hass, PermearAPI(runtime)))
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    await async_show_panel(hass, entry)

    opening = entry.async_create_background_task(
        hass, runtime.folder.async_open(), "open the memory folder"
    )

    async def async_begin(*, after_boot: bool) -> None:
        await async_start(entry, after_boot=after_boot)
        telegram.async_start()

    if hass.state is CoreState.running:
        await opening
        await async_begin(after_boot=False)
        return True

    # A large folder must not hold up Home Assistant's start. Requests wait for it.
    @callback
    def start(_: HomeAssistant) -> None:
        entry.async_create_background_task(hass, async_begin(after_boot=True), "start")

    entry.async_on_unload(async_at_started(hass, start))
    return True


async def async_unload_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Unload the sensors; everything else is tied to the entry."""
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> None:
    """Leave the memory folder, but no task that could fire after a later install."""
    async_withdraw_all(hass)
    for folder in (
        hass.config.path(STORAGE_DIR, DOMAIN),
        hass.config.cache_path(DOMAIN),
    ):
        await hass.async_add_executor_job(
            partial(shutil.rmtree, folder, ignore_errors=True)
        )


async def async_migrate_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Take over an entry left by another integration with this domain."""
    if entry.version > PermearConfigFlow.VERSION:
        return False
    hass.config_entries.async_update_entry(
        entry, data={}, options={}, version=PermearConfigFlow.VERSION
    )
    return True
