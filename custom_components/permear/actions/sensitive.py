"""Does an action unlock, disarm or open something? When in doubt, it does."""

from collections.abc import Iterator, Mapping
from typing import Any

from homeassistant.components.homeassistant.scene import DATA_PLATFORM
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.helpers.script import Script
from homeassistant.helpers.target import (
    TargetSelection,
    async_extract_referenced_entity_ids,
)
from homeassistant.helpers.template import Template

from .steps import CONTROL_FLOW, TARGET_KEYS, as_list, leaves, walk

WAYS_IN = frozenset({"door", "garage", "gate"})
"""The cover device classes that let people into the house."""

# What is safe is listed, so that an action nobody thought of needs approval.
_SAFE = {
    "lock": {"lock"},
    "cover": {"close_cover", "close_cover_tilt", "stop_cover", "stop_cover_tilt"},
    "valve": {"close_valve", "stop_valve"},
    "alarm_control_panel": {
        "alarm_arm_away",
        "alarm_arm_home",
        "alarm_arm_night",
        "alarm_arm_vacation",
    },
}
_SAFE_STATES = {
    "locked": "lock",
    "armed_away": "alarm_arm_away",
    "armed_home": "alarm_arm_home",
    "armed_night": "alarm_arm_night",
}
_ONLY_TELLS = frozenset(
    {"notify", "persistent_notification", "logbook", "system_log", "tts"}
)
_HARMLESS_DEVICES = frozenset(
    {"light", "fan", "climate", "humidifier", "mobile_app", "vacuum"}
)


def opened_by(
    hass: HomeAssistant, action: str, entity_ids: list[str], data: Mapping[str, Any]
) -> set[str]:
    """Return what the action may open, and any script or scene that cannot be checked."""
    search = _Search(hass)
    return {found for i in entity_ids for found in search.entity(action, i, data)}


def entity_run_by(hass: HomeAssistant, action: str) -> str | None:
    """Return the script that an action such as `script.good_night` stands for."""
    domain, _, name = action.partition(".")
    if domain != "script" or name in ("turn_on", "turn_off", "toggle", "reload"):
        return None
    return er.async_get(hass).async_get_entity_id("script", "script", name) or action


def members_of(state: State) -> list[str]:
    """Return the entities that a group passes its actions on to."""
    if state.domain == "scene":
        return []
    listed = (state.attributes.get(key) for key in ("entity_id", "group_entities"))
    return [
        member
        for members in listed
        for member in as_list(members)
        if isinstance(member, str)
    ]


class _Search:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._seen: set[tuple[str, str, bool]] = set()

    def entity(
        self, action: str, entity_id: str, data: Mapping[str, Any]
    ) -> Iterator[str]:
        name = action.partition(".")[2]
        closes = (
            name.startswith("set_")
            and name.endswith("_position")
            and data.get("position") == 0
        )
        if (
            action,
            entity_id,
            closes,
        ) in self._seen or action == "homeassistant.update_entity":
            return
        self._seen.add((action, entity_id, closes))
        state = self._hass.states.get(entity_id)
        domain = entity_id.partition(".")[0]
        if (
            self._guards_something(entity_id)
            and name not in _SAFE[domain]
            and not closes
        ):
            yield entity_id
        elif domain == "switch":
            yield from filter(self._guards_something, self._shown_as(entity_id))
        elif domain == "scene":
            yield from self._scene(entity_id)
        elif domain in ("script", "automation") and name != "turn_off":
            yield from self._script(entity_id)
        yield from self._template(name, entity_id)
        for member in members_of(state) if state else ():
            yield from self.entity(action, member, data)

    def _guards_something(self, entity_id: str) -> bool:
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

    def _shown_as(self, switch: str) -> Iterator[str]:
        """Yield the locks, covers and valves that are this switch under another name."""
        registry = er.async_get(self._hass)
        for entry in self._hass.config_entries.async_entries("switch_as_x"):
            if (
                er.async_resolve_entity_id(registry, entry.options["entity_id"])
                == switch
            ):
                for entity in er.async_entries_for_config_entry(
                    registry, entry.entry_id
                ):
                    yield entity.entity_id

    def _scene(self, entity_id: str) -> Iterator[str]:
        platform = self._hass.data.get(DATA_PLATFORM)
        scene = platform and platform.entities.get(entity_id)
        if not scene:
            yield entity_id
            return
        for member, wanted in scene.scene_config.states.items():
            name = _SAFE_STATES.get(
                wanted.state, "turn_off" if wanted.state == "off" else "turn_on"
            )
            positions = ("current_position", "current_tilt_position")
            if wanted.state == "closed" and not any(
                map(wanted.attributes.get, positions)
            ):
                name = f"close_{wanted.domain}"
            yield from self.entity(f"{wanted.domain}.{name}", member, {})

    def _template(self, name: str, entity_id: str) -> Iterator[str]:
        """Yield what a template entity's own steps are seen to open.

        One that cannot be checked is no worse than a plain switch.
        """
        scripts = getattr(self._entity(entity_id), "_action_scripts", {})
        for script in [scripts[name]] if name in scripts else scripts.values():
            yield from (
                found for found in self._steps(entity_id, script) if found != entity_id
            )

    def _entity(self, entity_id: str) -> Any:
        component = self._hass.data.get(DATA_INSTANCES, {}).get(
            entity_id.partition(".")[0]
        )
        return component and component.get_entity(entity_id)

    def _script(self, entity_id: str) -> Iterator[str]:
        entity = self._entity(entity_id)
        script = getattr(entity, "script", None) or getattr(
            entity, "action_script", None
        )
        yield from self._steps(entity_id, script) if script else [entity_id]

    def _steps(self, entity_id: str, script: Script) -> Iterator[str]:
        for kind, step in walk(script.sequence):
            if kind == cv.SCRIPT_ACTION_CALL_SERVICE:
                yield from self._call(entity_id, step)
            elif kind == cv.SCRIPT_ACTION_ACTIVATE_SCENE:
                yield from self.entity("scene.turn_on", step["scene"], {})
            elif (
                kind not in CONTROL_FLOW and step.get("domain") not in _HARMLESS_DEVICES
            ):
                yield entity_id

    def _call(self, script: str, step: Mapping[str, Any]) -> Iterator[str]:
        action = step.get("action")
        if not isinstance(action, str):
            yield script
            return
        domain = action.partition(".")[0]
        places = [
            step,
            *(step[key] for key in ("target", "data", "data_template") if key in step),
        ]
        if inner := entity_run_by(self._hass, action):
            targets = [inner]
        elif domain in _ONLY_TELLS:
            return
        else:
            targets = self._targets(domain, places)
        is_on_entities = self._takes_entities(action) or any(
            t.startswith(f"{domain}.") for t in targets
        )
        if not (targets and is_on_entities) or action in (
            "scene.apply",
            "scene.create",
        ):
            yield script
        data = step["data"] if isinstance(step.get("data"), dict) else {}
        for target in targets:
            yield from self.entity(
                action, target, {} if "data_template" in step else data
            )

    def _takes_entities(self, action: str) -> bool:
        domain, _, name = action.partition(".")
        service = self._hass.services.async_services_for_domain(domain).get(name)
        return domain == "homeassistant" or bool(
            service and service.schema and cv.is_entity_service_schema(service.schema)
        )

    def _targets(self, domain: str, places: list[Any]) -> list[str]:
        """Return the entities that a step may reach: all of its domain, if that is open."""
        everything = (
            []
            if domain == "homeassistant"
            else self._hass.states.async_entity_ids(domain)
        )
        selection: dict[str, list[str]] = {key: [] for key in TARGET_KEYS}
        for place in places:
            if not isinstance(place, Mapping):
                return everything
            for key in TARGET_KEYS:
                for value in leaves(place.get(key, [])):
                    is_fixed = not isinstance(value, Template) or value.is_static
                    text = value.template if isinstance(value, Template) else str(value)
                    if not is_fixed or text.strip().lower() == "all":
                        return everything
                    selection[key] += (part.strip() for part in text.split(","))
        registry = er.async_get(self._hass)
        selection["entity_id"] = [
            er.async_resolve_entity_id(registry, i) or i for i in selection["entity_id"]
        ]
        found = async_extract_referenced_entity_ids(
            self._hass, TargetSelection(selection)
        )
        return [
            *found.referenced,
            *(
                i
                for i in found.indirectly_referenced
                if not everything or i.startswith(f"{domain}.")
            ),
        ]
