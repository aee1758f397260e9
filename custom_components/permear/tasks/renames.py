"""Keeps tasks with their entities: through a rename, or by telling the owner of a removal."""

from dataclasses import replace
from typing import Any

from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..actions.plan import Call, Plan
from ..errors import PermearError
from .approval import TaskApprovals
from .model import Status, Task
from .notices import Notices
from .runs import Runs
from .store import TaskStore
from .triggers import OnChange, StateCheck


@callback
def async_follow_entities(
    hass: HomeAssistant,
    store: TaskStore,
    runs: Runs,
    approvals: TaskApprovals,
    notices: Notices,
) -> CALLBACK_TYPE:
    """Follow the entity registry, and return the undo."""

    async def async_removed(task: Task, entity_id: str) -> None:
        rest = task.without_targets([entity_id])
        report = notices.report(
            task, Status.FAILED, PermearError("entity_removed", name=entity_id)
        )
        if rest.steps and entity_id not in rest.entity_ids:
            await store.async_note(
                replace(rest, needs_approval=rest.needs_approval and bool(rest.act))
            )
            await notices.async_tell(task, report)
        else:
            await runs.async_end(task, report)
        await approvals.async_follow(store.records.get(task.id, rest))

    async def async_changed(event: Event[Any]) -> None:
        entity_id = event.data["entity_id"]
        old = event.data.get("old_entity_id", entity_id)
        for task_id in [task.id for task in store.pending() if old in task.entity_ids]:
            if (task := store.records.get(task_id)) is None or not task.is_pending:
                continue
            if old == entity_id:
                await async_removed(task, entity_id)
            else:
                await store.async_note(_renamed(task, old, entity_id))

    return hass.bus.async_listen(
        er.EVENT_ENTITY_REGISTRY_UPDATED,
        async_changed,
        callback(lambda data: data["action"] == "remove" or "old_entity_id" in data),
    )


def _renamed(task: Task, old: str, new: str) -> Task:
    def ids(entity_ids: list[str]) -> list[str]:
        return [new if entity_id == old else entity_id for entity_id in entity_ids]

    def moved(calls: list[Call]) -> list[Call]:
        return [call.on(ids(call.entity_ids)) for call in calls]

    trigger, check = task.trigger, task.only_if
    if isinstance(trigger, OnChange) and trigger.entity_id == old:
        trigger = replace(trigger, entity_id=new)
    if isinstance(check, StateCheck) and check.entity_id == old:
        check = replace(check, entity_id=new)
    if act := task.act:
        plan = Plan(moved(act.plan.calls), ids(act.plan.concerns))
        act = replace(act, plan=plan, undoes=act.undoes and moved(act.undoes))
    return replace(task, trigger=trigger, only_if=check).with_steps(act, task.tell)
