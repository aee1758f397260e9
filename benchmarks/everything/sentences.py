"""For each thing that can be said without a model: a fresh sentence, and what must come before it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .cases import Draw


@dataclass(frozen=True)
class Sentence:
    """A template over a draw."""

    text: str
    before: Callable[[Draw], Awaitable[object]] | None = None

    async def async_make(self, draw: Draw) -> str:
        """Make what it needs, and return its words."""
        if self.before:
            await self.before(draw)
        return self.text.format_map(vars(draw))


async def _reminded(draw: Draw) -> None:
    await draw.call("task_schedule", message=draw.word)


async def _listed(draw: Draw) -> None:
    await draw.memory()
    await draw.home.hear(f"Forget everything about {draw.word}", draw.home.ann)


SENTENCES = {
    "remind": Sentence("Remind me in {seconds} seconds to water the {word}"),
    "nag": Sentence("Keep reminding me in {seconds} seconds to feed {word}"),
    "act": Sentence("Turn on {light} in {seconds} seconds"),
    "notify": Sentence("Tell me when {door} opens"),
    "list": Sentence("What reminders do I have"),
    "cancel": Sentence("Cancel the {word} reminder", Draw.task),
    "move": Sentence("Move the {word} reminder to tomorrow at 5 pm", Draw.task),
    "done": Sentence("I have done it", _reminded),
    "snooze": Sentence("Snooze it for 3 hours", _reminded),
    "briefing": Sentence("Give me a morning briefing at 7 am"),
    "remember": Sentence("Remember that the {word} is in the shed"),
    "recall": Sentence("What do you know about {word}", Draw.memory),
    "forget": Sentence("Forget about {word}", Draw.memory),
    "forget_all": Sentence("Forget everything about {word}", Draw.memory),
    "confirm": Sentence("Yes, forget it all", _listed),
    "bring_back": Sentence("Bring that back", Draw.deleted_memory),
    "learned": Sentence("What have you learned lately"),
}
