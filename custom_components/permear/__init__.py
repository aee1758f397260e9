"""PERMEAR: memory, tasks, automations and a caretaker for any conversation agent."""

from pathlib import Path
import shutil

from homeassistant.const import Platform
from homeassistant.core import CoreState, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv, llm
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.helpers.typing import ConfigType

from .config_flow import PermearConfigFlow
from .const import DOMAIN
from .flows.last_folder import async_keep_folder
from .llm_api import PermearAPI
from .memory.location import folder_of
from .panel import async_hide_panel, async_serve_files, async_show_panel
from .runtime.assembly import async_assemble, async_start
from .runtime.parts import PermearConfigEntry
from .sentences.commands import Commands
from .sentences.grammar import load_grammar
from .sentences.listener import Sentences
from .sentences.promises import Promises
from .services import async_setup_services
from .takeover.settings import PREDECESSOR, async_take_settings
from .takeover.takeover import Takeover
from .telegram.arrivals import async_setup_arrivals
from .telegram.inbox import Telegram
from .util.chat_logs import async_on_utterance
from .util.repairs import async_withdraw_all
from .websocket import async_setup_websocket

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [Platform.CALENDAR, Platform.SENSOR, Platform.TODO]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the actions, the websocket commands and the panel's files."""
    async_setup_arrivals(hass)
    async_setup_services(hass)
    async_setup_websocket(hass)
    await async_serve_files(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Wire the parts together."""
    async_take_settings(hass, entry)
    runtime = entry.runtime_data = await async_assemble(hass, entry)
    takeover = Takeover(runtime, entry)
    await takeover.async_prepare()
    commands = Commands(runtime, await hass.async_add_executor_job(load_grammar))
    sentences = Sentences(runtime, entry, commands)
    promises = Promises(runtime, entry, commands)
    telegram = Telegram(runtime, entry, sentences, promises)
    await telegram.async_listen()
    api = PermearAPI(runtime, promises)
    entry.async_on_unload(llm.async_register_api(hass, api))
    entry.async_on_unload(async_on_utterance(hass, api.async_refresh))
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    await async_show_panel(hass, entry)

    opening = entry.async_create_background_task(
        hass, runtime.folder.async_open(), "open the memory folder"
    )

    async def async_begin(*, after_boot: bool) -> None:
        await async_start(entry, after_boot=after_boot)
        await sentences.async_start()
        telegram.async_start()
        await takeover.async_run()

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
    """Unload the entities; everything else is tied to the entry."""
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> None:
    """Leave the memory folder, but no task that could fire after a later install."""
    async_hide_panel(hass)
    async_withdraw_all(hass)
    await async_keep_folder(hass, entry)
    await hass.async_add_executor_job(_remove_state, hass, folder_of(hass, entry))


def _remove_state(hass: HomeAssistant, memories: Path) -> None:
    records = Path(hass.config.path(STORAGE_DIR, DOMAIN))
    folders = (records, Path(hass.config.cache_path(DOMAIN)))
    for folder in (records / "tasks", records / "approvals", *folders):
        # The first release let the memory folder be chosen inside these.
        if not memories.resolve().is_relative_to(folder.resolve()):
            shutil.rmtree(folder, ignore_errors=True)


async def async_migrate_entry(hass: HomeAssistant, entry: PermearConfigEntry) -> bool:
    """Bring an older entry up to date, and refuse a newer one.

    Minor versions only add keys, so any of them loads as it is.
    """
    if entry.version < PermearConfigFlow.VERSION:
        # PERMEAR 9 had this domain. Set-up makes options of its settings.
        theirs = {"data": dict(entry.data), "options": dict(entry.options)}
        hass.config_entries.async_update_entry(
            entry,
            data={PREDECESSOR: theirs},
            options={},
            version=PermearConfigFlow.VERSION,
            minor_version=PermearConfigFlow.MINOR_VERSION,
        )
    return entry.version == PermearConfigFlow.VERSION
