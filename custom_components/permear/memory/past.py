"""What a memory used to say, also before it was edited by hand."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
import logging
from pathlib import Path

from homeassistant.util import dt as dt_util

from ..errors import BrokenFileError, Phrase, RefusedError, StorageError
from ..storage import disk
from ..storage.history import History, Version
from . import markdown
from .catalog import MAX_FILE_BYTES
from .model import Memory, path_of

_LOGGER = logging.getLogger(__name__)
# Editors save every few seconds, and a half-typed sentence was never true.
_ONE_SITTING = timedelta(minutes=2)


@dataclass(frozen=True, slots=True)
class Earlier:
    """A text that a memory had, and when it held."""

    content: str
    since: datetime | None
    until: datetime


def past_of(versions: list[tuple[Version, Memory]]) -> list[Earlier]:
    """Return the versions that are a memory's past, oldest first."""
    past: list[Earlier] = []
    for version, old in versions:
        if version.is_lasting:
            # An edit by hand, and a restore, leave an older date in the file.
            starts = [old.written_at, past[-1].until if past else None]
            since = max(filter(None, starts), default=None)
            until = version.replaced_at
            past.append(Earlier(old.content, since and min(since, until), until))
    return past


def dated(memory: Memory, time: datetime | None) -> Memory:
    """Return a memory whose file will say that it was written then."""
    text = dt_util.as_utc(time).isoformat(timespec="seconds") if time else None
    return replace(memory, origin=replace(memory.origin, time=text))


def keep(history: History, memory: Memory, *, as_past: bool = False) -> Version:
    """Put a memory into the history."""
    if as_past and not memory.origin.time:
        memory = dated(memory, memory.written_at)
    text = markdown.render_version(memory)
    return history.keep(memory.name, memory.owner, text, as_past=as_past)


class HandEdits:
    """The edits that people make to the files. It keeps the text that each replaced."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._edited_at: dict[str, datetime] = {}
        self._before_breaking: dict[str, Memory] = {}

    def note(self, gone: list[Memory], come: list[Memory], broken: set[str]) -> None:
        """Take in a change to the catalog. A file may be broken between two texts."""
        olds = self._before_breaking | {memory.path: memory for memory in gone}
        self._before_breaking = {path: olds[path] for path in broken & olds.keys()}
        now = dt_util.utcnow()
        for new in come:
            if (old := olds.get(new.path)) and old.content != new.content:
                last = self._edited_at.get(new.path)
                self._edited_at[new.path] = now
                if last is None or now - last >= _ONE_SITTING:
                    self._keep(old)

    def interrupt(self, path: str) -> None:
        """Note that something else has written a file."""
        self._edited_at.pop(path, None)

    def take_finished(self) -> dict[str, datetime]:
        """Return the paths that nobody is editing any more, each with its last edit's time."""
        oldest = dt_util.utcnow() - _ONE_SITTING
        paths = [path for path, time in self._edited_at.items() if time <= oldest]
        return {path: self._edited_at.pop(path) for path in paths}

    def _keep(self, old: Memory) -> None:
        try:
            keep(self._history, old, as_past=True)
        except StorageError as err:
            _LOGGER.warning("Cannot keep the text that an edit replaced: %s", err)


def supersedes(new: Memory, old: Memory) -> bool:
    """Tell whether a memory says something else than one that was true until now."""
    return not old.has_expired(dt_util.utcnow()) and (
        new.content != old.content
        or new.day_for(new.content) != old.day_for(old.content)
    )


def readable(version: Version, owner: str | None) -> Memory | None:
    """Return the memory that a version holds, unless its file is broken."""
    with suppress(RefusedError):
        return read_version(version.file, path_of(version.file.parent.name, owner))
    return None


def read_version(file: Path, path: str, *, may_move: bool = True) -> Memory:
    """Return the memory that a version holds, as if it lay at `path`."""
    try:
        found = disk.read_text(file, MAX_FILE_BYTES)
        if found and (
            memory := markdown.parse_version(found[0], path, may_move=may_move)
        ):
            return memory
        reason: str = Phrase("it is empty")
    except BrokenFileError as err:
        reason = err.reason
    raise RefusedError("file_broken", file=file.name, reason=reason)
