"""The box that users tick: PERMEAR as an LLM API."""

import logging
from typing import Any, override

from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm
from homeassistant.util import dt as dt_util
from lru import LRU

from .const import DOMAIN, NAME
from .errors import PermearError, RefusedError
from .memory.seen import Seen
from .operations import OPERATIONS, Operation
from .operations.base import READS
from .operations.prompt import async_build_prompt
from .people.callers import Caller
from .runtime.parts import Runtime, async_get_runtime
from .sentences.promises import Promises
from .util import chat_logs
from .util.times import local_time

_LOGGER = logging.getLogger(__name__)
_MOST_CONVERSATIONS = 100


class PermearAPI(llm.API):
    """The LLM API, which gives an agent the prompt and the tools."""

    def __init__(self, runtime: Runtime, promises: Promises) -> None:
        super().__init__(hass=runtime.hass, id=DOMAIN, name=NAME)
        self._runtime = runtime
        self._promises = promises
        self._seen: LRU[object, Seen] = LRU(_MOST_CONVERSATIONS)

    @callback
    def async_refresh(self, conversation_id: str, _: str) -> None:
        """Have a new turn get its own recall."""
        chat_logs.async_start_afresh(self.hass, conversation_id, self.id)

    def _seen_by(self, caller: Caller) -> Seen:
        """Return what a model has been shown. Core may ask for the tools on each call."""
        log = current_chat_log.get()
        key = log.conversation_id if log else (caller.via, caller.user_id)
        return self._seen.setdefault(key, Seen())

    @override
    async def async_get_api_instance(
        self, llm_context: llm.LLMContext
    ) -> llm.APIInstance:
        runtime = self._runtime
        await runtime.folder.loaded.wait()
        caller = await runtime.household.async_tool_caller(llm_context)
        if caller.turn:
            caller.turn.was_prompted = True
        seen = self._seen_by(caller)
        said = chat_logs.utterance()
        prompt = await async_build_prompt(runtime, caller, said, seen)
        text = (
            prompt.standing if chat_logs.async_add_note(prompt.note) else prompt.whole
        )
        runtime.conversations.async_begin(caller, text)
        self._promises.async_follow(caller, said)
        tools: list[llm.Tool] = [
            OperationTool(operation, caller, seen)
            for operation in OPERATIONS
            if set(operation.groups) & set(runtime.tool_groups)
        ]
        return llm.APIInstance(
            api=self,
            api_prompt=text,
            llm_context=llm_context,
            tools=[*tools, TimeTool()],
        )


class TimeTool(llm.Tool):
    """The time. Without a tool so named, core puts it in the system prompt, to the second."""

    integration = DOMAIN
    name = "local_GetDateTime"
    annotations = READS

    @override
    async def async_call(
        self,
        hass: HomeAssistant,
        tool_input: llm.ToolInput,
        llm_context: llm.LLMContext,
    ) -> llm.ToolResult:
        return llm.ToolResult({"now": local_time(dt_util.now())})


class OperationTool(llm.Tool):
    """An operation, as one conversation's tool."""

    integration = DOMAIN

    def __init__(self, operation: Operation, caller: Caller, seen: Seen) -> None:
        self.name = operation.name
        self.description = operation.description
        self.parameters = operation.tool_schema(caller)
        self.annotations = operation.annotations
        self._operation = operation
        self._seen = seen

    @override
    async def async_call(
        self,
        hass: HomeAssistant,
        tool_input: llm.ToolInput,
        llm_context: llm.LLMContext,
    ) -> llm.ToolResult:
        try:
            runtime = async_get_runtime(hass)
            caller = await runtime.household.async_tool_caller(llm_context)
            return llm.ToolResult(
                await self._operation.async_run(
                    runtime, caller, tool_input.tool_args, self._seen
                )
            )
        except HomeAssistantError as err:
            return _failure(err, self._operation)
        except Exception:
            # Anything that escapes a tool ends the person's turn without an answer.
            _LOGGER.exception("Unexpected error in %s", self.name)
            return _failure(
                PermearError("unexpected", operation=self.name), self._operation
            )


def _failure(error: HomeAssistantError, operation: Operation) -> llm.ToolResult:
    kind = error.translation_key or type(error).__name__
    data: dict[str, Any] = {"error": kind, "error_text": str(error)}
    if operation.example and isinstance(error, RefusedError):
        data["example_call"] = dict(operation.example)
    return llm.ToolResult(data, error=True)
