"""Everything worth knowing about one entity, in a bounded size."""

from datetime import datetime, timedelta
import re
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.helpers.service import async_get_all_descriptions
from homeassistant.util import dt as dt_util

from ..people.callers import Caller
from ..util.bounded import bounded
from ..util.secrets import strip_secrets
from ..util.times import local_time
from .causes import Cause, CauseKind, Causes
from .recorder import async_changes
from .whereabouts import may_know_past, may_know_who

# Longer and longer, so that a busy entity's whole past is not read.
_LOOK_BACK = tuple(timedelta(days=days) for days in (2, 30, 3653))
_MOST_CHANGES = 10
_NAMING_ATTRIBUTES = frozenset({"device_class", "friendly_name", "unit_of_measurement"})
_SECRET_ATTRIBUTE = re.compile(
    r"token|password|secret|api_?key|entity_picture", re.IGNORECASE
)


async def async_inspect(
    hass: HomeAssistant,
    causes: Causes,
    caller: Caller,
    state: State,
    *,
    with_attributes: bool,
) -> dict[str, Any]:
    """Describe an entity: its state, what can be done with it, and why it changed."""
    attributes = {
        key: strip_secrets(value) if isinstance(value, str) else value
        for key, value in state.attributes.items()
        if key in _NAMING_ATTRIBUTES
        or (with_attributes and not _SECRET_ATTRIBUTE.search(key))
    }
    report = {
        "entity_id": state.entity_id,
        "name": state.name,
        "state": state.state,
        # The short ones first, so that one huge attribute cannot crowd them out.
        "attributes": bounded(
            dict(sorted(attributes.items(), key=lambda item: len(str(item[1])))), 2000
        ),
        "actions": bounded(await _async_usable_actions(hass, state), 1500),
        "changes": [],
    }
    if may_know_past(hass, caller, state.entity_id):
        with_person = may_know_who(caller, state.entity_id)
        report |= await _async_past(hass, causes, state, with_person=with_person)
    return report


async def _async_past(
    hass: HomeAssistant, causes: Causes, state: State, *, with_person: bool
) -> dict[str, Any]:
    changes = await _async_latest_changes(hass, state.entity_id)
    latest, is_attributes = (
        causes.of(state.context),
        state.last_updated > state.last_changed,
    )
    # The context is that of the latest update, which may have changed attributes alone.
    if not changes or changes[0][0] < state.last_changed - timedelta(milliseconds=1):
        cause = Cause(CauseKind.UNKNOWN) if is_attributes else latest
        changes.insert(0, (state.last_changed, state.state, cause))
    update = {"time": local_time(state.last_updated)} | await async_describe_cause(
        hass, latest, with_person=with_person
    )
    return {
        "changes": [
            {
                "time": local_time(time),
                "state": value,
            }
            | await async_describe_cause(hass, cause, with_person=with_person)
            for time, value, cause in changes[:_MOST_CHANGES]
        ],
    } | ({"attributes_changed": update} if is_attributes else {})


async def _async_latest_changes(
    hass: HomeAssistant, entity_id: str
) -> list[tuple[datetime, str, Cause]]:
    end = dt_util.utcnow() + timedelta(seconds=1)
    for length in _LOOK_BACK:
        changes = await async_changes(hass, entity_id, end - length, end)
        if len(changes) >= _MOST_CHANGES:
            break
    return changes


async def async_describe_cause(
    hass: HomeAssistant, cause: Cause, *, with_person: bool = True
) -> dict[str, str]:
    """Return a cause as `cause` and, where someone or something can be named, `by`."""
    if source := hass.states.get(cause.entity_id or ""):
        return {"cause": cause.kind.value, "by": source.name}
    user = await hass.auth.async_get_user(cause.user_id or "")
    return {"cause": cause.kind.value} | (
        {"by": user.name} if with_person and user and user.name else {}
    )


async def _async_usable_actions(
    hass: HomeAssistant, state: State
) -> dict[str, list[str]]:
    described = await async_get_all_descriptions(hass)
    entry = er.async_get(hass).async_get(state.entity_id)
    domains = dict.fromkeys((state.domain, entry.platform if entry else state.domain))
    return {
        f"{domain}.{action}": _fields(description.get("fields", {}), state)
        for domain in domains
        for action, description in described.get(domain, {}).items()
        if "target" in description
        and any(
            state.domain in wanted.get("domain", state.domain)
            and _supports(wanted, state)
            for wanted in description["target"].get("entity") or [{}]
        )
    }


def _fields(fields: dict[str, Any], state: State) -> list[str]:
    names = []
    for name, field in fields.items():
        if "fields" in field:  # A section, which only groups fields in the editor.
            names += _fields(field["fields"], state)
        elif _supports(field.get("filter", {}), state):
            names.append(f"{name} (required)" if field.get("required") else name)
    return names


def _supports(wanted: dict[str, Any], state: State) -> bool:
    """Apply a filter of an action's description, as the frontend does."""
    features = state.attributes.get("supported_features") or 0
    matches = [
        *(features & bits == bits for bits in wanted.get("supported_features", ())),
        *(
            any(value in values for value in cv.ensure_list(state.attributes.get(name)))
            for name, values in wanted.get("attribute", {}).items()
        ),
    ]
    return not matches or any(matches)
