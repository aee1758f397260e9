"""The constitution: which of a model's proposed changes the journal bears out."""

from collections import defaultdict
from datetime import date
import re

from ..profile.files import ProfileFile
from ..util.secrets import strip_secrets
from ..util.text import one_line
from ..util.words import stems
from .amendments import FIELDS, PATTERN_DAYS, Amendment
from .claims import SUPPORTED, changes_a_denial, is_supported
from .evidence import Evidence, Line
from .forgotten import ForgottenFacts

MOST_CHANGES = 10
_LONGEST_TEXT = 200
_IN_THEIR_WORDS = 0.5
_LINE_ID = re.compile(r"[et]\d+")


def accept(
    items: list[dict[str, str]], evidence: Evidence, forgotten: ForgottenFacts
) -> list[Amendment]:
    """Return the changes that have the evidence that their kind needs."""
    accepted = []
    for item in items:
        kind, text = item["kind"].strip().lower(), one_line(item["text"])
        if (
            kind not in (*FIELDS, "drop")
            or not 0 < len(text) <= _LONGEST_TEXT
            or strip_secrets(text) != text
        ):
            continue
        cited = (
            evidence.lines.get(i)
            for i in dict.fromkeys(_LINE_ID.findall(item["evidence"].lower()))
        )
        lines = [line for line in cited if line and _supports(line, kind, text)]
        if (amendment := _judge(kind, text, lines, item["automation"], evidence)) and (
            kind == "drop"
            or not forgotten.holds(text, evidence.names.get(amendment.profile or ""))
        ):
            accepted.append(amendment)
    return accepted[:MOST_CHANGES]


def _supports(line: Line, kind: str, text: str) -> bool:
    """Citing a line is not enough: it has to be about the same thing."""
    claimed = stems(text)
    # "Open" or "on" alone does not make it the same device.
    about = (line.entity_id and line.text.rpartition(": ")[0]) or line.text
    if claimed.isdisjoint(stems(about)):
        return False
    is_human = line.said is not None or line.is_written
    if kind == "pending":
        return is_human and len(claimed & stems(about)) >= max(2, len(claimed) / 2)
    # Anyone can name a device or cause a log line, so their words are no finding.
    return is_human or kind == "drop" or not claimed <= stems(about)


def _days(lines: list[Line]) -> int:
    """Count the days of the best-attested device: a day each for three is no habit."""
    days: defaultdict[str | None, set[date]] = defaultdict(set)
    for line in lines:
        days[line.entity_id] |= line.days
    return max(
        (len(found | days.get(None, set())) for found in days.values()), default=0
    )


def _judge(
    kind: str, text: str, lines: list[Line], automation: str, evidence: Evidence
) -> Amendment | None:
    stated = [line for line in lines if _states(line, kind, text)]
    if kind in ("pattern", "suggestion"):
        if _days(lines) < PATTERN_DAYS:
            return None
        return Amendment(
            kind,
            text,
            lines,
            automation=automation if kind == "suggestion" and automation else None,
        )
    if kind in ("pending", "drop"):
        return Amendment(kind, text, lines, is_said=bool(stated)) if lines else None
    if FIELDS[kind][0] is ProfileFile.SOUL:
        feedback = [line for line in stated if line.said and not line.said.command]
        return Amendment(kind, text, feedback, is_said=True) if feedback else None
    speakers = {
        line.said.user or evidence.only_resident for line in stated if line.said
    }
    if len(speakers) != 1 or not (speaker := speakers.pop()):
        return None
    return Amendment(kind, text, stated, is_said=True, profile=speaker)


def _states(line: Line, kind: str, text: str) -> bool:
    """Tell whether a person said this, in nearly these words."""
    if line.said is None:
        return False
    least = SUPPORTED if kind in ("rule", "tone") else _IN_THEIR_WORDS
    return is_supported(text, line.text, line.said.name, least) and (
        kind in ("drop", "pending") or not changes_a_denial(text, line.text)
    )
