"""A conversation agent and an AI task, with a script in place of a model."""

from dataclasses import dataclass, field
import inspect
import re

from homeassistant.components import ai_task, conversation
from homeassistant.helpers import llm

AGENT_ID = "conversation.scripted"


@dataclass
class Turn:
    """What the model was given in one turn, and what its tool calls returned."""

    text: str
    system_prompt: str
    messages: list[str]
    tools: list[llm.Tool]
    conversation_id: str
    results: list[llm.ToolResult] = field(default_factory=list)

    @property
    def prompt(self):
        """All that PERMEAR told the model: the system prompt, and this turn's note."""
        return self.system_prompt + self.messages[-1].removeprefix(self.text)


class ScriptedAgent(conversation.ConversationEntity):
    supported_languages = "*"

    def __init__(self):
        self.entity_id = AGENT_ID
        self.apis = ["permear"]
        self.instructions = None
        self.calls = []
        self.reply = "OK."
        self.turns = []
        self.held = {}
        """For some texts, an event that the answer waits for."""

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
            [content.content for content in log.content if content.role == "user"],
            log.llm_api.tools if log.llm_api else [],
            log.conversation_id,
        )
        self.turns.append(turn)
        if user_input.text in self.held:
            await self.held[user_input.text].wait()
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


class ScriptedModel(ai_task.AITaskEntity):
    """Answers each cycle with what `answers` holds: data, an error or a function."""

    _attr_supported_features = ai_task.AITaskEntityFeature.GENERATE_DATA

    def __init__(self, name):
        self.entity_id = f"ai_task.{name}"
        self.tasks = []
        self.answers = {
            "prebriefing": keep_every_finding,
            "briefing": {"text": "A calm day.", "memories": []},
            "extraction": {"memories": []},
            "compile": {"changes": []},
        }

    def prompts(self, purpose=""):
        return [
            task.instructions
            for task in self.tasks
            if task.name.endswith(f" {purpose}".rstrip())
        ]

    async def _async_generate_data(self, task, chat_log):
        self.tasks.append(task)
        answer = self.answers[task.name.split()[-1]]
        if isinstance(answer, Exception):
            raise answer
        answer = answer(task.instructions) if callable(answer) else answer
        data = await answer if inspect.isawaitable(answer) else answer
        return ai_task.GenDataTaskResult(chat_log.conversation_id, data)


def keep_every_finding(prompt):
    found = re.findall(r"^- (\d+)\. (.*)", prompt, re.MULTILINE)
    return {
        "alerts": [
            {"finding": number, "message": f"Look: {text}"} for number, text in found
        ]
    }


def cite(prompt, words):
    """Return the ids of the journal lines in a compile's prompt that have some words."""
    return ", ".join(re.findall(rf"^- ([et]\d+) .*{words}", prompt, re.MULTILINE))
