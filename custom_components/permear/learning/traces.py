"""The places that may hold a memory's words, and how each gives them up and back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from homeassistant.core import HomeAssistant

from ..errors import PermearError
from ..journal.entries import Briefed, Entry, Event, Learned, Turn
from ..journal.journal import Journal
from ..journal.long_journal import LongJournal
from ..memory.folder import MemoryFolder
from ..memory.model import Memory
from ..memory.repeats import Repeats
from ..profile import lists
from ..profile.files import ProfileFile
from ..storage.codec import decode, encode
from ..storage.records import Records

type Trace = dict[str, Any]
"""Something that was taken out, as JSON, with where it stood."""

_LEARNED_LISTS = (
    "detected_patterns",
    "pending_items",
    "automation_suggestions",
    "interests",
    "observed_patterns",
    lists.ARCHIVE,
)
_ENTRY_KINDS = {kind.__name__: kind for kind in (Briefed, Event, Learned, Turn)}
_TEXT_FIELDS = frozenset({"text", "message", "outcome", "details", "evidence", "sent"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Forgotten:
    """A memory that is being forgotten, and how far that reaches."""

    memory: Memory
    repeats: Repeats
    scopes: frozenset[str | None]
    """Whose data may be touched. None is the household's."""
    request: Turn | None = None
    """The turn in which someone asked for this."""
    is_for_good: bool = False
    is_by_admin: bool = False
    spares_the_past: bool = False
    """True for a guest's topic: no visitor may empty years of the journal."""


class Holder(Protocol):
    """A place that may hold a memory's words."""

    async def async_take(self, forgotten: Forgotten) -> list[Trace]:
        """Remove what the memory came from or what repeats it, and return that."""

    async def async_put_back(self, traces: list[Trace]) -> None:
        """Undo `async_take`, as far as nothing else has changed since."""


@dataclass(frozen=True, slots=True)
class JournalTraces:
    """A memory's turns, notes and learned lines in the journal."""

    journal: Journal
    long_journal: LongJournal

    async def async_take(self, forgotten: Forgotten) -> list[Trace]:
        """Remove whole entries."""
        journal, path = self.journal, forgotten.memory.path

        def unlinked[T: Entry](entry: T) -> T:
            """Take the name, which may be made of the memory's words, off a turn that stays."""
            if not (forgotten.is_for_good and isinstance(entry, Turn)):
                return entry
            return replace(
                entry, memories=tuple("" if p == path else p for p in entry.memories)
            )

        await journal.async_refresh()
        removed = await journal.async_remove(partial(_is_trace, forgotten))
        for day in journal.days():
            for turn in journal.all_entries(Turn, day):
                if path in turn.memories:
                    journal.async_update(turn, unlinked)
        await journal.async_try_flush()
        older = (
            []
            if forgotten.spares_the_past
            else await self.long_journal.async_rewrite(
                forgotten.repeats,
                path,
                lambda entry: None if _is_trace(forgotten, entry) else unlinked(entry),
            )
        )
        # The week's last day is in both.
        taken = {(entry.id, entry.time) for _, entry in removed}
        removed += (pair for pair in older if (pair[1].id, pair[1].time) not in taken)
        return [
            {"kind": type(entry).__name__, "at": at, "entry": encode(entry)}
            for at, entry in removed
        ]

    async def async_put_back(self, traces: list[Trace]) -> None:
        """Return entries to their days."""
        await self.journal.async_refresh()
        for trace in traces:
            entry = decode(_ENTRY_KINDS[trace["kind"]], trace["entry"])
            self.journal.async_put_back(trace["at"], entry)
            await self.long_journal.async_put_back(entry)
        await self.journal.async_try_flush()


def _is_trace(forgotten: Forgotten, entry: Entry) -> bool:
    repeats = forgotten.repeats
    if forgotten.request and entry.id == forgotten.request.id:
        return True
    if entry.private not in forgotten.scopes:
        return False
    match entry:
        case Turn():
            return (
                forgotten.memory.path in entry.memories
                or repeats(entry.summary, entry.name)
                or repeats(entry.reply or "")
            )
        case Event():
            return entry.is_written and repeats(entry.detail)
    return isinstance(entry, Learned | Briefed) and repeats(entry.text)


@dataclass(frozen=True, slots=True)
class ProfileTraces:
    """A memory's words in the profile's lists, where the compiles put them."""

    folder: MemoryFolder

    async def async_take(self, forgotten: Forgotten) -> list[Trace]:
        """Remove items."""
        traces: list[Trace] = []

        def take(file: ProfileFile, value: dict[str, Any]) -> None:
            traces.extend({"file": file} | t for t in take_items(forgotten, value))

        if None in forgotten.scopes:
            for file in (ProfileFile.INSIGHTS, ProfileFile.USERS, ProfileFile.SOUL):
                with suppress(PermearError):  # A repair says why it cannot be written.
                    await self.folder.async_update(file, partial(take, file))
        return traces

    async def async_put_back(self, traces: list[Trace]) -> None:
        """Return items to their lists."""
        for file in {trace["file"] for trace in traces}:
            own = [trace for trace in traces if trace["file"] == file]
            await self.folder.async_update(ProfileFile(file), partial(_put_items, own))


def take_items(forgotten: Forgotten, value: dict[str, Any]) -> list[Trace]:
    """Remove the repeats from one profile file's value, and return them."""
    # Only an admin edits rules and restrictions, so only an admin erases from them.
    is_thorough = forgotten.is_for_good and forgotten.is_by_admin
    fields = dict.fromkeys((*_LEARNED_LISTS, *(lists.CAPS if is_thorough else ())))
    traces = []
    for key, holder in ((None, value), *value.items()):
        for field in fields if isinstance(holder, dict) else ():
            listed = holder.get(field)
            for at, item in enumerate(
                [*listed] if isinstance(listed, list) else [listed]
            ):
                if item and forgotten.repeats(str(item)):
                    place = {"key": key, "field": field, "at": at, "item": item}
                    traces.append(place | {"support": lists.support_of(holder, item)})
                    lists.discard(holder, field, str(item))
        if forgotten.is_for_good and isinstance(holder, dict):
            lists.drop_evidence(holder, forgotten.repeats)
    return traces


def _put_items(traces: list[Trace], value: dict[str, Any]) -> None:
    for t in traces:
        holder = value if t["key"] is None else value.setdefault(t["key"], {})
        if isinstance(holder, dict):
            lists.put_back(holder, t["field"], t["item"], t["support"], t["at"])


@dataclass(frozen=True, slots=True)
class RecordTraces:
    """The sentences that repeat a memory, in the text fields of stored records."""

    hass: HomeAssistant
    records: Records[Any]
    may_change: Callable[[Any, Forgotten], bool] = lambda _, f: None in f.scopes

    async def async_take(self, forgotten: Forgotten) -> list[Trace]:
        """Leave a gap in place of each sentence."""
        records = [r for r in self.records.all() if self.may_change(r, forgotten)]

        def find() -> list[Trace]:
            return [
                {"id": record.id, "path": path, "text": text, "left": left}
                for record in records
                for path, text in _texts(encode(record), [])
                if (left := forgotten.repeats.redact(text)) != text
            ]

        traces = await self.hass.async_add_executor_job(find)
        await self._async_swap(traces, "text", "left")
        return traces

    async def async_put_back(self, traces: list[Trace]) -> None:
        """Fill the gaps again."""
        await self._async_swap(traces, "left", "text")

    async def _async_swap(self, traces: list[Trace], old: str, new: str) -> None:
        for trace in traces:
            with suppress(LookupError):  # The record has moved on.
                record = self.records[trace["id"]]
                holder = data = encode(record)
                *steps, last = trace["path"]
                for step in steps:
                    holder = holder[step]
                if holder[last] == trace[old]:
                    holder[last] = trace[new]
                    await self.records.async_note(decode(type(record), data))


def _texts(value: Any, path: list[Any]) -> Iterator[tuple[list[Any], str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, [*path, key])
    elif isinstance(value, str) and not _TEXT_FIELDS.isdisjoint(path):
        yield path, value
