"""What a script or a scene does, as far as its configuration shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
import re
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

from .plan import Call
from .steps import CONTROL_FLOW, TARGET_KEYS, as_list, leaves, walk

ENTITY_ID = re.compile(r"\b(?=([a-z]\w*\.[a-z\d_]+))")
"""Finds what may be entity ids in a template, `states.light.hall` included."""

_HARMLESS = frozenset(
    {"logbook", "mobile_app", "notify", "persistent_notification", "system_log"}
    | {"telegram_bot", "tts", "wake_on_lan"}
)
_ACTION_OF_STATE = {
    "off": "turn_off",
    "locked": "lock",
    **{f"armed_{m}": f"alarm_arm_{m}" for m in ("away", "home", "night", "vacation")},
}


@dataclass(frozen=True, slots=True)
class Fired:
    """An event that a step fires."""

    event_type: str


@dataclass(frozen=True, slots=True)
class Outside:
    """A step whose effect lies outside Home Assistant, such as a shell command."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A step that could be any action on any entity."""


@dataclass(frozen=True, slots=True)
class OpenTarget:
    """An action whose targets are known only when it runs."""

    action: str


type Effect = Call | Fired | Outside | Unreadable | OpenTarget


def entity_object(hass: HomeAssistant, entity_id: str) -> Any:
    """Return the object behind an entity, or None."""
    component = hass.data.get(DATA_INSTANCES, {}).get(entity_id.partition(".")[0])
    return component and component.get_entity(entity_id)


def entity_run_by(hass: HomeAssistant, action: str) -> str | None:
    """Return the script that an action such as `script.good_night` stands for."""
    domain, _, name = action.partition(".")
    if domain != "script" or name in ("turn_on", "turn_off", "toggle", "reload"):
        return None
    return er.async_get(hass).async_get_entity_id("script", "script", name) or action


def members_of(state: State | None) -> list[str]:
    """Return the entities that a group passes its actions on to."""
    if state is None or state.domain == "scene":
        return []
    listed = (state.attributes.get(key) for key in ("entity_id", "group_entities"))
    return [m for members in listed for m in as_list(members) if isinstance(m, str)]


def template_scripts(
    hass: HomeAssistant, entity_id: str
) -> Mapping[str, Script] | None:
    """Return a template entity's steps by action, or None if they cannot be read."""
    entity = entity_object(hass, entity_id)
    if not (entity and entity.platform and entity.platform.platform_name == "template"):
        return {}
    scripts = getattr(entity, "_action_scripts", None)
    return scripts if isinstance(scripts, Mapping) else None


def effects_of_running(
    hass: HomeAssistant, entity_id: str, trigger_id: str | None = None
) -> Iterator[Effect]:
    """Yield what a scene, a script or an automation does."""
    if entity_id.startswith("scene."):
        platform = hass.data.get(DATA_PLATFORM)
        if not (scene := platform and platform.entities.get(entity_id)):
            yield Outside()
        elif config := getattr(scene, "scene_config", None):
            for member, wanted in config.states.items():
                yield _restoring(member, wanted.state, wanted.attributes)
        else:
            yield Unreadable()
    elif entity := entity_object(hass, entity_id):
        script = getattr(entity, "script", None) or getattr(
            entity, "action_script", None
        )
        yield from effects_of(hass, script, trigger_id) if script else [Unreadable()]
    else:
        yield Outside()


def effects_of(
    hass: HomeAssistant, script: Script, trigger_id: str | None = None
) -> Iterator[Effect]:
    """Yield what each of a script's steps does."""
    for kind, step in walk(script.sequence, trigger_id):
        if kind in CONTROL_FLOW or step.get("enabled") is False:
            continue
        if kind == cv.SCRIPT_ACTION_CALL_SERVICE:
            yield from _action_step(hass, step)
        elif kind == cv.SCRIPT_ACTION_ACTIVATE_SCENE:
            yield Call("scene.turn_on", [step["scene"]])
        elif kind == cv.SCRIPT_ACTION_DEVICE_AUTOMATION:
            yield from _device_step(hass, step)
        elif kind == cv.SCRIPT_ACTION_FIRE_EVENT:
            yield from (Fired(str(step["event"])), Outside())
        else:
            yield Unreadable()


def _restoring(entity_id: str, state: Any, attributes: Mapping[str, Any]) -> Call:
    domain = entity_id.partition(".")[0]
    positions = map(attributes.get, ("current_position", "current_tilt_position"))
    if state == "closed" and not any(positions):
        return Call(f"{domain}.close_{domain}", [entity_id])
    other = "turn_on" if state == "on" else "restore"
    return Call(f"{domain}.{_ACTION_OF_STATE.get(str(state), other)}", [entity_id])


def _device_step(hass: HomeAssistant, step: Mapping[str, Any]) -> Iterator[Effect]:
    domain, kind = step["domain"], str(step.get("type"))
    entity_id = er.async_resolve_entity_id(
        er.async_get(hass), step.get("entity_id", "")
    )
    if domain in _HARMLESS:
        return
    if not entity_id:
        yield Unreadable() if "entity_id" in step else Outside()
        return
    # A device step's type is its action's name, less the domain's own word.
    verb, _, rest = kind.partition("_")
    names = (kind, f"alarm_{kind}", f"{verb}_{domain}_{rest}".rstrip("_"))
    name = next((n for n in names if hass.services.has_service(domain, n)), kind)
    yield Call(f"{domain}.{name}", [entity_id], dict(step))


def _action_step(hass: HomeAssistant, step: Mapping[str, Any]) -> Iterator[Effect]:
    said = step.get("action", step.get("service_template"))
    source, is_fixed = _source(said)
    if is_fixed:
        yield from _call(hass, source.strip(), step)
        return
    # `light.turn_{{ x }}` is some action of that domain. `{{ x }}` could be any.
    domain = source.strip().partition(".")[0]
    if domain.isidentifier() and domain not in ("homeassistant", "script"):
        yield from _call(hass, f"{domain}.*", step)
    else:
        yield Unreadable()


def _call(
    hass: HomeAssistant, action: str, step: Mapping[str, Any]
) -> Iterator[Effect]:
    domain = action.partition(".")[0]
    data = step["data"] if isinstance(step.get("data"), dict) else {}
    if script := entity_run_by(hass, action):
        yield Call("script.turn_on", [script])
    elif action in ("scene.apply", "scene.create"):
        yield from _scene_data(step.get("data_template") or step.get("data") or {})
    elif domain not in _HARMLESS:
        targets, is_open = _targets(hass, domain, step)
        yield Call(action, targets, {} if "data_template" in step else data)
        if is_open:
            yield OpenTarget(action)
        elif not any(t.startswith(f"{domain}.") for t in targets) and not (
            targets and _takes_entities(hass, action)
        ):
            yield Outside()


def _scene_data(data: Any) -> Iterator[Effect]:
    entities = data.get("entities", {}) if isinstance(data, Mapping) else None
    if not isinstance(entities, Mapping):
        yield Unreadable()
        return
    if "snapshot_entities" in data:
        yield Outside()
    for entity_id, wanted in entities.items():
        if not isinstance(entity_id, str):
            yield Unreadable()
        elif isinstance(wanted, Mapping):
            yield _restoring(entity_id, wanted.get("state"), wanted)
        else:
            yield _restoring(entity_id, wanted, {})


def _takes_entities(hass: HomeAssistant, action: str) -> bool:
    domain, _, name = action.partition(".")
    service = hass.services.async_services_for_domain(domain).get(name)
    return domain == "homeassistant" or bool(
        service and service.schema and cv.is_entity_service_schema(service.schema)
    )


def _targets(
    hass: HomeAssistant, domain: str, step: Mapping[str, Any]
) -> tuple[list[str], bool]:
    """Return the entities that a step names, and whether it may reach others too."""
    selection: dict[str, list[str]] = {key: [] for key in TARGET_KEYS}
    is_open = False
    for place in (
        step,
        *(step.get(k, {}) for k in ("target", "data", "data_template")),
    ):
        fields = place if isinstance(place, Mapping) else {"entity_id": place}
        for key in TARGET_KEYS:
            for text, is_fixed in map(_source, leaves(fields.get(key, []))):
                if text.strip().lower() == "all":
                    selection["entity_id"] += hass.states.async_entity_ids(domain)
                    is_open = True
                elif is_fixed:
                    selection[key] += (part.strip() for part in text.split(","))
                else:
                    named = ENTITY_ID.findall(text)
                    selection["entity_id"] += (
                        i for i in named if i.startswith(f"{domain}.")
                    )
                    is_open = True
    registry = er.async_get(hass)
    selection["entity_id"] = [
        er.async_resolve_entity_id(registry, i) or i for i in selection["entity_id"]
    ]
    found = async_extract_referenced_entity_ids(hass, TargetSelection(selection))
    indirect = found.indirectly_referenced
    own = [i for i in indirect if i.startswith(f"{domain}.")]
    is_domain = bool(hass.states.async_entity_ids_count(domain))
    return [*found.referenced, *(own if is_domain else indirect)], is_open


def _source(value: Any) -> tuple[str, bool]:
    """Return a value's text, and whether that is what it always is."""
    if isinstance(value, Template):
        return value.template, value.is_static
    return str(value), value is not None
