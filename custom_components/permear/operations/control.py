"""Running any action through the guard, and looking closely at an entity."""

from typing import Any

from homeassistant.util import dt as dt_util
from probatio import Required, Schema

from ..const import ToolGroup
from ..house.inspection import async_inspect
from ..tasks.model import Act, Status, Task
from ..tasks.triggers import Now
from ..util.bounded import bounded
from .base import ACTS, READS, Operation, Request, Response
from .fields import LINE
from .task_fields import TARGET, async_plan
from .tasks import async_add_task

_RESPONSE_CHARS = 6000


async def _run(
    request: Request, *, action: str, target: Any = None, data: Any = None
) -> Response:
    runtime, caller = request.runtime, request.caller
    plan = await async_plan(request, action, target, data)
    if plan.concerns:
        task = Task(
            asker=caller.as_owner(),
            created=dt_util.utcnow(),
            trigger=Now(),
            steps=[Act(plan=plan)],
        )
        return await async_add_task(request, task, [])
    result = await runtime.runner.async_run(plan, caller.context)
    response: Response = {
        "status": Status.DONE.value,
        "summary": runtime.describer.calls(
            plan.calls, runtime.translations(caller.language)
        ),
    }
    if result.response:
        fitted = (
            bounded(result.response, _RESPONSE_CHARS)
            if caller.is_model
            else result.response
        )
        response["response"] = fitted
    if result.unavailable:
        response["unavailable"] = result.unavailable
    return response


async def _inspect(request: Request, *, target: str) -> Response:
    runtime, caller = request.runtime, request.caller
    # Not even an admin's model sees what is neither exposed nor monitored.
    hidden = caller.is_admin and not caller.is_model
    state = await runtime.entities.async_find_one(caller, target, hidden=hidden)
    whole = await runtime.entities.async_may_see_attributes(caller, state.entity_id)
    return await async_inspect(
        runtime.hass, runtime.causes, caller, state, with_attributes=whole
    )


OPERATIONS = (
    Operation(
        name="action_run",
        description="Run any action now.",
        schema=Schema({Required("action"): LINE, **TARGET}),
        handler=_run,
        example={
            "action": "climate.set_temperature",
            "target": "Hall",
            "data": "temperature: 20",
        },
        annotations=ACTS,
        groups=(ToolGroup.CONTROL,),
    ),
    Operation(
        name="entity_inspect",
        description="Attributes, actions, why it changed.",
        schema=Schema({Required("target"): LINE}),
        handler=_inspect,
        annotations=READS,
        groups=(ToolGroup.CONTROL,),
    ),
)
