"""Judges every action that PERMEAR is asked for: run it, ask an admin, or refuse."""

from collections import defaultdict
from copy import deepcopy
from difflib import get_close_matches
from functools import partial
from typing import Any

from homeassistant.auth.permissions.const import POLICY_CONTROL
from homeassistant.core import HomeAssistant, Service, valid_entity_id
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.helpers.template import Template
import probatio

from ..const import DOMAIN
from ..errors import RefusedError
from ..house.entities import Entities
from ..house.places import referenced
from ..people.callers import Caller
from ..util.text import shorten
from .effects import entity_run_by
from .plan import Call, Plan
from .sensitive import opened_by
from .steps import TARGET_KEYS, as_list, is_template, leaves

_MOST_TARGETS = 100
_GENERIC = frozenset(
    {"homeassistant.turn_on", "homeassistant.turn_off", "homeassistant.toggle"}
)
_ANY_ENTITY = "homeassistant.update_entity"
# Core would skip these entities in silence, and success would be reported for nothing.
_MEANT = {
    "cover.turn_on": "cover.open_cover",
    "cover.turn_off": "cover.close_cover",
    "valve.turn_on": "valve.open_valve",
    "valve.turn_off": "valve.close_valve",
}


class Guard:
    """The permission check for actions.

    A refusal is raised. Otherwise the plan's concerns say whether to ask an admin.
    """

    def __init__(self, hass: HomeAssistant, entities: Entities) -> None:
        self._hass = hass
        self._entities = entities

    async def async_plan(
        self,
        caller: Caller,
        action: str,
        target: Any,
        data: dict[str, Any],
        *,
        in_proposal: bool = False,
    ) -> Plan:
        """Work out the exact calls behind a request, and judge them."""
        action = action.strip().lower()
        if (generic := f"homeassistant.{action}") in _GENERIC:
            action = generic
        service = self._service(action)
        data = dict(data)
        selection = _take_targets(
            target, data, keep=not _may_have_targets(action, service)
        )
        if not selection:
            if action in _GENERIC or cv.is_entity_service_schema(service.schema):  # type: ignore[arg-type]
                raise RefusedError("target_missing", action=action)
            return self.judge(caller, [Call(action, [], data)], in_proposal=in_proposal)
        by_action: defaultdict[str, list[str]] = defaultdict(list)
        for entity_id in await self._async_resolve(caller, action, selection):
            if not (exact := self._action_for(action, entity_id)):
                name = self._entities.name(entity_id)
                raise RefusedError(
                    "action_unsuited", action=action, name=f"{name} ({entity_id})"
                )
            by_action[exact].append(entity_id)
        calls = [
            Call(exact, entity_ids, data) for exact, entity_ids in by_action.items()
        ]
        return self.judge(caller, calls, in_proposal=in_proposal)

    def judge(
        self, caller: Caller, calls: list[Call], *, in_proposal: bool = False
    ) -> Plan:
        """Judge exact calls, against the house and the caller's rights as they are now."""
        concerns: set[str] = set()
        for call in calls:
            service = self._service(call.action)
            script = entity_run_by(self._hass, call.action)
            targets = [script] if script else call.entity_ids
            if not (script or (targets and _is_entity_action(call, service))):
                if not (caller.is_admin or in_proposal):
                    raise RefusedError("action_needs_admin", action=call.action)
                concerns.add(call.action)
            for entity_id in {*targets, *self._mentioned(call.data)}:
                concerns.update(self._check_entity(caller, entity_id))
            data = _validated(call, service, templates_allowed=in_proposal)
            concerns |= opened_by(self._hass, call.action, targets, data)
        return Plan(calls, sorted(concerns))

    def _service(self, action: str) -> Service:
        domain, _, name = action.partition(".")
        if is_template(action):
            raise RefusedError("template_not_allowed")
        if domain == DOMAIN:
            raise RefusedError("action_forbidden", action=shorten(action, 100))
        services = self._hass.services.async_services_for_domain(domain)
        if name not in services:
            # Each script is an action, so their names would give hidden ones away.
            known = ["turn_on"] if domain == "script" else services
            close = get_close_matches(name[:100], known, n=5, cutoff=0)
            candidates = ", ".join(f"{domain}.{other}" for other in close) or "-"
            raise RefusedError(
                "action_unknown", action=shorten(action, 100), candidates=candidates
            )
        return services[name]

    async def _async_resolve(
        self, caller: Caller, action: str, selection: dict[str, list[str]]
    ) -> list[str]:
        fits = partial(self._action_for, action)
        found: list[str] = []
        for said in selection.pop("entity_id", ()):
            found += await self._entities.async_find(
                caller, said, hidden=caller.is_admin, fits=lambda i: bool(fits(i))
            )
        if selection:
            inside = referenced(self._hass, dict(selection))
            if not (
                usable := [
                    i for i in inside if fits(i) and self._entities.is_exposed(i)
                ]
            ):
                said = shorten(", ".join(leaves(list(selection.values()))), 100)
                raise RefusedError("target_unknown", name=said, candidates="-")
            found += usable
        return list(dict.fromkeys(found))

    def _action_for(self, action: str, entity_id: str) -> str | None:
        """Return the action that really does this to an entity, if there is one."""
        domain, _, name = action.partition(".")
        own = entity_id.partition(".")[0]
        if own == "group":
            members = referenced(self._hass, {"entity_id": entity_id})
            meant = [self._action_for(action, member) for member in members]
            # Core passes a generic action on by its name, which covers and valves lack.
            is_skipped = action in _GENERIC and any(m in _MEANT.values() for m in meant)
            return (
                action
                if (any(meant) or action in _GENERIC) and not is_skipped
                else None
            )
        entry = er.async_get(self._hass).async_get(entity_id)
        if action in _GENERIC:
            action = _MEANT.get(f"{own}.{name}", f"{own}.{name}")
        elif domain not in (own, entry and entry.platform) and action != _ANY_ENTITY:
            return None
        return action if self._is_supported(action, entity_id) else None

    def _is_supported(self, action: str, entity_id: str) -> bool:
        """Tell whether an action exists, and an entity has the features that it needs."""
        domain, _, name = action.partition(".")
        if (
            service := self._hass.services.async_services_for_domain(domain).get(name)
        ) is None:
            return False
        needed = getattr(service.job.target, "keywords", {}).get("required_features")
        state = self._hass.states.get(entity_id)
        features = state.attributes.get("supported_features") if state else None
        return (
            not needed
            or features is None
            or any(features & bits == bits for bits in needed)
        )

    def _mentioned(self, data: dict[str, Any]) -> list[str]:
        """Find entities in any field, such as a speaker to join or a script's variable."""
        texts = (leaf for leaf in leaves(data) if isinstance(leaf, str))
        parts = (part.strip().lower() for text in texts for part in text.split(","))
        return [p for p in parts if valid_entity_id(p) and self._hass.states.get(p)]

    def _check_entity(self, caller: Caller, entity_id: str) -> list[str]:
        exposed = self._entities.is_exposed(entity_id)
        if self._hass.states.get(entity_id) is None or not (exposed or caller.is_admin):
            raise RefusedError("target_unknown", name=entity_id, candidates="-")
        if not caller.may(POLICY_CONTROL, entity_id):
            raise RefusedError("not_permitted", name=self._entities.name(entity_id))
        return [] if exposed else [entity_id]


def _may_have_targets(action: str, service: Service) -> bool:
    if service.schema is None:
        return not action.endswith(".reload")
    return (
        action in _GENERIC
        or action == _ANY_ENTITY
        or cv.is_entity_service_schema(service.schema)
    )


def _is_entity_action(call: Call, service: Service) -> bool:
    """Without a schema to say so, only an entity's own domain is taken to act on it."""
    own_domain = f"{call.action.partition('.')[0]}."
    return _may_have_targets(call.action, service) and (
        service.schema is not None
        or all(i.startswith((own_domain, "group.")) for i in call.entity_ids)
    )


def _take_targets(
    target: Any, data: dict[str, Any], *, keep: bool
) -> dict[str, list[str]]:
    """Gather targets from wherever they were put. With `keep`, `data` is its own affair."""
    places = [target]
    if not keep:
        places += [
            data.pop("target", None),
            {k: data.pop(k) for k in TARGET_KEYS if k in data},
        ]
    selection: defaultdict[str, list[str]] = defaultdict(list)
    for place in places:
        for key, values in (
            place if isinstance(place, dict) else {"entity_id": place}
        ).items():
            if key not in TARGET_KEYS:
                raise RefusedError("target_invalid", target=shorten(str(key), 100))
            for value in as_list(values):
                selection[key] += _split_target(value)
    if sum(map(len, selection.values())) > _MOST_TARGETS:
        raise RefusedError("too_many_targets", limit=_MOST_TARGETS)
    return dict(selection)


def _split_target(value: Any) -> list[str]:
    if is_template(value):
        raise RefusedError("template_not_allowed")
    if not isinstance(value, str) or value.strip().lower() in ("", "all", "none"):
        raise RefusedError("target_invalid", target=shorten(str(value), 100))
    parts = [part.strip().lower() for part in value.split(",")]
    return parts if all(map(valid_entity_id, parts)) else [value]


def _validated(
    call: Call, service: Service, *, templates_allowed: bool
) -> dict[str, Any]:
    data = deepcopy(call.data) | (
        {"entity_id": call.entity_ids} if call.entity_ids else {}
    )
    if service.schema is None:
        return data
    try:
        valid: dict[str, Any] = service.schema(data)
    except probatio.Invalid as err:
        wrong = leaves(data.get(err.path[0])) if err.path else ()
        if templates_allowed and any(map(is_template, wrong)):
            return data  # Its value is only known when it runs.
        raise RefusedError(
            "data_invalid", action=call.action, reason=shorten(str(err), 300)
        ) from err
    # Some actions render a field themselves, which would let text read hidden entities.
    rendered = (leaf for leaf in leaves(valid) if isinstance(leaf, Template))
    if not templates_allowed and any(not template.is_static for template in rendered):
        raise RefusedError("template_not_allowed")
    return valid
