"""Chooses where a message goes, and in which language."""

from collections.abc import Callable, Iterable

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.util import slugify

from ..const import CONF_NOTIFY_TARGETS
from ..household import Household, Member
from .channels import NOTIFICATION
from .message import Audience


class Routes:
    """Finds routes. An empty answer means that no fitting place exists."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, household: Household
    ) -> None:
        chosen = [f"notify:{t}" for t in entry.options.get(CONF_NOTIFY_TARGETS, ())]
        self.shared_finders: list[Callable[[], Iterable[str]]] = [lambda: chosen]
        """Each channel's places for household messages."""
        self.finders: list[Callable[[Member], Iterable[str]]] = []
        """Other channels' ways of reaching one member privately."""
        self._hass = hass
        self._household = household

    @property
    def shared(self) -> list[str]:
        """Return where household messages go."""
        return [route for find in self.shared_finders for route in find()]

    async def async_for(self, audience: Audience) -> dict[str, str | None]:
        """Return each route with its reader's language, where that is known."""
        members = await self._household.async_members()
        member = next((m for m in members if m.key == audience.member), None)
        routes = self._origin(audience, member)
        if audience.admins:
            admins = (m for m in members if m.user and m.user.is_admin)
            routes += [route for admin in admins for route in self._private(admin)]
        elif not routes and member:
            routes = self._private(member)
        if not routes and not (audience.private or audience.admins):
            routes = self.shared or [NOTIFICATION]
        elif not routes and await self._household.async_only_resident():
            routes = self.shared if audience.admins else [NOTIFICATION]
        if audience.urgent:
            routes = [*routes, *(route for m in members for route in self._private(m))]

        spoken = {
            route: m.language
            for m in members
            if m.language
            for route in self._private(m)
        }
        language = (member.language if member else None) or audience.language
        return {route: spoken.get(route, language) for route in routes}

    def _origin(self, audience: Audience, member: Member | None) -> list[str]:
        if audience.route:
            return [audience.route]
        if not audience.private and (
            satellite := self._household.satellite_of(audience.device_id)
        ):
            return [f"satellite:{satellite}"]
        device = dr.async_get(self._hass).async_get(audience.device_id or "")
        return self._apps(member, device.config_entries) if member and device else []

    def _private(self, member: Member) -> list[str]:
        chosen = [f"notify:{member.notify}"] if member.notify else self._apps(member)
        return [*chosen, *(route for find in self.finders for route in find(member))]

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
