"""Cuts a long memory into passages, so that each part of it can be found and shown."""

from collections.abc import Iterator
from dataclasses import dataclass
import re

from ..memory.model import Memory
from ..util.words import sentences

LONGEST = 500
_SHORTEST = 120
_HEADING = re.compile(r"#{1,6} +(\S.{0,100})")


@dataclass(frozen=True, slots=True)
class Passage:
    """A part of a memory's text, or all of a short one."""

    memory: Memory
    start: int
    end: int
    heading: str = ""

    @property
    def text(self) -> str:
        """Return the part itself."""
        return self.memory.content[self.start : self.end].strip()

    @property
    def shown(self) -> str:
        """Return it under its heading, with marks where the memory goes on."""
        is_cut = self.end < len(self.memory.content)
        lead = f"{self.heading}: " if self.heading not in self.text else ""
        return f"{lead}{'…' if self.start else ''}{self.text}{'…' if is_cut else ''}"

    @property
    def words(self) -> tuple[str, str]:
        """Return its summary and its body, for the word index."""
        memory = self.memory
        if self.start:
            return f"{memory.name} {self.heading}", self.text
        body = "" if memory.content == memory.description else self.text
        return f"{memory.name} {memory.description}", body

    @property
    def meaning(self) -> str:
        """Return the text whose vector stands for it."""
        title = self.heading if self.start else self.memory.description
        if title.removesuffix("…") in self.text:
            return self.text
        return f"{title}\n{self.text}"


def passages_of(memory: Memory) -> Iterator[Passage]:
    """Cut at headings and paragraphs, and where those are long, between sentences."""
    start = end = 0
    heading = ""
    is_break = False
    for part in _parts(memory.content) if len(memory.content) > LONGEST else ():
        title = _HEADING.match(part)
        size = end - start
        if size + len(part) > LONGEST or (size >= _SHORTEST and (title or is_break)):
            yield Passage(memory, start, end, heading)
            start = end
        heading = title[1].strip() if title else heading
        is_break = part.rstrip(" \t").endswith("\n\n")
        end += len(part)
    yield Passage(memory, start, len(memory.content), heading)


def _parts(text: str) -> Iterator[str]:
    """Yield the sentences, and of an overlong one its lengths of whole words."""
    for sentence in sentences(text):
        rest = sentence
        while len(rest) > LONGEST:
            cut = rest.rfind(" ", _SHORTEST, LONGEST) + 1 or LONGEST
            yield rest[:cut]
            rest = rest[cut:]
        yield rest
