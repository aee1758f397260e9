"""A memory's file: optional front matter, then text.

Front matter is written as valid YAML but read line by line, because people and other
programs leave values such as `Note: see #2` unquoted.
"""

from contextlib import suppress
from datetime import date, datetime
import hashlib
import json
import re

from ..const import MAX_CONTENT_BYTES
from ..dates import parse_date
from ..errors import BrokenFileError
from ..text import one_line
from .model import Memory, MemoryType, Origin, name_and_owner, summarize

_OPENING = re.compile(r"\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)*(?:[\w\"' -]+:|---))")
_CLOSING = re.compile(r"^[ \t]*---[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"[\w-]+[ \t]*:(?:\s|$)")
_SAFE_UNQUOTED = re.compile(
    r"[^\W\d_][\w .,'()/-]*"  # plain words
    r"|[0-9a-f]{32}"  # an id
    r"|\d{4}-\d\d-\d\dT[\d:+-]+\d"  # a timestamp
)
_YAML_WORDS = frozenset({"true", "false", "yes", "no", "on", "off", "null"})
_BLOCK_MARKS = frozenset({">", ">-", ">+", "|", "|-", "|+"})
_TRUE = frozenset({"true", "yes", "on", "y", "1"})
_FALSE = frozenset({"false", "no", "off", "n", "0", ""})
_NO_DATE = frozenset({"", "never", "none", "null", "~"})
_TYPES = {kind.value: kind for kind in MemoryType}
_OURS = frozenset(
    {"name", "description", "type", "pinned", "private", "expires"}
    | {"saved_by_user", "saved_by_device", "saved_via", "saved_at"}
)


class _FrontMatter:
    """The lines between the two fences."""

    def __init__(self, block: str = "", first_line: int = 1) -> None:
        self._values: dict[str, str] = {}
        self._lines: dict[str, int] = {}
        self.other_lines: list[str] = []
        open_key = None
        for number, line in enumerate(block.split("\n"), first_line):
            key, colon, value = line.partition(":")
            key = key.strip(" \t\"'").lower()
            nested = line[:1].isspace() and open_key == ""
            if colon and key in _OURS and key not in self._values and not nested:
                self._values[key] = value.strip()
                self._lines[key] = number
                open_key = key
            elif open_key == "description" and not _KEY.match(line):
                self._continue_description(line)
            elif line.strip():
                self.other_lines.append(line)
                open_key = ""

    def _continue_description(self, line: str) -> None:
        so_far = self._values["description"]
        if line.startswith("#"):
            self.other_lines.append(line)
        elif so_far in _BLOCK_MARKS:
            self._values["description"] = line.strip()
        else:
            self._values["description"] = f"{so_far} {line.strip()}".strip()

    def text(self, key: str) -> str:
        value = self._values.get(key, "")
        if len(value) > 1 and value[0] == value[-1]:
            if value[0] == '"':
                with suppress(ValueError):
                    return str(json.loads(value)).encode(errors="replace").decode()
            if value[0] == "'" and "'" not in value[1:-1].replace("''", ""):
                return value[1:-1].replace("''", "'")
        return value

    def word(self, key: str) -> str:
        """Return a value that is never prose, and so may be followed by a comment."""
        return self._values.get(key, "").partition(" #")[0].strip(" \t\"'")

    def flag(self, key: str) -> bool:
        value = self.word(key).lower()
        if value not in _TRUE and value not in _FALSE:
            raise self.error(key, f"{key} must be true or false")
        return value in _TRUE

    def date(self, key: str) -> date | datetime | None:
        value = self.word(key)
        if value.lower() in _NO_DATE:
            return None
        try:
            return parse_date(value)
        except ValueError as err:
            raise self.error(key, f"{key}: {err}; write it as 2030-12-31") from err

    def error(self, key: str, reason: str) -> BrokenFileError:
        return BrokenFileError(reason, self._lines[key])


def parse(text: str, path: str, modified: float = 0.0) -> Memory | None:
    """Read the text of the file at `path`. One that says nothing yet gives None."""
    front, body = _split(text)
    description = one_line(front.text("description"))
    content = body.strip() or description
    if not content:
        return None
    if len(content.encode()) > MAX_CONTENT_BYTES:
        raise BrokenFileError(f"a memory holds at most {MAX_CONTENT_BYTES // 1024} KB")
    name, owner = name_and_owner(path)
    if owner is None and front.flag("private"):
        # Loading it would show the household what its writer meant to hide.
        raise front.error("private", "a private memory belongs in private/<user id>/")
    return Memory(
        path=path,
        name=name,
        owner=owner,
        content=content,
        description=description or summarize(content),
        type=_TYPES.get(front.word("type").lower(), MemoryType.USER),
        pinned=front.flag("pinned"),
        expires=front.date("expires"),
        origin=Origin(
            front.text("saved_by_user") or None,
            front.text("saved_by_device") or None,
            front.text("saved_via") or None,
            front.text("saved_at") or None,
        ),
        other_lines=tuple(front.other_lines),
        modified=modified,
    )


def render(memory: Memory) -> str:
    """Return the text of a memory's file."""
    # A description made from the text is left out, so that it follows edits to the text.
    own_description = memory.description != summarize(memory.content)
    values = {
        "name": _quote(memory.name),
        "description": own_description and _quote(memory.description),
        "type": memory.type.value,
        "pinned": memory.pinned and "true",
        "expires": memory.expires and memory.expires.isoformat(),
        "saved_by_user": memory.origin.user and _quote(memory.origin.user),
        "saved_by_device": memory.origin.device and _quote(memory.origin.device),
        "saved_via": memory.origin.via and _quote(memory.origin.via),
        "saved_at": memory.origin.time and _quote(memory.origin.time),
    }
    lines = [f"{key}: {value}" for key, value in values.items() if value]
    return "\n".join(
        ["---", *lines, *memory.other_lines, "---", "", memory.content, ""]
    )


def revision_of(memory: Memory) -> str:
    """Return something that differs once a memory has changed."""
    return hashlib.sha256(f"{memory.path}{render(memory)}".encode()).hexdigest()[:16]


def _split(text: str) -> tuple[_FrontMatter, str]:
    if not (opening := _OPENING.match(text)):
        return _FrontMatter(), text
    line = text.count("\n", 0, opening.end())
    if not (closing := _CLOSING.search(text, opening.end())):
        raise BrokenFileError("the front matter has no closing ---", line)
    block = text[opening.end() : closing.start()].rstrip("\n")
    return _FrontMatter(block, line + 1), text[closing.end() :]


def _quote(value: str) -> str:
    if _SAFE_UNQUOTED.fullmatch(value) and value.lower() not in _YAML_WORDS:
        return value
    # A JSON string is a YAML one, once what YAML calls unprintable is escaped too.
    return "".join(
        char if char.isprintable() or char > "\uffff" else f"\\u{ord(char):04x}"
        for char in json.dumps(value, ensure_ascii=False)
    )
