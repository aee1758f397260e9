"""The companion app: whose phones there are, and sending them a push."""

from contextvars import ContextVar
import logging
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify

from ..const import DOMAIN, NAME
from ..errors import PermearError
from ..util.actions import async_call_unrecorded
from ..util.translations import Words
from .message import Message, Urgency

BUTTON_PREFIX = "PERMEAR"
ACTION_PREFIX = "notify.mobile_app_"

_MOST_ACTIONS = 3
_PUSH_LOGGER = logging.getLogger("homeassistant.components.mobile_app.notify")
_FAILURES: ContextVar[list[str] | None] = ContextVar("permear_push", default=None)
# iOS reads `push`, and Android the rest. Each ignores the other's.
_AT_ONCE = {"priority": "high", "push": {"interruption-level": "time-sensitive"}}
_LOUDNESS: dict[Urgency, dict[str, Any]] = {
    Urgency.CRITICAL: {
        "ttl": 0,
        "priority": "high",
        "channel": "alarm_stream",
        "push": {
            "interruption-level": "critical",
            "sound": {"name": "default", "critical": 1, "volume": 1.0},
        },
    },
    Urgency.AFTERMATH: _AT_ONCE,
    Urgency.ASKED: _AT_ONCE,
    Urgency.URGENT: _AT_ONCE,
}


def as_action(hass: HomeAssistant, target: str) -> str:
    """Return a phone's action for its notify entity, which can carry no buttons."""
    entity = er.async_get(hass).async_get(target)
    actions = (
        _actions_of_apps(hass) if entity and entity.platform == "mobile_app" else {}
    )
    action = actions.get(entity.config_entry_id or "") if entity else None
    return action if action and list(actions.values()).count(action) == 1 else target


def phones_of(hass: HomeAssistant, user_id: str) -> dict[str, str]:
    """Return a user's apps' actions by config entry, the one heard from last first."""
    actions = _actions_of_apps(hass)
    apps = hass.config_entries.async_entries("mobile_app", include_disabled=False)
    # Two phones with one name share one action, which may ring either of them.
    others = {actions.get(a.entry_id) for a in apps if a.data.get("user_id") != user_id}
    own = [
        a for a in apps if a.entry_id in actions and actions[a.entry_id] not in others
    ]
    if len(own) > 1:
        own.sort(key=lambda app: -_last_heard(hass, app))
    return {app.entry_id: actions[app.entry_id] for app in own}


async def async_push(
    hass: HomeAssistant, action: str, text: str, message: Message, words: Words
) -> None:
    """Send a push, or raise. Core's action only logs that the push server failed."""
    data = {"tag": message.tag, **_LOUDNESS.get(message.urgency, {})}
    if message.buttons:
        data["actions"] = _buttons(message, words)
    failures: list[str] = []

    def note(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING and _FAILURES.get() is failures:
            failures.append(record.getMessage())
        return True

    # The user's log settings must not hide a failure. Core's `setLevel` would obey them.
    if not _PUSH_LOGGER.isEnabledFor(logging.WARNING):
        logging.Logger.setLevel(_PUSH_LOGGER, logging.WARNING)
    _PUSH_LOGGER.filters.insert(0, note)
    try:
        with _FAILURES.set(failures):
            await _async_call(
                hass, action, {"title": NAME, "message": text, "data": data}
            )
    finally:
        _PUSH_LOGGER.removeFilter(note)
    if failures:
        raise PermearError("push_failed")


async def async_clear(hass: HomeAssistant, action: str, tag: str) -> None:
    """Take a notification off a phone."""
    await _async_call(
        hass, action, {"message": "clear_notification", "data": {"tag": tag}}
    )


async def _async_call(hass: HomeAssistant, action: str, data: dict[str, Any]) -> None:
    name = action.removeprefix("notify.")
    await async_call_unrecorded(hass, "notify", name, data)


def _actions_of_apps(hass: HomeAssistant) -> dict[str, str]:
    apps = hass.config_entries.async_entries("mobile_app", include_disabled=False)
    return {
        app.entry_id: f"notify.{name}"
        for app in apps
        if hass.services.has_service(
            "notify", name := slugify(f"mobile_app_{app.data.get('device_name')}")
        )
    }


def _last_heard(hass: HomeAssistant, app: ConfigEntry) -> float:
    entities = er.async_entries_for_config_entry(er.async_get(hass), app.entry_id)
    states = (hass.states.get(e.entity_id) for e in entities if e.domain != "notify")
    return max((state.last_reported_timestamp for state in states if state), default=0)


def _buttons(message: Message, words: Words) -> list[dict[str, Any]]:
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
