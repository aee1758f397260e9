"""The fields that say what a task does, for whom and on what condition."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
import re
from typing import Any

from homeassistant.core import State
from homeassistant.helpers import area_registry as ar
from homeassistant.util import dt as dt_util
from probatio import All, Length, Optional, Required

from ..actions.plan import Plan
from ..errors import Phrase, RefusedError
from ..house.conditions import Condition, as_number, async_make_condition
from ..outbox.message import HOUSEHOLD, Audience
from ..tasks.model import Act, Step, Tell
from ..tasks.triggers import Check, OnChange, PresenceCheck, StateCheck
from ..util import yaml_input
from ..util.text import name_key, shorten
from .base import Request
from .fields import FLAG, LINE, NUMBER, STATE, STRUCTURED, TEXT, unlisted, whole_number

TARGET: dict[Any, Any] = {Optional("target"): STRUCTURED, Optional("data"): STRUCTURED}
CONDITION: dict[Any, Any] = {
    Optional("to"): STATE,
    Optional("above"): NUMBER,
    Optional("below"): NUMBER,
    Optional("for_seconds"): whole_number(0, 30 * 86400),
}
WATCH: dict[Any, Any] = {
    Required("watch"): LINE,
    **CONDITION,
    Optional("repeat"): FLAG,
    Optional("starts"): LINE,
    Optional("expires"): LINE,
}
MESSAGE = unlisted(All(TEXT, Length(max=2000)))
WHAT: dict[Any, Any] = {
    Optional("action"): LINE,
    **TARGET,
    Optional("undo_after"): LINE,
    Optional("only_if"): LINE,
    Optional("message"): MESSAGE,
    Optional("recipient"): LINE,
    Optional("nag"): FLAG,
}
# Small models fill in every field. "None" can be a real `message`, or a state in `to`.
PADDED = frozenset(
    {*map(str, WHAT | CONDITION), "at", "when", "repeat", "until", "starts"}
    | {"delay_seconds", "skip", "pause_until", "done", "snooze"}
) - {"message", "to"}

_WATCH_FOR = timedelta(hours=24)
_COMPARISON = re.compile(
    r"(?:if |when )?(?P<name>.+?) (?:(?:is |goes )?(?P<range>(?:above|below) .+)"
    r"|(?:is|are|am) (?:still )?(?P<state>.+))",
    re.IGNORECASE,
)
_HELD = re.compile(r"(?P<to>.+?) for (?:over |more than )?(?P<length>.+)")
_LIMIT = re.compile(
    r"(above|below) (\S+?)(?: ?[°%]\w*| [a-z]+)?(?: and |,? |$)", re.IGNORECASE
)


def taken(fields: dict[str, Any], keys: dict[Any, Any]) -> dict[str, Any]:
    """Move the fields of part of a schema out of a call's fields."""
    return {key: fields.pop(key) for key in map(str, keys) if key in fields}


def wanted_state(to: str) -> dict[str, Any]:
    """Read "open", "above 25" or "above 5 and below 9" as a condition's fields."""
    limits = {
        side.lower(): as_number(limit.replace(",", "."))
        for side, limit in _LIMIT.findall(to[:100])
    }
    is_range = limits and None not in limits.values() and not _LIMIT.sub("", to[:100])
    return limits if is_range else {"to": to}


def comparison(text: str) -> tuple[str, str]:
    """Split "the door is open" into a name and a state or range."""
    if not (match := _COMPARISON.fullmatch(text[:300])):
        raise RefusedError("check_invalid", text=shorten(text, 80))
    return "me" if match["name"] == "I" else match["name"], match["range"] or match[
        "state"
    ]


async def async_condition(
    request: Request, state: State, to: str | None = None, **fields: Any
) -> Condition:
    """Return what an entity is watched for. `to` may say it all: "above 5 for 10 minutes"."""
    if to and (held := _HELD.fullmatch(to[:300])):
        with suppress(RefusedError):  # A state may be called "ready for pickup".
            length = request.runtime.clock.length(held["length"])
            to, fields["for_seconds"] = held["to"], round(length.total_seconds())
    if to is not None and fields.get("above") == fields.get("below") == 0:
        del fields["above"], fields["below"]  # Small models fill in every field.
    wanted = fields | (wanted_state(to) if to is not None else {})
    return await async_make_condition(request.runtime.hass, state, **wanted)


async def async_on_change(
    request: Request,
    *,
    watch: str,
    repeat: bool = False,
    starts: str | None = None,
    expires: str | None = None,
    **wanted: Any,
) -> OnChange:
    """Return the change that a task waits for. It waits a day for one that comes once."""
    runtime, caller = request.runtime, request.caller
    state = await runtime.entities.async_find_one(caller, watch, hidden=caller.is_admin)
    condition = await async_condition(request, state, **wanted)
    start = runtime.clock.start(starts) if starts else None
    end = runtime.clock.end(expires, start) if expires else None
    if not (end or repeat):
        held = timedelta(seconds=condition.for_seconds)
        end = (start or dt_util.utcnow()) + _WATCH_FOR + held
    return OnChange(
        entity_id=state.entity_id,
        condition=condition,
        repeats=repeat,
        starts=start,
        expires=end,
    )


def news_of(request: Request, trigger: OnChange) -> str:
    """Say that an awaited change has happened."""
    words = request.runtime.translations(request.caller.language)
    return request.runtime.describer.condition(
        trigger.entity_id, trigger.condition, words
    )


def undo_seconds(request: Request, undo_after: str) -> int:
    """Read `undo_after`."""
    return max(round(request.runtime.clock.length(undo_after).total_seconds()), 1)


async def async_plan(request: Request, action: str, target: Any, data: Any) -> Plan:
    """Put an action through the guard."""
    fields = {} if data is None else yaml_input.load(data)
    if not isinstance(fields, dict):
        raise RefusedError(
            "data_invalid", action=action, reason=Phrase("write it as `key: value`")
        )
    return await request.runtime.guard.async_plan(
        request.caller, action, target, fields
    )


async def async_steps(
    request: Request,
    *,
    action: str | None = None,
    target: Any = None,
    data: Any = None,
    undo_after: str | None = None,
    message: str | None = None,
    recipient: str | None = None,
    nag: bool = False,
    news: str | None = None,
) -> list[Step]:
    """Return what a task is to do. With only a recipient, that is to tell them its `news`."""
    runtime = request.runtime
    is_news = bool(news and recipient and not (action or message))
    message = news if is_news else message
    if (action is None and (message is None or target or data or undo_after)) or (
        nag and message is None
    ):
        raise RefusedError("nothing_to_do")
    audience = await async_audience(request, recipient) if recipient else None
    steps: list[Step] = []
    if action:
        act = Act(plan=await async_plan(request, action, target, data))
        if undo_after:
            seconds = undo_seconds(request, undo_after)
            act = runtime.tasks.judged(
                request.caller, replace(act, undo_seconds=seconds)
            )
        if recipient and message is None:
            act = replace(
                act, report_to=audience or Audience.of(request.caller.as_owner())
            )
        steps.append(act)
    if message:
        steps.append(
            Tell(message=message, recipient=audience, nags=nag, is_news=is_news)
        )
    return steps


async def async_check(request: Request, text: str) -> Check:
    """Read `only_if`."""
    runtime, caller = request.runtime, request.caller
    for somebody, key in ((True, "words_somebody_home"), (False, "words_nobody_home")):
        if runtime.translations.means(key, text):
            if not runtime.hass.states.async_entity_ids_count("person"):
                raise RefusedError("presence_unknown")
            return PresenceCheck(somebody=somebody)
    name, to = comparison(text)
    state = await runtime.entities.async_find_one(caller, name, hidden=caller.is_admin)
    condition = await async_condition(request, state, to)
    if condition.for_seconds:
        raise RefusedError("check_invalid", text=shorten(text, 80))
    return StateCheck(entity_id=state.entity_id, condition=condition)


async def async_audience(request: Request, name: str) -> Audience | None:
    """Find a person or a room. None is the speaker."""
    runtime, caller = request.runtime, request.caller
    if runtime.translations.means("words_me", name):
        return None
    if runtime.translations.means("words_everyone", name):
        return HOUSEHOLD
    try:
        member = await runtime.household.async_named(name)
    except RefusedError:
        if (area := _area_called(request, name)) is None:
            raise
        if not runtime.household.satellites(area.id):
            raise RefusedError("room_silent", name=area.name) from None
        return Audience(area_id=area.id)
    if member.key == caller.reader:
        return None
    if caller.is_private and not (member.user or runtime.outbox.routes.private(member)):
        # They have no account in which the text could wait for them.
        raise RefusedError("member_unreachable", name=member.name)
    return Audience(
        member=member.key, private=caller.is_private, had_company=caller.had_company
    )


def _area_called(request: Request, name: str) -> ar.AreaEntry | None:
    wanted = name_key(name).removeprefix("in ").removeprefix("the ")
    areas = ar.async_get(request.runtime.hass).async_list_areas()
    return next(
        (a for a in areas if wanted in map(name_key, (a.id, a.name, *a.aliases))), None
    )
