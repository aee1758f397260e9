"""Fits memories into the prompt's budget."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..memory.model import Memory, summarize, with_heading_joined
from ..util.text import one_line, shorten

_LONGEST_LINE = 500
_SHORT_CHARS = 400
_NO_ROOM = 12


@dataclass(frozen=True, slots=True)
class Selection:
    """The memories for a prompt, and whether they are all that there is."""

    memories: list[Memory]
    complete: bool


def is_short(memory: Memory) -> bool:
    """Tell whether a memory's line shows all its text."""
    return len(memory.content) <= _SHORT_CHARS


def line_for(memory: Memory) -> str:
    """Return a memory as the model sees it in the prompt."""
    notes = ["private"] if memory.owner else []
    if memory.expires:
        notes.append(f"until {memory.expires.isoformat()}")
    if memory.is_guests_order:
        notes.append("from a guest")
    line = shorten(f"- {memory.name}: {memory.description}", _LONGEST_LINE)
    if not is_short(memory):
        notes.append("more in memory_read")
    elif memory.content != memory.description:
        is_derived = memory.description == summarize(memory.content)
        start = f"- {memory.name}:" if is_derived else f"{line} —"
        line = f"{start} {one_line(with_heading_joined(memory.content))}"
    if day := memory.day_for(line):
        notes.insert(0, f"written {day}")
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
    return Selection(sorted(memories, key=_by_path), True)


def select_best(
    pinned: Iterable[Memory],
    feedback: Iterable[Memory],
    ranked: Iterable[Memory],
    budget: int,
) -> Selection:
    """List what is pinned, then standing feedback, then as many matches as fit."""
    chosen: dict[str, Memory] = {}

    def fill(memories: Iterable[Memory], room: int) -> int:
        left = room
        for memory in memories:
            if left < _NO_ROOM:
                break
            if memory.path not in chosen and len(line := line_for(memory)) < left:
                chosen[memory.path] = memory
                left -= len(line) + 1
        return room - left

    budget -= fill(sorted(pinned, key=_by_path), budget)
    # Years of feedback must not crowd out the answer to the question.
    budget -= fill(feedback, budget // 3)
    fill(ranked, budget)
    return Selection(list(chosen.values()), False)


def _by_path(memory: Memory) -> tuple[bool, str]:
    return memory.owner is not None, memory.path
