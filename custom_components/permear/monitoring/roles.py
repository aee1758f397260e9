"""Each entity's role: the one that somebody chose, or else the one that was worked out."""

from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Event, HomeAssistant, State, callback
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
)

from ..errors import RefusedError
from ..house.roles import (
    OFF_AT_THE_WALL,
    SAFETY_ROLES,
    Cast,
    Reason,
    Role,
    Usual,
    guess_role,
    role_called,
    roles_for,
)
from .baseline import Baseline
from .monitors import Monitors

_DANGERS = frozenset({"smoke", "gas", "carbon_monoxide"})


class Roles:
    """The roles. A guess holds until the entity's name, its past days or a registry changes."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        monitors: Monitors,
        baseline: Baseline,
    ) -> None:
        self._hass = hass
        self._monitors = monitors
        self._baseline = baseline
        self._guessed: dict[str, tuple[object, Usual, Cast]] = {}
        for kind in (
            ar.EVENT_AREA_REGISTRY_UPDATED,
            dr.EVENT_DEVICE_REGISTRY_UPDATED,
            er.EVENT_ENTITY_REGISTRY_UPDATED,
        ):
            entry.async_on_unload(hass.bus.async_listen(str(kind), self._async_forget))

    def of(self, state: State) -> Role:
        """Return an entity's role."""
        return self.with_reason(state)[0]

    def with_reason(self, state: State) -> Cast:
        """Return an entity's role, and why it has it."""
        entity_id, attributes = state.entity_id, state.attributes
        chosen = self._monitors.chosen_roles.get(entity_id)
        if chosen and chosen in roles_for(state):
            return chosen, Reason.CHOSEN
        usual, looks = (
            self._baseline.of(entity_id),
            (state.name, attributes.get("device_class")),
        )
        known = self._guessed.get(entity_id)
        if not (known and known[0] == looks and known[1] is usual):
            known = self._guessed[entity_id] = (
                looks,
                usual,
                guess_role(self._hass, state, usual),
            )
        return known[2]

    async def async_choose(
        self, state: State, said: str, *, is_admin: bool
    ) -> dict[str, Any]:
        """Correct an entity's role, and return its entry. Only an admin takes a safety role away."""
        role, possible, current = role_called(said), roles_for(state), self.of(state)
        if role is None or role not in possible:
            raise RefusedError(
                "role_unknown", name=state.name, roles=", ".join(possible)
            )
        if current in SAFETY_ROLES and role is not current and not is_admin:
            raise RefusedError("role_needs_admin", name=state.name)
        return await self._monitors.async_set_role(state, role)

    def is_safety_sensor(self, state: State | None) -> bool:
        """Tell whether an entity detects smoke, gas, carbon monoxide or a leak."""
        if state is None or state.domain != "binary_sensor":
            return False
        kind = state.attributes.get("device_class")
        return kind in _DANGERS or (kind == "moisture" and self.of(state) is Role.LEAK)

    def is_off_at_wall(self, entity_ids: list[str]) -> bool:
        """Tell whether a device is one that vanishes whenever it is switched off."""
        chosen = {
            self._monitors.chosen_roles.get(entity_id) for entity_id in entity_ids
        }
        return Role.OFF_AT_WALL in chosen or (
            Role.ALWAYS_POWERED not in chosen
            and any(entity_id.startswith(OFF_AT_THE_WALL) for entity_id in entity_ids)
        )

    @callback
    def _async_forget(self, _: Event[Any]) -> None:
        self._guessed.clear()
