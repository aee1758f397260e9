"""The ways that Home Assistant itself has of reaching people."""

from collections.abc import Awaitable, Callable
from functools import partial

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant

from ..const import NAME
from ..errors import PermearError
from ..util.actions import async_call_unrecorded
from ..util.text import as_markdown
from ..util.translations import Words
from .message import Message
from .phones import ACTION_PREFIX, async_push

type Channel = Callable[[str, str, Message, Words], Awaitable[None]]
"""Sends text to an address, or raises. The message is there for its buttons."""

NOTIFICATION = "notification:"
SATELLITE = "satellite:"


def built_in_channels(hass: HomeAssistant) -> dict[str, Channel]:
    """Return the channels by the name that routes use."""
    return {
        "notify": partial(_async_notify, hass),
        "satellite": partial(_async_announce, hass),
        "notification": _async_leave_to_sidebar,
    }


async def _async_notify(
    hass: HomeAssistant, target: str, text: str, message: Message, words: Words
) -> None:
    name = target.removeprefix("notify.")
    data = {"title": NAME, "message": text}
    if not hass.services.has_service("notify", name):
        _check_available(hass, target)
        name, data["entity_id"] = "send_message", target
    elif target.startswith(ACTION_PREFIX):
        await async_push(hass, target, text, message, words)
        return
    elif name == "persistent_notification":
        data["message"] = as_markdown(text)
    await async_call_unrecorded(hass, "notify", name, data)


async def _async_announce(
    hass: HomeAssistant, satellite: str, text: str, *_: object
) -> None:
    _check_available(hass, satellite)
    await hass.services.async_call(
        "assist_satellite",
        "announce",
        {"entity_id": satellite, "message": text},
        blocking=True,
    )


async def _async_leave_to_sidebar(*_: object) -> None:
    """Take a message, which `Sidebar` then shows for as long as nobody dismisses it."""


def _check_available(hass: HomeAssistant, entity_id: str) -> None:
    """Raise where Home Assistant would skip an entity without a word."""
    state = hass.states.get(entity_id)
    if state is None or state.state == STATE_UNAVAILABLE:
        raise PermearError("target_unavailable", name=entity_id)
