"""The ways in. Each calls an operation, fails if that fails, and returns the seconds it took."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import count
import time

from aiohttp.test_utils import TestClient, TestServer
from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import Event, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from tests.helpers.bot_api import ANN, BotApi, install_in_hass
from tests.helpers.home import Home

from .cases import Fields

type Way = Callable[[str, Fields], Awaitable[float]]


def service(home: Home) -> Way:
    """Call actions as an admin."""

    async def call(operation: str, fields: Fields) -> float:
        start = time.perf_counter()
        await home.call(operation, home.ann, **fields)
        return time.perf_counter() - start

    return call


def tool(home: Home) -> Way:
    """Time a whole turn in a new conversation: the prompt, and one tool call."""

    async def call(operation: str, fields: Fields) -> float:
        start = time.perf_counter()
        result = await home.tool(operation, user=home.ann, **fields)
        if result.error:
            raise RuntimeError(result.data)
        return time.perf_counter() - start

    return call


def sentence(home: Home) -> Way:
    """Say something to Assist, which PERMEAR has to answer with no model."""

    async def call(text: str, _: Fields) -> float:
        start = time.perf_counter()
        if await home.hear(text, home.ann) is None:
            raise RuntimeError(f"Not understood: {text}")
        return time.perf_counter() - start

    return call


@asynccontextmanager
async def websocket(home: Home) -> AsyncIterator[Way]:
    """Call through a real socket on loopback, as the panel does."""
    hass, ids = home.hass, count(1)
    await async_setup_component(hass, "websocket_api", {})
    refresh = await hass.auth.async_create_refresh_token(home.ann, "http://127.0.0.1/")
    async with (
        TestClient(TestServer(hass.http.app)) as client,
        client.ws_connect("/api/websocket") as socket,
    ):
        await socket.receive_json()
        await socket.send_json(
            {
                "type": "auth",
                "access_token": hass.auth.async_create_access_token(refresh),
            }
        )
        await socket.receive_json()

        async def call(operation: str, fields: Fields) -> float:
            start = time.perf_counter()
            await socket.send_json(
                {
                    "id": next(ids),
                    "type": "permear/call",
                    "operation": operation,
                    "fields": fields,
                }
            )
            if not (reply := await socket.receive_json())["success"]:
                raise RuntimeError(reply)
            return time.perf_counter() - start

        yield call


@asynccontextmanager
async def telegram(home: Home) -> AsyncIterator[Way]:
    """Time from the bot's event until PERMEAR hands it the answer. A command has no fields."""
    times: asyncio.Queue[float] = asyncio.Queue()

    @callback
    def note(event: Event) -> None:
        if (
            event.event_type != EVENT_CALL_SERVICE
            or event.data["service"] == "send_message"
        ):
            times.put_nowait(time.perf_counter())

    # Before PERMEAR's own listeners, which start work at once.
    for kind in ("telegram_text", "telegram_command", EVENT_CALL_SERVICE):
        home.hass.bus.async_listen(kind, note)
    async with BotApi() as api, install_in_hass(home.hass, bot := api.add_bot(), ANN):
        # While the bot's event entity shows a chat to every user, the chat is not private.
        for entity_id in home.hass.states.async_entity_ids("event"):
            er.async_get(home.hass).async_update_entity(
                entity_id, disabled_by=er.RegistryEntryDisabler.USER
            )
        home.add_member(home.ann, telegram_id=ANN.id)
        await home.restart(
            telegram_chats=[str(ANN.id)], conversation_agent=home.agent.entity_id
        )

        async def call(operation: str, fields: Fields) -> float:
            await home.settle()
            while not times.empty():
                times.get_nowait()
            is_text = operation.startswith("/") or " " in operation
            home.agent.calls = [] if is_text else [(operation, fields)]
            bot.say(ANN, ANN, operation if is_text else "Hello")
            start, end = await times.get(), await times.get()
            await asyncio.sleep(0.03)  # For the send itself, which is Telegram's time.
            if not is_text and any(
                result.error for result in home.agent.turns[-1].results
            ):
                raise RuntimeError(home.agent.turns[-1].results)
            return end - start

        yield call
