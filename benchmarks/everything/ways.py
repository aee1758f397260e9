"""The ways in. Each calls an operation, fails if that fails, and returns the seconds it took."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
import time
from typing import Any
from unittest.mock import patch

from aiohttp.test_utils import TestClient, TestServer
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.permear.telegram.bot import Bots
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
    heard: list[float] = []
    answered: asyncio.Queue[float] = asyncio.Queue()
    send = Bots.async_send

    async def note_and_send(*args: Any, **kwargs: Any) -> Any:
        answered.put_nowait(time.time())
        return await send(*args, **kwargs)

    for kind in ("telegram_text", "telegram_command"):
        home.hass.bus.async_listen(
            kind, callback(lambda event: heard.append(event.time_fired_timestamp))
        )
    async with AsyncExitStack() as stack:
        stack.enter_context(patch.object(Bots, "async_send", note_and_send))
        bot = (await stack.enter_async_context(BotApi())).add_bot()
        await stack.enter_async_context(install_in_hass(home.hass, bot, ANN))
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
            while not answered.empty():
                answered.get_nowait()
            is_text = operation.startswith("/") or " " in operation
            home.agent.calls = [] if is_text else [(operation, fields)]
            bot.say(ANN, ANN, operation if is_text else "Hello")
            end = await asyncio.wait_for(answered.get(), 30)
            await asyncio.sleep(0.03)  # For the send itself, which is Telegram's time.
            if not is_text and any(
                result.error for result in home.agent.turns[-1].results
            ):
                raise RuntimeError(home.agent.turns[-1].results)
            return end - heard[-1]

        yield call
