"""YAML from models and users: plain data only, within limits."""

from collections import Counter
from collections.abc import Mapping
import json
import re
from typing import Any, override

import yaml

from ..errors import Phrase, RefusedError
from .text import one_line, shorten

MAX_BYTES = 32 * 1024
MAX_DEPTH = 20
_FENCE = re.compile(r"\A```\w*\n(.*)```\Z", re.DOTALL)


class _Loader(yaml.CSafeLoader):
    """A YAML loader that leaves `off`, `07:30` and `0123` as the text that was meant."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    @override
    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """Refuse a repeated key, of which YAML would keep only the last."""
        keys = Counter(key.value for key, _ in node.value if isinstance(key.value, str))
        if repeated := [key for key, count in keys.items() if count > 1]:
            raise ValueError(
                Phrase(
                    "{key} is there twice; a list needs a dash for each item",
                    key=repeated[0],
                )
            )
        return super().construct_mapping(node, deep)


for _tag, _pattern, _first in (
    ("bool", r"(?i:true|false)", "tTfF"),
    ("int", r"-?(?:0|[1-9]\d{0,17})", "-0123456789"),
    ("float", r"-?\d{1,18}\.\d+", "-0123456789"),
    ("null", r"~|null|", ["~", "n", ""]),
):
    _Loader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), list(_first)
    )


def load(source: str | Mapping[str, Any] | list[Any]) -> Any:
    """Return what YAML text says. Data that is parsed already gets the same checks."""
    try:
        if isinstance(source, str):
            text = _FENCE.sub(r"\1", source.strip())
        else:
            text = json.dumps(source, ensure_ascii=False, default=str, allow_nan=False)
        if len(text.encode()) > MAX_BYTES:
            raise RefusedError("yaml_too_large", limit=MAX_BYTES // 1024)
        _check_shape(text)
        # Through JSON, so that every key is text and the result can be stored.
        return json.loads(json.dumps(yaml.load(text, _Loader)))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as err:
        raise RefusedError(
            "yaml_invalid",
            reason=Phrase("it is not well formed", shorten(one_line(str(err)), 300)),
        ) from err


class _Dumper(yaml.SafeDumper):
    """A YAML dumper that keeps each text on one line, so that indenting cannot change it."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, None if text.isprintable() else '"'
    ),
)


def dump(value: Any, *, inline: bool = False) -> str:
    """Write plain data as YAML."""
    return yaml.dump(
        value,
        Dumper=_Dumper,
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=inline,
        width=1 << 20,
    )


def _check_shape(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, _Loader):
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise RefusedError("yaml_not_plain")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise RefusedError("yaml_too_deep", limit=MAX_DEPTH)
