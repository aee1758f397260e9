"""An automation's steps as a numbered outline."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from homeassistant.helpers import config_validation as cv

from ..steps import as_list
from .calls import describe_action
from .conditions import Conditions
from .nodes import UNEXPECTED, describe_device, opened, remarks, switch
from .phrases import Node, Phrases
from .triggers import describe_trigger


@dataclass(frozen=True, slots=True)
class Item:
    """One line of the outline, with the lines that belong to it."""

    text: str
    children: list[Item] = field(default_factory=list)


def numbered(items: list[Item], prefix: str = "") -> Iterator[str]:
    """Yield lines numbered 1, 1.1 and so on, since many channels drop indentation."""
    for position, item in enumerate(items, 1):
        number = f"{prefix}{position}."
        yield f"{number} {item.text}{':' if item.children else '.'}"
        yield from numbered(item.children, number)


class Steps:
    """The describer of one automation's steps."""

    def __init__(self, say: Phrases, conditions: Conditions, *, with_ids: bool) -> None:
        self._say = say
        self._words = say.words
        self._conditions = conditions
        self._with_ids = with_ids

    def sequence(self, steps: Any) -> list[Item]:
        """Word steps that run one after another."""
        items = [item for step in as_list(steps) for item in self._step(step)]
        return items or [Item(self._words("step_nothing"))]

    def _step(self, step: Any) -> list[Item]:
        say = self._say
        if isinstance(step, list):
            return [self._in_order(self.sequence(step))]
        try:
            node = opened(step)
            kind = cv.determine_script_action(step)
            if kind in (cv.SCRIPT_ACTION_IF, cv.SCRIPT_ACTION_CHOOSE):
                branches = self._branches(node)
                if not (notes := remarks(say, "step", node)):
                    return branches
                item = self._in_order(branches)
            else:
                item = self._block(kind, node) or Item(self._line(kind, node))
                notes = remarks(say, "step", node)
        except UNEXPECTED:
            return [Item(f"{self._words('step_other')} {say.value(step)}")]
        return [Item(say.noted(item.text, notes), item.children)]

    def _in_order(self, items: list[Item]) -> Item:
        return Item(self._words("step_sequence"), items)

    def _branches(self, node: Node) -> list[Item]:
        if "if" in node:
            options = [{"conditions": node.pop("if"), "sequence": node.pop("then")}]
            otherwise = node.pop("else", None)
        else:
            options, otherwise = as_list(node.pop("choose")), node.pop("default", None)
        if not options:
            return [self._in_order(self.sequence(otherwise))]
        items: list[Item] = []
        for option in map(opened, options):
            text = self._words(
                "step_else_when" if items else "step_when",
                condition=self._conditions.all(option.pop("conditions")),
            )
            steps = self.sequence(option.pop("sequence"))
            items.append(Item(self._say.noted(text, self._say.fields(option)), steps))
        if otherwise:
            items.append(Item(self._words("otherwise"), self.sequence(otherwise)))
        return items

    def _block(self, kind: str, node: Node) -> Item | None:
        """Word a step that holds other steps, if this is one."""
        match kind:
            case cv.SCRIPT_ACTION_SEQUENCE:
                return self._in_order(self.sequence(node.pop("sequence")))
            case cv.SCRIPT_ACTION_PARALLEL:
                lanes = map(self._step, as_list(node.pop("parallel")))
                return Item(
                    self._words("step_parallel"),
                    [
                        lane[0] if len(lane) == 1 else self._in_order(lane)
                        for lane in lanes
                    ],
                )
            case cv.SCRIPT_ACTION_REPEAT:
                return self._repeat(opened(node.pop("repeat")))
        return None

    def _repeat(self, loop: Node) -> Item:
        say, steps = self._say, self.sequence(loop.pop("sequence"))
        how = min(loop.keys() & {"count", "for_each", "until", "while"})
        is_test = how in ("until", "while")
        value = (self._conditions.all if is_test else say.number)(loop.pop(how))
        text = self._words(f"step_repeat_{how}", value=value)
        return Item(say.noted(text, say.fields(loop)), steps)

    def _line(self, kind: str, node: Node) -> str:
        say, words = self._say, self._words
        match kind:
            case cv.SCRIPT_ACTION_CALL_SERVICE:
                return self._action(node)
            case cv.SCRIPT_ACTION_DELAY:
                return words("step_delay", duration=say.duration(node.pop("delay")))
            case cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER | cv.SCRIPT_ACTION_WAIT_TEMPLATE:
                return self._wait(node)
            case cv.SCRIPT_ACTION_CHECK_CONDITION:
                text = self._conditions.one(node)
                node.clear()
                return words("step_check", text=text)
            case cv.SCRIPT_ACTION_DEVICE_AUTOMATION:
                return describe_device(say, "step", node)
            case cv.SCRIPT_ACTION_STOP:
                key = (
                    "step_fail" if cv.boolean(node.pop("error", False)) else "step_stop"
                )
                return words(key, value=say.value(node.pop("stop")))
        # The other kinds are named after their one key.
        return words(f"step_{kind}", value=say.value(node.pop(kind)))

    def _action(self, node: Node) -> str:
        target = dict(node.pop("target", None) or {})
        if "entity_id" in node and "entity_id" not in target:
            target["entity_id"] = node.pop("entity_id")
        data = node.pop("data") if isinstance(node.get("data"), dict) else {}
        return describe_action(self._say, node.pop("action"), target, data)

    def _wait(self, node: Node) -> str:
        say, words = self._say, self._words
        if "wait_template" in node:
            text = self._conditions.one(node.pop("wait_template"))
        else:
            text = f", {words('or')} ".join(
                describe_trigger(say, trigger, with_id=self._with_ids)
                for trigger in as_list(node.pop("wait_for_trigger"))
            )
        text = words("step_wait", text=text)
        goes_on = switch(node.pop("continue_on_timeout", True))
        if "timeout" not in node:
            return text
        return words(
            "step_timeout" if goes_on else "step_timeout_stop",
            text=text,
            duration=say.duration(node.pop("timeout")),
        )
