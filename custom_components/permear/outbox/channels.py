"""The ways that Home Assistant itself has of reaching people."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from homeassistant.components import persistent_notification
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant

from ..const import DOMAIN, NAME
from ..errors import PermearError
from ..util.text import as_markdown
from ..util.translations import Words
from .message import Message

type Channel = Callable[[str, str, Message, Words], Awaitable[None]]
"""Sends text to an address, or raises. The message is there for its buttons."""

NOTIFICATION_CHANNEL = "notification"
NOTIFICATION = f"{NOTIFICATION_CHANNEL}:"
BUTTON_PREFIX = "PERMEAR"
_MOST_ACTIONS = 3


def built_in_channels(hass: HomeAssistant) -> dict[str, Channel]:
    """Return the channels by the name that routes use."""
    return {
        "notify": partial(_async_notify, hass),
        "satellite": partial(_async_announce, hass),
        NOTIFICATION_CHANNEL: partial(_async_show, hass),
    }


async def _async_notify(
    hass: HomeAssistant, target: str, text: str, message: Message, words: Words
) -> None:
    name = target.removeprefix("notify.")
    data: dict[str, Any] = {"title": NAME, "message": text}
    if not hass.services.has_service("notify", name):
        _check_available(hass, target)
        name, data["entity_id"] = "send_message", target
    elif name == "persistent_notification":
        data["message"] = as_markdown(text)
    elif name.startswith("mobile_app_"):
        extra = data["data"] = {}
        if message.buttons:
            extra["actions"] = _actions(message, words)
    await hass.services.async_call("notify", name, data, blocking=True)


def _actions(message: Message, words: Words) -> list[dict[str, Any]]:
    """Return what fits on a phone: each alert's first button, or a way to the others."""
    rows = message.button_rows
    buttons = rows[0] if len(rows) == 1 else [row[0] for row in rows]
    actions: list[dict[str, Any]] = [
        {
            "action": f"{BUTTON_PREFIX} {message.id} {button.key}",
            "title": button.label(words),
            "authenticationRequired": button.verb == "approve",
        }
        for button in buttons
    ]
    if len(actions) > _MOST_ACTIONS:
        title, uri = words("button_all_alerts"), f"/{DOMAIN}/monitoring"
        actions[_MOST_ACTIONS - 1 :] = [{"action": "URI", "title": title, "uri": uri}]
    return actions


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


async def _async_show(
    hass: HomeAssistant, _address: str, text: str, message: Message, _words: Words
) -> None:
    persistent_notification.async_create(
        hass, as_markdown(text), NAME, f"{DOMAIN}_{message.id}"
    )


def _check_available(hass: HomeAssistant, entity_id: str) -> None:
    """Raise where Home Assistant would skip an entity without a word."""
    state = hass.states.get(entity_id)
    if state is None or state.state == STATE_UNAVAILABLE:
        raise PermearError("target_unavailable", name=entity_id)
