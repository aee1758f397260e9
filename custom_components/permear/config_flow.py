"""Set-up, and moving the folder. Pressing Submit is always enough."""

import os
from typing import Any, override

from homeassistant.components.ai_task import AITaskEntityFeature
from homeassistant.components.ai_task.const import DATA_PREFERENCES
from homeassistant.config_entries import (
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentryFlow,
    OptionsFlowWithReload,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import selector
import probatio

from .const import (
    CONF_AI_TASK_ENTITY,
    CONF_FOLDER,
    CONF_KEEP_TALK,
    CONF_MEANING_SEARCH,
    CONF_MONITOR_PEOPLE,
    CONF_SENTENCES,
    CONF_SUBFOLDERS,
    DEFAULT_FOLDER,
    DOMAIN,
    MEANING_OFF,
    NAME,
    SUBENTRY_MEMBER,
)
from .flows.member import MemberFlow
from .flows.options import (
    MEANING_SELECTOR,
    MODEL_SELECTOR,
    TALK_SELECTOR,
    PermearOptionsFlow,
    model_errors,
    schema_of,
)
from .memory.location import folder_problem
from .util.languages import base_language

# A 2 GB and a 4 GB machine, which report a little less than they have.
_RAM_NEEDED = {"english": 1.5e9, "multilingual": 3e9}


class PermearConfigFlow(ConfigFlow, domain=DOMAIN):
    """The set-up form, which asks where the memory lives."""

    # Above the version of the unrelated integration that had this domain.
    VERSION = 3

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlowWithReload:
        return PermearOptionsFlow()

    @classmethod
    @callback
    @override
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        return {SUBENTRY_MEMBER: MemberFlow}

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        errors = await _async_check_folder(self.hass, user_input) | model_errors(
            self.hass, user_input or {}
        )
        if user_input is not None and not errors:
            data = {CONF_FOLDER: user_input.pop(CONF_FOLDER)}
            return self.async_create_entry(title=NAME, data=data, options=user_input)
        chosen = user_input or {
            CONF_SUBFOLDERS: True,
            CONF_MEANING_SEARCH: _suggested_meaning(self.hass),
            CONF_AI_TASK_ENTITY: _suggested_model(self.hass),
            CONF_KEEP_TALK: "year",
            CONF_MONITOR_PEOPLE: True,
            CONF_SENTENCES: True,
        }
        fields = {
            CONF_SUBFOLDERS: selector.BooleanSelector(),
            CONF_MEANING_SEARCH: MEANING_SELECTOR,
            CONF_AI_TASK_ENTITY: MODEL_SELECTOR,
            CONF_KEEP_TALK: TALK_SELECTOR,
            CONF_MONITOR_PEOPLE: selector.BooleanSelector(),
            CONF_SENTENCES: selector.BooleanSelector(),
        }
        schema = _folder_schema(chosen).extend(schema_of(fields, chosen).schema)
        return self.async_show_form(step_id="user", data_schema=schema, errors=errors)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Open another folder. The old one is left as it is."""
        entry = self._get_reconfigure_entry()
        errors = await _async_check_folder(self.hass, user_input)
        if user_input is not None and not errors:
            return self.async_update_reload_and_abort(entry, data_updates=user_input)
        return self.async_show_form(
            step_id="reconfigure",
            data_schema=_folder_schema(user_input or dict(entry.data)),
            errors=errors,
        )


def _suggested_meaning(hass: HomeAssistant) -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    wanted = (
        "english" if base_language(hass.config.language) == "en" else "multilingual"
    )
    return wanted if memory >= _RAM_NEEDED[wanted] else MEANING_OFF


def _suggested_model(hass: HomeAssistant) -> str | None:
    """Return the preferred AI task. Any other is only a guess, if there is no preference."""
    preferences = hass.data.get(DATA_PREFERENCES)
    preferred = preferences and preferences.gen_data_entity_id
    able = (
        state.entity_id
        for state in hass.states.async_all("ai_task")
        if state.attributes.get("supported_features", 0)
        & AITaskEntityFeature.GENERATE_DATA
        and preferred in (None, state.entity_id)
    )
    return next(able, None)


def _folder_schema(current: dict[str, Any]) -> probatio.Schema:
    default = current.get(CONF_FOLDER, DEFAULT_FOLDER)
    return probatio.Schema(
        {probatio.Required(CONF_FOLDER, default=default): selector.TextSelector()}
    )


async def _async_check_folder(
    hass: HomeAssistant, user_input: dict[str, Any] | None
) -> dict[str, str]:
    if user_input is None:
        return {}
    user_input[CONF_FOLDER] = user_input[CONF_FOLDER].strip() or DEFAULT_FOLDER
    problem = await hass.async_add_executor_job(
        folder_problem, hass, user_input[CONF_FOLDER]
    )
    return {CONF_FOLDER: problem} if problem else {}
