"""Everything worth knowing about one entity, in a bounded size."""

from datetime import timedelta
import re
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.helpers.service import async_get_all_descriptions

from ..util.bounded import bounded
from ..util.secrets import strip_secrets
from ..util.times import local_time
from .causes import Cause, CauseKind, Causes
from .recorder import async_changes

_LOOK_BACK = timedelta(days=2)
_MOST_CHANGES = 10
_NAMING_ATTRIBUTES = frozenset({"device_class", "friendly_name", "unit_of_measurement"})
_SECRET_ATTRIBUTE = re.compile(
    r"token|password|secret|api_?key|entity_picture", re.IGNORECASE
)


async def async_inspect(
    hass: HomeAssistant, causes: Causes, state: State, *, with_attributes: bool
) -> dict[str, Any]:
    """Describe an entity: its state, what can be done with it, and why it changed."""
    attributes = {
        key: strip_secrets(value) if isinstance(value, str) else value
        for key, value in state.attributes.items()
        if key in _NAMING_ATTRIBUTES
        or (with_attributes and not _SECRET_ATTRIBUTE.search(key))
    }
    changes = await async_changes(hass, state.entity_id, _LOOK_BACK, _MOST_CHANGES)
    latest, is_attributes = (
        causes.of(state.context),
        state.last_updated > state.last_changed,
    )
    # The context is that of the latest update, which may have changed attributes alone.
    if not changes or changes[0][0] < state.last_changed - timedelta(milliseconds=1):
        cause = Cause(CauseKind.UNKNOWN) if is_attributes else latest
        changes.insert(0, (state.last_changed, state.state, cause))
    update = {"time": local_time(state.last_updated)} | await async_describe_cause(
        hass, latest
    )
    return {
        "entity_id": state.entity_id,
        "name": state.name,
        "state": state.state,
        # The short ones first, so that one huge attribute cannot crowd them out.
        "attributes": bounded(
            dict(sorted(attributes.items(), key=lambda item: len(str(item[1])))), 2000
        ),
        "actions": bounded(await _async_usable_actions(hass, state), 1500),
        "changes": [
            {
                "time": local_time(time),
                "state": value,
            }
            | await async_describe_cause(hass, cause)
            for time, value, cause in changes[:_MOST_CHANGES]
        ],
    } | ({"attributes_changed": update} if is_attributes else {})


async def async_describe_cause(hass: HomeAssistant, cause: Cause) -> dict[str, str]:
    """Return a cause as `cause` and, where someone or something can be named, `by`."""
    if source := hass.states.get(cause.entity_id or ""):
        return {"cause": cause.kind.value, "by": source.name}
    user = await hass.auth.async_get_user(cause.user_id or "")
    return {"cause": cause.kind.value} | (
        {"by": user.name} if user and user.name else {}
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
