"""Resolves what an automation reads, and holds it to what its asker may see."""

from typing import Any

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import HomeAssistant, State, valid_entity_id
from homeassistant.helpers.template import is_template_string

from ..actions.steps import as_list, leaves
from ..callers import Caller
from ..errors import RefusedError
from ..house.conditions import async_make_condition
from ..house.entities import Entities, EntityFilter
from ..text import shorten
from .spelling import Config, invalid
from .templates import UNKNOWN, TemplateReader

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
_NOT_READ = frozenset({"zone", "alias", "id", "trigger", "condition"})


class Reading:
    """One proposal's triggers, conditions and templates."""

    def __init__(
        self,
        hass: HomeAssistant,
        entities: Entities,
        caller: Caller,
        is_visible: EntityFilter,
    ) -> None:
        self.entity_ids: set[str] = set()
        self.templates = TemplateReader(hass)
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
                if key not in _NOT_READ or isinstance(value, list | dict):
                    await self.async_resolve(value)
        elif (
            isinstance(node, str)
            and valid_entity_id(text := node.strip().lower())
            and self._hass.states.get(text)
        ):
            self._check(text)  # Such as a helper that gives a limit or a time.

    def check_templates(self, config: Config) -> None:
        """Check every template, wherever it is."""
        for text in leaves(config):
            if isinstance(text, str) and is_template_string(text):
                for entity_id in self.templates.entities(text):
                    if entity_id != UNKNOWN:
                        self._check(entity_id)
                    elif not self._caller.is_admin:
                        raise RefusedError(
                            "template_too_wide", template=shorten(text, 100)
                        )

    async def _async_resolve_fields(self, node: Config) -> None:
        if "device_id" in node and not self._caller.is_admin:
            raise invalid("use an entity_id in place of device_id")
        if isinstance(target := node.get("target"), dict) and target.keys() - {
            "entity_id"
        }:
            inside = self._entities.referenced(
                {k: v for k, v in target.items() if k != "entity_id"}
            )
            node["target"] = {
                "entity_id": [
                    *as_list(target.get("entity_id")),
                    *filter(self._may_see, inside),
                ]
            }
        if "entity_id" not in node:
            return
        states = [
            await self._async_find(str(said)) for said in as_list(node["entity_id"])
        ]
        if not states:
            raise RefusedError("target_invalid", target="")
        node["entity_id"] = (
            [state.entity_id for state in states]
            if len(states) > 1
            else states[0].entity_id
        )
        if (
            "state" in (node.get("trigger"), node.get("condition"))
            and "attribute" not in node
        ):
            for key in (key for key in _STATE_KEYS if node.get(key) is not None):
                meant = [
                    await self._async_state(states[0], value)
                    for value in as_list(node[key])
                ]
                node[key] = meant if isinstance(node[key], list) else meant[0]

    async def _async_find(self, said: str) -> State:
        if is_template_string(said):
            raise RefusedError("template_not_allowed")
        if (state := self._hass.states.get(said)) and self._may_see(state.entity_id):
            return state
        return await self._entities.async_find_one(
            self._caller, said, hidden=self._caller.is_admin
        )

    async def _async_state(self, state: State, said: Any) -> str:
        text = ("on" if said else "off") if isinstance(said, bool) else str(said)
        if text in (STATE_UNAVAILABLE, STATE_UNKNOWN) or self._hass.states.get(text):
            return text
        return (await async_make_condition(self._hass, state, to=text)).to or text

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
