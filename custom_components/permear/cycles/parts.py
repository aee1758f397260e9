"""What the cycles work with."""

from dataclasses import dataclass

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..house.entities import Entities
from ..journal.journal import Journal
from ..memory.folder import MemoryFolder
from ..monitoring.caretaker import Caretaker
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..util.translations import Translations
from .gateway import Gateway


@dataclass(frozen=True, slots=True, kw_only=True)
class Parts:
    """The collaborators that every cycle has."""

    hass: HomeAssistant
    folder: MemoryFolder
    journal: Journal
    household: Household
    entities: Entities
    caretaker: Caretaker
    gateway: Gateway
    outbox: Outbox
    translations: Translations

    async def async_catch_up(self) -> None:
        """Take in what was just edited by hand."""
        await self.folder.async_refresh_profile()
        await self.journal.async_refresh()

    def fill(self, instructions: str, **values: object) -> str:
        """Put the time and the home's language into a prompt's instructions."""
        now = f"{dt_util.now():%A %Y-%m-%d %H:%M}"
        return instructions.format(
            now=now, language=self.hass.config.language, **values
        )
