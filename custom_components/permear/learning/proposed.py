"""The constitution: which of a model's proposed changes the journal bears out."""

import re

from ..memory.profile import ProfileFile
from ..recall.overlap import share, stems
from ..text import one_line, strip_secrets
from .amendments import FIELDS, Amendment
from .evidence import Evidence, Line
from .extraction import is_borne_out
from .forgetting import giveaway

MOST_CHANGES = 10
PATTERN_DAYS = 3
_LONGEST_TEXT = 200
_IN_THEIR_WORDS = 0.5
_LINE_ID = re.compile(r"[et]\d+")


def accept(
    items: list[dict[str, str]], evidence: Evidence, forgotten: list[str]
) -> list[Amendment]:
    """Return the changes that have the evidence that their kind needs."""
    tests = [giveaway(fact) for fact in forgotten]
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
        # Citing a line is not enough: it has to be about the same thing.
        lines = [line for line in cited if line and stems(line.text) & stems(text)]
        if (amendment := _judge(kind, text, lines, item["automation"], evidence)) and (
            kind == "drop" or not any(test(text) for test in tests)
        ):
            accepted.append(amendment)
    return accepted[:MOST_CHANGES]


def _judge(
    kind: str, text: str, lines: list[Line], automation: str, evidence: Evidence
) -> Amendment | None:
    stated = [line for line in lines if _states(line, text)]
    days = {day for line in lines for day in line.days}
    if kind in ("pattern", "suggestion"):
        if len(days) < PATTERN_DAYS:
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
        feedback = [
            line for line in stated if line.said and not line.said.entry.get("command")
        ]
        return Amendment(kind, text, feedback, is_said=True) if feedback else None
    speakers = {
        line.said.user_id or evidence.only_resident for line in stated if line.said
    }
    if len(speakers) != 1 or not (speaker := speakers.pop()):
        return None
    return Amendment(kind, text, stated, is_said=True, profile=speaker)


def _states(line: Line, text: str) -> bool:
    """Tell whether a person said this, in nearly these words."""
    if line.said is None:
        return False
    return (
        is_borne_out(text, f"{line.said.speaker or ''} {line.text}", _IN_THEIR_WORDS)
        and share(text, line.text) > 0
    )
