"""Offers core a sentence trigger for the very sentence that was just understood.

A trigger cannot decline what it matches. So none stands ready: one is added between the
moment at which an utterance enters the chat log and the moment at which core looks for triggers.
"""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import lru_cache
import re

from hassil import Intents, recognize
from hassil.util import normalize_text, remove_punctuation
from homeassistant.components.conversation import ConversationInput
from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..util.timers import Timers

_OFFERED_FOR = timedelta(seconds=2)
_SYNTAX = re.compile(r"[][(){}<>|;\\]")
_SLOT = re.compile(r"\{([^{}:]+)")


class Trigger:
    """The one sentence trigger that PERMEAR has at a time."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._manager = get_agent_manager(hass)
        self._timers = Timers(hass, entry)
        self._offered: tuple[str, CALLBACK_TYPE] | None = None
        entry.async_on_unload(self.async_withdraw)

    def is_taken(self, sentence: str) -> bool:
        """Tell whether a user's own sentence trigger matches."""
        templates = list(self._manager.trigger_sentences)
        if self._offered:
            templates.remove(self._offered[0])
        return (
            bool(templates)
            and recognize(sentence, _intents(tuple(templates))) is not None
        )

    @callback
    def async_offer(
        self, sentence: str, answer: Callable[[ConversationInput], Awaitable[str]]
    ) -> None:
        """Have core hand over this sentence, if it looks for triggers at all."""

        async def async_answer(heard: ConversationInput, _: object) -> str:
            self.async_withdraw()
            return await answer(heard)

        self.async_withdraw()
        template = _SYNTAX.sub(
            r"\\\g<0>", remove_punctuation(normalize_text(sentence)).strip()
        )
        self._offered = (
            template,
            self._manager.register_trigger([template], async_answer),
        )
        self._timers.async_set(
            "offer", dt_util.utcnow() + _OFFERED_FOR, self.async_withdraw
        )

    @callback
    def async_withdraw(self) -> None:
        """Remove the trigger."""
        if offered := self._offered:
            self._offered = None
            self._timers.async_cancel("offer")
            offered[1]()


@lru_cache(maxsize=1)
def _intents(templates: tuple[str, ...]) -> Intents:
    """Read sentence triggers as core does, with every slot open."""
    return Intents.from_dict(
        {
            "language": "",
            "intents": {"trigger": {"data": [{"sentences": list(templates)}]}},
            "lists": {
                name: {"wildcard": True} for name in _SLOT.findall(" ".join(templates))
            },
        }
    )
