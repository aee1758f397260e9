"""Searching the memories and the journal at once."""

from probatio import Optional, Required, Schema

from ..const import ToolGroup
from .base import READS, Operation, Request, Response
from .fields import TEXT, whole_number
from .journal import async_search_journal
from .memory import found_item
from .prompt import query_for


async def _search(request: Request, *, query: str, limit: int = 10) -> Response:
    runtime = request.runtime
    found = await runtime.hass.async_add_executor_job(
        runtime.recall.search, query_for(runtime, request.caller, query), limit
    )
    return {
        "results": [found_item(request, memory, query) for memory in found],
        "journal": await async_search_journal(request, query),
    }


OPERATIONS = (
    Operation(
        name="memory_search",
        description="Also past talk and events.",
        schema=Schema(
            {Required("query"): TEXT, Optional("limit"): whole_number(1, 100)}
        ),
        handler=_search,
        groups=(ToolGroup.MEMORY,),
        annotations=READS,
        not_offered=("limit",),
        example={"query": "spare key"},
    ),
)
