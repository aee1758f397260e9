"""The box that users tick: PERMEAR as an LLM API."""

import logging
from typing import override

from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm
from lru import LRU

from .const import DOMAIN, NAME
from .errors import PermearError
from .memory.seen import Seen
from .operations import OPERATIONS, Operation
from .operations.prompt import async_build_prompt
from .people.callers import Caller
from .runtime.parts import Runtime, async_get_runtime

_LOGGER = logging.getLogger(__name__)
_MOST_CONVERSATIONS = 100


class PermearAPI(llm.API):
    """The LLM API, which gives an agent the prompt and the tools."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(hass=runtime.hass, id=DOMAIN, name=NAME)
        self._runtime = runtime
        self._seen: LRU[object, Seen] = LRU(_MOST_CONVERSATIONS)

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
        prompt = await async_build_prompt(runtime, caller, _utterance(), seen)
        runtime.conversations.async_begin(caller, prompt)
        return llm.APIInstance(
            api=self,
            api_prompt=prompt,
            llm_context=llm_context,
            tools=[
                OperationTool(op, seen)
                for op in OPERATIONS
                if set(op.groups) & set(runtime.tool_groups)
            ],
        )


class OperationTool(llm.Tool):
    """An operation, as one conversation's tool."""

    integration = DOMAIN

    def __init__(self, operation: Operation, seen: Seen) -> None:
        self.name = operation.name
        self.description = operation.description
        self.parameters = operation.tool_schema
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
            return _failure(err)
        except Exception:
            # Anything that escapes a tool ends the person's turn without an answer.
            _LOGGER.exception("Unexpected error in %s", self.name)
            return _failure(PermearError("unexpected", operation=self.name))


def _failure(error: HomeAssistantError) -> llm.ToolResult:
    kind = error.translation_key or type(error).__name__
    return llm.ToolResult({"error": kind, "error_text": str(error)}, error=True)


def _utterance() -> str:
    """Return what was just said. AI tasks and MCP clients have not said anything yet."""
    chat_log = current_chat_log.get()
    for content in reversed(chat_log.content if chat_log else ()):
        if content.role == "user":
            return content.content
    return ""
