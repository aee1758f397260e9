"""Fits memories into the prompt's budget."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..memory.model import Memory
from ..text import shorten

_LONGEST_LINE = 500
_NO_ROOM = 12


@dataclass(frozen=True, slots=True)
class Selection:
    """The prompt's memory lines, and whether they are all that there is."""

    lines: list[str]
    complete: bool


def line_for(memory: Memory) -> str:
    """Return a memory as the model sees it in the prompt."""
    notes = ["private"] if memory.owner else []
    if memory.expires:
        notes.append(f"until {memory.expires.isoformat()}")
    line = shorten(f"- {memory.name}: {memory.description}", _LONGEST_LINE)
    return f"{line} ({', '.join(notes)})" if notes else line


def fits(memories: Iterable[Memory], budget: int) -> bool:
    """Tell whether all these lines fit, without reading further than the budget."""
    for memory in memories:
        budget -= len(line_for(memory)) + 1
        if budget < 0:
            return False
    return True


def select_all(memories: Iterable[Memory]) -> Selection:
    """List everything in an order that never varies, so that providers can cache it."""
    return Selection([line_for(m) for m in sorted(memories, key=_by_path)], True)


def select_best(
    pinned: Iterable[Memory],
    feedback: Iterable[Memory],
    ranked: Iterable[Memory],
    budget: int,
) -> Selection:
    """List what is pinned, then standing feedback, then as many matches as fit."""
    lines: dict[str, str] = {}

    def fill(memories: Iterable[Memory], room: int) -> int:
        left = room
        for memory in memories:
            if left < _NO_ROOM:
                break
            if memory.path not in lines and len(line := line_for(memory)) < left:
                lines[memory.path] = line
                left -= len(line) + 1
        return room - left

    budget -= fill(sorted(pinned, key=_by_path), budget)
    # Years of feedback must not crowd out the answer to the question.
    budget -= fill(feedback, budget // 3)
    fill(ranked, budget)
    return Selection(list(lines.values()), False)


def _by_path(memory: Memory) -> tuple[bool, str]:
    return memory.owner is not None, memory.path
