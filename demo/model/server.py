"""What the stand-in and the pass-through have in common."""

from typing import Self

from aiohttp import web

from demo.config_folder import HOST

from .chat import ChatRequest

OPENAI_CHAT = "/v1/chat/completions"
OPENAI_MODELS = "/v1/models"
OLLAMA_CHAT = "/api/chat"
OLLAMA_MODELS = "/api/tags"

_LARGEST_REQUEST = 64 * 1024 * 1024


class RecordingServer:
    """Serves on a free loopback port for the length of an `async with`."""

    def __init__(self, routes: list[web.RouteDef]) -> None:
        self.requests: list[ChatRequest] = []
        app = web.Application(client_max_size=_LARGEST_REQUEST)
        app.add_routes(routes)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    @property
    def url(self) -> str:
        """The server's address, with no path."""
        return f"http://{HOST}:{self._runner.addresses[0][1]}"

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
