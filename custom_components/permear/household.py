"""Who is asking, what they may do, and who can hear the answer."""

from collections.abc import Collection
from dataclasses import dataclass

from homeassistant.auth.models import User
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    llm,
)

VIA_ACTION = "action"


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    """The rights and the audience behind one request."""

    context: Context
    via: str
    """The integration that carried the request, or `action`."""
    user: User | None = None
    """None for a guest, and for the house's own automations."""
    is_admin: bool = False
    is_private: bool = False
    """True when nobody but `user` sees the answer."""
    device_id: str | None = None
    language: str | None = None

    @property
    def user_id(self) -> str | None:
        """Return the id of the user who is asking."""
        return self.user.id if self.user else None

    @property
    def reader(self) -> str | None:
        """Return the user whose private data this request may reach."""
        return self.user_id if self.is_private else None


class Household:
    """Knows the people of the home."""

    def __init__(self, hass: HomeAssistant, shared_accounts: Collection[str]) -> None:
        self._hass = hass
        self._shared_accounts = shared_accounts

    async def async_service_caller(self, context: Context) -> Caller:
        """Identify the caller of an action."""
        if context.user_id is None:
            return Caller(context=context, via=VIA_ACTION, is_admin=True)
        user = await self._hass.auth.async_get_user(context.user_id)
        if user is None or not user.is_active or user.id in self._shared_accounts:
            return Caller(context=context, via=VIA_ACTION)
        return Caller(
            context=context,
            via=VIA_ACTION,
            user=user,
            is_admin=user.is_admin,
            is_private=not user.system_generated,
        )

    async def async_tool_caller(self, llm_context: llm.LLMContext) -> Caller:
        """Identify the person behind a model's request."""
        context = llm_context.context or Context()
        user = await self._hass.auth.async_get_user(context.user_id or "")
        # A satellite speaks aloud, whoever's context started the conversation.
        if not self._is_personal(user) or self._is_satellite(llm_context.device_id):
            user = None
        return Caller(
            context=context,
            via=llm_context.platform,
            user=user,
            is_admin=user is not None and user.is_admin,
            is_private=user is not None,
            device_id=llm_context.device_id,
            language=llm_context.language,
        )

    async def async_only_resident(self) -> User | None:
        """Return the user of a home that has just one person."""
        users = [
            u for u in await self._hass.auth.async_get_users() if self._is_personal(u)
        ]
        if len(users) != 1 or self._shared_accounts:
            return None
        persons = self._hass.states.async_all("person")
        others = [p for p in persons if p.attributes.get("user_id") != users[0].id]
        return None if others else users[0]

    def room_of(self, caller: Caller) -> str | None:
        """Return the name of the area that the caller's device is in."""
        device = dr.async_get(self._hass).async_get(caller.device_id or "")
        area_id = device and dr.async_get_effective_area_id(self._hass, device)
        area = ar.async_get(self._hass).async_get_area(area_id or "")
        return area.name if area else None

    async def async_user_ids(self) -> set[str]:
        """Return the id of every account."""
        return {user.id for user in await self._hass.auth.async_get_users()}

    def _is_personal(self, user: User | None) -> bool:
        return (
            user is not None
            and user.is_active
            and not user.system_generated
            and user.id not in self._shared_accounts
        )

    def _is_satellite(self, device_id: str | None) -> bool:
        if device_id is None:
            return False
        entities = er.async_entries_for_device(er.async_get(self._hass), device_id)
        return any(entity.domain == "assist_satellite" for entity in entities)
