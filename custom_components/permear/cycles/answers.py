"""Reads a model's answer, which is untrusted and often not quite what was asked for."""

from collections.abc import Iterable, Mapping
import dataclasses
from dataclasses import dataclass, replace
import json
import re
from typing import Any

import probatio

from ..util.text import clean_text

_LONGEST_ANSWER = 64 * 1024
_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Form:
    """The shape of an answer: some texts, and one list of objects made of texts.

    This is all that survives every provider. Each field comes with its description.
    """

    texts: Mapping[str, str]
    list_name: str
    item: Mapping[str, str]
    optional: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """Texts without which the answer is still usable."""

    def in_languages(self, field: str, languages: Iterable[str]) -> Form:
        """Return the form with a field once more for each further language."""
        more = {
            translated(field, tag): f"{field}, in this language: {tag}"
            for tag in languages
        }
        if field in self.texts:
            return replace(self, optional=more)
        return replace(self, item={**self.item, **more})

    def structure(self) -> probatio.Schema:
        """Return the shape as an AI task takes it."""
        return probatio.Schema(
            _fields({**self.texts, **self.optional})
            | {probatio.Required(self.list_name): [_fields(self.item)]}
        )

    def example(self) -> str:
        """Return the shape for a prompt."""
        return json.dumps(
            {**self.texts, **self.optional, self.list_name: [dict(self.item)]}
        )

    def read(self, answer: Any) -> tuple[dict[str, str], list[dict[str, str]]]:
        """Return the texts and the items, or raise ValueError."""
        if isinstance(answer, str):
            answer = _parse(answer)
        if not isinstance(answer, dict):
            raise ValueError("the answer is not a JSON object")
        texts = {name: _text(answer.get(name)) for name in self.texts}
        # Models leave an empty list out, which is harmless beside a text.
        items = answer.get(self.list_name) or (
            [] if texts else answer.get(self.list_name)
        )
        if not all(texts.values()) or not isinstance(items, list):
            raise ValueError("the answer lacks a field")
        objects = [item for item in items if isinstance(item, dict)]
        if len(objects) < len(items) and not texts:
            raise ValueError(f"{self.list_name} must hold objects")
        return texts | {name: _text(answer.get(name)) for name in self.optional}, [
            {name: _text(item.get(name)) for name in self.item}
            for item in objects[:100]
        ]


def translated(field: str, language: str) -> str:
    """Return the name of a field's twin in another language."""
    return f"{field}_{language.replace('-', '_').lower()}"


def _fields(described: Mapping[str, str]) -> dict[Any, Any]:
    return {
        probatio.Required(name, description=text): str
        for name, text in described.items()
    }


def _parse(text: str) -> Any:
    text = _THINKING.sub("", text[:_LONGEST_ANSWER], count=1)
    try:
        return json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError) as err:
        raise ValueError("the answer is empty, cut off or not JSON") from err


def _text(value: Any) -> str:
    if isinstance(value, list):
        value = ", ".join(str(part) for part in value if isinstance(part, str | int))
    return (
        clean_text(str(value))
        if isinstance(value, str | int) and not isinstance(value, bool)
        else ""
    )
