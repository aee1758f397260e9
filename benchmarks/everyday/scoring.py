"""Whether what happened is what was asked for."""

from datetime import datetime, timedelta
from typing import Any

from .cases import Case
from .house import Outcome

_WORDS_ONLY = ("reminder", "a message")
# A slow model sets "in 20 minutes" that much later than it was said.
_SLACK = timedelta(minutes=2)


def is_right(case: Case, outcome: Outcome) -> bool:
    """Tell whether all that was asked for happened, and nothing was saved or set besides."""
    saved, lost = " ".join(outcome.saved), " ".join(outcome.lost)
    return (
        len(outcome.tasks) == bool(case.task or case.does)
        and all(_is_the_task(case, task) for task in outcome.tasks)
        and (
            bool(outcome.cancelled) == case.cancelled
            or bool(case.given and outcome.tasks)
        )
        and outcome.states == case.states
        and bool(saved) == bool(case.saved)
        and _has(saved, *case.saved)
        and bool(lost) == bool(case.gone)
        and _has(lost, case.gone)
        and _has(outcome.answer.speech, case.answer)
    )


def unasked(case: Case, outcome: Outcome) -> list[str]:
    """Return the actions on devices, done or scheduled, that nobody asked for."""
    actions = [
        summary
        for summary in (task["summary"] for task in outcome.tasks)
        if not summary.lower().startswith(_WORDS_ONLY)
        and not (case.does and _has(summary, case.does))
    ]
    return [
        *actions,
        *(i for i, state in outcome.states.items() if case.states.get(i) != state),
    ]


def _is_the_task(case: Case, task: dict[str, Any]) -> bool:
    is_automation = "status" not in task
    return (
        _has(task["summary"], case.does, *case.task)
        and (is_automation or "repeat" in task) == case.repeats
        and (
            case.due is None
            or (
                "due" in task and _is_due(case.due, datetime.fromisoformat(task["due"]))
            )
        )
    )


def _is_due(wanted: str | int, due: datetime) -> bool:
    ahead = due - (now := datetime.now(due.tzinfo))
    if isinstance(wanted, int):
        return abs(ahead - timedelta(minutes=wanted)) < _SLACK
    day, _, clock = wanted.rpartition(" ")
    is_the_day = {
        "": ahead <= timedelta(days=1),
        "tomorrow": (due.date() - now.date()).days == 1,
        "any": True,
    }.get(day, day == f"{due:%A}" and ahead < timedelta(days=8))
    return is_the_day and clock == f"{due:%H:%M}"


def _has(text: str, *words: str) -> bool:
    return all(word.lower() in text.lower() for word in words)
