"""The entities that are monitored, as monitored_entities.json says at this moment."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from homeassistant.components.homeassistant.exposed_entities import (
    async_listen_entity_updates,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, State, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.util import dt as dt_util

from ..const import CONF_MONITOR_PEOPLE, SIGNAL_MONITORS
from ..errors import PermearError, RefusedError
from ..house.conditions import Condition
from ..house.entities import Entities
from ..house.roles import Role
from ..memory.folder import MemoryFolder
from ..profile.files import ProfileFile
from ..util.callbacks import Listeners
from ..util.repairs import Issues
from ..util.times import local_time
from .last_changes import LastChanges
from .owners import Actor
from .rules import (
    Monitor,
    Rule,
    is_monitored,
    monitor_of,
    owner_of,
    role_of,
    rules_of,
)

type Entries = list[dict[str, Any]]

MAX_MONITORED = 1000
_PEOPLE = ("person.", "lock.")
_MOST_RULES = 20
_CHOICES = ("monitor", "events", "owner", "only_while_exposed")


@dataclass(frozen=True, slots=True)
class Edited:
    """An entry after a change, and what the change stopped."""

    entry: dict[str, Any]
    before: dict[str, Any]
    dropped: list[Rule]
    stopped_for: list[str | None] = field(default_factory=list)
    """The owner of the monitor itself, if that was switched off."""


class Monitors:
    """The list of monitored entities. It follows its file, and changes it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        folder: MemoryFolder,
        entities: Entities,
    ) -> None:
        self.listed: dict[str, Monitor] = {}
        """The entries that are monitored or have events."""
        self.chosen_roles: dict[str, Role] = {}
        self._listeners: Listeners[[]] = Listeners()
        self._last: LastChanges[Edited] = LastChanges()
        self._hass = hass
        self._entry = entry
        self._folder = folder
        self._entities = entities
        self._with_people = entry.options.get(CONF_MONITOR_PEOPLE, False)
        self._file: Mapping[str, Any] | None = None
        self._too_many = Issues(hass, "too_many_monitored")
        entry.async_on_unload(folder.register_listener(self._async_follow))
        entry.async_on_unload(
            hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED,
                self._async_renamed,
                callback(lambda data: "old_entity_id" in data),
            )
        )
        entry.async_on_unload(
            async_listen_entity_updates(
                hass,
                "conversation",
                lambda: async_dispatcher_send(hass, SIGNAL_MONITORS),
            )
        )

    @property
    def is_read(self) -> bool:
        """Tell whether `listed` comes from the file yet."""
        return self._file is not None

    def register_listener(self, listener: Callable[[], None]) -> CALLBACK_TYPE:
        """Call back when `listed` has changed."""
        return self._listeners.register(listener)

    def watched(self) -> list[Monitor]:
        """Return the entries that the pre-briefing looks at."""
        return [
            m
            for m in self.listed.values()
            if m.monitor and self._entities.is_shared(m.entity_id)
        ]

    def is_offered(self, entity_id: str) -> bool:
        """Tell whether set-up allowed an entity although it is not exposed."""
        return self._with_people and entity_id.startswith(_PEOPLE)

    async def async_edit[T](self, edit: Callable[[Entries], T]) -> T:
        """Change the file's list. `edit` runs in another thread."""
        outcome: list[T] = []

        def change(value: dict[str, Any]) -> None:
            before = repr(entries := value["entities"])
            outcome.append(edit(entries))
            if repr(entries) != before:
                value |= {
                    "updated_at": local_time(dt_util.now()),
                    "source": "entity_registry",
                    "count": len(entries),
                }

        await self._folder.async_update(ProfileFile.MONITORED, change)
        return outcome[0]

    async def async_set(
        self,
        state: State,
        *,
        enabled: bool,
        condition: Condition | None,
        critical: bool,
        actor: Actor,
    ) -> Edited:
        """Start or stop monitoring. A condition replaces the actor's own of its shape."""
        if critical and enabled and not actor.is_admin:
            raise RefusedError("ringing_needs_admin")

        def edit(entries: Entries) -> Edited:
            entry = _entry_of(state, entries)
            before = deepcopy(entry)
            if enabled:
                _check_room(entry, entries)
            events = entry.get("events") or []
            dropped = _dropped(events, condition, actor, enabled=enabled)
            rules = [r for event in dropped for r in rules_of(event) if r.alert]
            if not actor.is_admin and any(rule.critical for rule in rules):
                raise RefusedError("critical_needs_admin")
            entry["events"] = [event for event in events if event not in dropped]
            if enabled and condition:
                own = sum(owner_of(event) == actor.key for event in entry["events"])
                if own >= _MOST_RULES:
                    raise RefusedError("too_many_conditions", limit=_MOST_RULES)
                rule = Rule(
                    condition=condition,
                    alert=True,
                    critical=critical,
                    owner=actor.key,
                    additional=not actor.is_admin,
                )
                entry["events"].append(rule.as_event())
            if actor.is_admin:
                entry.pop("only_while_exposed", None)
            is_on = enabled or (condition is not None and is_monitored(entry))
            return Edited(entry, before, rules, _switch(entry, actor, is_on=is_on))

        edited = await self.async_edit(edit)
        self._last.note(actor, state.entity_id, deepcopy(edited))
        return edited

    async def async_undo(self, state: State, actor: Actor) -> Edited:
        """Take back an actor's last `async_set` of an entity, unless another has followed."""
        undone = self._last.of(actor, state.entity_id)

        def edit(entries: Entries) -> dict[str, Any]:
            entry = _entry_of(state, entries)
            now, left = monitor_of(entry), monitor_of(undone.entry)
            if (now.monitor, now.rules) != (left.monitor, left.rules):
                raise RefusedError("undo_outdated")
            if is_monitored(undone.before):
                _check_room(entry, entries)
            for key in _CHOICES:
                if key in undone.before:
                    entry[key] = undone.before[key]
                else:
                    entry.pop(key, None)
            return entry

        entry = await self.async_edit(edit)
        self._last.forget(actor, state.entity_id)
        return replace(undone, entry=entry)

    async def async_set_role(self, state: State, role: Role) -> dict[str, Any]:
        """Note what an entity is, and return its entry."""

        def edit(entries: Entries) -> dict[str, Any]:
            entry = _entry_of(state, entries)
            entry["role"] = role.value
            return entry

        return await self.async_edit(edit)

    @property
    def entries(self) -> Entries:
        """Return the file's entries, as they were last read."""
        return list((self._file or {}).get("entities", ()))

    @callback
    def _async_follow(self) -> None:
        if (file := self._folder.profile[ProfileFile.MONITORED]) is self._file:
            return
        unchanged = {e["entity_id"]: e for e in (self._file or {}).get("entities", ())}
        self._file = file
        self.chosen_roles = {
            e["entity_id"]: role for e in file["entities"] if (role := role_of(e))
        }
        active = [
            (unchanged.get(e["entity_id"]) == e and self.listed.get(e["entity_id"]))
            or monitor_of(e)
            for e in file["entities"]
            if e.get("monitor") or e.get("events")
        ]
        surplus = {
            m.entity_id for m in [m for m in active if m.monitor][MAX_MONITORED:]
        }
        self._too_many.async_set({"limit": str(MAX_MONITORED)} if surplus else None)
        self.listed = {
            m.entity_id: m
            for m in active
            if (m.monitor or m.rules) and m.entity_id not in surplus
        }
        self._entities.async_set_monitored(
            m.entity_id
            for m in self.listed.values()
            if not m.only_while_exposed or self.is_offered(m.entity_id)
        )
        self._listeners.notify()
        async_dispatcher_send(self._hass, SIGNAL_MONITORS)

    async def _async_renamed(self, event: Event[Any]) -> None:
        old, new = event.data["old_entity_id"], event.data["entity_id"]

        def edit(entries: Entries) -> None:
            if any(entry["entity_id"] == old for entry in entries):
                entries[:] = [
                    entry | {"entity_id": new} if entry["entity_id"] == old else entry
                    for entry in entries
                    if entry["entity_id"] != new
                ]

        with suppress(PermearError):  # A repair says why the file cannot be written.
            await self.async_edit(edit)


def new_entry(state: State) -> dict[str, Any]:
    """Return the entry of an entity that nothing was chosen for yet."""
    return {
        "entity_id": state.entity_id,
        "friendly_name": state.name,
        "domain": state.domain,
        "monitor": False,
        "only_while_exposed": True,
    }


def _entry_of(state: State, entries: Entries) -> dict[str, Any]:
    """Return an entity's entry, which is added if it has none."""
    entry = next((e for e in entries if e["entity_id"] == state.entity_id), None)
    if entry is None:
        entries.append(entry := new_entry(state))
    return entry


def _check_room(entry: dict[str, Any], entries: Entries) -> None:
    if sum(is_monitored(e) for e in entries if e is not entry) >= MAX_MONITORED:
        raise RefusedError("too_many_monitored", limit=MAX_MONITORED)


def _switch(entry: dict[str, Any], actor: Actor, *, is_on: bool) -> list[str | None]:
    """Turn a monitor on or off, and return whose it was if that stopped it."""
    was_on, owner = is_monitored(entry), owner_of(entry)
    entry["monitor"] = is_on
    if is_on != was_on:
        entry.pop("owner", None)
        if is_on and actor.key:
            entry["owner"] = actor.key
    return [owner] if was_on and not is_on else []


def _dropped(
    events: Entries, condition: Condition | None, actor: Actor, *, enabled: bool
) -> Entries:
    """Return the events that a change replaces or stops."""
    if condition is None:
        return [] if enabled else events
    alike = [
        e
        for e in events
        if len(rules := rules_of(e)) == 1 and _has_shape(rules[0], condition)
    ]
    # What has no owner was written by an automation or into the file, so it is the admins'.
    mine = {actor.key, None} if actor.is_admin else {actor.key}
    own = [event for event in alike if owner_of(event) in mine]
    return own if own or enabled else alike


def _has_shape(rule: Rule, condition: Condition) -> bool:
    """Tell whether a rule alerts on the same state, or on the same sides of a range."""

    def shape(of: Condition) -> tuple[object, ...]:
        return of.to and of.to.casefold(), of.above is None, of.below is None

    return rule.alert and shape(rule.condition) == shape(condition)
