"""Does an action unlock, disarm or open something? When in doubt, it does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import async_get_platforms

from ..house.role_words import LIGHT, OPENER, plain_words
from .effects import (
    Effect,
    Fired,
    OpenTarget,
    Outside,
    Unreadable,
    effects_of,
    effects_of_running,
    members_of,
    template_scripts,
)
from .plan import Call
from .triggers import Trigger, Triggers

WAYS_IN = frozenset({"door", "garage", "gate"})
"""The cover device classes that let people into the house."""

# What is safe is listed, so that an action nobody thought of needs approval.
_SAFE = {
    "lock": {"lock"},
    "cover": {"close_cover", "close_cover_tilt", "stop_cover", "stop_cover_tilt"},
    "valve": {"close_valve", "stop_valve"},
    "alarm_control_panel": {
        f"alarm_arm_{mode}" for mode in ("away", "home", "night", "vacation")
    },
}
_PROTECTION = {"home": 1, "night": 2, "away": 3, "vacation": 3}
# Arming again also ends an alarm that has gone off.
_PROTECTION_OF_STATE = {
    **{f"armed_{mode}": level for mode, level in _PROTECTION.items()},
    **dict.fromkeys(("arming", "unavailable", "unknown"), 3),
    **dict.fromkeys(("pending", "triggered"), 4),
}
_RUNNABLE = ("automation", "scene", "script")
# Their kind says nothing of what they do.
_GENERIC = ("button", "input_boolean", "input_button", "number", "select", "switch")
_ANY_ACTION = "*"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result of a check: what an action opens, and whose steps could not be read."""

    opens: set[str] = field(default_factory=set)
    unchecked: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Path:
    """The route by which the search came to a step."""

    via: str
    """The script, scene, automation or template entity that the step belongs to."""
    is_strict: bool
    """True if that was asked for by itself, so that a step to the outside is a concern."""
    closing: str | None = None
    """The door whose own closing steps these are."""


def opened_by(
    hass: HomeAssistant, action: str, entity_ids: list[str], data: Mapping[str, Any]
) -> set[str]:
    """Return what the action may open, and any script or scene that cannot be checked."""
    verdict = Wiring(hass).follow(Call(action, entity_ids, dict(data)))
    return verdict.opens | verdict.unchecked


class Wiring:
    """A snapshot of what drives what in Home Assistant's configuration."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass

    def follow(self, call: Call) -> Verdict:
        """Follow a call through everything that it sets off."""
        verdict = Verdict()
        seen: set[object] = set()
        pending: list[tuple[Effect, _Path]] = [(call, _Path("", is_strict=True))]
        while pending:
            effect, path = pending.pop()
            if not isinstance(effect, Call):
                if (key := (effect, path)) not in seen:
                    seen.add(key)
                    pending += self._beyond(effect, path, verdict)
                continue
            for entity_id in effect.entity_ids:
                step = (
                    effect.action,
                    entity_id,
                    repr(effect.data),
                    replace(path, via=""),
                )
                if step not in seen and effect.action != "homeassistant.update_entity":
                    seen.add(step)
                    verdict.opens.update(
                        self._opened(effect, entity_id) - {path.closing}
                    )
                    pending += self._driven(effect, entity_id, path)
        return verdict

    def _beyond(
        self, effect: Effect, path: _Path, verdict: Verdict
    ) -> Iterator[tuple[Effect, _Path]]:
        """Deal with a step that names no entity."""
        match effect:
            case Fired(event_type):
                yield from self._running(self._triggers.fired_by(event_type), path)
            case OpenTarget("homeassistant.turn_off") if not path.is_strict:
                pass
            case OpenTarget(action):
                domain = action.partition(".")[0]
                every = self._hass.states.async_entity_ids(domain)
                if domain == "homeassistant" or (path.is_strict and not every):
                    verdict.unchecked.add(path.via)
                elif path.is_strict or domain in _SAFE:
                    yield Call(action, every), path
            case Outside() if not path.is_strict:
                pass
            case _:
                verdict.unchecked.add(path.via)

    def _opened(self, call: Call, entity_id: str) -> set[str]:
        """Return what a call opens by itself: the entity, or those that it is the relay of."""
        name = call.action.partition(".")[2]
        if self.guards_something(entity_id):
            return set() if self._is_safe(name, entity_id, call.data) else {entity_id}
        relays = self._relays
        if (
            entity_id not in relays
            and name != "turn_off"
            and self._is_opener(entity_id)
        ):
            return {entity_id}
        is_plain = name in ("turn_on", "turn_off")
        return {
            door
            for opening, door in relays.get(entity_id, ())
            if not is_plain or opening in (name, _ANY_ACTION)
        } | {door for _, door in relays.get(entity_id.partition(".")[0], ())}

    def _is_opener(self, entity_id: str) -> bool:
        """Tell whether a plain switch or button is named like the relay of a way in."""
        state = self._hass.states.get(entity_id)
        if state is None or state.domain not in ("button", "switch"):
            return False
        name = plain_words(state.name)
        return OPENER.is_in(name) and not LIGHT.is_in(name)

    def _driven(
        self, call: Call, entity_id: str, path: _Path
    ) -> Iterator[tuple[Effect, _Path]]:
        """Yield the steps that a call on one entity leads to."""
        hass, name = self._hass, call.action.partition(".")[2]
        domain = entity_id.partition(".")[0]
        inside = replace(path, via=entity_id)
        if domain in _RUNNABLE and name != "turn_off":
            yield from ((e, inside) for e in effects_of_running(hass, entity_id))
        if (scripts := template_scripts(hass, entity_id)) is None:
            yield Unreadable(), inside
        elif scripts:
            inside = _Path(
                entity_id,
                path.is_strict and domain in _GENERIC,
                entity_id if self.guards_something(entity_id) else path.closing,
            )
            own = scripts.get(name) or scripts.get(name.removeprefix("alarm_"))
            # Fields such as a brightness have steps of their own.
            has_fields = (
                call.data.keys() - {"entity_id", "code"} and domain not in _SAFE
            )
            for script in [own] if own and not has_fields else scripts.values():
                yield from ((e, inside) for e in effects_of(hass, script))
        if members := members_of(hass.states.get(entity_id)):
            yield replace(call, entity_ids=members), path
        for alias in (entity_id, *self._aliases.get(entity_id, ())):
            seen_as = call if alias == entity_id else Call(_ANY_ACTION, [alias])
            yield from self._running(self._triggers.set_off_by(seen_as, alias), path)

    def _running(
        self, triggers: Iterable[Trigger], path: _Path
    ) -> Iterator[tuple[Effect, _Path]]:
        for trigger in triggers:
            inside = _Path(trigger.automation, is_strict=False, closing=path.closing)
            effects = effects_of_running(self._hass, trigger.automation, trigger.id)
            yield from ((effect, inside) for effect in effects)

    def guards_something(self, entity_id: str) -> bool:
        """Tell whether an entity is a lock, an alarm, a valve or a way in."""
        domain = entity_id.partition(".")[0]
        if domain != "cover":
            return domain in _SAFE
        state = self._hass.states.get(entity_id)
        entry = er.async_get(self._hass).async_get(entity_id)
        kinds = {
            state and state.attributes.get("device_class"),
            entry and entry.original_device_class,
        }
        return state is None or not WAYS_IN.isdisjoint(kinds)

    def _is_safe(self, name: str, entity_id: str, data: Mapping[str, Any]) -> bool:
        if name.startswith("set_") and name.endswith("_position"):
            return data.get("position") == 0
        if name not in _SAFE[entity_id.partition(".")[0]]:
            return False
        state = self._hass.states.get(entity_id)
        level = _PROTECTION.get(name.removeprefix("alarm_arm_"))
        return not (
            level and state and level < _PROTECTION_OF_STATE.get(state.state, 0)
        )

    @cached_property
    def _triggers(self) -> Triggers:
        return Triggers(self._hass)

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        """Return, both ways, the switches and what they are shown as."""
        registry, aliases = er.async_get(self._hass), defaultdict(list)
        for entry in self._hass.config_entries.async_entries("switch_as_x"):
            switch = er.async_resolve_entity_id(registry, entry.options["entity_id"])
            for shown in er.async_entries_for_config_entry(registry, entry.entry_id):
                aliases[switch or ""].append(shown.entity_id)
                aliases[shown.entity_id].append(switch or "")
        return aliases

    @cached_property
    def _relays(self) -> dict[str, list[tuple[str, str]]]:
        """Return each relay's opening actions with their doors. A domain stands for all of it."""
        relays = defaultdict(list)
        for door in filter(self.guards_something, self._aliases):
            for switch in self._aliases[door]:
                relays[switch].append((_ANY_ACTION, door))
        for platform in async_get_platforms(self._hass, "template"):
            doors = platform.entities if platform.domain in _SAFE else ()
            for door in filter(self.guards_something, doors):
                for relay, name in self._behind(door):
                    opening = name if name in ("turn_on", "turn_off") else _ANY_ACTION
                    relays[relay].append((opening, door))
        return relays

    def _behind(self, door: str) -> list[tuple[str, str]]:
        """Return the entities that a template door's opening steps work, with the action."""
        if (scripts := template_scripts(self._hass, door)) is None:
            return [(domain, _ANY_ACTION) for domain in _GENERIC]
        safe = _SAFE[door.partition(".")[0]]
        pending = [
            effect
            for name, script in scripts.items()
            if safe.isdisjoint((name, f"alarm_{name}")) and name != "trigger"
            for effect in effects_of(self._hass, script)
        ]
        worked: set[tuple[str, str]] = set()
        while pending:
            if isinstance(call := pending.pop(), Call):
                new = {
                    (i, call.action.partition(".")[2]) for i in call.entity_ids
                } - worked
                worked |= new
                for entity_id, _ in new:
                    if entity_id.startswith(("scene.", "script.")):
                        pending += effects_of_running(self._hass, entity_id)
        # A lamp that comes on beside the relay is only a lamp.
        return [w for w in worked if w[0].partition(".")[0] in _GENERIC] or list(worked)
