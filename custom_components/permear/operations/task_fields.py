"""The fields that say what a task does, for whom and on what condition."""

from dataclasses import replace
import re
from typing import Any

from homeassistant.helpers import area_registry as ar
from probatio import All, Length, Optional

from ..actions.plan import Plan
from ..errors import Phrase, RefusedError
from ..house.conditions import as_number, async_make_condition
from ..outbox.message import HOUSEHOLD, Audience
from ..tasks.model import Act, Step, Tell
from ..tasks.triggers import Check, PresenceCheck, StateCheck
from ..util import yaml_input
from ..util.text import name_key, shorten
from .base import Request
from .fields import FLAG, LINE, NUMBER, STATE, STRUCTURED, TEXT, whole_number

TARGET: dict[Any, Any] = {
    Optional("target", description="Names or an area"): STRUCTURED,
    Optional("data", description="YAML fields"): STRUCTURED,
}
CONDITION: dict[Any, Any] = {
    Optional("to", description="A state"): STATE,
    Optional("above"): NUMBER,
    Optional("below"): NUMBER,
    Optional("for_seconds"): whole_number(0, 30 * 86400),
}
MESSAGE = All(TEXT, Length(max=2000))
WHAT: dict[Any, Any] = {
    Optional("message"): MESSAGE,
    Optional("recipient", description="Another person, or a room"): LINE,
    Optional("nag", description="Until done"): FLAG,
    Optional("action", description="Such as light.turn_off"): LINE,
    **TARGET,
    Optional("undo_after", description="Such as 20 minutes"): LINE,
    Optional("only_if", description="X is open, X above 5, nobody home"): LINE,
}

_COMPARISON = re.compile(
    r"(?:if )?(?P<name>.+?) (?:(?:is )?(?P<side>above|below) (?P<limit>\S+?)(?: ?[°%]\w*)?"
    r"|(?:is|are) (?:still )?(?P<state>.+))",
    re.IGNORECASE,
)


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
) -> list[Step]:
    """Return what a task is to do."""
    runtime = request.runtime
    if (action is None and (message is None or target or data or undo_after)) or (
        nag and message is None
    ):
        raise RefusedError("nothing_to_do")
    audience = await _async_audience(request, recipient) if recipient else None
    steps: list[Step] = []
    if action:
        act = Act(plan=await async_plan(request, action, target, data))
        if undo_after:
            seconds = max(round(runtime.clock.length(undo_after).total_seconds()), 1)
            act = runtime.tasks.judged(
                request.caller, replace(act, undo_seconds=seconds)
            )
        if recipient and message is None:
            act = replace(
                act, report_to=audience or Audience.of(request.caller.as_owner())
            )
        steps.append(act)
    if message:
        steps.append(Tell(message=message, recipient=audience, nags=nag))
    return steps


async def async_check(request: Request, text: str) -> Check:
    """Read `only_if`."""
    runtime, caller = request.runtime, request.caller
    for somebody, key in ((True, "words_somebody_home"), (False, "words_nobody_home")):
        if _means(request, key, text):
            if not runtime.hass.states.async_entity_ids_count("person"):
                raise RefusedError("presence_unknown")
            return PresenceCheck(somebody=somebody)
    match = _COMPARISON.fullmatch(text[:300])
    limit = (
        as_number(match["limit"].replace(",", ".")) if match and match["side"] else None
    )
    if not match or (match["side"] and limit is None):
        raise RefusedError("check_invalid", text=shorten(text, 80))
    state = await runtime.entities.async_find_one(
        caller, match["name"], hidden=caller.is_admin
    )
    wanted: dict[str, Any] = (
        {match["side"].lower(): limit} if match["side"] else {"to": match["state"]}
    )
    condition = await async_make_condition(runtime.hass, state, **wanted)
    return StateCheck(entity_id=state.entity_id, condition=condition)


async def _async_audience(request: Request, name: str) -> Audience | None:
    """Find a person or a room. None is the speaker."""
    runtime, caller = request.runtime, request.caller
    if _means(request, "words_me", name):
        return None
    if _means(request, "words_everyone", name):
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


def _means(request: Request, key: str, said: str) -> bool:
    return any(words.means(key, said) for words in request.runtime.translations.all())
