"""What triggers, conditions and steps have in common: no key is left unsaid."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

from homeassistant.helpers import config_validation as cv
import probatio

from ..steps import as_list
from .catalog import Labels, spaced
from .phrases import Node, Phrases

type Role = Literal["trigger", "condition", "step"]

UNEXPECTED = (AttributeError, LookupError, TypeError, ValueError, probatio.Invalid)
"""What wording raises for a shape that it does not know, which is then said field by field."""

_COMMENTS = ("alias", "note", "metadata")
_DEFAULT_BEHAVIOR = {"trigger": "each", "condition": "any"}
_LENGTHS = ("for", "offset")


def opened(source: Mapping[str, Any]) -> Node:
    """Return a copy to take keys from, without those that only a reader sees."""
    return {key: value for key, value in source.items() if key not in _COMMENTS}


def switch(value: Any) -> bool | None:
    """Read a yes or a no as Home Assistant does. None is for anything else."""
    try:
        return cv.boolean(value)
    except probatio.Invalid:
        return None


def remarks(say: Phrases, role: Role, node: Node) -> list[str]:
    """Say all that is left of a node."""
    notes = []
    enabled = node.pop("enabled", True)
    if switch(enabled) is None:
        notes.append(say.words(f"{role}_enabled_by", value=say.value(enabled)))
    elif not switch(enabled):
        notes.append(say.words(f"{role}_disabled"))
    if (goes_on := switch(node.get("continue_on_error"))) is not None:
        del node["continue_on_error"]
        notes += [say.words("step_despite_error")] if goes_on else []
    return say.fields(node) + notes


def describe_node(
    say: Phrases,
    role: Role,
    kind: str,
    source: Node,
    word: Callable[[Node], str] | None,
) -> str:
    """Word a trigger or a condition: with `word` if it can, and else by core's name for it."""
    if word:
        node = dict(source)
        options = node.get("options")
        if isinstance(options, dict) and node.keys().isdisjoint(options):
            node |= node.pop("options")
        try:
            return say.noted(word(node), remarks(say, role, node))
        except UNEXPECTED:
            pass
    node = dict(source)
    try:
        return say.noted(_by_name(say, role, kind, node), remarks(say, role, node))
    except UNEXPECTED:
        return say.noted(_other(say, role, [], kind), remarks(say, role, dict(source)))


def describe_device(say: Phrases, role: Role, node: Node) -> str:
    """Word a device's own trigger, condition or action."""
    names = say.targets({"device_id": node.pop("device_id")})
    domain, kind = node["domain"], node.pop("type")
    section = "action" if role == "step" else role
    labels = partial(say.catalog.labels, domain, "device_automation")
    label = labels(f"{section}_type").get(kind, spaced(kind))
    if "{entity_name}" in label and "entity_id" in node:
        del node["domain"]  # It is the entity's.
        label = label.replace("{entity_name}", say.name(node.pop("entity_id")))
    if "{subtype}" in label and "subtype" in node:
        part = str(node.pop("subtype"))
        part = labels(f"{section}_subtype").get(part, spaced(part))
        label = label.replace('"{subtype}"', part).replace("{subtype}", part)
    if "{" in label:
        label = spaced(kind)
    length = node.pop("for", None)
    return say.held(_other(say, role, names, label), length)


def _other(say: Phrases, role: Role, names: list[str], label: str) -> str:
    key = "do_other" if role == "step" else f"{role}_other"
    return say.words(
        f"{key}_on" if names else key, names=say.any(names), value=say.quoted(label)
    )


def _by_name(say: Phrases, role: Role, kind: str, node: Node) -> str:
    """Word one of the kinds that integrations bring, such as `door.opened`."""
    names = say.targets(node.pop("target", {}))
    options = dict(node.pop("options", None) or {})
    behavior = options.get("behavior")
    if behavior == "all" and names:
        names = [say.all(names)]
    text = _other(say, role, names, say.catalog.name(f"{role}s", kind))
    text, notes = say.held(text, options.pop("for", None)), []
    if f"behavior_{behavior}" in say.words:
        notes.append(say.words(f"behavior_{options.pop('behavior')}"))
    elif behavior == _DEFAULT_BEHAVIOR[role]:
        del options["behavior"]
    labels: Labels = say.catalog.fields(f"{role}s", kind)
    return say.noted(text, say.fields(options, labels, partial(_option, say)) + notes)


def _option(say: Phrases, key: str, value: Any) -> str:
    if key in _LENGTHS:
        return say.duration(value)
    if key == "threshold" and isinstance(value, dict):
        return _threshold(say, value)
    if len(items := as_list(value)) == 1:
        return say.field_value(key, items[0])
    return say.field_value(key, value)


def _threshold(say: Phrases, threshold: Node) -> str:
    limits = dict(threshold)
    match kind := limits.pop("type"):
        case "above" | "below":
            text = say.words(kind, value=_limit(say, limits.pop("value")))
        case "between" | "outside":
            low, high = (_limit(say, limits.pop(f"value_{e}")) for e in ("min", "max"))
            text = say.words(f"value_{kind}", low=low, high=high)
        case "any":
            text = say.words("value_any")
        case _:
            return say.value(threshold)
    return say.noted(text, say.fields(limits))


def _limit(say: Phrases, limit: Node) -> str:
    rest = dict(limit)
    choice = rest.pop("active_choice", "number" if "number" in rest else "entity")
    unit = rest.pop("unit_of_measurement", None) or ""
    return say.noted(say.number(rest.pop(choice), unit), say.fields(rest))
