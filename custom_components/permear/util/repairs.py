"""Keeps Home Assistant's repairs in step with what is wrong now."""

from collections.abc import Mapping
import hashlib

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..const import DOMAIN, PRIVATE_FOLDER
from ..errors import BrokenFileError
from .text import as_code, clean_text, one_line
from .translations import Words


class Issues:
    """The repairs of one kind. `kind` is their translation key.

    They outlive a reload, so that one that was dismissed stays dismissed.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        kind: str,
        severity: ir.IssueSeverity = ir.IssueSeverity.WARNING,
        *,
        group: str = "",
        most: int = 25,
        is_fixable: bool = False,
    ) -> None:
        self._hass = hass
        self._kind = kind
        self._prefix = f"{kind}_{group}" if group else kind
        self._severity = severity
        self._most = most
        self._is_fixable = is_fixable
        self._shown: dict[str, dict[str, str] | None] = {
            issue_id.removeprefix(self._prefix).removeprefix("_"): None
            for domain, issue_id in ir.async_get(hass).issues
            if domain == DOMAIN and f"{issue_id}_".startswith(f"{self._prefix}_")
        }

    @callback
    def async_show(self, issues: Mapping[str, dict[str, str]]) -> None:
        """Show exactly these: for each subject, the placeholders of its text."""
        wanted = {subject: issues[subject] for subject in sorted(issues)[: self._most]}
        for subject in self._shown.keys() - wanted.keys():
            ir.async_delete_issue(self._hass, DOMAIN, self._id(subject))
        for subject, placeholders in wanted.items():
            if self._shown.get(subject) != placeholders:
                ir.async_create_issue(
                    self._hass,
                    DOMAIN,
                    self._id(subject),
                    is_fixable=self._is_fixable,
                    severity=self._severity,
                    translation_key=self._kind,
                    translation_placeholders=placeholders,
                )
        self._shown = dict(wanted)

    @callback
    def async_set(self, placeholders: dict[str, str] | None) -> None:
        """Show, or with None withdraw, a repair of which there is only ever one."""
        self.async_show({} if placeholders is None else {"": placeholders})

    def _id(self, subject: str) -> str:
        return f"{self._prefix}_{subject}" if subject else self._prefix


@callback
def async_withdraw_all(hass: HomeAssistant) -> None:
    """Delete every repair of PERMEAR's."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN:
            ir.async_delete_issue(hass, DOMAIN, issue_id)


def describe_broken(
    broken: Mapping[str, BrokenFileError], words: Words
) -> dict[str, dict[str, str]]:
    """Return the repairs for some files that cannot be read."""
    issues = {}
    for path, problem in broken.items():
        subject = shown = clean_text(path)
        if path.startswith(f"{PRIVATE_FOLDER}/"):
            # Every admin reads repairs, and a name can give a secret away.
            folder, _, file = shown.rpartition("/")
            subject = hashlib.sha256(shown.encode()).hexdigest()[:12]
            shown = f"{folder}/{file[0]}….md"
        issues[subject] = {
            "name": one_line(shown),  # A title is not markdown.
            "file": as_code(shown),
            "line": str(problem.line),
            "reason": as_code(words.phrase(problem.reason)),
        }
    return issues
