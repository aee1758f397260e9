"""A scripted stand-in for a model, speaking OpenAI's and Ollama's protocols."""

from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
import json

from aiohttp import web

from . import default_script, protocols, server
from .chat import ChatRequest, Failure, Reply, ToolCall

MODEL = "scripted-stand-in"

type Step = Reply | Callable[[ChatRequest], Awaitable[Reply]]


class StandIn(server.RecordingServer):
    """Gives the queued replies, one a request, and then follows the default script."""

    def __init__(self) -> None:
        super().__init__(
            [
                web.get(server.OPENAI_MODELS, self._openai_models),
                web.get(server.OLLAMA_MODELS, self._ollama_models),
                web.post("/v1/audio/transcriptions", self._transcribe),
                web.post(server.OPENAI_CHAT, partial(self._chat, protocols.openai)),
                web.post(server.OLLAMA_CHAT, partial(self._chat, protocols.ollama)),
            ]
        )
        self.recordings: list[bytes] = []
        self.transcript = ""
        self._steps: deque[Step] = deque()
        self.otherwise: Callable[[ChatRequest], Reply] = default_script.answer

    def script(self, *steps: Step) -> None:
        """Queue replies. Add agents first: llama_cpp's forms send trial requests."""
        self._steps.extend(steps)

    async def _openai_models(self, _: web.Request) -> web.Response:
        model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "demo"}
        return web.json_response({"object": "list", "data": [model]})

    async def _ollama_models(self, _: web.Request) -> web.Response:
        return web.json_response({"models": [{"name": MODEL, "model": MODEL}]})

    async def _transcribe(self, http: web.Request) -> web.Response:
        file = (await http.post())["file"]
        if isinstance(file, web.FileField):
            with file.file:
                self.recordings.append(file.file.read())
        return web.json_response({"text": self.transcript})

    async def _chat(self, encode: protocols.Encoder, http: web.Request) -> web.Response:
        request = ChatRequest(await http.json())
        self.requests.append(request)
        step = self._steps.popleft() if self._steps else self.otherwise(request)
        reply = await step(request) if callable(step) else step
        match reply:
            case Failure(status):
                error = {"message": "The stand-in was scripted to fail"}
                return web.json_response({"error": error}, status=status)
            case ToolCall():
                return encode(request, "", [reply])
            case list():
                return encode(request, "", reply)
            case dict():
                return encode(request, json.dumps(reply), [])
            case str():
                return encode(request, reply, [])
