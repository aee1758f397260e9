"""Chooses where a message goes: once for each person, by the best of their channels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import CALLBACK_TYPE, HomeAssistant
from homeassistant.helpers import device_registry as dr

from ..const import CONF_NOTIFY_TARGETS, CONF_SHARED_ACCOUNTS
from ..people.household import Household, Member, member_with
from ..util.callbacks import Handlers
from .channels import NOTIFICATION, SATELLITE
from .message import Audience, Urgency
from .phones import as_action, phones_of

_FOR_ALL = frozenset({"notify:notify.notify", "notify:notify.persistent_notification"})


class RouteFinder(Protocol):
    """A channel that knows its own places, such as Telegram."""

    def shared_routes(self) -> list[str]:
        """Return its places for household messages."""

    def private_routes(self, member: Member) -> list[str]:
        """Return its places that only one member reads."""

    def group_routes(self, member: Member) -> list[str]:
        """Return those of its shared places that a member reads."""


@dataclass(frozen=True, slots=True)
class Recipient:
    """A person or a shared place, with the routes to try in order."""

    routes: list[str]
    language: str | None
    member: Member | None = None


class Routes:
    """The places where people can be reached. Private text never goes to a shared one."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, household: Household
    ) -> None:
        self._hass = hass
        self._household = household
        self._targets = entry.options.get(CONF_NOTIFY_TARGETS, ())
        self._has_shared_accounts = bool(entry.options.get(CONF_SHARED_ACCOUNTS))
        self._finders: Handlers[RouteFinder] = Handlers()

    def register_finders(self, finders: Mapping[str, RouteFinder]) -> CALLBACK_TYPE:
        """Add other channels' places."""
        return self._finders.register(finders)

    @property
    def shared(self) -> list[str]:
        """Return where household messages go."""
        found = (route for f in self._finders.values() for route in f.shared_routes())
        return list(dict.fromkeys((*map(self._notify, self._targets), *found)))

    def private(self, member: Member) -> list[str]:
        """Return the places that only a member reads, the best first."""
        routes = [f"notify:{a}" for a in phones_of(self._hass, member.key).values()]
        chosen = self._notify(member.notify) if member.notify else None
        # A household's target is no private place, unless it is the member's own phone.
        if chosen and (chosen in routes or chosen not in (*_FOR_ALL, *self.shared)):
            routes.insert(0, chosen)
        routes += (r for f in self._finders.values() for r in f.private_routes(member))
        return list(dict.fromkeys(routes))

    @property
    def satellites(self) -> list[str]:
        """Return the satellites that can speak now."""
        return [
            f"{SATELLITE}{entity_id}"
            for entity_id in self._household.satellites()
            if not self._hass.states.is_state(entity_id, STATE_UNAVAILABLE)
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
            resident and audience.member in resident.keys
        )

    async def async_for(
        self,
        audience: Audience,
        urgency: Urgency = Urgency.ASKED,
        chosen: Sequence[str] | None = None,
    ) -> list[Recipient]:
        """Return who gets a message. With none, no fitting place exists.

        `chosen` takes the place of the audience's usual routes.
        """
        if urgency is Urgency.RECORD:
            return []
        members = await self._household.async_members()
        member = member_with(members, audience.member)
        if chosen is None:
            chosen = await self._async_usual(audience, urgency, member, members)
        language = (member.language if member else None) or audience.language
        if urgency is Urgency.CRITICAL:
            return self._everywhere([*chosen, *self.satellites], members, language)
        if urgency is Urgency.AFTERMATH:
            return self._everywhere(chosen, members, language)
        # An admin is also asked in person, since a group's message is everybody's and nobody's.
        return self._once_each(chosen, members, language, by_group=not audience.admins)

    async def async_instead(
        self, audience: Audience, tried: set[str]
    ) -> list[Recipient]:
        """Return where a message goes whose own routes stay down."""
        if audience.private or audience.admins:
            return []
        members = await self._household.async_members()
        own = [r for m in members for r in self.private(m) if r not in tried]
        others = [route for route in self.shared if route not in tried]
        if set(others) <= set(own):  # No place is left that everybody reads.
            others += own
        return self._once_each(others, members, None, but=tried)

    async def _async_usual(
        self,
        audience: Audience,
        urgency: Urgency,
        member: Member | None,
        members: list[Member],
    ) -> list[str]:
        if audience.private and member is None:
            return []
        routes = self._origin(audience, urgency, member)
        if audience.admins:
            # An admin may read the group that asked, but not somebody else's own chat.
            others = {r for m in members if not m.is_admin for r in self.private(m)}
            routes = [route for route in routes if route not in others]
            routes += [r for m in members if m.is_admin for r in self.private(m)]
            return routes or (self.shared if self.is_home_of_one(members) else [])
        if routes := routes or (self.private(member) if member else []):
            return routes
        if audience.private:
            return [NOTIFICATION] if await self.async_may_show(audience) else []
        own = [route for m in members for route in self.private(m)]
        if urgency is Urgency.CRITICAL:
            return [*(self.shared or [NOTIFICATION]), *own]
        return (
            self.shared or (own if urgency is Urgency.URGENT else []) or [NOTIFICATION]
        )

    def _origin(
        self, audience: Audience, urgency: Urgency, member: Member | None
    ) -> list[str]:
        """Return where it was asked, or asked for. A satellite says only what was asked."""
        if audience.route:
            return [audience.route]
        if urgency is Urgency.ASKED and not audience.private:
            asked_of = self._household.satellite_of(audience.device_id)
            in_room = audience.area_id and self._household.satellites(audience.area_id)
            if satellites := in_room or list(filter(None, [asked_of])):
                return [f"{SATELLITE}{entity_id}" for entity_id in satellites]
        device = dr.async_get(self._hass).async_get(audience.device_id or "")
        phones = phones_of(self._hass, member.key) if member and device else {}
        return [
            f"notify:{a}"
            for i, a in phones.items()
            if device and i in device.config_entries
        ]

    def _once_each(
        self,
        routes: Sequence[str],
        members: list[Member],
        language: str | None,
        *,
        by_group: bool = True,
        but: set[str] | None = None,
    ) -> list[Recipient]:
        """Fold a person's routes into one recipient. A group that they read is enough."""
        recipients, left = [], list(dict.fromkeys(routes))
        for member in members:
            own = [r for r in self.private(member) if r not in (but or ())]
            if not (first := [route for route in left if route in own]):
                continue
            left = [route for route in left if route not in own]
            groups = (r for f in self._finders.values() for r in f.group_routes(member))
            if not by_group or set(routes).isdisjoint(groups):
                order = list(dict.fromkeys((*first, *own)))
                recipients.append(Recipient(order, member.language or language, member))
        return [*(Recipient([route], language) for route in left), *recipients]

    def _everywhere(
        self, routes: Sequence[str], members: list[Member], language: str | None
    ) -> list[Recipient]:
        """Make each route a recipient of its own, since any may be the one heard."""
        owners = {route: m for m in members for route in self.private(m)}
        recipients = []
        for route in dict.fromkeys(routes):
            owner = owners.get(route)
            spoken = (owner.language if owner else None) or language
            recipients.append(Recipient([route], spoken, owner))
        return recipients

    def _notify(self, target: str) -> str:
        target = target if "." in target else f"notify.{target}"
        return f"notify:{as_action(self._hass, target)}"
