"""Calls an action without the event that the recorder would keep."""

from typing import Any

from homeassistant.core import HomeAssistant, ServiceCall
from homeassistant.exceptions import ServiceNotFound


async def async_call_unrecorded(
    hass: HomeAssistant,
    domain: str,
    name: str,
    data: dict[str, Any],
    *,
    return_response: bool = False,
) -> Any:
    """Send a message through an action, and wait for it.

    `async_call` fires `call_service` with the text, which would put private reminders
    into the database and its backups, beyond the reach of erasing.
    """
    if (action := hass.services.async_services_for_domain(domain).get(name)) is None:
        raise ServiceNotFound(domain, name)
    fields = action.schema(data) if action.schema else data
    call = ServiceCall(hass, domain, name, fields, return_response=return_response)
    running = hass.async_run_hass_job(action.job, call, background=True)
    return await running if running else None
