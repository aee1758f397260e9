"""What the panel shows beyond `status`."""

import asyncio
from collections import Counter
from datetime import timedelta

from homeassistant.util import dt as dt_util
from probatio import Required, Schema

from ..actions.owners import who
from ..automations.proposal import Proposal
from ..house.agents import has_permear
from ..journal.entries import Turn
from ..monitoring.findings import Problem
from ..monitoring.health import verdict
from ..monitoring.incidents import Alert
from ..outbox.message import Press
from ..util.times import local_time
from . import alerts
from .base import READS, Operation, Request, Response
from .fields import LINE
from .journal import journal_item, visible_events

_IN_HEALTH = (Problem.BATTERY, Problem.OUTAGE)
_DAYS = 7
_MOST_EVENTS = 6


async def _overview(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    hass, last = runtime.hass, runtime.cycles.briefing.last
    report = runtime.caretaker.health.report(
        runtime.translations(caller.language), with_text=caller.is_admin
    )
    agents = hass.states.async_entity_ids("conversation")
    has_talked = any(
        runtime.journal.all_entries(Turn, day) for day in runtime.journal.days()
    )
    events = visible_events(runtime, caller, dt_util.now().date())
    return {
        "is_admin": caller.is_admin,
        "health": {"state": verdict(report)}
        | {kind: items[:20] for kind, items in report.items()},
        "briefing": last and {"time": local_time(last.time), "text": last.text},
        "alerts": await _async_alerts(request),
        "events": [journal_item(event) for event in reversed(events[-_MOST_EVENTS:])],
        "memories": runtime.folder.store.catalog.shared_count,
        "model_calls": {
            "used": len(runtime.gateway.usage.calls),
            "limit": runtime.gateway.limit,
        },
        "search": {
            "mode": runtime.indexer.mode,
            "step": runtime.indexer.step,
            "progress": runtime.indexer.percent,
        },
        "checklist": {
            "agent": has_talked or any(has_permear(hass, agent) for agent in agents),
            "model": bool(runtime.gateway.models),
            "messages": bool(runtime.outbox.routes.shared),
        },
        "week": await _async_week(request),
    }


async def _async_alerts(request: Request) -> list[Response]:
    """Return the alerts that the caller was meant to get, and that still hold."""
    records = request.runtime.caretaker.alerts.records
    return [
        item | {"ringing": _is_ringing(alert), "acknowledged": alert.acknowledged}
        for item in (await alerts.async_list(request))["items"]
        if item["ongoing"] and item["status"] == "sent" and not item["muted"]
        if (alert := records.get(item["id"])) and not alert.is_closed
        if alert.problem not in _IN_HEALTH
    ]


def _is_ringing(alert: Alert) -> bool:
    return bool(alert.rang and not (alert.condition or alert.acknowledged))


async def _async_week(request: Request) -> list[Response]:
    runtime, today = request.runtime, dt_util.now().date()
    visible = runtime.caretaker.feedback.visible(is_admin=request.caller.is_admin)
    counts = Counter(
        (dt_util.as_local(alert.time).date(), alert.message is not None)
        for alert in visible
    )
    week = []
    for day in (today - timedelta(days=ago) for ago in reversed(range(_DAYS))):
        events = len(visible_events(runtime, request.caller, day))
        week.append(
            {
                "date": day.isoformat(),
                "events": events,
                "sent": counts[day, True],
                "held": counts[day, False],
            }
        )
        await asyncio.sleep(0)
    return week


async def _approvals(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    words = runtime.translations(caller.language)
    return {
        "items": [
            {
                "id": approval.id,
                "text": runtime.approvals.describe(approval, words),
                "kind": approval.kind,
                "summary": words.pick(approval.summary),
                "asker": who(approval.asker, words),
                "expires": local_time(approval.expires),
                "exact": approval.exact,
                "replay": _replay(runtime.automations.proposals.get(approval.id)),
            }
            for approval in runtime.approvals.waiting.all()
            if caller.is_admin
            or (caller.user_id and approval.asker.user_id == caller.user_id)
        ],
        "is_admin": caller.is_admin,
    }


def _replay(proposal: Proposal | None) -> Response | None:
    if not (proposal and (week := proposal.replayed)):
        return None
    return {
        "start": local_time(week.start),
        "end": local_time(week.end),
        "runs": [
            {"time": local_time(time), "count": count} for time, count in week.runs
        ],
    }


async def _acknowledge(request: Request, *, id: str) -> Response:  # noqa: A002
    runtime, caller = request.runtime, request.caller
    press = Press(user=caller.user, words=runtime.translations(caller.language))
    return {"text": await runtime.outbox.async_act("acknowledge", id, press)}


async def _dismiss(request: Request, *, id: str) -> Response:  # noqa: A002
    await request.runtime.outbox.async_dismiss(request.caller, id)
    return {"id": id}


OPERATIONS = (
    Operation(
        name="alarm_acknowledge",
        description="Stop an alarm's ringing, as the button on its message does.",
        schema=Schema({Required("id"): LINE}),
        handler=_acknowledge,
        is_action=False,
    ),
    Operation(
        name="message_dismiss",
        description="Clear a message that could not be delivered.",
        schema=Schema({Required("id"): LINE}),
        handler=_dismiss,
        is_action=False,
    ),
    Operation(
        name="overview",
        description="How PERMEAR is doing.",
        schema=Schema({}),
        handler=_overview,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="approval_list",
        description="The requests that wait.",
        schema=Schema({}),
        handler=_approvals,
        annotations=READS,
        is_action=False,
    ),
)
