"""A form that shows flat settings in sections."""

from collections.abc import Mapping
from typing import Any

from homeassistant.data_entry_flow import section
from homeassistant.helpers import selector
import probatio

from ..const import DEFAULTS
from .selectors import Number, clearable

type Sections = Mapping[str, Mapping[str, selector.Selector[Any]]]
"""Each section's name, with its fields by their keys."""


class SectionedForm:
    """The answers so far, and the form that asks for them.

    The frontend shows no error inside a section, and does not scroll to one. So a
    faulty field is asked for again by itself, and the other answers are held here.
    """

    def __init__(
        self, sections: Sections, values: Mapping[str, Any], *, collapsed: bool
    ) -> None:
        self.values = dict(values)
        self.limits: dict[str, str] = {}
        """The placeholders of the error about a number's range."""
        self._sections = self._shown = sections
        self._collapsed = collapsed
        self._emptied: set[str] = set()

    def take(self, entered: Mapping[str, Mapping[str, Any]]) -> None:
        """Take in the sections that were submitted. A field that is missing was emptied."""
        for name, answers in entered.items():
            for key in self._shown[name]:
                self._emptied.discard(key)
                self._set(key, answers.get(key))

    def check(self, faults: Mapping[str, str]) -> dict[str, str]:
        """Narrow the form to its first faulty field, and return that one's error."""
        for name, fields in self._sections.items():
            for key, field in fields.items():
                if fault := self._fault(key, field) or faults.get(key):
                    self._shown, self._collapsed = {name: {key: field}}, False
                    return {name: fault}
        return {}

    def schema(self, suggested: Mapping[str, Any] | None = None) -> probatio.Schema:
        """Return the form. What is only suggested counts once it is submitted."""
        values = DEFAULTS | dict(suggested or {}) | self.values
        return probatio.Schema(
            {
                probatio.Optional(name): section(
                    probatio.Schema(
                        {
                            _marker(key, field, values.get(key)): field
                            for key, field in fields.items()
                        }
                    ),
                    {"collapsed": self._collapsed},
                )
                for name, fields in self._shown.items()
            }
        )

    def _fault(self, key: str, field: selector.Selector[Any]) -> str | None:
        if key in self._emptied:
            return "value_needed"
        if isinstance(field, Number) and key in self.values:
            self.limits = {"lowest": str(field.lowest), "highest": str(field.highest)}
            if not field.lowest <= self.values[key] <= field.highest:
                return "out_of_range"
        return None

    def _set(self, key: str, value: Any) -> None:
        if isinstance(DEFAULTS.get(key), list):
            value = [item.strip() for item in value or () if item.strip()]
        elif isinstance(value, str):
            value = value.strip() or None
        if value is None and key in DEFAULTS:
            self._emptied.add(key)
        elif value is None:
            self.values.pop(key, None)
        # Storing a default that nobody touched would answer a repair's open question.
        elif key in self.values or value != DEFAULTS.get(key):
            self.values[key] = value


def _marker(key: str, field: selector.Selector[Any], value: Any) -> probatio.Marker:
    """Let a field be emptied, unless it is a switch or a choice of one."""
    is_one_of = isinstance(field, selector.SelectSelector) and isinstance(value, str)
    if is_one_of or isinstance(field, selector.BooleanSelector):
        return probatio.Required(key, default=value)
    return clearable(key, value)
