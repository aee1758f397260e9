"""What the panel shows beyond `status`, and its edits to the profile."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from homeassistant.util import dt as dt_util
from probatio import Optional, Required, Schema

from .. import yaml_input
from ..agents import has_permear
from ..dates import local_time
from ..errors import RefusedError
from ..memory.days import EVENTS, INTERACTIONS
from ..memory.profile import ProfileFile
from ..monitoring.health import verdict
from .base import READS, Operation, Request, Response
from .fields import LINE, one_of, whole_number
from .journal import journal_item, visible

_DAYS = 7
_PAGE = 200
_EDITABLE = (ProfileFile.SOUL, ProfileFile.USERS, ProfileFile.INSIGHTS)


async def _overview(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    hass, last = runtime.hass, runtime.cycles.briefing.last
    report = runtime.caretaker.health.report(
        runtime.wording(caller.language), with_text=caller.is_admin
    )
    agents = hass.states.async_entity_ids("conversation")
    has_talked = any(day.data[INTERACTIONS] for day in runtime.journal.days())
    return {
        "is_admin": caller.is_admin,
        "health": {"state": verdict(report)}
        | {kind: items[:20] for kind, items in report.items()},
        "briefing": last and {"time": local_time(last.time), "text": last.text},
        "approvals": len(runtime.approvals.waiting),
        "tasks": len(runtime.tasks.pending()),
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


async def _async_week(request: Request) -> list[Response]:
    runtime, today = request.runtime, dt_util.now().date()
    alerts = runtime.caretaker.feedback.visible(is_admin=request.caller.is_admin)
    counts = Counter(
        (dt_util.as_local(alert.time).date(), alert.message is not None)
        for alert in alerts
    )
    week = []
    for day in (today - timedelta(days=ago) for ago in reversed(range(_DAYS))):
        events = len(visible(runtime, request.caller, runtime.journal.on(day), EVENTS))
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
    words = runtime.wording(caller.language)
    return {
        "items": [
            {
                "id": approval.id,
                "text": runtime.approvals.describe(approval, words),
                "exact": approval.exact,
            }
            for approval in runtime.approvals.waiting.all()
            if caller.is_admin
            or (caller.user_id and approval.asker.user_id == caller.user_id)
        ],
        "total": len(runtime.approvals.waiting),
    }


async def _journal(
    request: Request, *, days_ago: int = 0, limit: int = _PAGE
) -> Response:
    runtime = request.runtime
    runtime.conversations.async_catch_up()
    day = runtime.journal.on(dt_util.now().date() - timedelta(days=days_ago))
    entries = [
        entry
        for section in (EVENTS, INTERACTIONS)
        for entry in visible(runtime, request.caller, day, section)
    ]
    entries.sort(key=lambda entry: str(entry.get("time")))
    return {
        "days": [
            (dt_util.now().date() - timedelta(days=ago)).isoformat()
            for ago in range(_DAYS)
        ],
        "items": [journal_item(entry) for entry in entries[: -limit - 1 : -1]],
        "total": len(entries),
    }


async def _learning(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    profile, words = runtime.folder.profile, runtime.wording(caller.language)
    users, members = profile[ProfileFile.USERS], await runtime.household.async_members()
    names = {
        key: member.name
        for member in members
        for key in (member.key, member.profile)
        if key
    }
    own, claimed = (
        await _async_own_keys(request),
        await runtime.household.async_claimed_profiles(),
    )
    keys = dict.fromkeys(
        [*filter(None, [caller.user_id]), *(key for key in users if key[:1] != "_")]
    )
    return {
        "soul": _fields(profile[ProfileFile.SOUL]),
        "insights": _fields(profile[ProfileFile.INSIGHTS]),
        "guidelines": _fields(profile[ProfileFile.GUIDELINES]),
        "users": [
            {
                "key": key,
                "name": names.get(key),
                "fields": _fields(users.get(key, {})),
                "editable": caller.is_admin or key in own,
            }
            for key in keys
            if caller.is_admin or key in own or key not in claimed
        ],
        "compiles": [
            {
                "time": local_time(compiled.time),
                "changes": [
                    {"file": c.file, "text": c.describe(words), "evidence": c.evidence}
                    for c in compiled.changes
                ],
                "versions": {
                    c.file: compiled.versions[c.file]
                    for c in compiled.changes
                    if c.file in compiled.versions
                },
            }
            for compiled in sorted(
                runtime.cycles.compile.records.all(),
                key=lambda compiled: compiled.time,
                reverse=True,
            )
        ],
    }


def _fields(holder: Any) -> dict[str, Any]:
    fields = holder if isinstance(holder, Mapping) else {"notes": holder}
    return {
        key: value
        for key, value in fields.items()
        if key[:1] != "_" and key != "last_compilation"
    }


async def _async_own_keys(request: Request) -> set[str]:
    member = await request.runtime.household.async_member(request.caller.user_id)
    return set(filter(None, (member.key, member.profile))) if member else set()


async def _edit(
    request: Request,
    *,
    file: str,
    after: Any,
    before: Any = None,
    key: str | None = None,
) -> Response:
    """Change some fields, unless one of them has changed since it was shown."""
    old, new = yaml_input.load(before or {}), yaml_input.load(after)
    if not (
        request.caller.is_admin
        or (file == ProfileFile.USERS and key in await _async_own_keys(request))
    ):
        raise RefusedError("admin_only", operation=f"profile_edit ({file})")

    def change(value: dict[str, Any]) -> None:
        holder = value.setdefault(key, {}) if key else value
        if not isinstance(holder, dict) or any(
            (holder.get(name) or None) != (old.get(name) or None) for name in new
        ):
            raise RefusedError("edit_collision")
        holder |= new

    await request.runtime.folder.async_update(ProfileFile(file), change, keep=True)
    return {"file": file}


OPERATIONS = (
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
    Operation(
        name="journal_day",
        description="One day of the journal, latest first.",
        schema=Schema(
            {
                Optional("days_ago"): whole_number(0, _DAYS),
                Optional("limit"): whole_number(1, 5000),
            }
        ),
        handler=_journal,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="learning",
        description="The profile, and what compiles changed.",
        schema=Schema({}),
        handler=_learning,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="profile_edit",
        description="Change fields of the soul, a profile or the insights.",
        schema=Schema(
            {
                Required("file"): one_of(_EDITABLE),
                Optional("key"): LINE,
                Optional("before"): dict,
                Required("after"): dict,
            }
        ),
        handler=_edit,
        is_action=False,
    ),
)
