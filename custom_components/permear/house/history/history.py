"""The one way to ask about an entity's past."""

from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.storage import STORAGE_DIR

from ...const import DOMAIN
from ..entities import Entities
from ..recorder import async_read
from .coverage import Span
from .days import DayFiles
from .numbers import Figures, figures_of
from .states import StateHistory


class History:
    """The past of states and of numbers, over one folder of daily totals."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, entities: Entities
    ) -> None:
        self._hass = hass
        self._days = DayFiles(Path(hass.config.path(STORAGE_DIR, DOMAIN, "totals")))
        self.states = StateHistory(hass, entry, entities, self._days)

    async def async_figures(self, state: State, span: Span) -> Figures:
        """Return what a number did during a span."""
        return await async_read(
            self._hass, lambda past: figures_of(past, self._days, state, span)
        )
