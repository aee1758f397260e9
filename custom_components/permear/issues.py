"""Keeps Home Assistant's repairs in step with what is wrong now."""

from collections.abc import Mapping

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN

_MOST_OF_A_KIND = 25


class Issues:
    """The repairs of one kind. `kind` is their translation key."""

    def __init__(
        self,
        hass: HomeAssistant,
        kind: str,
        severity: ir.IssueSeverity = ir.IssueSeverity.WARNING,
    ) -> None:
        self._hass = hass
        self._kind = kind
        self._severity = severity
        self._shown: dict[str, dict[str, str]] = {}

    @callback
    def async_show(self, issues: Mapping[str, dict[str, str]]) -> None:
        """Show exactly these: for each subject, the placeholders of its text."""
        wanted = dict(sorted(issues.items())[:_MOST_OF_A_KIND])
        for subject in self._shown.keys() - wanted.keys():
            ir.async_delete_issue(self._hass, DOMAIN, self._id(subject))
        for subject, placeholders in wanted.items():
            if self._shown.get(subject) != placeholders:
                ir.async_create_issue(
                    self._hass,
                    DOMAIN,
                    self._id(subject),
                    is_fixable=False,
                    severity=self._severity,
                    translation_key=self._kind,
                    translation_placeholders=placeholders,
                )
        self._shown = wanted

    @callback
    def async_set(self, placeholders: dict[str, str] | None) -> None:
        """Show, or with None withdraw, a repair of which there is only ever one."""
        self.async_show({} if placeholders is None else {"": placeholders})

    def _id(self, subject: str) -> str:
        return f"{self._kind}_{subject}" if subject else self._kind
