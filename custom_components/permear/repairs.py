"""The repair that asks whether the notes in sub-folders may be read."""

from typing import Any

from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.helpers import issue_registry as ir

from .const import CONF_SUBFOLDERS, DOMAIN
from .util.chat_logs import utterance


class SubfoldersFlow(RepairsFlow):
    """A yes or a no, which is kept as an option."""

    async def async_step_init(self, _: Any = None) -> RepairsFlowResult:
        """Name the folders, and offer both answers."""
        if utterance():
            # Core's admin API lets a model drive a repair.
            return self.async_abort(reason="needs_person")
        issue = ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id)
        return self.async_show_menu(
            step_id="init",
            menu_options=["read", "leave"],
            description_placeholders=issue.translation_placeholders if issue else None,
        )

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
        return self.async_create_entry(data={})


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None
) -> RepairsFlow:
    """Return the flow of the one repair that has one."""
    return SubfoldersFlow()
