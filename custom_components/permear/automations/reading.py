"""Resolves what an automation reads, and holds it to what its asker may see."""

import re
from typing import Any

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import HomeAssistant, State, valid_entity_id

from ..actions.steps import as_list, is_template, leaves
from ..errors import Phrase, RefusedError
from ..house.conditions import async_make_condition
from ..house.entities import Entities, EntityFilter
from ..house.places import referenced
from ..people.callers import Caller
from ..util.text import name_key, shorten, unquoted_state
from .attributes import check_attribute
from .normalize import Config, brief, invalid
from .templates import TRIGGERING, UNKNOWN, TemplateReader

_FOR_ANYONE = frozenset(
    {
        "calendar",
        "homeassistant",
        "numeric_state",
        "state",
        "sun",
        "template",
        "time",
        "time_pattern",
        "zone",
    }
)
_STATE_KEYS = ("to", "from", "not_to", "not_from", "state")
_LIMIT_KEYS = frozenset({"at", "above", "below", "after", "before"})
_ENTITY_ID = re.compile(r"[a-z]\w*\.\w+")
_NOT_READ = frozenset({"zone", "alias", "id", "trigger", "condition"})


class Reading:
    """The access check on one proposal's triggers, conditions and templates."""

    def __init__(
        self,
        hass: HomeAssistant,
        entities: Entities,
        caller: Caller,
        is_visible: EntityFilter,
    ) -> None:
        self.entity_ids: set[str] = set()
        self._templates = TemplateReader(hass)
        self._hass = hass
        self._entities = entities
        self._caller = caller
        self._is_visible = is_visible

    @property
    def has_hidden(self) -> bool:
        """Tell whether it reads something that only admin rights reach."""
        return not all(map(self._may_see, self.entity_ids))

    async def async_trigger(self, trigger: Config) -> None:
        """Check a trigger, and put ids in place of its names."""
        kind = trigger["trigger"]
        if kind == "conversation":
            raise RefusedError("conversation_trigger")
        is_on_entities = "." in kind and (
            "target" in trigger or kind.startswith("sun.")
        )
        if not (kind in _FOR_ANYONE or is_on_entities or self._caller.is_admin):
            raise RefusedError(
                "trigger_needs_admin",
                kind=shorten(kind, 60),
                kinds=", ".join(sorted(_FOR_ANYONE)),
            )
        await self.async_resolve(trigger)

    async def async_resolve(self, node: Any) -> None:
        """Check conditions, however they are nested, and put ids in place of their names."""
        if isinstance(node, list):
            for item in node:
                await self.async_resolve(item)
        elif isinstance(node, dict):
            await self._async_resolve_fields(node)
            for key, value in node.items():
                await self.async_resolve(value)
                for text in (
                    v
                    for v in as_list(value)
                    if isinstance(v, str) and key not in _NOT_READ
                ):
                    # Such as a helper that gives a limit or a time.
                    if _ENTITY_ID.fullmatch(text := text.strip().lower()) and (
                        key in _LIMIT_KEYS or self._hass.states.get(text)
                    ):
                        self._check(text)

    def watched_by(self, trigger: Config) -> set[str]:
        """Return the texts in a trigger that may be entity ids, and what its templates read."""
        texts = {leaf for leaf in leaves(trigger) if isinstance(leaf, str)}
        return texts.union(
            *(self._templates.entities(text) for text in texts if is_template(text))
        )

    async def async_check_templates(self, config: Config) -> None:
        """Check every template, wherever it is."""
        allowed = set() if _redefines_trigger(config) else {TRIGGERING}
        for text in leaves(config):
            if is_template(text):
                for said in self._templates.entities(text) - allowed:
                    if said not in (UNKNOWN, TRIGGERING):
                        await self._async_check_id(said)
                    elif not self._caller.is_admin:
                        raise RefusedError(
                            "template_too_wide", template=shorten(text, 100)
                        )

    async def _async_check_id(self, said: str) -> None:
        if not valid_entity_id(said):
            raise invalid(
                Phrase(
                    "a template needs the id {id}, not the name {name}",
                    id=(await self._async_find(said)).entity_id,
                    name=brief(said),
                )
            )
        self._check(said)

    async def _async_resolve_fields(self, node: Config) -> None:
        if "device_id" in node and not self._caller.is_admin:
            raise invalid(Phrase("use an entity_id in place of device_id"))
        if isinstance(target := node.get("target"), dict) and target.keys() - {
            "entity_id"
        }:
            places = {k: v for k, v in target.items() if k != "entity_id"}
            domain = f"{str(node.get('trigger') or node.get('condition')).partition('.')[0]}."
            inside = [i for i in referenced(self._hass, places) if self._may_see(i)]
            if not inside:
                raise RefusedError(
                    "target_unknown",
                    name=shorten(str(next(iter(places.values()))), 100),
                    candidates="-",
                )
            fitting = [i for i in inside if i.startswith(domain)] or inside
            node["target"] = {
                "entity_id": [*as_list(target.get("entity_id")), *fitting]
            }
        if isinstance(zone := node.get("zone"), str):
            node["zone"] = self._zone(zone)
        if "entity_id" not in node:
            return
        states = [
            await self._async_find(said)
            for value in as_list(node["entity_id"])
            for said in split_ids(str(value))
        ]
        if not states:
            raise invalid(Phrase("entity_id is empty"))
        node["entity_id"] = (
            [state.entity_id for state in states]
            if len(states) > 1
            else states[0].entity_id
        )
        await self._async_resolve_states(node, states)

    async def _async_resolve_states(self, node: Config, states: list[State]) -> None:
        """Check that what is waited for can happen, and spell it as the entities do."""
        if "attribute" in node:
            for state in states:
                check_attribute(node, state)
        elif "state" in (node.get("trigger"), node.get("condition")):
            for key in (key for key in _STATE_KEYS if node.get(key) is not None):
                meant = [
                    found
                    for said in as_list(node[key])
                    for found in await self._async_states(states, said)
                ]
                node[key] = (
                    meant[0] if len(set(meant)) == 1 else list(dict.fromkeys(meant))
                )

    def _zone(self, said: str) -> str:
        zones = self._hass.states.async_all("zone")
        for zone in zones:
            if said.lower() in (zone.entity_id, zone.object_id) or name_key(
                said
            ) == name_key(zone.name):
                return zone.entity_id
        raise RefusedError(
            "target_unknown", name=shorten(said, 100), candidates="zone.home"
        )

    async def _async_find(self, said: str) -> State:
        if is_template(said):
            raise RefusedError("template_not_allowed")
        if (state := self._hass.states.get(said)) and self._may_see(state.entity_id):
            return state
        return await self._entities.async_find_one(
            self._caller, said, hidden=self._caller.is_admin
        )

    async def _async_states(self, states: list[State], said: Any) -> list[str]:
        """Return what each entity calls a state: a door is "on" when a garage is "open"."""
        text = str(unquoted_state(said))
        if text in (STATE_UNAVAILABLE, STATE_UNKNOWN) or self._hass.states.get(text):
            return [text]
        meant, refusals = [], []
        for state in states:
            try:
                meant.append(
                    (await async_make_condition(self._hass, state, to=text)).to or text
                )
            except RefusedError as err:
                refusals.append(err)
        if not meant:
            raise refusals[0]
        return meant

    def _check(self, entity_id: str) -> None:
        if not (
            self._hass.states.get(entity_id)
            and (self._caller.is_admin or self._may_see(entity_id))
        ):
            raise RefusedError(
                "target_unknown", name=shorten(entity_id, 100), candidates="-"
            )
        self.entity_ids.add(entity_id)

    def _may_see(self, entity_id: str) -> bool:
        if entity_id == "zone.home":  # Its state is how many people are home.
            return all(
                map(self._is_visible, self._hass.states.async_entity_ids("person"))
            )
        return entity_id == "sun.sun" or self._is_visible(entity_id)


def split_ids(said: str) -> list[str]:
    """Split ids that are written with commas. A name with a comma stays whole."""
    parts = [part.strip() for part in said.split(",")]
    return parts if all(map(valid_entity_id, parts)) else [said]


def _redefines_trigger(node: Any) -> bool:
    """Tell whether a variable could make `trigger.entity_id` any entity."""
    if isinstance(node, list):
        return any(map(_redefines_trigger, node))
    if not isinstance(node, dict):
        return False
    defined = [node.get(key) for key in ("variables", "trigger_variables")]
    return (
        node.get("response_variable") == "trigger"
        or any(isinstance(names, dict) and "trigger" in names for names in defined)
        or _redefines_trigger(list(node.values()))
    )
