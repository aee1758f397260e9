"""The repairs that ask an admin for a decision."""

from typing import Any

from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.helpers import issue_registry as ir

from .const import CONF_SUBFOLDERS, DOMAIN
from .runtime.parts import async_get_runtime
from .util.chat_logs import utterance


class ChoiceFlow(RepairsFlow):
    """A question, whose answers are a subclass's steps."""

    answers: tuple[str, ...]

    async def async_step_init(self, _: Any = None) -> RepairsFlowResult:
        """Offer the answers."""
        if utterance():
            # Core's admin API lets a model drive a repair.
            return self.async_abort(reason="needs_person")
        issue = ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id)
        return self.async_show_menu(
            step_id="init",
            menu_options=self.answers,
            description_placeholders=issue.translation_placeholders if issue else None,
        )


class FullJournalFlow(ChoiceFlow):
    """The offer to drop the long journal's oldest year."""

    answers = ("drop",)

    async def async_step_drop(self, _: Any = None) -> RepairsFlowResult:
        """Delete the year's files."""
        await async_get_runtime(self.hass).long_journal.async_drop_oldest_year()
        return self.async_create_entry(data={})


class SubfoldersFlow(ChoiceFlow):
    """The question whether the notes in sub-folders may be read, kept as an option."""

    answers = ("read", "leave")

    async def async_step_read(self, _: Any = None) -> RepairsFlowResult:
        """Read the sub-folders from now on."""
        return self._async_choose(subfolders=True)

    async def async_step_leave(self, _: Any = None) -> RepairsFlowResult:
        """Leave the sub-folders alone, and do not ask again."""
        return self._async_choose(subfolders=False)

    def _async_choose(self, *, subfolders: bool) -> RepairsFlowResult:
        entries = self.hass.config_entries
        for entry in entries.async_entries(DOMAIN):
            options = {**entry.options, CONF_SUBFOLDERS: subfolders}
            entries.async_update_entry(entry, options=options)
            entries.async_schedule_reload(entry.entry_id)
        # Any other ending makes the frontend say that something was repaired.
        ir.async_delete_issue(self.hass, DOMAIN, self.issue_id)
        return self.async_abort(reason="read" if subfolders else "left_unread")


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None
) -> RepairsFlow:
    """Return a repair's flow."""
    return FullJournalFlow() if issue_id == "journal_nearly_full" else SubfoldersFlow()
