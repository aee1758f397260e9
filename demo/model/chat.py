"""Chat requests and replies, whichever protocol carries them."""

from dataclasses import dataclass, field
import json
from typing import Any

_NOTE = "<permear_note>"


@dataclass(frozen=True)
class ChatRequest:
    """A request as it reached the model server."""

    body: dict[str, Any]

    def texts(self, *roles: str) -> list[str]:
        """Return the text of the messages with these roles, oldest first."""
        return [
            message.get("content") or ""
            for message in self.body["messages"]
            if message["role"] in roles
        ]

    @property
    def system_prompt(self) -> str:
        """All the system text."""
        return "\n".join(self.texts("system"))

    @property
    def utterance(self) -> str:
        """What the user said last."""
        return self.texts("user")[-1].partition(f"\n\n{_NOTE}")[0]

    @property
    def prompt(self) -> str:
        """All that Home Assistant told the model: the system text, and the note on this turn."""
        return self.system_prompt + self.texts("user")[-1].removeprefix(self.utterance)

    @property
    def tools(self) -> list[str]:
        """The names of the tools on offer."""
        return [tool["function"]["name"] for tool in self.body.get("tools") or ()]

    @property
    def tool_results(self) -> list[Any]:
        """The results of the tool calls that the model has just made."""
        results: list[Any] = []
        for message in reversed(self.body["messages"]):
            if message["role"] != "tool":
                break
            results.insert(0, json.loads(message["content"]))
        return results


@dataclass(frozen=True)
class ToolCall:
    """A tool that the model asks to have run."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Failure:
    """An HTTP error in place of an answer. The OpenAI client retries 429 and 5xx."""

    status: int = 500


# A dict is structured output, sent as JSON text.
type Reply = str | dict[str, Any] | ToolCall | list[ToolCall] | Failure
