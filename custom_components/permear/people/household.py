"""The people of the home: who is asking, what they may do, and who can hear."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
import re
from typing import Any

from homeassistant.auth.models import User
from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import (
    CALLBACK_TYPE,
    Context,
    Event,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    llm,
)
from homeassistant.helpers.http import current_request
from homeassistant.helpers.target import (
    TargetSelection,
    async_extract_referenced_entity_ids,
)

from ..const import (
    CONF_FORMER_IDS,
    CONF_LANGUAGE,
    CONF_NOTIFY,
    CONF_PERSON,
    CONF_PROFILE,
    CONF_SHARED_ACCOUNTS,
    CONF_TELEGRAM_ID,
)
from ..errors import RefusedError
from ..util.text import name_key
from .callers import VIA_ACTION, Caller, Owner

PERSONAL = "_personal"
"""Marks a profile in users.json that a member has claimed."""

_MCP_PATHS = ("/api/mcp", "/mcp_server/")
_PERSONAL_KEY = re.compile(r"_.*|[0-9a-f]{32}|person\.\w+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """Someone who lives here: an account, a person, or both."""

    key: str
    """The user id, or the person's entity id for someone with no account."""
    name: str
    user: User | None = None
    person: str | None = None
    notify: str | None = None
    language: str | None = None
    telegram_id: int | None = None
    profile: str | None = None
    """The key in users.json that this member has claimed."""
    former_ids: tuple[str, ...] = ()
    """What their person entity was called before."""

    @property
    def keys(self) -> set[str]:
        """Return every key that data made for them may hold."""
        return {self.key, self.person or self.key, *self.former_ids}

    @property
    def is_admin(self) -> bool:
        """Tell whether they have an admin's account."""
        return self.user is not None and self.user.is_admin


def member_with(members: list[Member], key: str | None) -> Member | None:
    """Return the member that has a key now, or else had it before."""
    alike = [member for member in members if key in member.keys]
    return min(alike, key=lambda member: key in member.former_ids, default=None)


class Household:
    """The home's members, read afresh each time from accounts, persons and subentries."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._speaking: dict[str, Caller] = {}
        self._shared_accounts = entry.options.get(CONF_SHARED_ACCOUNTS, ())

    async def async_service_caller(
        self, context: Context, via: str = VIA_ACTION
    ) -> Caller:
        """Identify the caller of an action or of the panel."""
        if context.user_id is None:
            return Caller(context=context, via=via, is_admin=True)
        if via == VIA_ACTION and (model := await self._async_model_behind(context)):
            return replace(model, context=context)
        user = await self._hass.auth.async_get_user(context.user_id)
        if user is None or not user.is_active or user.id in self._shared_accounts:
            return Caller(context=context, via=via, account=user)
        return Caller(
            context=context,
            via=via,
            user=user,
            account=user,
            is_admin=user.is_admin,
            is_private=not user.system_generated,
            had_company=await self.async_only_resident() is None,
        )

    async def async_entity_caller(self, context: Context | None) -> Caller:
        """Identify who uses one of PERMEAR's entities. Whoever leaves no trace is a guest."""
        if (log := current_chat_log.get()) and log.llm_api:
            return await self.async_tool_caller(log.llm_api.llm_context)
        if context is None:
            return Caller(context=Context(), via=VIA_ACTION)
        return await self.async_service_caller(context)

    async def async_tool_caller(self, llm_context: llm.LLMContext) -> Caller:
        """Identify the person behind a model's request."""
        context = llm_context.context or Context()
        if speaker := self._speaking.get(context.id):
            return speaker
        user = account = await self._hass.auth.async_get_user(context.user_id or "")
        # A satellite speaks aloud, whoever's context started the conversation.
        if not self._is_personal(user) or self.satellite_of(llm_context.device_id):
            user = None
        # Nobody knows who reads what an MCP client or an AI task is told.
        is_conversation = (
            current_chat_log.get() is not None and llm_context.assistant != "ai_task"
        )
        return Caller(
            context=context,
            via=llm_context.platform,
            user=user,
            account=account if account and not account.system_generated else None,
            is_admin=user is not None and user.is_admin,
            is_private=user is not None and is_conversation,
            had_company=await self.async_only_resident() is None,
            is_model=True,
            device_id=llm_context.device_id,
            language=llm_context.language,
        )

    async def _async_model_behind(self, context: Context) -> Caller | None:
        """Identify a model that calls one of the actions through another API's tools."""
        log, request = current_chat_log.get(), current_request.get()
        if log and log.llm_api:
            asked = log.llm_api.llm_context
            if asked.context and asked.context.user_id == context.user_id:
                return await self.async_tool_caller(asked)
        if request and request.path.startswith(_MCP_PATHS):
            return await self.async_tool_caller(
                llm.LLMContext("mcp_server", context, None, "conversation", None)
            )
        return None

    async def async_chat_caller(
        self, telegram_id: int, route: str, *, is_alone: bool
    ) -> Caller:
        """Identify the sender of a Telegram message. One who is not linked is a guest."""
        member = next(
            (m for m in await self.async_members() if m.telegram_id == telegram_id),
            None,
        )
        user = member.user if member else None
        return Caller(
            context=Context(user_id=user.id if user else None),
            via="telegram",
            user=user,
            account=user,
            is_admin=user is not None and user.is_admin,
            is_private=user is not None and is_alone,
            had_company=await self.async_only_resident() is None,
            language=member.language if member else None,
            route=route,
            person=member.person if member else None,
        )

    @contextmanager
    def speaking(self, caller: Caller) -> Iterator[None]:
        """Have an agent's tool calls count as this caller's, whose audience it cannot know."""
        self._speaking[caller.context.id] = caller
        try:
            yield
        finally:
            del self._speaking[caller.context.id]

    async def async_caller_again(self, asker: Owner) -> Caller:
        """Return who asked for something, with the rights that they have now."""
        account = await self._hass.auth.async_get_user(asker.account_id or "")
        if asker.account_id and not (account and account.is_active):
            raise RefusedError("asker_gone")
        user = (
            account
            if asker.user_id and asker.user_id not in self._shared_accounts
            else None
        )
        return Caller(
            context=Context(user_id=asker.account_id),
            via=VIA_ACTION,
            user=user,
            account=account,
            is_admin=asker.is_admin
            and (account is None or bool(user and user.is_admin)),
        )

    async def async_members(self) -> list[Member]:
        """Return everyone who lives here."""
        users = {
            u.id: u
            for u in await self._hass.auth.async_get_users()
            if self._is_personal(u)
        }
        members = [
            self._member(person, users.pop(person.attributes.get("user_id", ""), None))
            for person in self._hass.states.async_all("person")
            if person.attributes.get("user_id") not in self._shared_accounts
        ]
        members += (
            Member(key=u.id, name=u.name or u.id, user=u) for u in users.values()
        )
        return members

    async def async_member(self, key: str | None) -> Member | None:
        """Return the member with a user id or person entity id."""
        return member_with(await self.async_members(), key)

    async def async_only_resident(self) -> Member | None:
        """Return the member of a home that has just one."""
        members = await self.async_members()
        return members[0] if len(members) == 1 and not self._shared_accounts else None

    async def async_speaker(self, caller: Caller) -> Member | None:
        """Return whom "I" and "me" mean."""
        return (
            await self.async_member(caller.user_id or caller.person)
            or await self.async_only_resident()
        )

    async def async_named(self, name: str) -> Member:
        """Find a member by full name, first name or person entity id."""
        members, wanted = await self.async_members(), name_key(name)
        found = [m for m in members if name == m.person or wanted == name_key(m.name)]
        found = found or [
            m for m in members if wanted == name_key(m.name).partition(" ")[0]
        ]
        if len(found) != 1:
            names = ", ".join(member.name for member in found or members)
            raise RefusedError("member_unknown", name=name, members=names)
        return found[0]

    async def async_profile_names(self) -> dict[str, str]:
        """Return members' names, by their keys in users.json."""
        members = await self.async_members()
        return {key: m.name for m in members for key in (m.key, m.profile) if key}

    def claimed_profiles(self) -> set[str]:
        """Return the keys in users.json that were chosen for members."""
        members = self._entry.subentries.values()
        return {key for member in members if (key := member.data.get(CONF_PROFILE))}

    def shared_profiles(self, users: Mapping[str, Any]) -> list[str]:
        """Return the household's keys in users.json. A person's stays theirs when they go."""
        claimed = self.claimed_profiles()
        return [
            key
            for key, profile in users.items()
            if not (
                key in claimed
                or _PERSONAL_KEY.fullmatch(key)
                or (isinstance(profile, dict) and profile.get(PERSONAL))
            )
        ]

    def languages(self) -> list[str]:
        """Return the languages that members have chosen."""
        chosen = (
            member.data.get(CONF_LANGUAGE) for member in self._entry.subentries.values()
        )
        return [language for language in chosen if language]

    def room_of(self, caller: Caller) -> str | None:
        """Return the name of the area that the caller's device is in."""
        device = dr.async_get(self._hass).async_get(caller.device_id or "")
        area_id = device and dr.async_get_effective_area_id(self._hass, device)
        area = ar.async_get(self._hass).async_get_area(area_id or "")
        return area.name if area else None

    def satellite_of(self, device_id: str | None) -> str | None:
        """Return the entity id of a device's voice satellite."""
        entities = er.async_entries_for_device(
            er.async_get(self._hass), device_id or ""
        )
        return next(
            (e.entity_id for e in entities if e.domain == "assist_satellite"), None
        )

    def satellites(self, area_id: str | None = None) -> list[str]:
        """Return the satellites that can announce: all, or those of one room."""
        states = self._hass.states.async_all("assist_satellite")
        able = [
            s.entity_id for s in states if s.attributes.get("supported_features", 1) & 1
        ]
        if area_id is None or not able:
            return able
        found = async_extract_referenced_entity_ids(
            self._hass,
            TargetSelection({"area_id": area_id}),
            primary_entities_only=False,
        )
        return [i for i in able if i in found.indirectly_referenced]

    @callback
    def async_follow_renames(self) -> CALLBACK_TYPE:
        """Keep members with their person entity when that is renamed."""

        @callback
        def renamed(event: Event[Any]) -> None:
            old, new = event.data["old_entity_id"], event.data["entity_id"]
            for member in list(self._entry.subentries.values()):
                if member.data.get(CONF_PERSON) == old:
                    former = [*member.data.get(CONF_FORMER_IDS, ()), old]
                    data = {**member.data, CONF_PERSON: new, CONF_FORMER_IDS: former}
                    self._hass.config_entries.async_update_subentry(
                        self._entry, member, data=data
                    )

        return self._hass.bus.async_listen(
            er.EVENT_ENTITY_REGISTRY_UPDATED,
            renamed,
            callback(lambda data: "old_entity_id" in data),
        )

    def _member(self, person: State, user: User | None) -> Member:
        subentries = (subentry.data for subentry in self._entry.subentries.values())
        chosen = next(
            (d for d in subentries if d.get(CONF_PERSON) == person.entity_id), None
        )
        settings = dict(chosen or {})
        telegram_id = settings.get(CONF_TELEGRAM_ID)
        return Member(
            key=user.id if user else person.entity_id,
            name=person.name,
            user=user,
            person=person.entity_id,
            notify=settings.get(CONF_NOTIFY),
            language=settings.get(CONF_LANGUAGE),
            telegram_id=int(telegram_id) if telegram_id else None,
            profile=settings.get(CONF_PROFILE),
            former_ids=tuple(settings.get(CONF_FORMER_IDS, ())),
        )

    def _is_personal(self, user: User | None) -> bool:
        return (
            user is not None
            and user.is_active
            and not user.system_generated
            and user.id not in self._shared_accounts
        )
