"""The options. Each has a default that suits most homes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from homeassistant.config_entries import ConfigFlowResult, OptionsFlowWithReload
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er, selector
import probatio

from .. import const
from ..const import DEFAULTS, ToolGroup
from ..cycles.gateway import has_tools
from ..outbox.phones import as_action
from ..people.chats import choices, chosen_chats, entities_showing
from ..recall.models import MODEL_FILES, MODELS
from .selectors import choice, clearable, labelled, notify_targets, number

MEANING_SELECTOR = choice([*MODELS, const.MEANING_OFF], const.CONF_MEANING_SEARCH)
TALK_SELECTOR = choice(const.TALK_DAYS, const.CONF_KEEP_TALK)
MODEL_SELECTOR = selector.EntitySelector(
    selector.EntitySelectorConfig(domain=["ai_task", "conversation"])
)


def model_errors(hass: HomeAssistant, chosen: Mapping[str, Any]) -> dict[str, str]:
    """Refuse a background model that could act on the house."""
    keys = (const.CONF_AI_TASK_ENTITY, const.CONF_FALLBACK_MODEL)
    return {
        key: "model_has_tools" for key in keys if has_tools(hass, chosen.get(key, ""))
    }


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
    """The form for all options."""

    async def async_step_init(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Show the options."""
        errors = {}
        if user_input is not None:
            errors = model_errors(self.hass, user_input)
            if not await self.hass.async_add_executor_job(self._has_model, user_input):
                errors[const.CONF_MODEL_FOLDER] = "model_missing"
            members = self.config_entry.subentries.values()
            own = {
                as_action(self.hass, member.data.get(const.CONF_NOTIFY, ""))
                for member in members
            }
            if any(
                as_action(self.hass, t) in own
                for t in user_input[const.CONF_NOTIFY_TARGETS]
            ):
                errors[const.CONF_NOTIFY_TARGETS] = "target_private"
            if not errors:
                self._async_hide_new_chats(user_input)
                return self.async_create_entry(data=user_input)
        current = user_input or self.config_entry.options
        schema = schema_of(await self._async_fields(current), current)
        return self.async_show_form(step_id="init", data_schema=schema, errors=errors)

    @callback
    def _async_hide_new_chats(self, options: Mapping[str, Any]) -> None:
        """Disable the entities that would show a newly chosen private chat to everyone."""
        before, now = (
            set(chosen_chats(self.hass, chosen.get(const.CONF_TELEGRAM_CHATS, ())))
            for chosen in (self.config_entry.options, options)
        )
        for chat in now - before:
            for entity_id in entities_showing(self.hass, chat):
                er.async_get(self.hass).async_update_entity(
                    entity_id, disabled_by=er.RegistryEntryDisabler.USER
                )

    async def _async_fields(self, current: Mapping[str, Any]) -> dict[str, Any]:
        accounts = {
            user_id: user_id for user_id in current.get(const.CONF_SHARED_ACCOUNTS, ())
        }
        accounts |= {
            user.id: user.name or user.id
            for user in await self.hass.auth.async_get_users()
            if not user.system_generated
        }
        targets = notify_targets(self.hass, current.get(const.CONF_NOTIFY_TARGETS, ()))
        chats = {
            str(chat): str(chat) for chat in current.get(const.CONF_TELEGRAM_CHATS, ())
        } | choices(self.hass)
        return {
            const.CONF_NOTIFY_TARGETS: labelled(targets, multiple=True),
            const.CONF_TELEGRAM_CHATS: labelled(chats, multiple=True),
            const.CONF_QUIET_START: selector.TimeSelector(),
            const.CONF_QUIET_END: selector.TimeSelector(),
            const.CONF_CONVERSATION_AGENT: selector.ConversationAgentSelector(),
            const.CONF_AI_TASK_ENTITY: MODEL_SELECTOR,
            const.CONF_FALLBACK_MODEL: MODEL_SELECTOR,
            const.CONF_DAILY_MODEL_CALLS: number(0, 200),
            const.CONF_CONVERSATION_MEMORY: selector.BooleanSelector(),
            const.CONF_KEEP_TALK: TALK_SELECTOR,
            const.CONF_SENTENCES: selector.BooleanSelector(),
            const.CONF_MONITOR_PEOPLE: selector.BooleanSelector(),
            const.CONF_STILLNESS: selector.BooleanSelector(),
            const.CONF_SHARED_ACCOUNTS: labelled(accounts, multiple=True),
            const.CONF_TOOL_GROUPS: choice(
                ToolGroup, const.CONF_TOOL_GROUPS, multiple=True
            ),
            const.CONF_PROMPT_BUDGET: number(200, 100_000),
            const.CONF_SUBFOLDERS: selector.BooleanSelector(),
            const.CONF_MEANING_SEARCH: MEANING_SELECTOR,
            const.CONF_MODEL_FOLDER: selector.TextSelector(),
            const.CONF_MAX_AUTOMATIONS: number(0, 500),
            const.CONF_CYCLES: choice(const.OPTIONAL_CYCLES, "cycle", multiple=True),
            const.CONF_DISCOVERY_TIME: selector.TimeSelector(),
            const.CONF_PREBRIEFING_START: selector.TimeSelector(),
            const.CONF_PREBRIEFING_END: selector.TimeSelector(),
            const.CONF_PREBRIEFING_MINUTES: number(5, 720),
            const.CONF_BRIEFING_TIME: selector.TimeSelector(),
            const.CONF_COMPILE_TIME: selector.TimeSelector(),
            const.CONF_SELF_ERROR_SOURCES: selector.TextSelector(
                selector.TextSelectorConfig(multiple=True)
            ),
        }

    def _has_model(self, options: Mapping[str, Any]) -> bool:
        if not (folder := options.get(const.CONF_MODEL_FOLDER)):
            return True
        return all(
            Path(self.hass.config.path(folder, name)).is_file() for name in MODEL_FILES
        )
