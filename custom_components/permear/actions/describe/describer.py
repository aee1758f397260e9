"""The one place where what the house does is put into words."""

from collections.abc import Iterable, Mapping
from typing import Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant

from ...house.conditions import Condition
from ...house.entities import Entities
from ...util.translations import Words
from ..plan import Call
from .automation import describe_automation
from .calls import describe_calls
from .catalog import async_load_catalogs
from .phrases import Phrases
from .states import current_state, state_text, subject, unit_of


class Describer:
    """The describer of actions, states and automations, in the language of given `words`."""

    def __init__(self, hass: HomeAssistant, entities: Entities) -> None:
        self._hass = hass
        self._entities = entities

    async def async_load(self, languages: Iterable[str]) -> CALLBACK_TYPE:
        """Load Home Assistant's own words, and return what stops following new integrations."""
        return await async_load_catalogs(self._hass, list(languages))

    def calls(self, calls: list[Call], words: Words) -> str:
        """Say what will be done: "set Heating to 17 °C"."""
        return describe_calls(self._phrases(words), calls, "do")

    def done(self, calls: list[Call], words: Words) -> str:
        """Say what was done: "Heating set to 17 °C"."""
        return describe_calls(self._phrases(words), calls, "done")

    def state(self, entity_id: str, value: str, words: Words) -> str:
        """Say a state, as precisely as the frontend shows it: "open", "21.5 °C"."""
        return current_state(self._phrases(words), entity_id, value)

    def condition(self, entity_id: str, condition: Condition, words: Words) -> str:
        """Say what is waited for: "Freezer is above 5 °C for 5 minutes"."""
        say = self._phrases(words)
        if condition.to is not None:
            state = state_text(say, entity_id, condition.to)
        else:
            limits = condition.in_unit_of(self._hass.states.get(entity_id))
            state = say.range(limits.above, limits.below, unit_of(say, entity_id))
        name = subject(say, say.name(entity_id), entity_id, None)
        text = words("entity_is", name=name, state=state)
        return say.held(text, condition.for_seconds)

    def automation(self, config: Mapping[str, Any], words: Words) -> str:
        """Say all that an automation does. Its keys must be in today's spelling."""
        return describe_automation(self._phrases(words, is_exact=True), config)

    def names(self, entity_ids: Iterable[str], words: Words) -> str:
        """List every one of some entities, telling apart those that share a name."""
        say = self._phrases(words, is_exact=True)
        return say.all(map(say.name, entity_ids))

    def _phrases(self, words: Words, *, is_exact: bool = False) -> Phrases:
        return Phrases(self._hass, self._entities, words, is_exact=is_exact)
