"""Runs a plan, and says what really happened."""

import asyncio
from copy import deepcopy
from dataclasses import dataclass
import logging
from typing import Any

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import Context, HomeAssistant, SupportsResponse
from homeassistant.exceptions import HomeAssistantError
import probatio

from ..const import EVENT_ACTION
from ..errors import PermearError
from ..util.text import safe_reason
from .plan import Call, Plan

_LOGGER = logging.getLogger(__name__)
_PATIENCE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Result:
    """The actions' response data, and the entities that could not be reached."""

    response: dict[str, Any]
    unavailable: list[str]


class Runner:
    """The executor of plans. It calls actions in the asker's name, marked as PERMEAR's doing."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.last_action: str | None = None
        self._hass = hass

    def unavailable(self, plan: Plan) -> list[str]:
        """Return the targets that Home Assistant would skip without a word."""
        targets = (entity_id for call in plan.calls for entity_id in call.entity_ids)
        states = self._hass.states
        return [
            i
            for i in targets
            if not (s := states.get(i)) or s.state == STATE_UNAVAILABLE
        ]

    async def async_run(self, plan: Plan, asked_in: Context) -> Result:
        """Run every call, or raise an error that says why not."""
        unavailable = self.unavailable(plan)
        if unavailable and len(unavailable) == sum(
            len(c.entity_ids) for c in plan.calls
        ):
            names = ", ".join(map(self._name, unavailable))
            raise PermearError("target_unavailable", name=names)
        context = Context(user_id=asked_in.user_id, parent_id=asked_in.id)
        response: dict[str, Any] = {}
        for call in plan.calls:
            self.last_action = call.action
            self._hass.bus.async_fire(
                EVENT_ACTION, {"action": call.action}, context=context
            )
            response |= await self._async_call(call, context) or {}
        return Result(response, unavailable)

    def _name(self, entity_id: str) -> str:
        state = self._hass.states.get(entity_id)
        return str((state and state.attributes.get("friendly_name")) or entity_id)

    async def _async_call(self, call: Call, context: Context) -> dict[str, Any] | None:
        domain, _, name = call.action.partition(".")
        services = self._hass.services
        running = self._hass.async_create_background_task(
            services.async_call(
                domain,
                name,
                deepcopy(call.data),
                blocking=True,
                context=context,
                target={"entity_id": call.entity_ids} if call.entity_ids else None,
                return_response=services.supports_response(domain, name)
                is not SupportsResponse.NONE,
            ),
            call.action,
        )
        try:
            # Shielded: giving up on waiting must not stop a long script half-way.
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await asyncio.shield(running)
        except Exception as err:
            if not running.done():
                raise PermearError("action_slow") from err
            if not isinstance(err, HomeAssistantError | probatio.Invalid):
                _LOGGER.exception("Unexpected error in %s", call.action)
            reason = call.without_secrets(safe_reason(err, 300))
            raise PermearError("action_failed", reason=reason) from err
