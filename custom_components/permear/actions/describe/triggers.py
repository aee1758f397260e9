"""Triggers in words."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from homeassistant.helpers import config_validation as cv

from ..steps import as_list
from .nodes import describe_device, describe_node, opened
from .phrases import Node, Phrases
from .states import by_states, shared_unit, subject

_MATCHES = ("to", "from", "not_to", "not_from")
_CLOCK = {"hours": 24, "minutes": 60, "seconds": 60}


def describe_trigger(
    say: Phrases, trigger: Mapping[str, Any], *, with_id: bool = False
) -> str:
    """Word a trigger. Its id and alias matter only where a template can read them."""
    node = opened(trigger)
    kind = str(node.pop("trigger", ""))
    node.pop("id", None)
    if with_id:
        node |= {key: trigger[key] for key in ("id", "alias") if key in trigger}
    word = _KINDS.get(kind)
    return describe_node(say, "trigger", kind, node, word and partial(word, say))


def _state(say: Phrases, node: Node) -> str:
    attribute = node.pop("attribute", None)
    given = {key: node.pop(key) for key in _MATCHES if key in node}
    wanted = {key: states for key, states in given.items() if states is not None}
    groups = by_states(
        say, as_list(node.pop("entity_id")), attribute, list(wanted.values())
    )
    clauses = []
    for said, entity_ids in groups.items():
        name = subject(
            say, say.any(map(say.name, entity_ids)), entity_ids[0], attribute
        )
        states = dict(zip(wanted, said, strict=True))
        if not given and attribute is None:
            clauses.append(say.words("trigger_any_change", name=name))
        else:
            # Without `to`, a hold lasts for as long as the old state does not return.
            only_leaves = "from" in given and "to" not in given
            clauses.append(_change(say, name, states, only_leaves=only_leaves))
    length = node.pop("for", None)
    return say.any(say.held(clause, length) for clause in clauses)


def _change(
    say: Phrases, name: str, states: dict[str, str], *, only_leaves: bool
) -> str:
    words = say.words
    if "to" in states:
        text = words("becomes", name=name, state=states["to"])
    elif only_leaves and "from" in states:
        text = words("trigger_leaves_state", name=name, state=states.pop("from"))
    else:
        text = words("trigger_leaves_any" if only_leaves else "changes", name=name)
    for key, message in (
        ("from", "coming_from"),
        ("not_from", "not_coming_from"),
        ("not_to", "trigger_not_to"),
    ):
        if key in states:
            text = words(message, text=text, state=states[key])
    return text


def _numeric_state(say: Phrases, node: Node) -> str:
    entity_ids, attribute = as_list(node.pop("entity_id")), node.pop("attribute", None)
    name = subject(say, say.any(map(say.name, entity_ids)), entity_ids[0], attribute)
    unit = "" if "value_template" in node else shared_unit(say, entity_ids, attribute)
    limits = {side: node.pop(side) for side in ("above", "below") if side in node}
    if len(limits) == 1:
        side, limit = limits.popitem()
        text = say.words(f"trigger_{side}", name=name, value=say.number(limit, unit))
    else:
        between = say.range(limits["above"], limits["below"], unit)
        text = say.words("trigger_between", name=name, value=between)
    return say.held(text, node.pop("for", None))


def _time(say: Phrases, node: Node) -> str:
    times = [say.time(at) for at in as_list(node.pop("at"))]
    if all(time[0].isdigit() for time in times):
        text = say.words("at_time", time=say.all(times))
    else:
        text = say.all(
            say.words("at_time" if time[0].isdigit() else "trigger_at", time=time)
            for time in times
        )
    if "weekday" not in node:
        return text
    days = say.all(say.weekdays(node.pop("weekday")))
    return f"{text} {say.words('on_days', days=days)}"


def _time_pattern(say: Phrases, node: Node) -> str:
    # Units above the first that is given match anything, and those below it only zero.
    pattern, default = {}, "*"
    for unit in _CLOCK:
        given = node.pop(unit, None)
        pattern[unit] = default if given is None else str(given)
        default = default if given is None else "0"
    pattern = {u: str(int(p)) if p.isdigit() else p for u, p in pattern.items()}
    parts = list(pattern.values())
    for position, (unit, part) in enumerate(pattern.items()):
        is_alone = set(parts[:position]) <= {"*"} and set(parts[position + 1 :]) <= {
            "0"
        }
        step = 1 if part == "*" else int(part[1:]) if part.startswith("/") else 0
        if is_alone and step == 1:
            return say.words(f"trigger_every_{unit}")
        if is_alone and step and _CLOCK[unit] % step == 0:
            return say.words("trigger_every", duration=say.duration({unit: step}))
        if is_alone and unit == "minutes" and part.isdigit():
            return say.words("trigger_hourly", minute=part)
    return say.words(
        "trigger_pattern", **{u: _pattern_part(say, p) for u, p in pattern.items()}
    )


def _pattern_part(say: Phrases, part: str) -> str:
    if part.startswith("/"):
        return say.words("value_multiple", count=int(part[1:]))
    return say.words("value_any") if part == "*" else say.number(part)


def sun_moment(say: Phrases, event: str, offset: Any) -> str:
    """Say sunrise or sunset, with its offset."""
    if (event := event.lower()) not in ("sunrise", "sunset"):
        raise ValueError(event)
    return say.shifted(say.words(event), offset)


def _sun(say: Phrases, node: Node) -> str:
    moment = sun_moment(say, node.pop("event"), node.pop("offset", None))
    return say.words("at_sun", time=moment)


def _zone(say: Phrases, node: Node) -> str:
    return say.words(
        f"zone_{node.pop('event', 'enter')}",
        name=say.any(map(say.name, as_list(node.pop("entity_id")))),
        zone=say.name(node.pop("zone")),
    )


def _calendar(say: Phrases, node: Node) -> str:
    key = f"trigger_calendar_{node.pop('event', 'start')}"
    text = say.words(key, name=say.name(node.pop("entity_id")))
    if not (offset := cv.time_period(node.pop("offset", 0))):
        return text
    key = "trigger_later" if offset.total_seconds() > 0 else "trigger_earlier"
    return say.words(key, text=text, duration=say.duration(abs(offset)))


def _template(say: Phrases, node: Node) -> str:
    text = say.words("trigger_template", value=say.template(node.pop("value_template")))
    return say.held(text, node.pop("for", None))


def _named(kind: str, key: str, say: Phrases, node: Node) -> str:
    """Word a trigger that waits for something with a name, such as an event or a topic."""
    names = say.any(map(say.value, as_list(node.pop(key))))
    return say.words(f"trigger_{kind}", value=names)


_KINDS: dict[str, Callable[[Phrases, Node], str]] = {
    "calendar": _calendar,
    "conversation": partial(_named, "conversation", "command"),
    "device": lambda say, node: describe_device(say, "trigger", node),
    "event": partial(_named, "event", "event_type"),
    "homeassistant": lambda say, node: say.words(
        f"trigger_homeassistant_{node.pop('event')}"
    ),
    "mqtt": partial(_named, "mqtt", "topic"),
    "numeric_state": _numeric_state,
    "state": _state,
    "sun": _sun,
    "tag": partial(_named, "tag", "tag_id"),
    "template": _template,
    "time": _time,
    "time_pattern": _time_pattern,
    "webhook": partial(_named, "webhook", "webhook_id"),
    "zone": _zone,
}
