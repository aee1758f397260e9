"""Choosing what is watched and what is not told, and running a cycle now."""

from dataclasses import replace
from typing import Any

from homeassistant.auth.permissions.const import POLICY_READ
from probatio import All, Length, Optional, Required, Schema

from ..const import CycleName, ToolGroup
from ..dates import local_time
from ..errors import RefusedError
from ..house.conditions import async_make_condition
from ..memory.monitored import Monitor
from ..monitoring.mutes import HOUSEHOLD_PROFILE, Mute
from ..monitoring.observer import conditions_of
from ..runtime import Runtime
from ..text import shorten
from .base import ACTS, Operation, Request, Response
from .fields import FLAG, LINE, one_of
from .tasks import CONDITION
from .times import deadline


async def _monitor(
    request: Request,
    *,
    target: str,
    enabled: bool = True,
    critical: bool = False,
    **wanted: Any,
) -> Response:
    runtime, caller = request.runtime, request.caller
    state = await runtime.entities.async_find_one(
        caller, target, hidden=caller.is_admin
    )
    if not (caller.is_admin or runtime.entities.is_exposed(state.entity_id)):
        raise RefusedError("monitor_needs_admin", name=state.name)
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
        condition = await async_make_condition(runtime.hass, state, **wanted)
    return await runtime.caretaker.monitors.async_set(
        state,
        enabled=enabled,
        condition=condition,
        critical=critical,
        by_admin=caller.is_admin,
    )


def mute_item(mute: Mute) -> Response:
    """Return a mute as responses and lists show it."""
    return {
        "id": mute.id,
        "text": mute.text,
        "until": local_time(mute.until) if mute.until else None,
    }


async def _mute(
    request: Request,
    *,
    alert: str | None = None,
    target: str | None = None,
    topic: str | None = None,
    until: str | None = None,
    enabled: bool = True,
) -> Response:
    mutes, caller = request.runtime.caretaker.mutes, request.caller
    mute = mutes.records.get((alert or "").lower()) or await _async_draft(
        request, alert, target, topic
    )
    if enabled:
        if mute.by_admin and not caller.is_admin:
            raise RefusedError("critical_needs_admin")
        mute = await mutes.async_add(
            replace(mute, until=deadline(until) if until else None)
        )
        return mute_item(mute) | {"enabled": True}
    lifted = (
        [mute]
        if mute.id
        else [
            m for m in mutes.current() if m.subject == mute.subject or _overlap(m, mute)
        ]
    )
    if not lifted:
        known = ", ".join(f"{m.id} ({m.text})" for m in mutes.current())
        raise RefusedError("mute_unknown", mutes=shorten(known, 400) or "-")
    await mutes.async_lift(lifted)
    return mute_item(lifted[0]) | {"enabled": False}


def _overlap(mute: Mute, asked: Mute) -> bool:
    """Tell whether "tell me about this again" undoes a mute."""
    things = {*mute.things, *(key.partition(" ")[2] for key in mute.alerts)}
    return not (
        things.isdisjoint(asked.things) and set(mute.alerts).isdisjoint(asked.alerts)
    )


async def _async_draft(
    request: Request, alert: str | None, target: str | None, topic: str | None
) -> Mute:
    runtime, caller = request.runtime, request.caller
    feedback, entities = runtime.caretaker.feedback, runtime.entities
    speaker = await runtime.household.async_speaker(caller) if caller.user else None
    profile = speaker.key if speaker else HOUSEHOLD_PROFILE
    if alert or not (target or topic):
        return feedback.exact_mute(
            feedback.meant(alert, is_admin=caller.is_admin),
            profile,
            is_admin=caller.is_admin,
        )
    if not target:
        return Mute(
            text=topic or "", topic=topic, profile=profile, by_admin=caller.is_admin
        )
    # An alert may name an entity that is not exposed, such as a battery.
    named = feedback.named(target, is_admin=caller.is_admin)
    things = (
        named.things
        if named
        else await entities.async_find(caller, target, hidden=caller.is_admin)
    )
    text = (
        named.name
        if named
        else runtime.wording().names([entities.name(thing) for thing in things])
    )
    return Mute(text=text, things=things, profile=profile, by_admin=caller.is_admin)


def _monitor_item(runtime: Runtime, monitor: Monitor, language: str | None) -> Response:
    state, name = (
        runtime.hass.states.get(monitor.entity_id),
        runtime.entities.name(monitor.entity_id),
    )
    conditions = [
        {
            "text": condition.describe(runtime.wording(language), name),
            "critical": rule.critical,
        }
        for rule in monitor.rules
        if rule.alert
        for condition in conditions_of(rule)
    ]
    item = {
        "entity_id": monitor.entity_id,
        "name": name,
        "state": state and runtime.entities.shown_state(state),
    }
    return item | ({"conditions": conditions} if conditions else {})


async def async_list_monitors(request: Request) -> Response:
    """Return what is monitored."""
    runtime, caller = request.runtime, request.caller
    watched = sorted(
        runtime.caretaker.monitors.watched(), key=lambda monitor: not monitor.rules
    )
    return {
        "items": [
            _monitor_item(runtime, m, caller.language)
            for m in watched
            if caller.may(POLICY_READ, m.entity_id)
        ]
    }


async def async_list_alerts(request: Request) -> Response:
    """Return the recent alerts, and the mutes."""
    caretaker, caller = request.runtime.caretaker, request.caller
    words = request.runtime.wording(caller.language)
    return {
        "items": [
            {
                "id": alert.id,
                "time": local_time(alert.time),
                "text": alert.text[words.language],
                "status": "sent" if alert.message else "held_back",
                "reason": words(
                    f"outcome_{'sent' if alert.message else alert.outcome}"
                ),
                "critical": alert.problem.is_critical,
                "muted": caretaker.mutes.covers(alert.as_finding()),
                "ongoing": alert.ended is None,
            }
            for alert in caretaker.feedback.visible(is_admin=caller.is_admin)
        ],
        "mutes": [mute_item(mute) for mute in caretaker.mutes.current()],
    }


async def _run_cycle(request: Request, *, cycle: str) -> Response:
    return {"cycle": cycle} | await request.runtime.cycles.by_name[
        CycleName(cycle)
    ].async_run_now()


OPERATIONS = (
    Operation(
        name="monitor_set",
        description="Keep watching an entity, and alert each time that a condition is met.",
        schema=Schema(
            {
                Required("target", description="Entity or name"): LINE,
                Optional("enabled", description="false stops it"): FLAG,
                **CONDITION,
                Optional("critical", description="Alert at once, also at night"): FLAG,
            }
        ),
        handler=_monitor,
        groups=(ToolGroup.MONITORING,),
    ),
    Operation(
        name="alert_mute",
        description="Stop an alert. With no fields, the last one.",
        schema=Schema(
            {
                Optional("alert", description="Id of an alert or mute"): LINE,
                Optional("target", description="All alerts about an entity"): LINE,
                Optional("topic", description="A word or two"): All(
                    LINE, Length(max=200)
                ),
                Optional("until", description="YYYY-MM-DD, or such as 3 days"): LINE,
                Optional("enabled", description="false undoes it"): FLAG,
            }
        ),
        handler=_mute,
        groups=(ToolGroup.MONITORING,),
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
