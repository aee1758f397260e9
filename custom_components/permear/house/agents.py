"""Whether PERMEAR is ticked on conversation agents, as far as their settings show."""

from collections.abc import Mapping
from typing import Any

from homeassistant.const import CONF_LLM_HASS_API
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv, entity_registry as er

from ..const import DOMAIN


def has_permear(hass: HomeAssistant, entity_id: str) -> bool | None:
    """Tell whether an agent has PERMEAR ticked. None means that only a turn will show."""
    entity = er.async_get(hass).async_get(entity_id)
    if entity is None or not (
        entry := hass.config_entries.async_get_entry(entity.config_entry_id or "")
    ):
        return None
    if subentry := entry.subentries.get(entity.config_subentry_id or ""):
        return _is_ticked(subentry.data)
    return _is_ticked(entry.options) if CONF_LLM_HASS_API in entry.options else None


def _is_ticked(settings: Mapping[str, Any]) -> bool:
    return DOMAIN in cv.ensure_list(settings.get(CONF_LLM_HASS_API))
