"""The options. Each has a default that suits most homes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from homeassistant.config_entries import ConfigFlowResult, OptionsFlowWithReload
from homeassistant.helpers import selector
import probatio

from ..const import (
    CONF_MEANING_SEARCH,
    CONF_MODEL_FOLDER,
    CONF_NOTIFY_TARGETS,
    CONF_PROMPT_BUDGET,
    CONF_SHARED_ACCOUNTS,
    CONF_TOOL_GROUPS,
    DEFAULTS,
    MEANING_OFF,
    ToolGroup,
)
from ..recall.models import MODEL_FILES, MODELS
from .selectors import choice, clearable, labelled, notify_targets, number

MEANING_SELECTOR = choice([*MODELS, MEANING_OFF], CONF_MEANING_SEARCH)


def schema_of(fields: Mapping[str, Any], current: Mapping[str, Any]) -> probatio.Schema:
    """Make a form in which a field with a default keeps its value unless it is changed."""
    return probatio.Schema(
        {
            probatio.Optional(key, default=current.get(key, DEFAULTS[key]))
            if key in DEFAULTS
            else clearable(key, current.get(key)): field
            for key, field in fields.items()
        }
    )


class PermearOptionsFlow(OptionsFlowWithReload):
    """One form for all of them."""

    async def async_step_init(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Show the options."""
        errors = {}
        if user_input is not None:
            if await self.hass.async_add_executor_job(self._has_model, user_input):
                return self.async_create_entry(data=user_input)
            errors[CONF_MODEL_FOLDER] = "model_missing"
        current = user_input or self.config_entry.options
        schema = schema_of(await self._async_fields(current), current)
        return self.async_show_form(step_id="init", data_schema=schema, errors=errors)

    async def _async_fields(self, current: Mapping[str, Any]) -> dict[str, Any]:
        accounts = {
            user_id: user_id for user_id in current.get(CONF_SHARED_ACCOUNTS, ())
        }
        accounts |= {
            user.id: user.name or user.id
            for user in await self.hass.auth.async_get_users()
            if not user.system_generated
        }
        targets = notify_targets(self.hass, current.get(CONF_NOTIFY_TARGETS, ()))
        return {
            CONF_NOTIFY_TARGETS: labelled(targets, multiple=True),
            CONF_SHARED_ACCOUNTS: labelled(accounts, multiple=True),
            CONF_TOOL_GROUPS: choice(ToolGroup, CONF_TOOL_GROUPS, multiple=True),
            CONF_PROMPT_BUDGET: number(200, 100_000),
            CONF_MEANING_SEARCH: MEANING_SELECTOR,
            CONF_MODEL_FOLDER: selector.TextSelector(),
        }

    def _has_model(self, options: Mapping[str, Any]) -> bool:
        if not (folder := options.get(CONF_MODEL_FOLDER)):
            return True
        return all(
            Path(self.hass.config.path(folder, name)).is_file() for name in MODEL_FILES
        )
