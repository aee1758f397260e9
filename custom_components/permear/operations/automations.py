"""Proposing and removing automations. An admin decides on both."""

from typing import Any

from probatio import Required, Schema

from ..const import ToolGroup
from ..util.times import local_time
from .base import Operation, Request, Response
from .fields import LINE, STRUCTURED

_WAITING = "awaiting_approval"


async def async_propose(request: Request, *, config: Any) -> Response:
    """Put an automation before the admins."""
    runtime, caller = request.runtime, request.caller
    approval, replay, reviewed = await runtime.automations.async_propose(caller, config)
    words = runtime.translations(caller.language)
    # A count of runs would tell a model about an entity that it may not see.
    is_withheld = caller.is_model and reviewed.reads_hidden
    return {
        "id": approval.id,
        "status": _WAITING,
        "summary": runtime.automations.summary(reviewed, words),
        "replay": words("replay_withheld") if is_withheld else replay.describe(words),
        "runs": None if is_withheld else replay.runs,
    }


async def _remove(request: Request, *, id: str) -> Response:  # noqa: A002
    approval, is_waiting = await request.runtime.automations.async_remove(
        request.caller, id
    )
    return {
        "id": approval.id,
        "status": _WAITING if is_waiting else "cancelled",
        "summary": f"“{approval.payload['alias']}”",
    }


async def async_list(request: Request) -> Response:
    """Return PERMEAR's automations, and the requests that wait."""
    automations = request.runtime.automations
    made = [
        {
            "id": state.attributes["id"],
            "alias": state.name,
            "entity_id": state.entity_id,
            "status": state.state,
            "last_run": local_time(last)
            if (last := state.attributes.get("last_triggered"))
            else None,
        }
        for state in automations.own()
    ]
    waiting = [
        {"id": a.id, "alias": a.payload["alias"], "status": _WAITING, "kind": a.kind}
        for a in automations.waiting()
    ]
    return {"items": made, "waiting": waiting}


OPERATIONS = (
    Operation(
        name="automation_propose",
        description="YAML with alias, if no task fits.",
        schema=Schema({Required("config"): STRUCTURED}),
        handler=async_propose,
        groups=(ToolGroup.AUTOMATIONS,),
    ),
    Operation(
        name="automation_remove",
        description="By id or alias.",
        schema=Schema({Required("id"): LINE}),
        handler=_remove,
        groups=(ToolGroup.AUTOMATIONS,),
    ),
)
