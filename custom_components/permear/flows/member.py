"""Adding a household member: a person, with how to reach them."""

from collections.abc import Mapping
import re
from typing import Any

from homeassistant.config_entries import (
    SOURCE_RECONFIGURE,
    ConfigEntryState,
    ConfigSubentryFlow,
    SubentryFlowResult,
)
from homeassistant.helpers import selector
import probatio

from ..const import (
    CONF_FORMER_IDS,
    CONF_LANGUAGE,
    CONF_NOTIFY,
    CONF_NOTIFY_TARGETS,
    CONF_PERSON,
    CONF_PROFILE,
    CONF_TELEGRAM_ID,
)
from ..monitoring.mutes import HOUSEHOLD_PROFILE
from ..outbox.phones import as_action
from ..profile.files import ProfileFile
from .selectors import choice, clearable, labelled, notify_targets

# Bookkeeping, the household's own profile, and user ids.
_NOT_CLAIMABLE = re.compile(rf"_.*|{HOUSEHOLD_PROFILE}|[0-9a-f]{{32}}")


class MemberFlow(ConfigSubentryFlow):
    """The form for a member. Members are read afresh each time, so a change needs no reload."""

    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Add a member."""
        return self._step(user_input, {}, None)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Change a member."""
        subentry = self._get_reconfigure_subentry()
        return self._step(user_input, subentry.data, subentry.subentry_id)

    def _step(
        self,
        entered: dict[str, Any] | None,
        stored: Mapping[str, Any],
        own_id: str | None,
    ) -> SubentryFlowResult:
        if entered is None or (errors := self._problems(entered, own_id)):
            return self.async_show_form(
                step_id=self.source,
                data_schema=self._schema(entered or stored),
                errors=None if entered is None else errors,
            )
        person = self.hass.states.get(entered[CONF_PERSON])
        title = person.name if person else entered[CONF_PERSON]
        if self.source == SOURCE_RECONFIGURE:
            return self.async_update_and_abort(
                self._get_entry(),
                self._get_reconfigure_subentry(),
                title=title,
                data=entered
                | {k: v for k, v in stored.items() if k == CONF_FORMER_IDS},
            )
        return self.async_create_entry(title=title, data=entered)

    def _problems(self, entered: dict[str, Any], own_id: str | None) -> dict[str, str]:
        if CONF_TELEGRAM_ID in entered:
            entered[CONF_TELEGRAM_ID] = entered[CONF_TELEGRAM_ID].strip()
            if not entered[CONF_TELEGRAM_ID].isdecimal():
                return {CONF_TELEGRAM_ID: "telegram_id_invalid"}
        shared = self._get_entry().options.get(CONF_NOTIFY_TARGETS, ())
        if as_action(self.hass, entered.get(CONF_NOTIFY, "")) in (
            as_action(self.hass, t) for t in shared
        ):
            return {CONF_NOTIFY: "target_shared"}
        # Two members behind one address would get each other's private messages.
        return {
            key: "already_used"
            for key in (CONF_PERSON, CONF_NOTIFY, CONF_TELEGRAM_ID, CONF_PROFILE)
            for other in self._get_entry().subentries.values()
            if other.subentry_id != own_id
            and key in entered
            and other.data.get(key) == entered[key]
        }

    def _schema(self, current: Mapping[str, Any]) -> probatio.Schema:
        targets = notify_targets(self.hass, filter(None, [current.get(CONF_NOTIFY)]))
        for shared in ("notify.persistent_notification", "notify.notify"):
            targets.pop(shared, None)
        fields: dict[str, Any] = {
            CONF_NOTIFY: labelled(targets, multiple=False),
            CONF_LANGUAGE: selector.LanguageSelector(),
            CONF_TELEGRAM_ID: selector.TextSelector(),
        }
        entry = self._get_entry()
        if entry.state is ConfigEntryState.LOADED:
            users = entry.runtime_data.folder.profile[ProfileFile.USERS]
            if free := [key for key in users if not _NOT_CLAIMABLE.fullmatch(key)]:
                fields[CONF_PROFILE] = choice(free)
        person = probatio.Required(
            CONF_PERSON, description={"suggested_value": current.get(CONF_PERSON)}
        )
        return probatio.Schema(
            {
                person: selector.EntitySelector(
                    selector.EntitySelectorConfig(domain="person")
                ),
                **{
                    clearable(key, current.get(key)): field
                    for key, field in fields.items()
                },
            }
        )
