"""Which automations a change or an event would set off."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.core import HomeAssistant, valid_entity_id
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
)
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.helpers.template import Template
from homeassistant.util.hass_dict import HassKey

from .effects import ENTITY_ID, entity_object, members_of
from .outcomes import states_awaited_by, states_caused_by
from .plan import Call
from .steps import as_list, leaves

_ANY = "*"
_EVENTS_OF_ANY_CALL = frozenset({_ANY, "call_service", "state_changed"})
_TRIGGER_DOMAINS = {"input_boolean": "switch", "input_button": "button"}
_PLACES = ("device_id", "area_id", "floor_id", "label_id")


@dataclass(frozen=True, slots=True)
class Trigger:
    """One of an automation's triggers. With no states, it fires on any change."""

    automation: str
    id: str | None = None
    states: frozenset[str] = frozenset()


type _Index = Mapping[str, list[Trigger]]

_INDEX: HassKey[tuple[list[Any], _Index]] = HassKey("permear_triggers")


class Triggers:
    """The triggers of the automations that are on, by what they listen to."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._index = _index(hass)
        self._derived: defaultdict[str, list[str]] = defaultdict(list)
        for key in filter(valid_entity_id, self._index):
            for source in self._sources(key):
                self._derived[source].append(key)

    def fired_by(self, event_type: str) -> list[Trigger]:
        """Return those that an event fires."""
        return self._listening(f"event:{event_type}")

    def set_off_by(self, call: Call, entity_id: str) -> list[Trigger]:
        """Return those that a call on one entity may fire."""
        caused = states_caused_by(call)
        return [
            *(
                trigger
                for trigger in self._listening(_ANY, *self._keys(entity_id))
                if caused is None or not trigger.states or trigger.states & caused
            ),
            *self._listening(*self._derived.get(entity_id, ())),
        ]

    def _listening(self, *keys: str) -> list[Trigger]:
        return [
            trigger
            for key in keys
            for trigger in self._index.get(key, ())
            if not self._hass.states.is_state(trigger.automation, "off")
        ]

    def _keys(self, entity_id: str) -> Iterator[str]:
        """Yield each way in which a trigger can name an entity."""
        yield entity_id
        if not (entry := er.async_get(self._hass).async_get(entity_id)):
            return
        yield entry.id
        device = dr.async_get(self._hass).async_get(entry.device_id or "")
        area_id = entry.area_id or (
            device and dr.async_get_effective_area_id(self._hass, device)
        )
        area = ar.async_get(self._hass).async_get_area(area_id or "")
        labels = (label for x in (entry, device, area) if x for label in x.labels)
        for place in (entry.device_id, area_id, area and area.floor_id, *labels):
            yield f"{_TRIGGER_DOMAINS.get(entry.domain, entry.domain)}:{place}"

    def _sources(self, entity_id: str) -> set[str]:
        """Return the entities that a group's or a template entity's state is made from."""
        found: set[str] = set()
        pending = [entity_id]
        while pending:
            current = pending.pop()
            sources = set(members_of(self._hass.states.get(current)))
            entity = entity_object(self._hass, current)
            if (
                entity
                and entity.platform
                and entity.platform.platform_name == "template"
            ):
                state = getattr(entity, "_config", {}).get("state")
                if isinstance(state, Template):
                    sources.update(ENTITY_ID.findall(state.template))
            pending += sources - found
            found |= sources
        return found - {entity_id}


def _index(hass: HomeAssistant) -> _Index:
    """Return the index, which holds until an automation is added, changed or removed."""
    component = hass.data.get(DATA_INSTANCES, {}).get("automation")
    entities = list(component.entities) if component else []
    if (known := hass.data.get(_INDEX)) and known[0] == entities:
        return known[1]
    index: defaultdict[str, list[Trigger]] = defaultdict(list)
    for entity in (entity for entity in entities if entity.available):
        config = getattr(entity, "raw_config", None) or {}
        if (written := config.get("triggers", config.get("trigger"))) is None:
            index[_ANY].append(
                Trigger(entity.entity_id)
            )  # Unreadable, so it may be any.
        for number, trigger in enumerate(_flat(written)):
            states = () if "attribute" in trigger else states_awaited_by(trigger)
            found = Trigger(
                entity.entity_id,
                str(trigger.get("id", number)),
                frozenset(map(str, states)),
            )
            for key in set(_listens_to(trigger)):
                index[key].append(found)
    hass.data[_INDEX] = entities, index
    return index


def _flat(triggers: Any) -> Iterator[dict[str, Any]]:
    for trigger in as_list(triggers):
        if trigger.keys() == {"triggers"}:
            yield from _flat(trigger["triggers"])
        else:
            yield {"trigger": trigger.get("platform"), **trigger}


def _listens_to(trigger: dict[str, Any]) -> Iterator[str]:
    if trigger.get("enabled") is False:
        return
    texts = [leaf.lower() for leaf in leaves(trigger) if isinstance(leaf, str)]
    named = [i for text in texts for i in ENTITY_ID.findall(text)]
    yield from named
    target = trigger["target"] if isinstance(trigger.get("target"), dict) else {}
    for holder in (trigger, target):
        yield from map(
            str, as_list(holder.get("entity_id"))
        )  # These may be registry ids.
    domain = str(trigger["trigger"]).partition(".")[0]
    yield from (f"{domain}:{i}" for key in _PLACES for i in as_list(target.get(key)))
    for event_type in as_list(trigger.get("event_type")):
        yield f"event:{event_type}"
        if event_type in _EVENTS_OF_ANY_CALL and not named:
            yield _ANY
