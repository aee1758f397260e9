"""What a writer has been shown of the memories. A write replaces nothing else."""

from dataclasses import dataclass, field

from ..errors import RefusedError
from .model import Memory


@dataclass(slots=True)
class Seen:
    """The memories that one conversation was shown, as they were at that moment."""

    _shown: dict[str, Memory] = field(default_factory=dict)
    _in_full: dict[str, str] = field(default_factory=dict)

    def add(self, memory: Memory, *, in_full: bool) -> None:
        """Note that a memory was shown, whole or only in part."""
        self._shown[memory.path] = memory
        if in_full:
            self._in_full[memory.path] = memory.content

    def check_unchanged(self, memory: Memory) -> None:
        """Refuse if someone else has changed a memory since it was shown."""
        if self._shown.get(memory.path, memory) != memory:
            raise RefusedError("edited_meanwhile", name=memory.name)

    def check_replace(self, old: Memory, content: str) -> None:
        """Refuse new content that would drop text which was never shown."""
        self.check_unchanged(old)
        if old.content not in content and self._in_full.get(old.path) != old.content:
            raise RefusedError("memory_unread", name=old.name)
