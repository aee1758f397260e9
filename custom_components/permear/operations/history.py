"""How often, how long, when last, how cold and how much: an entity's past in figures."""

from datetime import datetime, timedelta
from typing import Any

from homeassistant.const import STATE_ON
from homeassistant.core import State
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import PowerConverter
from probatio import Optional, Required, Schema

from ..const import ToolGroup
from ..errors import RefusedError
from ..house.conditions import as_number, is_numeric
from ..house.history.coverage import Coverage, Span
from ..house.history.meanings import (
    HVAC_ACTION,
    async_meaning,
    has_few_states,
    is_momentary,
)
from ..house.history.numbers import has_temperature, is_meter
from ..house.inspection import async_describe_cause
from ..house.recorder import async_changes
from ..house.whereabouts import may_know_past, may_know_who
from ..util.text import name_key
from ..util.times import end_of, local_time, parse_date
from .base import READS, Operation, Request, Response
from .fields import LINE, STATE

# No recorder has anything older.
_EARLIEST = datetime(2013, 1, 1, tzinfo=dt_util.UTC).timestamp()
_SECOND = timedelta(seconds=1)
_INSTANT = 0.001
_OF_TEMPERATURE = ("min", "max", "mean", "unit", "covers", "complete")


async def _history(
    request: Request,
    *,
    target: str,
    to: str | None = None,
    period: str | None = None,
    start: str | None = None,
    end: str | None = None,
) -> Response:
    state = await _async_target(request, target)
    since, until = _bounds(request, period, start, end)
    span = Span(max(since or 0, _EARLIEST), max(until, _EARLIEST))
    is_number = is_numeric(state) and as_number(to) is None
    if is_number and any(map(str.isdigit, to or "")):
        raise RefusedError("history_range_not_counted", name=state.name)
    has_degrees = to is None and await _async_shows_temperature(request, state)
    if (is_number or has_degrees) and not has_few_states(state):
        answer = _answer(request, span, *await _async_number(request, state, span))
    else:
        answer = _answer(request, span, *await _async_state(request, state, to, span))
        # "How cold was the hall?" may mean the thermostat too.
        if has_degrees:
            degrees = _answer(request, span, *await _async_number(request, state, span))
            if degrees["covers"]:
                answer["temperature"] = {key: degrees[key] for key in _OF_TEMPERATURE}
    return {"entity_id": state.entity_id, "name": state.name} | answer


async def _async_shows_temperature(request: Request, state: State) -> bool:
    entities, caller = request.runtime.entities, request.caller
    return has_temperature(state) and await entities.async_may_see_attributes(
        caller, state.entity_id
    )


async def _async_target(request: Request, target: str) -> State:
    runtime, caller = request.runtime, request.caller
    hidden = caller.is_admin and not caller.is_model
    try:
        state = await runtime.entities.async_find_one(caller, target, hidden=hidden)
    except RefusedError as err:
        is_unknown = err.translation_key == "target_unknown"
        only = is_unknown and await runtime.entities.async_only_one(caller, target)
        if not only:
            raise
        state = only
    if not may_know_past(runtime.hass, caller, state.entity_id):
        raise RefusedError("history_not_for_guests")
    return state


def _bounds(
    request: Request, period: str | None, start: str | None, end: str | None
) -> tuple[float | None, float]:
    """Return the start, if one was said, and the end, which is now at the latest."""
    clock, now = request.runtime.clock, dt_util.utcnow()
    since, until = None, now
    if period:
        said = clock.period(period)
        since, until = said.start, said.end
    if start:
        since = _edges(request, start)[0]
    if end:
        until = _edges(request, end)[1]
    if since and since.timestamp() > min(until.timestamp(), now.timestamp()):
        raise RefusedError("history_period_empty", now=local_time(now))
    # What happened this very moment counts too.
    last = now.timestamp() + _INSTANT if until > now - _SECOND else until.timestamp()
    return since.timestamp() if since else None, last


def _edges(request: Request, text: str) -> tuple[datetime, datetime]:
    """Return when something begins and ends. An end that is a day takes that day in."""
    try:
        when = dt_util.utcnow() if name_key(text) == "now" else parse_date(text)
    except ValueError:
        period = request.runtime.clock.period(text)
        return period.start, period.end
    if isinstance(when, datetime):
        return when, when
    return dt_util.start_of_local_day(when), end_of(when)


async def _async_number(
    request: Request, state: State, span: Span
) -> tuple[Response, Coverage]:
    found = await request.runtime.history.async_figures(state, span)
    unit = state.attributes.get("unit_of_measurement")
    if has_temperature(state):
        usual = request.runtime.hass.config.units.temperature_unit
        unit = state.attributes.get("temperature_unit", usual)
    has_levels = found.has_levels and found.seconds > 0
    figures: dict[str, Any] = {
        "min": found.lowest if has_levels else None,
        "max": found.highest if has_levels else None,
        "mean": found.integral / found.seconds if has_levels else None,
        "change": found.change,
    }
    if is_meter(state):
        figures["used"] = found.change
    elif unit in PowerConverter.VALID_UNITS:
        figures["energy_kwh"] = found.kilowatt_hours(str(unit))
    rounded = {k: v if v is None else round(v, 3) + 0.0 for k, v in figures.items()}
    return rounded | {"unit": unit}, found.coverage


async def _async_state(
    request: Request, state: State, to: str | None, span: Span
) -> tuple[Response, Coverage]:
    runtime, caller = request.runtime, request.caller
    if HVAC_ACTION in state.attributes and not (
        await runtime.entities.async_may_see_attributes(caller, state.entity_id)
    ):
        # Whether it is heating is an attribute, so only its modes can be asked about.
        modes = {"hvac_modes": state.attributes.get("hvac_modes")}
        bare = State(
            state.entity_id, state.state, modes | {"friendly_name": state.name}
        )
        if (meaning := await async_meaning(runtime.hass, bare, to)) == STATE_ON:
            states = ", ".join(modes["hvac_modes"] or [state.state])
            raise RefusedError("history_state_missing", name=state.name, states=states)
    else:
        meaning = await async_meaning(runtime.hass, state, to)
    tally = await runtime.history.states.async_tally(state, span)
    total = tally.totals[meaning]
    figures: Response = {
        "state": meaning,
        "count": total.count,
        "seconds": round(total.seconds),
        "last": _time(total.last) if total.last else None,
    }
    if not is_momentary(state):
        hours, minutes = divmod(round(total.seconds / 60), 60)
        figures["duration"] = f"{hours} h {minutes} min"
    if total.last:
        figures |= await _async_why(request, state, total.last)
    return figures, tally.coverage


async def _async_why(request: Request, state: State, moment: float) -> dict[str, str]:
    """Return the cause of the change at a moment, while the recorder has it."""
    hass, when = request.runtime.hass, dt_util.utc_from_timestamp(moment)
    changes = await async_changes(hass, state.entity_id, when - _SECOND, when + _SECOND)
    if not changes:
        return {}
    *_, cause = min(changes, key=lambda change: abs(change[0] - when))
    with_person = may_know_who(request.caller, state.entity_id)
    return await async_describe_cause(hass, cause, with_person=with_person)


def _answer(
    request: Request, span: Span, figures: Response, coverage: Coverage
) -> Response:
    """Add to some figures what was asked for, what of it has data, and in words if not all."""
    if not coverage.seconds:
        # Nothing known is not the same as nothing happened.
        figures = {k: v if k in ("state", "unit") else None for k, v in figures.items()}
    # "Ever" is everything on record, which cannot be partial at its start.
    start = span.start if span.start > _EARLIEST else coverage.start or span.end
    asked = Span(start, span.end)
    missing = max(round(asked.end - asked.start - coverage.seconds), 0)
    covers = {"start": _time(coverage.start), "end": _time(coverage.end)}
    response = figures | {
        "period": {"start": _time(asked.start), "end": _time(asked.end)},
        "covers": covers if coverage.seconds else None,
        "complete": coverage.seconds > 0 and not missing,
    }
    if response["complete"]:
        return response
    words = request.runtime.translations(request.caller.language)
    note = (
        words("history_partial", missing=words.duration(missing))
        if coverage.seconds
        else words("history_unknown")
    )
    return response | {"missing_seconds": missing, "note": note}


def _time(timestamp: float) -> str:
    return local_time(dt_util.utc_from_timestamp(timestamp))


OPERATIONS = (
    Operation(
        name="entity_history",
        description="Past: how often, how long, when last, min/max, energy.",
        schema=Schema(
            {
                Required("target"): LINE,
                Optional("to"): STATE,
                Optional("period"): LINE,
                Optional("start"): LINE,
                Optional("end"): LINE,
            }
        ),
        handler=_history,
        example={"target": "Front door", "to": "open", "period": "last week"},
        annotations=READS,
        groups=(ToolGroup.CONTROL, ToolGroup.MONITORING),
        not_offered=("start", "end"),
    ),
)
