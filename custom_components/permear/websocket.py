"""The panel's way in: any operation, approvals, and word of changes."""

from dataclasses import replace
import logging
from typing import Any

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_connect
import probatio

from .const import DOMAIN, SIGNAL_JOURNAL, SIGNAL_MONITORS, SIGNAL_UPDATED
from .errors import PermearError, RefusedError
from .operations import BY_NAME
from .runtime.parts import Runtime, async_get_runtime

_LOGGER = logging.getLogger(__name__)
_VIA = "panel"
_QUIET_SECONDS = 0.5


@callback
def async_setup_websocket(hass: HomeAssistant) -> None:
    """Register the commands."""
    for command in (_call, _decide, _subscribe):
        websocket_api.async_register_command(hass, command)


async def _async_runtime(hass: HomeAssistant) -> Runtime:
    """Return the running PERMEAR, after any reload that is under way."""
    for entry in hass.config_entries.async_entries(DOMAIN):
        async with entry.setup_lock:
            pass
    return async_get_runtime(hass)


@websocket_api.websocket_command(
    {
        probatio.Required("type"): "permear/call",
        probatio.Required("operation"): probatio.In(BY_NAME),
        probatio.Optional("fields", default={}): dict,
        probatio.Optional("language"): str,
        probatio.Optional("shared", default=False): bool,
    }
)
@websocket_api.async_response
async def _call(
    hass: HomeAssistant, connection: websocket_api.ActiveConnection, msg: dict[str, Any]
) -> None:
    runtime = await _async_runtime(hass)
    caller = await runtime.household.async_service_caller(connection.context(msg), _VIA)
    caller = replace(
        caller,
        language=msg.get("language"),
        is_private=caller.is_private and not msg["shared"],
    )
    try:
        response = await BY_NAME[msg["operation"]].async_run(
            runtime, caller, msg["fields"]
        )
    except PermearError as err:
        # Not raised: Home Assistant would log it, and it may name a private memory.
        connection.send_error(
            msg["id"],
            str(err.translation_key),
            runtime.translations(caller.language).error(err),
        )
    else:
        connection.send_result(msg["id"], response)


@websocket_api.require_admin
@websocket_api.websocket_command(
    {
        probatio.Required("type"): "permear/decide",
        probatio.Required("approval_id"): probatio.Coerce(str),
        probatio.Required("approve"): bool,
    }
)
@websocket_api.async_response
async def _decide(
    hass: HomeAssistant, connection: websocket_api.ActiveConnection, msg: dict[str, Any]
) -> None:
    runtime = await _async_runtime(hass)
    caller = await runtime.household.async_service_caller(connection.context(msg))
    if not caller.is_admin:  # An admin account that is marked as shared.
        raise RefusedError("approver_not_admin")
    failure = await runtime.approvals.async_decide(
        msg["approval_id"], approve=msg["approve"]
    )
    connection.send_result(msg["id"], {"failure": failure})


@websocket_api.websocket_command({probatio.Required("type"): "permear/subscribe"})
@callback
def _subscribe(
    hass: HomeAssistant, connection: websocket_api.ActiveConnection, msg: dict[str, Any]
) -> None:
    """Say only that something changed. The panel then asks for what its user may see."""
    tell = Debouncer(
        hass,
        _LOGGER,
        cooldown=_QUIET_SECONDS,
        immediate=False,
        function=callback(lambda: connection.send_event(msg["id"], {})),
    )
    stops = [
        async_dispatcher_connect(hass, signal, tell.async_schedule_call)
        for signal in (SIGNAL_UPDATED, SIGNAL_JOURNAL, SIGNAL_MONITORS)
    ]

    @callback
    def stop() -> None:
        for undo in (*stops, tell.async_shutdown):
            undo()

    connection.subscriptions[msg["id"]] = stop
    connection.send_result(msg["id"])
