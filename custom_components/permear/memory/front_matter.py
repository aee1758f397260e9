"""The lines between a note's two fences, grouped by the key that they belong to.

They are read line by line rather than as YAML, because people and other programs leave
values such as `Note: see #2` unquoted, and so that each key can go back as it was written.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
import json
import re

import yaml

from ..errors import BrokenFileError, Phrase

_OPENING = re.compile(
    r"\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)*(?:[\w\"' ./@$()?-]*:|---))",
)
_FENCE = re.compile(r"^(?:(?P<indent>[ \t]*)---|\.\.\.)[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"(?!-\s|[\s#:\]}]).*?:(?:\s|$)|\?\s")
_BLOCK_MARK = re.compile(r"(?:^|[:-] )[>|][\d+-]{0,2}(?: +#.*| *)$", re.MULTILINE)
_SAFE_UNQUOTED = re.compile(
    r"[^\W\d_][\w .,'()/-]*"  # plain words
    r"|[0-9a-f]{32}"  # an id
    r"|\d{4}-\d\d-\d\dT[\d:+-]+\d"  # a timestamp
)
_PLAIN_LINE = re.compile(r"\w+: \w[\w .,;!?'()/-]*")
_YAML_WORDS = frozenset({"true", "false", "yes", "no", "on", "off", "null"})


@dataclass(slots=True)
class Entry:
    """A key's line and all that follows it, up to the next key."""

    key: str
    """In lower case; empty for the comments before the first key."""
    number: int
    lines: list[str]

    @property
    def head(self) -> str:
        """Return what follows the key on its own line."""
        return self.lines[0].partition(":")[2].strip()

    @property
    def comments(self) -> list[str]:
        """Return the comments that have a line to themselves."""
        return [line.lstrip() for line in self.lines[1:] if self._is_comment(line)]

    @property
    def own_lines(self) -> list[str]:
        """Return the lines that hold the key and its value."""
        return [x for x in self.lines if x.strip() and not self._is_comment(x)]

    @property
    def word(self) -> str:
        """Return a value that is never prose, and so may be followed by a comment."""
        return f" {self.head}".partition(" #")[0].strip(" \t\"'")

    @property
    def text(self) -> str:
        """Return the value as one line of prose."""
        more = [line.strip() for line in self.own_lines[1:]]
        if _BLOCK_MARK.match(self.head):
            return " ".join(more)
        return _unquote(" ".join([self.head, *more]).strip())

    def nested_word(self, key: str) -> str:
        """Return the one-word value of a key that is nested in this one."""
        nested = re.search(
            rf"""(?im)(?:^[ \t]+|[{{,]\s*)["']?{key}["']?[ \t]*:[ \t]*["']?(\w+)""",
            "\n".join(self.own_lines),
        )
        return nested[1] if nested else ""

    def is_yaml(self) -> bool:
        """Tell whether other programs can read it."""
        if len(self.lines) == 1 and _PLAIN_LINE.fullmatch(self.lines[0]):
            return True  # Spares a large folder the parser.
        try:
            events = list(yaml.parse("\n".join(self.own_lines), yaml.SafeLoader))
        except yaml.YAMLError, ValueError:
            return False
        return isinstance(events[2], yaml.MappingStartEvent) and self.lines[0][0] != " "

    def _is_comment(self, line: str) -> bool:
        return line.startswith("#") or (
            line.lstrip().startswith("#") and not _BLOCK_MARK.match(self.head)
        )


def split(text: str, known: Collection[str]) -> tuple[list[Entry], str]:
    """Return a note's front matter, and the text after it."""
    if not (opening := _OPENING.match(text)):
        return [], text
    start = opening.end()
    line = text.count("\n", 0, start)
    # In a block of text, an indented --- is part of the text.
    block_mark = _BLOCK_MARK.search(text, start)
    fences = list(_FENCE.finditer(text, start))
    if not fences:
        raise BrokenFileError(Phrase("the front matter has no closing ---"), line)
    closings = (
        fence
        for fence in fences
        if not (fence["indent"] and block_mark and block_mark.end() < fence.start())
    )
    closing = next(closings, fences[0])
    lines = _dedent(text[start : closing.start()].split("\n")[:-1])
    return group(lines, known, line + 1), text[closing.end() :]


def group(lines: Sequence[str], known: Collection[str], first: int = 1) -> list[Entry]:
    """Group lines by key. The `known` keys are found even where they are typed sloppily."""
    entries: list[Entry] = []
    for number, line in enumerate(lines, first):
        key, colon, _ = line.partition(":")
        key = key.strip(" \t\"'").lower()
        last = entries[-1] if entries else None
        if _starts_entry(line, bool(colon) and key in known, last, known):
            entries.append(Entry(key or line, number, [line]))
        elif last:
            last.lines.append(line)
        elif line.strip():
            entries.append(Entry("", number, [line]))
    return entries


def quote(value: str) -> str:
    """Write a text so that YAML reads it as that text."""
    if _SAFE_UNQUOTED.fullmatch(value) and value.lower() not in _YAML_WORDS:
        return value
    # A JSON string is a YAML one, once what YAML calls unprintable is escaped too.
    return "".join(
        char if char.isprintable() or char > "\uffff" else f"\\u{ord(char):04x}"
        for char in json.dumps(value, ensure_ascii=False)
    )


def _starts_entry(
    line: str, is_known: bool, last: Entry | None, known: Collection[str]
) -> bool:
    if not line[:1].isspace():
        return is_known or _KEY.match(line) is not None
    if not is_known or not last or not last.key:
        return is_known
    # Nothing can be nested under a finished value, so the indent is a slip.
    head = last.head
    is_finished = head[:1].isalnum() or _unquote(head) != head
    return last.key in known and is_finished


def _dedent(lines: list[str]) -> list[str]:
    keyed = [line for line in lines if line.strip()[:1] not in ("", "#")]
    indent = " " * min((len(x) - len(x.lstrip(" ")) for x in keyed), default=0)
    return [line.removeprefix(indent) for line in lines]


def _unquote(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1]:
        if value[0] == '"':
            with suppress(ValueError):
                return str(json.loads(value)).encode(errors="replace").decode()
        if value[0] == "'" and "'" not in value[1:-1].replace("''", ""):
            return value[1:-1].replace("''", "'")
    return value
