"""Who hears of a finding, and where, once each person's mutes are counted."""

from collections.abc import Collection
from dataclasses import dataclass

from ..outbox.channels import NOTIFICATION
from ..outbox.routes import Routes
from ..people.household import Member
from .findings import Finding
from .mutes import Mute, Mutes
from .owners import GUESTS


@dataclass(frozen=True, slots=True)
class Reach:
    """Where an alert goes. A listener is a member's key, or `GUESTS` for shared places."""

    routes: tuple[str, ...]
    """Empty for admins who have no channel, and read it in Repairs."""
    told: frozenset[str]
    """The listeners that the routes lead to."""
    withheld: frozenset[str]
    """The listeners that have muted it."""


class Listeners:
    """The household's members and its shared channels, as they are at one moment."""

    def __init__(self, members: list[Member], mutes: Mutes, routes: Routes) -> None:
        self._members = members
        self._mutes = mutes
        self._own = {member.key: routes.private(member) for member in members}
        self._chosen = routes.shared or [NOTIFICATION]
        self._personal = {route for own in self._own.values() for route in own}
        self._is_alone = routes.is_home_of_one(members)

    def silenced(self, finding: Finding) -> frozenset[str]:
        """Return the listeners that are not to hear of a finding."""
        covering = list(self._mutes.covering(finding))
        people = self._people(finding)
        silenced = {
            listener
            for listener in (*people, GUESTS)
            if {
                thing
                for mute, things in covering
                if self._binds(mute, listener, finding)
                for thing in things
            }.issuperset(finding.things)
        }
        if people and silenced.issuperset(people):
            silenced.add(GUESTS)
        return frozenset(silenced)

    def reach(
        self, finding: Finding, only: Collection[str] | None = None
    ) -> Reach | None:
        """Return where a finding goes, or None for nowhere.

        With `only`, the other listeners have had it already.
        """
        silenced = self.silenced(finding)
        hearing = {*self._people(finding), GUESTS} - silenced
        if only is not None:
            hearing.intersection_update(only)
        if finding.problem.is_for_admins:
            if self._people(finding):
                hearing.discard(GUESTS)
            routes = self._own_routes(hearing) or self._for_lone_admin()
            told = frozenset(hearing)
        else:
            routes = self._for_household(finding, hearing, is_again=only is not None)
            told = frozenset(
                [key for key, own in self._own.items() if set(own) & set(routes)]
                + ([GUESTS] if set(routes) - self._personal else [])
            )
        if not told:
            return None
        return Reach(tuple(dict.fromkeys(routes)), told, silenced)

    def _people(self, finding: Finding) -> list[str]:
        return [
            member.key
            for member in self._members
            if not finding.problem.is_for_admins
            or (member.user and member.user.is_admin)
        ]

    def _binds(self, mute: Mute, listener: str, finding: Finding) -> bool:
        if listener != GUESTS and listener in finding.owners:
            return mute.owner == listener
        if mute.for_everyone:
            return True
        if mute.owner != GUESTS:
            return mute.owner == listener
        # A condition that has no owner was asked for too, but only shared places get it.
        if finding.condition and not finding.owners:
            return False
        # In a home of one, the voice at a satellite is as a rule that person's.
        return listener == GUESTS or self._is_alone

    def _for_household(
        self, finding: Finding, hearing: set[str], *, is_again: bool
    ) -> list[str]:
        shared = [route for route in self._chosen if route not in self._personal]
        if finding.owners and not finding.problem.is_critical:
            asked = sorted(hearing.intersection(finding.owners))
            return [
                r for key in asked for r in self._own.get(key) or self._chosen_for(key)
            ]
        own = self._own_routes(hearing)
        routes = [
            route
            for route in self._chosen
            if route in own or (route in shared and GUESTS in hearing)
        ]
        lost_shared = bool(shared) and GUESTS not in hearing
        is_unheard = finding.is_pressing and routes == [NOTIFICATION]
        if finding.problem.is_critical or lost_shared or is_unheard or not routes:
            routes += own
        # These are owed it, also where they have no channel of their own.
        owed = hearing - {GUESTS}
        if not (is_again or finding.problem.is_critical):
            owed.intersection_update(finding.owners)
        for key in sorted(owed):
            must_show = key in finding.owners or (
                finding.problem.is_critical and not routes
            )
            routes += self._own[key] or shared or ([NOTIFICATION] if must_show else [])
        return routes

    def _chosen_for(self, listener: str) -> list[str]:
        """Return where someone is told who has no channel of their own."""
        if listener == GUESTS:
            return self._chosen
        return [r for r in self._chosen if r not in self._personal] or [NOTIFICATION]

    def _for_lone_admin(self) -> list[str]:
        chosen = self._chosen if self._is_alone else []
        return [route for route in chosen if route != NOTIFICATION]

    def _own_routes(self, keys: set[str]) -> list[str]:
        return [route for key, own in self._own.items() if key in keys for route in own]
