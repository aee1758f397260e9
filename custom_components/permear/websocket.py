"""The websocket commands."""

from typing import Any

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant, callback
import probatio

from .errors import RefusedError
from .runtime import async_get_runtime


@callback
def async_setup_websocket(hass: HomeAssistant) -> None:
    """Register the commands."""
    websocket_api.async_register_command(hass, _decide)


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
    runtime = async_get_runtime(hass)
    caller = await runtime.household.async_service_caller(connection.context(msg))
    if not caller.is_admin:  # An admin account that is marked as shared.
        raise RefusedError("approver_not_admin")
    failure = await runtime.approvals.async_decide(
        msg["approval_id"], approve=msg["approve"]
    )
    connection.send_result(msg["id"], {"failure": failure})
