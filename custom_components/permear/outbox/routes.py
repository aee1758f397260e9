"""Chooses where a message goes, and in which language."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.util import slugify

from ..const import CONF_NOTIFY_TARGETS, CONF_SHARED_ACCOUNTS
from ..people.household import Household, Member
from ..util.callbacks import Handlers
from .channels import NOTIFICATION
from .message import Audience

_FOR_ALL = frozenset({"notify", "persistent_notification"})


class RouteFinder(Protocol):
    """A channel that knows its own places, such as Telegram."""

    def shared_routes(self) -> list[str]:
        """Return its places for household messages."""

    def private_routes(self, member: Member) -> list[str]:
        """Return its places that only one member reads."""


class Routes:
    """Finds routes. An empty answer means that no fitting place exists."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, household: Household
    ) -> None:
        chosen = [f"notify:{t}" for t in entry.options.get(CONF_NOTIFY_TARGETS, ())]
        self._chosen = chosen
        self._finders: Handlers[RouteFinder] = Handlers()
        self._hass = hass
        self._has_shared_accounts = bool(entry.options.get(CONF_SHARED_ACCOUNTS))
        self._shared_targets = _FOR_ALL | {
            route.removeprefix("notify:").removeprefix("notify.") for route in chosen
        }
        self._household = household

    def register_finders(self, finders: Mapping[str, RouteFinder]) -> CALLBACK_TYPE:
        """Add other channels' places."""
        return self._finders.register(finders)

    @property
    def shared(self) -> list[str]:
        """Return where household messages go."""
        return [
            *self._chosen,
            *(r for f in self._finders.values() for r in f.shared_routes()),
        ]

    def is_home_of_one(self, members: list[Member]) -> bool:
        """Tell whether just one person can read the shared places."""
        return len(members) == 1 and not self._has_shared_accounts

    async def async_may_show(self, audience: Audience) -> bool:
        """Tell whether a message's text may stand where everyone can read it."""
        if not audience.private:
            return True
        resident = await self._household.async_only_resident()
        return not audience.had_company and bool(
            resident and resident.key == audience.member
        )

    async def async_for(
        self, audience: Audience, chosen: Sequence[str] | None = None
    ) -> dict[str, str | None]:
        """Return each route with its reader's language, where that is known."""
        members = await self._household.async_members()
        member = next((m for m in members if m.key == audience.member), None)
        if chosen is None:
            chosen = await self._async_find(audience, member, members)
        spoken = {
            route: m.language
            for m in members
            if m.language
            for route in self.private(m)
        }
        language = (member.language if member else None) or audience.language
        return {route: spoken.get(route, language) for route in chosen}

    def private(self, member: Member) -> list[str]:
        """Return the places that only a member reads."""
        target, chosen = member.notify, self._apps(member)
        # A household's target is no private place, unless it is the member's own phone.
        if target and (
            target.removeprefix("notify.") not in self._shared_targets
            or f"notify:{target}" in chosen
        ):
            chosen = [f"notify:{target}"]
        return [
            *chosen,
            *(r for f in self._finders.values() for r in f.private_routes(member)),
        ]

    async def _async_find(
        self, audience: Audience, member: Member | None, members: list[Member]
    ) -> list[str]:
        if audience.private and member is None:
            return []
        routes = self._origin(audience, member)
        if audience.admins:
            admins = (m for m in members if m.user and m.user.is_admin)
            routes += [route for admin in admins for route in self.private(admin)]
        elif not routes and member:
            routes = self.private(member)
        if not routes and audience.admins:
            routes = self.shared if self.is_home_of_one(members) else []
        elif not routes and not audience.private:
            routes = self.shared or [NOTIFICATION]
        elif not routes and await self.async_may_show(audience):
            routes = [NOTIFICATION]
        if audience.urgent:
            routes = [*routes, *(route for m in members for route in self.private(m))]
        return routes

    def _origin(self, audience: Audience, member: Member | None) -> list[str]:
        if audience.route:
            return [audience.route]
        if not audience.private and (
            satellite := self._household.satellite_of(audience.device_id)
        ):
            return [f"satellite:{satellite}"]
        device = dr.async_get(self._hass).async_get(audience.device_id or "")
        return self._apps(member, device.config_entries) if member and device else []

    def _apps(self, member: Member, among: set[str] | None = None) -> list[str]:
        """Find the companion apps that are signed in as a member."""
        apps = self._hass.config_entries.async_entries(
            "mobile_app", include_disabled=False
        )
        names = {
            app.entry_id: slugify(f"mobile_app_{app.data.get('device_name')}")
            for app in apps
        }
        # Two phones with one name share one action, which may ring either of them.
        others = {
            names[a.entry_id] for a in apps if a.data.get("user_id") != member.key
        }
        return [
            f"notify:notify.{name}"
            for entry_id, name in names.items()
            if name not in others
            and (among is None or entry_id in among)
            and self._hass.services.has_service("notify", name)
        ]
