"""Approving from Repairs, which only admins can open and which needs no set-up."""

from typing import Any

from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN
from .runtime import async_get_runtime
from .text import as_markdown


class ApprovalFlow(RepairsFlow):
    """Shows what will run, with Approve and Decline."""

    def __init__(self, approval_id: str) -> None:
        self._approval_id = approval_id

    async def async_step_init(
        self, _: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """Show the request."""
        issue = ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id)
        return self.async_show_menu(
            step_id="init",
            menu_options=["approve", "decline"],
            description_placeholders=issue.translation_placeholders if issue else None,
        )

    async def async_step_approve(
        self, _: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """Say yes."""
        return await self._async_decide(approve=True)

    async def async_step_decline(
        self, _: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """Say no."""
        return await self._async_decide(approve=False)

    async def _async_decide(self, *, approve: bool) -> RepairsFlowResult:
        try:
            approvals = async_get_runtime(self.hass).approvals
            failure = await approvals.async_decide(self._approval_id, approve=approve)
        except HomeAssistantError as err:
            failure = str(err)
        if failure:
            return self.async_abort(
                reason="failed",
                description_placeholders={"reason": as_markdown(failure)},
            )
        return self.async_create_entry(data={})


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None
) -> RepairsFlow:
    """Return the flow for a fixable repair. Only approvals are."""
    return ApprovalFlow(str((data or {})["subject"]))
