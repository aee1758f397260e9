"""Choosing what is watched, listing it, and running a cycle now."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.core import State
from homeassistant.util import dt as dt_util
from probatio import Optional, Required, Schema

from ..const import NAME, CycleName, ToolGroup
from ..errors import RefusedError
from ..house.conditions import Condition, async_possible_states, is_numeric
from ..house.roles import roles_for
from ..monitoring.discovery import is_monitored_by_default
from ..monitoring.monitors import Edited
from ..monitoring.owners import Actor
from ..monitoring.rules import Monitor, Rule
from ..runtime.parts import Runtime
from ..util.slices import async_listed
from ..util.times import local_time
from ..util.translations import Words
from ..util.when import Clock
from . import mutes
from .base import ACTS, READS, Operation, Request, Response
from .fields import FLAG, LINE, STATE, one_of
from .task_fields import CONDITION, async_condition


async def _monitor(
    request: Request,
    *,
    target: str,
    enabled: bool = True,
    critical: bool = False,
    role: str | None = None,
    undo: bool = False,
    **wanted: Any,
) -> Response:
    runtime, caller = request.runtime, request.caller
    state = await _async_target(request, target)
    actor = await runtime.caretaker.actors.async_caller(caller)
    if undo:
        undone = await runtime.caretaker.monitors.async_undo(state, actor)
        await _async_tell_owners(runtime, actor, undone, "monitor_restored_by")
        return undone.entry | _role_item(runtime, state, caller.language)
    if role:
        entry = await runtime.caretaker.roles.async_choose(
            state, role, is_admin=caller.is_admin
        )
        if enabled and not (critical or wanted) and not is_monitored_by_default(state):
            return entry | _role_item(runtime, state, caller.language)
    if not wanted.get("for_seconds"):
        wanted.pop("for_seconds", None)
    if (
        state.domain == "binary_sensor"
        and enabled
        and (critical or wanted)
        and not wanted.keys() - {"for_seconds"}
    ):
        wanted["to"] = "on"
    condition = None
    if wanted or (critical and enabled):
        condition = await async_condition(request, state, **wanted)
    edited = await runtime.caretaker.monitors.async_set(
        state, enabled=enabled, condition=condition, critical=critical, actor=actor
    )
    await _async_tell_owners(runtime, actor, edited, "monitor_stopped_by")
    return edited.entry | _role_item(runtime, state, caller.language)


async def _async_target(request: Request, target: str) -> State:
    entities, caller = request.runtime.entities, request.caller
    state = await entities.async_find_one(caller, target, hidden=caller.is_admin)
    if not (caller.is_admin or entities.is_exposed(state.entity_id)):
        raise RefusedError("monitor_needs_admin", name=state.name)
    return state


async def _choices(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    offered = (
        entity_id
        for entity_id in runtime.hass.states.async_entity_ids()
        if runtime.entities.is_exposed(entity_id) and caller.may(POLICY_READ, entity_id)
    )
    return {
        "is_admin": caller.is_admin,
        "entities": None if caller.is_admin else [*offered],
    }


async def _subject(request: Request, *, target: str) -> Response:
    runtime, state = request.runtime, await _async_target(request, target)
    words = runtime.translations(request.caller.language)
    possible = await async_possible_states(runtime.hass, state)
    return _role_item(runtime, state, request.caller.language) | {
        "entity_id": state.entity_id,
        "name": runtime.entities.name(state.entity_id),
        "states": {
            value: runtime.describer.state(state.entity_id, value, words)
            for value in possible.values()
        },
        "is_numeric": is_numeric(state),
        "unit": state.attributes.get("unit_of_measurement"),
        "roles": [*map(str, roles_for(state))],
    }


def _role_item(runtime: Runtime, state: State, language: str | None) -> Response:
    role, reason = runtime.caretaker.roles.with_reason(state)
    return {
        "role": role.value,
        "role_reason": runtime.translations(language)(f"role_because_{reason}"),
    }


async def _async_tell_owners(
    runtime: Runtime, actor: Actor, edited: Edited, notice: str
) -> None:
    """Tell each owner, in one message, what somebody else stopped or brought back."""
    entity_id = edited.entry["entity_id"]
    name = runtime.entities.name(entity_id)
    for owner in {*edited.stopped_for, *(rule.owner for rule in edited.dropped)}:

        def say(words: Words, owner: str | None = owner) -> str:
            what = "; ".join(
                runtime.describer.condition(entity_id, rule.condition, words)
                for rule in edited.dropped
                if rule.owner == owner and not rule.condition.is_any_change
            )
            return words(notice, name=actor.name(words), what=what or name)

        await runtime.caretaker.actors.async_tell([owner], actor, say, private=False)


def _monitor_item(
    runtime: Runtime,
    monitor: Monitor,
    language: str | None,
    members: dict[str | None, str],
    actor: Actor,
) -> Response:
    state, name = (
        runtime.hass.states.get(monitor.entity_id),
        runtime.entities.name(monitor.entity_id),
    )
    conditions = [
        {
            "text": runtime.describer.condition(
                monitor.entity_id, rule.condition, runtime.translations(language)
            ),
            "critical": rule.critical,
        }
        | ({"owner": members[rule.owner]} if rule.owner in members else {})
        | ({"own": _condition_fields(rule.condition)} if _is_own(rule, actor) else {})
        for rule in monitor.rules
        if rule.alert and not rule.condition.is_any_change
    ]
    item: Response = {
        "entity_id": monitor.entity_id,
        "name": name,
        "state": state and runtime.entities.shown_state(state),
    }
    if (
        state
        and state.domain not in ("climate", "person")
        and is_monitored_by_default(state)
    ):
        item |= _role_item(runtime, state, language) | {
            "roles": [*map(str, roles_for(state))]
        }
    if not (actor.is_admin or runtime.entities.is_exposed(monitor.entity_id)):
        item["needs_admin"] = True
    return item | ({"conditions": conditions} if conditions else {})


def _is_own(rule: Rule, actor: Actor) -> bool:
    return actor.member is not None and rule.owner == actor.key


def _condition_fields(condition: Condition) -> Response:
    """Return the fields of `monitor_set` that name a condition."""
    fields = {"to": condition.to, "above": condition.above, "below": condition.below}
    return {key: value for key, value in fields.items() if value is not None}


async def async_list_monitors(request: Request) -> Response:
    """Return what is monitored, and the mutes."""
    runtime, caller = request.runtime, request.caller
    watched = sorted(
        runtime.caretaker.monitors.watched(), key=lambda monitor: not monitor.rules
    )
    members: dict[str | None, str] = {
        member.key: member.name for member in await runtime.household.async_members()
    }
    actor = await runtime.caretaker.actors.async_caller(caller)
    items = await async_listed(
        _monitor_item(runtime, m, caller.language, members, actor)
        for m in watched
        if caller.may(POLICY_READ, m.entity_id)
    )
    for item in items if caller.is_model else ():
        item.pop("roles", None)  # A refusal lists them.
        for condition in item.get("conditions", ()):
            condition.pop("own", None)
    return {
        "items": items,
        "mutes": await mutes.async_list(request),
    }


async def _test_alert(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    await runtime.caretaker.alerts.async_test(
        caller.user.name or NAME if caller.user else NAME
    )
    return {}


def _first_morning(clock: Clock, at: str) -> datetime:
    """Read "at 5:30" as a time in the morning, unless it says otherwise."""
    first = clock.first(clock.repeat("daily", at), None)
    if dt_util.as_local(first).hour > 12:
        with suppress(RefusedError):
            return clock.first(clock.repeat("every morning", at), None)
    return first


async def _set_briefing(request: Request, *, at: str) -> Response:
    runtime = request.runtime
    is_off = runtime.translations.means("words_off", at)
    first = None if is_off else _first_morning(runtime.clock, at)
    await runtime.cycles.morning.async_set(
        dt_util.as_local(first).time() if first else None
    )
    return {"due": first and local_time(first)}


async def _run_cycle(request: Request, *, cycle: str) -> Response:
    return {"cycle": cycle} | await request.runtime.cycles.by_name[
        CycleName(cycle)
    ].async_run_now()


OPERATIONS = (
    Operation(
        name="monitor_set",
        description="Standing alert.",
        schema=Schema(
            {
                Required("target"): LINE,
                Optional("enabled"): FLAG,
                **CONDITION,
                Optional("role"): LINE,
                Optional("critical"): FLAG,
                Optional("undo"): FLAG,
            }
        ),
        handler=_monitor,
        not_offered=("above", "below", "for_seconds", "undo"),
        for_admins=("critical",),
        example={"target": "Freezer", "to": "above -10 for 5 minutes"},
        groups=(ToolGroup.MONITORING,),
    ),
    Operation(
        name="monitor_choices",
        description="The entities that the caller may monitor. An admin may any.",
        schema=Schema({}),
        handler=_choices,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="monitor_subject",
        description="What suits one entity: a limit or a state, and its roles.",
        schema=Schema({Required("target"): LINE}),
        handler=_subject,
        annotations=READS,
        is_action=False,
    ),
    mutes.MUTE,
    Operation(
        name="briefing_set",
        description="Morning, or off.",
        schema=Schema({Required("at"): STATE}),
        handler=_set_briefing,
        groups=(ToolGroup.MONITORING,),
        example={"at": "7 am"},
    ),
    Operation(
        name="alert_test",
        description="Ring every phone and satellite, as smoke would.",
        schema=Schema({}),
        handler=_test_alert,
        annotations=ACTS,
        admin_only=True,
    ),
    Operation(
        name="run_cycle",
        description="Run one of the cycles now.",
        schema=Schema({Required("cycle"): one_of(CycleName)}),
        handler=_run_cycle,
        annotations=ACTS,
        admin_only=True,
    ),
)
