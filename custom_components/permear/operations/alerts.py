"""Listing the recent alerts, and the chart that explains one."""

from dataclasses import asdict

from homeassistant.core import State
from probatio import Required, Schema

from ..house.recorder import has_recorder
from ..house.whereabouts import may_know_past
from ..monitoring.charts import async_chart, charted
from ..monitoring.incidents import Alert
from ..monitoring.owners import GUESTS
from ..util.times import local_time
from . import mutes
from .base import READS, Operation, Request, Response
from .fields import LINE


async def async_list(request: Request) -> Response:
    """Return the recent alerts, and the mutes."""
    caretaker, caller = request.runtime.caretaker, request.caller
    words = request.runtime.translations(caller.language)
    listener = (await caretaker.actors.async_caller(caller)).key or GUESTS
    listeners = await caretaker.alerts.async_listeners()
    alerts = caretaker.feedback.visible(is_admin=caller.is_admin)
    with_chart = {} if caller.is_model else await _async_charted(request, alerts)
    return {
        "items": [
            {
                "id": alert.id,
                "time": local_time(alert.time),
                "text": words.pick(alert.text),
                "status": "sent" if alert.message else "held_back",
                "reason": words(
                    f"outcome_{'sent' if alert.message else alert.outcome}"
                ),
                "critical": alert.problem.is_critical,
                "muted": listener in listeners.silenced(alert.as_finding()),
                "ongoing": alert.ended is None,
            }
            | ({"has_chart": True} if alert.id in with_chart else {})
            | (
                {"needs_admin": True}
                if alert.problem.needs_admin and not caller.is_admin
                else {}
            )
            for alert in alerts
        ],
        "mutes": await mutes.async_list(request),
    }


async def _async_charted(request: Request, alerts: list[Alert]) -> dict[str, State]:
    """Return each alert's entity, where there is a past that the caller may read."""
    hass, caller = request.runtime.hass, request.caller
    may_read = await request.runtime.entities.async_readable_by(caller)
    return {
        alert.id: state
        for alert in (alerts if has_recorder(hass) else ())
        if (state := charted(hass, alert))
        and (caller.is_admin or may_read(state.entity_id))
        and may_know_past(hass, caller, state.entity_id)
    }


async def _chart(request: Request, *, alert: str) -> Response:
    runtime, caretaker = request.runtime, request.runtime.caretaker
    actor = await caretaker.actors.async_caller(request.caller)
    found = caretaker.feedback.meant(alert, actor)
    if not (state := (await _async_charted(request, [found])).get(found.id)):
        return {"chart": None}
    chart = await async_chart(runtime.hass, caretaker.baseline, found, state)
    name = runtime.entities.name(state.entity_id)
    return {"chart": asdict(chart) | {"name": name, "time": found.time.timestamp()}}


OPERATIONS = (
    Operation(
        name="alert_chart",
        description="The value behind an alert, and its usual band.",
        schema=Schema({Required("alert"): LINE}),
        handler=_chart,
        annotations=READS,
        is_action=False,
    ),
)
