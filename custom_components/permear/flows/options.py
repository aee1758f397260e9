"""The options. Each has a default that suits most homes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from homeassistant.config_entries import ConfigFlowResult, OptionsFlowWithReload
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er, selector

from .. import const
from ..const import ToolGroup
from ..cycles.gateway import has_tools
from ..memory.location import folder_of
from ..outbox.phones import as_action
from ..people.chats import choices, chosen_chats, entities_showing
from ..recall.models import MODEL_FILES, MODELS
from ..util.text import as_code
from .sections import SectionedForm, Sections
from .selectors import Number, choice, labelled, notify_targets

MEANING_SELECTOR = choice([*MODELS, const.MEANING_OFF], const.CONF_MEANING_SEARCH)
TALK_SELECTOR = choice(const.TALK_DAYS, const.CONF_KEEP_TALK)
MODEL_SELECTOR = selector.EntitySelector(
    selector.EntitySelectorConfig(domain=["ai_task", "conversation"])
)
SWITCH = selector.BooleanSelector()
_TIME = selector.TimeSelector()


def model_errors(hass: HomeAssistant, chosen: Mapping[str, Any]) -> dict[str, str]:
    """Refuse a background model that could act on the house."""
    keys = (const.CONF_AI_TASK_ENTITY, const.CONF_FALLBACK_MODEL)
    return {
        key: "model_has_tools" for key in keys if has_tools(hass, chosen.get(key, ""))
    }


class PermearOptionsFlow(OptionsFlowWithReload):
    """The form for all options. Keys that it does not show are kept."""

    _form: SectionedForm

    async def async_step_init(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Show the options."""
        errors: dict[str, str] = {}
        if user_input is None:
            stored = self.config_entry.options
            sections = await self._async_sections(stored)
            self._form = SectionedForm(sections, stored, collapsed=True)
        else:
            self._form.take(user_input)
            chosen = self._form.values
            if not (errors := self._form.check(await self._async_faults(chosen))):
                self._async_hide_new_chats(chosen)
                return self.async_create_entry(data=chosen)
        folder = folder_of(self.hass, self.config_entry)
        return self.async_show_form(
            step_id="init",
            data_schema=self._form.schema(),
            errors=errors,
            description_placeholders={
                "folder": as_code(str(folder)),
                **self._form.limits,
            },
        )

    async def _async_faults(self, chosen: Mapping[str, Any]) -> dict[str, str]:
        faults = model_errors(self.hass, chosen)
        if not await self.hass.async_add_executor_job(self._has_model, chosen):
            faults[const.CONF_MODEL_FOLDER] = "model_missing"
        own = {
            as_action(self.hass, member.data.get(const.CONF_NOTIFY, ""))
            for member in self.config_entry.subentries.values()
        }
        shared = chosen.get(const.CONF_NOTIFY_TARGETS, ())
        if any(as_action(self.hass, target) in own for target in shared):
            faults[const.CONF_NOTIFY_TARGETS] = "target_private"
        return faults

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

    async def _async_sections(self, current: Mapping[str, Any]) -> Sections:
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
        return _sections(accounts=accounts, targets=targets, chats=chats)

    def _has_model(self, options: Mapping[str, Any]) -> bool:
        if not (folder := options.get(const.CONF_MODEL_FOLDER)):
            return True
        return all(
            Path(self.hass.config.path(folder, name)).is_file() for name in MODEL_FILES
        )


def _sections(
    *, accounts: dict[str, str], targets: dict[str, str], chats: dict[str, str]
) -> Sections:
    return {
        "messages": {
            const.CONF_NOTIFY_TARGETS: labelled(targets, multiple=True),
            const.CONF_QUIET_START: _TIME,
            const.CONF_QUIET_END: _TIME,
        },
        "memory": {
            const.CONF_SUBFOLDERS: SWITCH,
            const.CONF_CONVERSATION_MEMORY: SWITCH,
            const.CONF_KEEP_TALK: TALK_SELECTOR,
            const.CONF_MEANING_SEARCH: MEANING_SELECTOR,
            const.CONF_SHARED_ACCOUNTS: labelled(accounts, multiple=True),
        },
        "home": {
            const.CONF_SENTENCES: SWITCH,
            const.CONF_MONITOR_PEOPLE: SWITCH,
            const.CONF_STILLNESS: SWITCH,
        },
        "schedule": {
            const.CONF_CYCLES: choice(const.OPTIONAL_CYCLES, "cycle", multiple=True),
            const.CONF_DISCOVERY_TIME: _TIME,
            const.CONF_PREBRIEFING_START: _TIME,
            const.CONF_PREBRIEFING_END: _TIME,
            const.CONF_PREBRIEFING_MINUTES: Number(5, 720),
            const.CONF_BRIEFING_TIME: _TIME,
            const.CONF_COMPILE_TIME: _TIME,
        },
        "model": {
            const.CONF_AI_TASK_ENTITY: MODEL_SELECTOR,
            const.CONF_FALLBACK_MODEL: MODEL_SELECTOR,
            const.CONF_DAILY_MODEL_CALLS: Number(0, 200),
        },
        "telegram": {
            const.CONF_TELEGRAM_CHATS: labelled(chats, multiple=True),
            const.CONF_CONVERSATION_AGENT: selector.ConversationAgentSelector(),
        },
        "advanced": {
            const.CONF_TOOL_GROUPS: choice(
                ToolGroup, const.CONF_TOOL_GROUPS, multiple=True
            ),
            const.CONF_PROMPT_BUDGET: Number(200, 100_000),
            const.CONF_MAX_AUTOMATIONS: Number(0, 500),
            const.CONF_MODEL_FOLDER: selector.TextSelector(),
            const.CONF_SELF_ERROR_SOURCES: selector.TextSelector(
                selector.TextSelectorConfig(multiple=True)
            ),
        },
    }
