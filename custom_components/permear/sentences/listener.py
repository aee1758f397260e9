"""Decides which sentences PERMEAR answers by itself, in Assist and in chats."""

from dataclasses import replace
from functools import partial
from importlib import import_module

from homeassistant.components.conversation import (
    HOME_ASSISTANT_AGENT,
    ConversationInput,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er

from ..const import CONF_SENTENCES, DEFAULTS
from ..people.callers import Caller
from ..runtime.parts import Runtime
from ..util.chat_logs import async_on_utterance
from ..util.repairs import Issues
from .answers import Answer
from .commands import Command, Commands
from .trigger import Trigger


class Sentences:
    """The way in that needs no model. What is not certain reaches the agent untouched."""

    def __init__(
        self, runtime: Runtime, entry: ConfigEntry, commands: Commands
    ) -> None:
        self._runtime = runtime
        self._commands = commands
        self._is_on = (DEFAULTS | entry.options)[CONF_SENTENCES]
        self._is_chosen = CONF_SENTENCES in entry.options
        self._trigger = Trigger(runtime.hass, entry)
        if self._is_on:
            entry.async_on_unload(async_on_utterance(runtime.hass, self._async_heard))

    async def async_start(self) -> None:
        """Get ready, or offer the sentences to a home that was set up without being asked."""
        Issues(self._runtime.hass, "sentences_offer").async_set(
            None if self._is_chosen else {}
        )
        if self._is_on:
            await self._runtime.entities.async_prepare()

    async def async_answer(
        self, caller: Caller, sentence: str, agent: str | None
    ) -> str | None:
        """Answer a chat message, or return None to leave it to the chat's agent."""
        command = self._command(sentence)
        if command is None or (
            command.is_open_ended and agent not in (None, HOME_ASSISTANT_AGENT)
        ):
            return None
        return await Answer(self._runtime, caller).async_give(command)

    @callback
    def _async_heard(self, _: str, sentence: str) -> None:
        self._trigger.async_withdraw()
        if command := self._command(sentence):
            self._trigger.async_offer(sentence, partial(self._async_triggered, command))

    def _command(self, sentence: str) -> Command | None:
        command = self._commands.read(sentence) if self._is_on else None
        if command is None or self._trigger.is_taken(sentence):
            return None
        return None if command.is_open_ended and self._has_model() else command

    def _has_model(self) -> bool:
        """Tell whether any voice assistant has another agent than the built-in one."""
        hass = self._runtime.hass
        if "assist_pipeline" not in hass.config.components:
            return False
        # Loaded by now. Imported with PERMEAR, it would bring its audio libraries along.
        pipelines = import_module("homeassistant.components.assist_pipeline")
        return any(
            pipeline.conversation_engine != HOME_ASSISTANT_AGENT
            for pipeline in pipelines.async_get_pipelines(hass)
        )

    async def _async_triggered(self, command: Command, heard: ConversationInput) -> str:
        runtime = self._runtime
        satellite = er.async_get(runtime.hass).async_get(heard.satellite_id or "")
        device_id = (satellite and satellite.device_id) or heard.device_id
        context = replace(heard.as_llm_context("conversation"), device_id=device_id)
        caller = await runtime.household.async_tool_caller(context)
        return await Answer(runtime, caller).async_give(command)
