"""Adds an item to a YAML list, or takes one out, and leaves every other byte as it is."""

import re
from typing import Any

import yaml

from ..errors import BrokenFileError, Phrase
from ..util import yaml_input
from .normalize import Config

_BOM = "\ufeff"
# What YAML counts as the end of a line.
_LINE = re.compile(
    r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|[^\r\n\x85\u2028\u2029]+"
)


def with_item(text: str, item: Config) -> str:
    """Return the text with an item at the end of its list."""
    bom, lines, root = _parse(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    items = root.value if root else []
    indent = " " * root.start_mark.column if root and items else ""
    added = [
        f"{indent}{line}{newline}" for line in yaml_input.dump([item]).split("\n")[:-1]
    ]
    position = len(lines)
    if root and items:
        position = min(root.end_mark.line + bool(root.end_mark.column), position)
    elif root:
        position = root.start_mark.line
        rest = (
            lines[position][: root.start_mark.column]
            + lines[root.end_mark.line][root.end_mark.column :]
        )
        lines[position : root.end_mark.line + 1] = [rest] if rest.strip() else []
        position += bool(rest.strip())
    before = "".join(lines[:position])
    gap = newline if before and not before.endswith(("\n", "\r")) else ""
    return _checked(
        f"{bom}{before}{gap}{''.join(added)}{''.join(lines[position:])}", items, 1
    )


def without_item(text: str, item_id: str) -> str | None:
    """Return the text without the item that has an id, or None if none has."""
    bom, lines, root = _parse(text)
    items = root.value if root else []
    if (
        item := next((node for node in items if _id_of(node) == item_id), None)
    ) is None:
        return None
    first, end = item.start_mark.line, _end_of(item)
    while first > 0 and not lines[first].lstrip().startswith("-"):
        first -= 1
    last = end.line if end.column else end.line - 1
    lines[first : last + 1] = (
        ["[]\r\n" if "\r\n" in text else "[]\n"] if len(items) == 1 else []
    )
    return _checked(
        bom + "".join(lines), [node for node in items if node is not item], 0
    )


def _parse(text: str) -> tuple[str, list[str], Any]:
    """Read the structure only, so that `!secret` and `!include` are never resolved."""
    bom = _BOM if text.startswith(_BOM) else ""
    text = text.removeprefix(bom)
    try:
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.YAMLError as err:
        mark = getattr(err, "problem_mark", None)
        raise BrokenFileError(
            Phrase("it is not valid YAML", getattr(err, "problem", None)),
            mark.line + 1 if mark else 1,
        ) from err
    if isinstance(root, yaml.ScalarNode) and not root.value:
        root = None
    if root is not None and (
        not isinstance(root, yaml.SequenceNode) or (root.flow_style and root.value)
    ):
        raise BrokenFileError(
            Phrase("it must be a list, with a dash before each automation"),
            root.start_mark.line + 1,
        )
    return bom, _LINE.findall(text), root


def _checked(text: str, kept: list[yaml.Node], added: int) -> str:
    root = _parse(text)[2]
    now = root.value if root else []
    if len(now) != len(kept) + added or not all(map(_is_same, kept, now, strict=False)):
        raise BrokenFileError(
            Phrase("it cannot be changed without touching other automations")
        )
    return text


def _is_same(old: Any, new: Any) -> bool:
    pairs, seen = [(old, new)], set()
    while pairs:
        old, new = pairs.pop()
        if id(old) in seen:  # An alias.
            continue
        seen.add(id(old))
        if old.tag != new.tag or type(old) is not type(new):
            return False
        if isinstance(old, yaml.ScalarNode):
            if old.value.rstrip("\n") != new.value.rstrip("\n"):
                return False
        elif len(old.value) != len(new.value):
            return False
        else:
            pairs += zip(_children(old), _children(new), strict=True)
    return True


def _children(node: Any) -> list[Any]:
    return (
        [part for pair in node.value for part in pair]
        if isinstance(node, yaml.MappingNode)
        else list(node.value)
    )


def _id_of(node: yaml.Node) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value.value for key, value in pairs if key.value == "id"), None)


def _end_of(node: Any) -> Any:
    """Return where an item's own text ends. A block's end lies past the comments after it."""
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        *_, before, last = (node, *_children(node))
        # An alias has the position of its anchor, so go by the key in front of it.
        if last.start_mark.index <= before.start_mark.index and before is not node:
            return before.end_mark
        node = last
    return node.end_mark
