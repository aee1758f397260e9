"""A conversation agent on the real chat log, with a script in place of a model."""

from dataclasses import dataclass, field

from homeassistant.components import conversation
from homeassistant.helpers import llm

AGENT_ID = "conversation.scripted"


@dataclass
class Turn:
    """What the model was given in one turn, and what its tool calls returned."""

    text: str
    prompt: str
    tools: list[llm.Tool]
    conversation_id: str
    results: list[llm.ToolResult] = field(default_factory=list)


class ScriptedAgent(conversation.ConversationEntity):
    supported_languages = "*"

    def __init__(self):
        self.entity_id = AGENT_ID
        self.apis = ["permear"]
        self.instructions = None
        self.calls = []
        self.reply = "OK."
        self.turns = []

    async def _async_handle_message(self, user_input, log):
        await log.async_provide_llm_data(
            user_input.as_llm_context("scripted"),
            self.apis,
            self.instructions,
            user_input.extra_system_prompt,
        )
        turn = Turn(
            user_input.text,
            log.content[0].content,
            log.llm_api.tools if log.llm_api else [],
            log.conversation_id,
        )
        self.turns.append(turn)
        calls, self.calls = self.calls, []
        if calls:
            asked = conversation.AssistantContent(
                AGENT_ID, tool_calls=[llm.ToolInput(*call) for call in calls]
            )
            turn.results = [
                answer.result async for answer in log.async_add_assistant_content(asked)
            ]
        if isinstance(self.reply, Exception):
            raise self.reply
        log.async_add_assistant_content_without_tools(
            conversation.AssistantContent(AGENT_ID, self.reply)
        )
        return conversation.async_get_result_from_chat_log(user_input, log)
