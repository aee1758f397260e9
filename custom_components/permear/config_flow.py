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
from .flows.last_folder import async_last_folder
from .flows.member import MemberFlow
from .flows.options import (
    MEANING_SELECTOR,
    MODEL_SELECTOR,
    SWITCH,
    TALK_SELECTOR,
    PermearOptionsFlow,
    model_errors,
)
from .flows.sections import SectionedForm, Sections
from .memory.location import folder_of, folder_problem
from .util.languages import base_language
from .util.text import as_code

# A 2 GB and a 4 GB machine, which report a little less than they have.
_RAM_NEEDED = {"english": 1.5e9, "multilingual": 3e9}
_SECTIONS: Sections = {
    "memory": {
        CONF_FOLDER: selector.TextSelector(),
        CONF_SUBFOLDERS: SWITCH,
        CONF_KEEP_TALK: TALK_SELECTOR,
        CONF_MEANING_SEARCH: MEANING_SELECTOR,
    },
    "home": {CONF_SENTENCES: SWITCH, CONF_MONITOR_PEOPLE: SWITCH},
    "model": {CONF_AI_TASK_ENTITY: MODEL_SELECTOR},
}


class PermearConfigFlow(ConfigFlow, domain=DOMAIN):
    """The set-up form, which asks where the memory lives."""

    # Above the version of the unrelated integration that had this domain.
    VERSION = 3

    _form: SectionedForm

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
        if user_input is None:
            offered = {
                CONF_FOLDER: await async_last_folder(self.hass),
                CONF_SUBFOLDERS: True,
                CONF_KEEP_TALK: "year",
                CONF_MEANING_SEARCH: _suggested_meaning(self.hass),
                CONF_SENTENCES: True,
                CONF_MONITOR_PEOPLE: True,
            }
            self._form = SectionedForm(_SECTIONS, offered, collapsed=False)
            model = {CONF_AI_TASK_ENTITY: _suggested_model(self.hass)}
            return self.async_show_form(
                step_id="user", data_schema=self._form.schema(model)
            )
        self._form.take(user_input)
        options = dict(self._form.values)
        folder = options.pop(CONF_FOLDER, DEFAULT_FOLDER)
        faults = await _async_check_folder(self.hass, folder)
        if errors := self._form.check(faults | model_errors(self.hass, options)):
            return self.async_show_form(
                step_id="user", data_schema=self._form.schema(), errors=errors
            )
        return self.async_create_entry(
            title=NAME, data={CONF_FOLDER: folder}, options=options
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Open another folder. The old one is left as it is."""
        entry = self._get_reconfigure_entry()
        folder = entry.data.get(CONF_FOLDER, DEFAULT_FOLDER)
        errors: dict[str, str] = {}
        if user_input is not None:
            folder = user_input[CONF_FOLDER].strip() or DEFAULT_FOLDER
            if not (errors := await _async_check_folder(self.hass, folder)):
                return self.async_update_reload_and_abort(
                    entry, data_updates={CONF_FOLDER: folder}
                )
        field = probatio.Required(CONF_FOLDER, default=folder)
        return self.async_show_form(
            step_id="reconfigure",
            data_schema=probatio.Schema({field: selector.TextSelector()}),
            errors=errors,
            description_placeholders={
                "folder": as_code(str(folder_of(self.hass, entry)))
            },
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


async def _async_check_folder(hass: HomeAssistant, folder: str) -> dict[str, str]:
    problem = await hass.async_add_executor_job(folder_problem, hass, folder)
    return {CONF_FOLDER: problem} if problem else {}
