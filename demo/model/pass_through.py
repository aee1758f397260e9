"""Relay to someone's own model server, recording the requests that it accepted."""

from typing import override

import aiohttp
from aiohttp import web

from . import server
from .chat import ChatRequest


class PassThrough(server.RecordingServer):
    """`upstream` is an Ollama address, or an OpenAI base URL with its `/v1`."""

    def __init__(self, upstream: str, api_key: str | None = None) -> None:
        super().__init__(
            [
                web.get(server.OPENAI_MODELS, self._relay),
                web.get(server.OLLAMA_MODELS, self._relay),
                web.post(server.OPENAI_CHAT, self._relay),
                web.post(server.OLLAMA_CHAT, self._relay),
            ]
        )
        self._upstream = upstream.rstrip("/")
        self._session = aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {api_key}"} if api_key else None
        )

    @override
    async def __aexit__(self, *_: object) -> None:
        await super().__aexit__()
        await self._session.close()

    async def models(self, *, ollama: bool) -> list[str]:
        """Return the names of the models that the server has."""
        url = self._url_of(server.OLLAMA_MODELS if ollama else server.OPENAI_MODELS)
        async with self._session.get(url, raise_for_status=True) as response:
            listing = await response.json()
        key, name = ("models", "model") if ollama else ("data", "id")
        return [model[name] for model in listing.get(key) or ()]

    def _url_of(self, path: str) -> str:
        return self._upstream + path.removeprefix("/v1")

    async def _relay(self, http: web.Request) -> web.Response:
        body = await http.json() if http.method == "POST" else None
        try:
            async with self._session.request(
                http.method, self._url_of(http.path), json=body
            ) as response:
                content = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            problem = {"message": f"No answer from {self._upstream}: {error}"}
            return web.json_response({"error": problem}, status=502)
        if body is not None and response.ok:
            self.requests.append(ChatRequest(body))
        return web.Response(
            body=content, status=response.status, content_type=response.content_type
        )
