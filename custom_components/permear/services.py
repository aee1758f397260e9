"""Every operation as an action."""

from functools import partial

from homeassistant.core import (
    HomeAssistant,
    ServiceCall,
    ServiceResponse,
    SupportsResponse,
    callback,
)

from .const import DOMAIN
from .errors import PermearError
from .operations import OPERATIONS, Operation
from .runtime.parts import async_get_runtime


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    """Register the actions. They have no schema here: operations check their own."""
    for operation in (op for op in OPERATIONS if op.is_action):
        hass.services.async_register(
            DOMAIN,
            operation.name,
            partial(_async_handle, operation),
            supports_response=SupportsResponse.ONLY
            if operation.annotations.read_only
            else SupportsResponse.OPTIONAL,
        )


async def _async_handle(operation: Operation, call: ServiceCall) -> ServiceResponse:
    runtime = async_get_runtime(call.hass)
    caller = await runtime.household.async_service_caller(call.context)
    try:
        return await operation.async_run(runtime, caller, call.data)
    except PermearError as err:
        # The frontend translates the message, but not what is filled into it.
        phrase, values = (
            runtime.translations().phrase,
            err.translation_placeholders or {},
        )
        err.translation_placeholders = {k: phrase(v) for k, v in values.items()}
        raise
