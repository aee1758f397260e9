"""A memory's file: optional front matter, then text.

A key is written anew only when its value has changed. All others go back as they came.
"""

from collections import Counter
from dataclasses import replace
from datetime import date, datetime
import hashlib
import re

from ..const import MAX_CONTENT_BYTES
from ..errors import BrokenFileError, Phrase, reason_of
from ..util.text import normalize, one_line
from ..util.times import parse_date
from . import front_matter
from .front_matter import Entry, quote
from .model import Memory, MemoryType, Origin, name_and_owner, summarize
from .paths import is_in_subfolder, is_memory_path

_TRUE = frozenset({"true", "yes", "on", "y", "1"})
_FALSE = frozenset({"false", "no", "off", "n", "0", ""})
_NO_DATE = frozenset({"", "never", "none", "null", "~"})
_TYPES = {kind.value: kind for kind in MemoryType}
_WORDS = frozenset({"type", "pinned", "private", "expires"})
_ORIGIN = frozenset({"saved_by_user", "saved_by_device", "saved_via", "saved_at"})
_OURS = _WORDS | _ORIGIN | {"name", "description"}
_KEPT_FROM = re.compile(r"<!-- Kept from: (.+) -->\n")


class _Values:
    """The values under our keys in some front matter. Of two alike, the first counts."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = {entry.key: entry for entry in reversed(entries)}

    def applied_to(self, memory: Memory) -> Memory:
        return replace(
            memory,
            description=one_line(self.text("description")) or summarize(memory.content),
            type=self.type(),
            pinned=self.flag("pinned"),
            expires=self.date("expires"),
            origin=Origin(
                self.text("saved_by_user") or None,
                self.text("saved_by_device") or None,
                self.text("saved_via") or None,
                self.text("saved_at") or None,
            ),
        )

    def type(self) -> MemoryType:
        """Read `type`, or else `metadata.type`, where Claude Code keeps it."""
        words = [self.word("type")]
        if metadata := self._entries.get("metadata"):
            words.append(metadata.nested_word("type"))
        known = (_TYPES[word] for word in map(str.lower, words) if word in _TYPES)
        return next(known, MemoryType.USER)

    def text(self, key: str) -> str:
        return self._entries[key].text if key in self._entries else ""

    def word(self, key: str) -> str:
        return self._entries[key].word if key in self._entries else ""

    def flag(self, key: str) -> bool:
        value = self.word(key).lower()
        if value not in _TRUE and value not in _FALSE:
            raise self.error(key, Phrase("{key} must be true or false", key=key))
        return value in _TRUE

    def date(self, key: str) -> date | datetime | None:
        value = self.word(key)
        if value.lower() in _NO_DATE:
            return None
        try:
            return parse_date(value)
        except ValueError as err:
            raise self.error(
                key,
                Phrase(
                    "{key}: {reason}; write it as 2030-12-31",
                    key=key,
                    reason=reason_of(err),
                ),
            ) from err

    def error(self, key: str, reason: str) -> BrokenFileError:
        return BrokenFileError(reason, self._entries[key].number)


def parse(text: str, path: str, modified: float = 0.0) -> Memory | None:
    """Read the text of the file at `path`. One that says nothing yet gives None."""
    entries, body = front_matter.split(text, _OURS)
    values = _Values(entries)
    content = (
        body.strip() or one_line(values.text("description")) or _properties(entries)
    )
    if not content:
        return None
    if len(content.encode()) > MAX_CONTENT_BYTES:
        raise BrokenFileError(
            Phrase("a memory holds at most {size} KB", size=MAX_CONTENT_BYTES // 1024)
        )
    name, owner = name_and_owner(path)
    if owner is None and values.flag("private"):
        # Loading it would show the household what its writer meant to hide.
        raise values.error(
            "private", Phrase("a private memory belongs in private/<user id>/")
        )
    memory = values.applied_to(
        Memory(
            path=path,
            name=name,
            owner=owner,
            content=content,
            description="",
            modified=modified,
        )
    )
    other_lines = _lines_to_keep(entries, memory)
    return replace(memory, other_lines=other_lines) if other_lines else memory


def render(memory: Memory) -> str:
    """Return the text of a memory's file."""
    ours = _our_lines(memory)
    entries = front_matter.group(memory.other_lines, _OURS)
    outdated = _outdated_keys(entries, memory)
    if is_in_subfolder(memory.path):
        # Somebody's own note gains only the keys that say something new.
        ours = {key: line for key, line in ours.items() if key in outdated}
    keys = {*ours, *(entry.key for entry in entries)}
    is_bodiless = "description" not in keys and memory.content == _properties(entries)
    body = [] if is_bodiless else ["", memory.content]
    # What stands before any key would otherwise join the last of ours.
    lines = entries.pop(0).lines if entries and not entries[0].key else []
    kept: list[str] = []
    for entry in entries:
        if entry.key in outdated:
            kept += entry.comments
        else:
            kept += entry.lines
            ours.pop(entry.key, None)
    lines += (*ours.values(), *kept)
    if not lines and not memory.content.startswith("---"):
        return f"{memory.content}\n"
    return "\n".join(["---", *lines, "---", *body, ""])


def render_version(memory: Memory) -> str:
    """Return the text for the history, with the path if the name does not give it."""
    if memory.owner or memory.path == f"{normalize(memory.name)}.md":
        return render(memory)
    return f"<!-- Kept from: {memory.path} -->\n{render(memory)}"


def parse_version(text: str, path: str, *, may_move: bool) -> Memory | None:
    """Read a version as the file at `path`, or if it may move, where it was kept from."""
    if kept_from := _KEPT_FROM.match(text):
        text, was_at = text[kept_from.end() :], kept_from[1]
        is_shared = not any(name_and_owner(p)[1] for p in (path, was_at))
        if may_move and is_shared and is_memory_path(was_at):
            path = was_at
    return parse(text, path)


def revision_of(memory: Memory) -> str:
    """Return something that differs once a memory has changed."""
    return hashlib.sha256(f"{memory.path}{render(memory)}".encode()).hexdigest()[:16]


def _properties(entries: list[Entry]) -> str:
    """Return other programs' keys as text, for a note that has nothing else."""
    lines = []
    for entry in entries:
        if entry.key and entry.key not in _OURS:
            items = (x.strip().removeprefix("- ") for x in entry.own_lines[1:])
            values = (value.strip("\"'") for value in (entry.head, *items))
            if said := ", ".join(v for v in values if v.strip("[]{}|>-")):
                lines.append(f"{entry.key}: {said}")
    return "; ".join(lines)


def _our_lines(memory: Memory) -> dict[str, str]:
    # A description made from the text is left out, so that it follows edits to the text.
    own_description = memory.description != summarize(memory.content)
    values = {
        "name": quote(memory.name),
        "description": own_description and quote(memory.description),
        "type": memory.type.value,
        "pinned": memory.pinned and "true",
        "expires": memory.expires and memory.expires.isoformat(),
        "saved_by_user": memory.origin.user and quote(memory.origin.user),
        "saved_by_device": memory.origin.device and quote(memory.origin.device),
        "saved_via": memory.origin.via and quote(memory.origin.via),
        "saved_at": memory.origin.time and quote(memory.origin.time),
    }
    return {key: f"{key}: {value}" for key, value in values.items() if value}


def _lines_to_keep(entries: list[Entry], memory: Memory) -> tuple[str, ...]:
    """Return the lines that could not be written again from the memory alone."""
    ours = _our_lines(memory)
    counts = Counter(entry.key for entry in entries)
    kept: list[str] = []
    for entry in entries:
        line = ours.get(entry.key)
        if entry.key in _OURS and entry.own_lines != [line] and not entry.is_yaml():
            entry = _mended(entry, line)  # noqa: PLW2901
        is_ours = counts[entry.key] == 1 and entry.own_lines == [line]
        is_rewritten = is_ours and not is_in_subfolder(memory.path)
        kept += entry.comments if is_rewritten else entry.lines
    return tuple(kept)


def _mended(entry: Entry, our_line: str | None) -> Entry:
    """Write one of our keys as YAML. Stray lines under it stay, as comments."""
    # A name or a type may say more than the memory knows.
    if not our_line or entry.key in ("name", "type"):
        value = entry.word if entry.key in _WORDS else entry.text
        our_line = f"{entry.key}: {quote(value)}"
    strays = entry.own_lines[1:] if entry.key in _WORDS else []
    return replace(
        entry, lines=[our_line, *(f"# {one_line(x)}" for x in strays), *entry.comments]
    )


def _outdated_keys(entries: list[Entry], memory: Memory) -> set[str]:
    """Return the keys whose kept lines no longer say what the memory says."""
    values = _Values(entries)
    was, now = _our_lines(values.applied_to(memory)), _our_lines(memory)
    outdated = {key for key in _OURS if was.get(key) != now.get(key)}
    if memory.owner is None and values.word("private").lower() not in _FALSE:
        outdated.add("private")
    return outdated
