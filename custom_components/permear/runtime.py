"""The parts of a running PERMEAR."""

from dataclasses import dataclass

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from .const import DOMAIN
from .errors import RefusedError
from .folder import MemoryFolder
from .household import Household
from .indexer import Indexer
from .recall.ranking import Recall

type PermearConfigEntry = ConfigEntry[Runtime]


@dataclass(frozen=True, slots=True, kw_only=True)
class Runtime:
    """What the ways in and the operations work with."""

    hass: HomeAssistant
    household: Household
    folder: MemoryFolder
    recall: Recall
    indexer: Indexer


@callback
def async_get_runtime(hass: HomeAssistant) -> Runtime:
    """Return the running PERMEAR. Ask each time, since a reload replaces it."""
    entries: list[PermearConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    if not entries:
        raise RefusedError("not_loaded")
    return entries[0].runtime_data
