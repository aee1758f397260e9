"""An automation's conditions in words."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ..steps import as_list
from .nodes import describe_device, describe_node, opened
from .phrases import Node, Phrases
from .states import by_states, shared_unit, subject
from .triggers import describe_trigger, sun_moment

_LOGIC = ("and", "or", "not")
_SIDES = ("after", "before")


class Conditions:
    """The describer of one automation's conditions. Every group of them is in brackets."""

    def __init__(self, say: Phrases, triggers: Sequence[Mapping[str, Any]]) -> None:
        self._say = say
        self._triggers = triggers
        self._kinds: dict[str, Callable[[Node], str]] = {
            **{kind: partial(self._group, kind) for kind in _LOGIC},
            "device": partial(describe_device, say, "condition"),
            "numeric_state": self._numeric_state,
            "state": self._state,
            "sun": self._sun,
            "template": lambda node: self._template(node.pop("value_template")),
            "time": self._time,
            "trigger": self._trigger,
            "zone": self._zone,
        }

    def all(self, conditions: Any) -> str:
        """Word conditions that all have to hold."""
        joint, inner = "and", as_list(conditions)
        # A group that stands alone needs no brackets.
        match [opened(each) if isinstance(each, dict) else each for each in inner]:
            case [{"condition": "and" | "or" as kind, "conditions": group, **rest}] if (
                not rest
            ):
                joint, inner = kind, as_list(group)
            case [{"or": group, **rest}] if not rest:
                joint, inner = "or", as_list(group)
        return self._joined(joint, [self.one(each) for each in inner])

    def one(self, condition: Any) -> str:
        """Word one condition, in its long form or its short one."""
        if not isinstance(condition, dict):
            return self._template(condition)
        node = opened(condition)
        kind = node.pop("condition", None)
        if kind is None and (kind := next((k for k in _LOGIC if k in node), None)):
            node["conditions"] = node.pop(kind)
        elif isinstance(kind, list):
            kind, node["conditions"] = "and", kind
        elif "{" in str(kind):
            kind, node["value_template"] = "template", kind
        kind = str(kind)
        return describe_node(self._say, "condition", kind, node, self._kinds.get(kind))

    def _joined(self, joint: str, texts: list[str]) -> str:
        words = self._say.words
        empty = "condition_always" if joint == "and" else "condition_never"
        return f" {words(joint)} ".join(texts) or words(empty)

    def _either(self, joint: str, texts: list[str]) -> str:
        return texts[0] if len(texts) == 1 else f"({self._joined(joint, texts)})"

    def _group(self, kind: str, node: Node) -> str:
        texts = [self.one(inner) for inner in as_list(node.pop("conditions"))]
        text = self._joined("and" if kind == "and" else "or", texts)
        return f"{self._say.words('not')} ({text})" if kind == "not" else f"({text})"

    def _template(self, template: Any) -> str:
        return self._say.words("condition_template", value=self._say.template(template))

    def _are(
        self, entity_ids: list[str], attribute: str | None, state: str, joint: str
    ) -> str:
        say = self._say
        listed = say.all if joint == "and" else say.any
        name = subject(say, listed(map(say.name, entity_ids)), entity_ids[0], attribute)
        is_plural = joint == "and" and len(entity_ids) > 1 and attribute is None
        key = "condition_all_are" if is_plural else "entity_is"
        return say.words(key, name=name, state=state)

    def _state(self, node: Node) -> str:
        attribute, length = node.pop("attribute", None), node.pop("for", None)
        joint = {"all": "and", "any": "or"}[node.pop("match", "all")]
        groups = by_states(
            self._say, as_list(node.pop("entity_id")), attribute, [node.pop("state")]
        )
        texts = [
            self._say.held(self._are(entity_ids, attribute, state, joint), length)
            for (state,), entity_ids in groups.items()
        ]
        return self._either(joint, texts)

    def _numeric_state(self, node: Node) -> str:
        say, entity_ids = self._say, as_list(node.pop("entity_id"))
        attribute = node.pop("attribute", None)
        unit = (
            "" if "value_template" in node else shared_unit(say, entity_ids, attribute)
        )
        state = say.range(node.pop("above", None), node.pop("below", None), unit)
        return self._are(entity_ids, attribute, state, "and")

    def _zone(self, node: Node) -> str:
        say = self._say
        zones = say.any(map(say.name, as_list(node.pop("zone"))))
        state = say.words("condition_zone", zone=zones)
        return self._are(as_list(node.pop("entity_id")), None, state, "and")

    def _time(self, node: Node) -> str:
        say = self._say
        limits = {side: say.time(node.pop(side)) for side in _SIDES if side in node}
        if "weekday" not in node:
            return self._window(limits)
        days = say.any(say.weekdays(node.pop("weekday")))
        if not limits:
            return say.words("condition_weekday", days=days)
        return f"{self._window(limits)} {say.words('on_days', days=days)}"

    def _sun(self, node: Node) -> str:
        return self._window(
            {
                side: sun_moment(
                    self._say, node.pop(side), node.pop(f"{side}_offset", None)
                )
                for side in _SIDES
                if side in node
            }
        )

    def _window(self, limits: dict[str, str]) -> str:
        words = self._say.words
        if len(limits) == 1:
            side, time = limits.popitem()
            return words("condition_time", time=words(side, time=time))
        between = words("value_between", low=limits["after"], high=limits["before"])
        return words("condition_time", time=between)

    def _trigger(self, node: Node) -> str:
        """Say which triggers are meant, since their ids tell a reader nothing."""
        say, texts = self._say, []
        for wanted in map(str, as_list(node.pop("id"))):
            texts += [
                say.words(
                    "condition_trigger",
                    number=index + 1,
                    text=describe_trigger(say, trigger),
                )
                for index, trigger in enumerate(self._triggers)
                if str(trigger.get("id", index)) == wanted
            ] or [say.words("condition_no_trigger", value=say.quoted(wanted))]
        return self._either("or", texts)
