"""Write a reply in OpenAI's or Ollama's wire format."""

from collections.abc import Callable
from datetime import UTC, datetime
import json
import re
import time
from typing import Any
from uuid import uuid4

from aiohttp import web

from .chat import ChatRequest, ToolCall

type Encoder = Callable[[ChatRequest, str, list[ToolCall]], web.Response]


def openai(request: ChatRequest, text: str, calls: list[ToolCall]) -> web.Response:
    """Answer `/v1/chat/completions`, as server-sent events if asked to stream."""
    head = {
        "id": f"chatcmpl-{uuid4().hex}",
        "created": int(time.time()),
        "model": request.body["model"],
    }
    tool_calls = [
        {
            "index": index,
            "id": f"call_{uuid4().hex}",
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for index, call in enumerate(calls)
    ]
    finish = "tool_calls" if calls else "stop"

    def envelope(kind: str, **choice: Any) -> dict[str, Any]:
        return head | {"object": kind, "choices": [{"index": 0, **choice}]}

    if not request.body.get("stream"):
        message = {"role": "assistant", "content": text, "tool_calls": tool_calls}
        return web.json_response(
            envelope("chat.completion", message=message, finish_reason=finish)
        )

    deltas: list[dict[str, Any]] = [
        {"role": "assistant"},
        *({"content": word} for word in _words(text)),
        *({"tool_calls": [call]} for call in tool_calls),
    ]
    kind = "chat.completion.chunk"
    chunks = [envelope(kind, delta=delta, finish_reason=None) for delta in deltas]
    chunks.append(envelope(kind, delta={}, finish_reason=finish))
    return web.Response(
        text="".join(f"data: {x}\n\n" for x in [*map(json.dumps, chunks), "[DONE]"]),
        content_type="text/event-stream",
    )


def ollama(request: ChatRequest, text: str, calls: list[ToolCall]) -> web.Response:
    """Answer `/api/chat`, as lines of JSON unless asked not to stream."""

    def chunk(content: str, *, done: bool) -> dict[str, Any]:
        message: dict[str, Any] = {"role": "assistant", "content": content}
        if done and calls:
            message["tool_calls"] = [
                {"function": {"name": call.name, "arguments": call.arguments}}
                for call in calls
            ]
        return {
            "model": request.body["model"],
            "created_at": datetime.now(UTC).isoformat(),
            "message": message,
            "done": done,
        }

    if not request.body.get("stream", True):
        return web.json_response(chunk(text, done=True))
    chunks = [*(chunk(word, done=False) for word in _words(text)), chunk("", done=True)]
    return web.Response(
        text="".join(f"{json.dumps(line)}\n" for line in chunks),
        content_type="application/x-ndjson",
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\S+\s*|\s+", text)
