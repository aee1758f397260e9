"""A whole automation in words, for whoever has to approve it.

Two automations that behave differently never read the same, unless only a code differs.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from homeassistant.helpers.script import DEFAULT_MAX

from ..steps import as_list, is_template, leaves
from .conditions import Conditions
from .nodes import opened
from .phrases import Node, Phrases
from .steps import Steps, numbered
from .triggers import describe_trigger


def describe_automation(say: Phrases, config: Mapping[str, Any]) -> str:
    """Say when it runs, on what conditions, what it does, and how it is set up."""
    words, node = say.words, opened(config)
    for key in ("id", "description"):
        node.pop(key, None)
    triggers = as_list(node.pop("triggers", None))
    conditions = Conditions(say, triggers)
    with_ids = any(is_template(text) and "trigger" in text for text in leaves(config))
    lines = [say.quoted(config["alias"])] if "alias" in config else []
    lines += (
        words(
            "summary_or_when" if position else "summary_when",
            text=describe_trigger(say, trigger, with_id=with_ids),
        )
        for position, trigger in enumerate(triggers)
    )
    lines += (
        words(
            "summary_and_if" if position else "summary_if", text=conditions.all([each])
        )
        for position, each in enumerate(as_list(node.pop("conditions", None)))
    )
    items = Steps(say, conditions, with_ids=with_ids).sequence(
        node.pop("actions", None)
    )
    if len(items) == 1 and not items[0].children:
        lines.append(words("summary_do", text=items[0].text))
    else:
        lines += [words("summary_steps"), *numbered(items)]
    return "\n".join([*lines, *_settings(say, node)])


def _settings(say: Phrases, node: Node) -> Iterator[str]:
    mode = node.pop("mode", "single")
    if mode in ("queued", "parallel"):
        yield say.words(f"mode_{mode}", count=say.number(node.pop("max", DEFAULT_MAX)))
    elif mode == "restart":
        yield say.words("mode_restart")
    elif mode != "single":
        node["mode"] = mode
    if node:
        yield say.words("summary_settings", text=", ".join(say.fields(node)))
