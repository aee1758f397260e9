"""What the cycles work with."""

from collections.abc import Mapping
from dataclasses import dataclass

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..house.entities import Entities
from ..journal.journal import Journal
from ..memory.folder import MemoryFolder
from ..monitoring.caretaker import Caretaker
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..util.text import shorten
from ..util.translations import Translations
from .answers import translated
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

    def further_languages(self) -> list[str]:
        """Return the languages that members read, other than the home's."""
        spoken = {self.translations(tag).language for tag in self.household.languages()}
        return sorted(spoken - {self.translations().language})

    def by_language(
        self, answer: Mapping[str, str], field: str, limit: int
    ) -> dict[str, str]:
        """Return a field of a model's answer in each language that it came in."""
        texts = {
            tag: answer.get(translated(field, tag)) for tag in self.further_languages()
        }
        texts[self.translations().language] = answer[field]
        return {tag: shorten(text, limit) for tag, text in texts.items() if text}

    def fill(self, instructions: str, **values: object) -> str:
        """Put the time and the home's language into a prompt's instructions."""
        now = f"{dt_util.now():%A %Y-%m-%d %H:%M}"
        return instructions.format(
            now=now, language=self.hass.config.language, **values
        )
