"""Finds the entries of the week and of the long journal that one reader may see."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from ..memory.repeats import Repeats
from ..recall.meaning import Rows
from ..recall.ranking import Query, SearchIndex
from ..recall.words import Mask, Scores
from .entries import Briefed, Entry, Event, Turn
from .table import Flag, Table

# For the next entry of an exchange, and the next but one.
_NEIGHBOUR_WEIGHTS = (0.5, 0.3)
_FAVOUR = 0.4
# An entry that stands alone counts as if its neighbour were this share as good.
_LONE_SHARE = 0.5
_MOST_WASTE = 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    """The part of the journal that a search may reach, beside what its reader decides."""

    between: tuple[float, float]
    is_strict: bool = True
    """If not, the time only counts in an entry's favour."""
    talk_since: date = date.min
    entities: Collection[str] = ()
    """Those whose events may be found."""
    without: str | None = None
    """The id of the turn that is asking."""


class JournalIndex(SearchIndex):
    """The searchable copy of the journal. A day that the week still has is taken from there."""

    # Talk is wordier than a fact, which lowers the score of each word.
    _word_weight = 1.0

    def __init__(self, languages: Iterable[str]) -> None:
        super().__init__(languages)
        self.written = 0
        """How many entries there are, other than entities' changes."""
        self.entity_ids: frozenset[str] = frozenset()
        self._table = Table()
        self._files: dict[Path, range] = {}
        self._week: dict[date, dict[str, tuple[int, Entry]]] = {}
        self._sources: defaultdict[str, set[Path]] = defaultdict(set)
        """For each memory's path, the files with a turn that it came from."""

    @property
    def is_wasteful(self) -> bool:
        """Tell whether most rows are gone, so that it is better built anew."""
        return len(self._table) > 2 * self.progress[1] + _MOST_WASTE

    def clear(self) -> None:
        """Forget every row, to be loaded again."""
        with self._lock:
            self.is_loaded = False
            self._table, self._files, self._week = Table(), {}, {}
            self._sources.clear()
            self._clear()

    def set_file(self, file: Path, entries: list[Entry]) -> None:
        """Follow a change to one of the long journal's files."""
        entries = list(filter(text_of, entries))
        with self._lock:
            self._table.remove(self._files.pop(file, ()))
            start, after = len(self._table), None
            for entry in entries:
                after = (
                    self._table.append(entry, Flag.LIVE | Flag.ARCHIVED, after),
                    entry,
                )
                for path in entry.memories if isinstance(entry, Turn) else ():
                    self._sources[path].add(file)
            self._files[file] = range(start, len(self._table))
            self._index(entries)

    def set_week(self, week: Mapping[date, list[Entry]]) -> None:
        """Follow the week's changes. An entry that is the same object keeps its row."""
        with self._lock:
            before, self._week, added = self._week, {}, []
            for day, entries in week.items():
                old, after = before.get(day, {}), None
                rows = self._week[day] = {}
                for entry in entries:
                    if (known := old.get(entry.id)) and known[1] is entry:
                        after = rows[entry.id] = old.pop(entry.id)
                    elif text_of(entry):
                        row = self._table.append(entry, Flag.LIVE, after)
                        after = rows[entry.id] = row, entry
                        added.append(entry)
            self._table.remove(
                row for old in before.values() for row, _ in old.values()
            )
            self._index(added)

    def search(self, query: Query, scope: Scope, limit: int) -> list[Entry]:
        """Return the best of the entries that have something to do with the query."""
        vector = self.vector_of(query.text)
        with self._lock:
            bonus = np.float32(_FAVOUR) * self._in_time(scope)
            ranking = self._rank(
                query, vector, self._visible(query, scope), limit, bonus
            )
            return self._entries(ranking.related, limit)

    def strong_matches(self, query: Query, scope: Scope, limit: int) -> list[Entry]:
        """Return what is so close to an utterance that it is worth giving unasked."""
        with self._lock:
            if not self._quotable(query, scope).any():
                return []
        vector = self.vector_of(query.text)
        with self._lock:
            ranking = self._rank(query, vector, self._quotable(query, scope), limit)
            return self._entries(ranking.strong, limit)

    def latest(self, query: Query, scope: Scope, limit: int) -> list[Entry]:
        """Return the latest entries, with entities' changes only where there is room."""
        with self._lock:
            is_written = ~self._table.flagged(Flag.CHANGE)
            rows = self._best(
                is_written.astype(np.float32), self._visible(query, scope), limit
            )
            return self._entries(rows, limit)

    def mentions(
        self, topic: Repeats, query: Query, scope: Scope, limit: int
    ) -> list[Entry]:
        """Return what people said or wrote that mentions a topic, the latest first."""
        stems, fewest = topic.clues
        with self._lock:
            holds = self._words.holding(stems, len(self._table)) >= fewest
            holds &= self._visible(query, scope) & ~self._table.flagged(Flag.CHANGE)
            entries = self._entries(self._best(None, holds, limit), limit)
        return [entry for entry in entries if topic(text_of(entry))]

    def files_holding(
        self, stems: Collection[str], fewest: int, source_of: str
    ) -> set[Path]:
        """Return the files with an entry that has so many of some stems, or led to a memory."""
        with self._lock:
            holds = self._words.holding(stems, len(self._table)) >= fewest
            return self._sources.get(source_of, set()).union(
                file
                for file, rows in self._files.items()
                if holds[rows.start : rows.stop].any()
            )

    @override
    def _live(self) -> Mask:
        return self._table.flagged(Flag.LIVE)

    @override
    def _times(self) -> NDArray[np.float64]:
        return self._table.times()

    @override
    def _from_user(self, user_id: str) -> Mask:
        return self._table.having("user", [user_id])

    @override
    def _meaning_texts(self, rows: Iterable[int]) -> Iterator[str]:
        return map(text_of, self._table.entries(rows))

    @override
    def _in_context(self, scores: Scores, visible: Mask) -> Scores:
        """Add a share of the neighbours' scores: an answer seldom repeats its question."""
        before, after = self._table.neighbours()
        # The extra last item is what a missing neighbour lends.
        lent = np.append(np.where(visible, scores, 0), np.float32(0))
        context = scores.copy()
        ahead, behind = after, before
        for weight in _NEIGHBOUR_WEIGHTS:
            nearby = np.maximum(lent[ahead[:-1]], lent[behind[:-1]])
            context += weight * np.maximum(nearby, _LONE_SHARE * scores)
            ahead, behind = after[ahead], before[behind]
        return context

    def _entries(self, rows: Rows, limit: int) -> list[Entry]:
        """Return the first entries, and only once those of a file that was copied."""
        found: dict[object, Entry] = {}
        for entry in self._table.entries(rows):
            found.setdefault((entry.id, entry.time, text_of(entry)), entry)
            if len(found) == limit:
                break
        return list(found.values())

    def _index(self, entries: list[Entry]) -> None:
        self._extend(map(_words_of, entries), map(text_of, entries))
        self.entity_ids |= {
            e.entity_id for e in entries if isinstance(e, Event) and e.entity_id
        }
        self.written = int(
            np.count_nonzero(self._live() & ~self._table.flagged(Flag.CHANGE))
        )

    def _in_time(self, scope: Scope) -> Mask:
        times = self._times()
        return (scope.between[0] <= times) & (times < scope.between[1])

    def _quotable(self, query: Query, scope: Scope) -> Mask:
        return self._visible(query, scope) & self._table.flagged(Flag.QUOTABLE)

    def _visible(self, query: Query, scope: Scope) -> Mask:
        table = self._table

        visible = self._live() & table.having("private", {None, query.reader})
        visible &= table.having("entity_id", {None, *scope.entities})
        if self._week:
            visible &= ~table.flagged(Flag.ARCHIVED) | ~np.isin(
                table.days(), [day.toordinal() for day in self._week]
            )
        visible &= ~table.flagged(Flag.TALK) | (
            table.days() >= scope.talk_since.toordinal()
        )
        if scope.is_strict:
            visible &= self._in_time(scope)
        for rows in self._week.values():
            if asking := rows.get(scope.without or ""):
                visible[asking[0]] = False
        return visible


def _words_of(entry: Entry) -> tuple[str, str]:
    """Return an entry's summary and body."""
    match entry:
        case Turn():
            return f"{entry.name or ''} {entry.summary}", entry.reply or ""
        case Event():
            return entry.detail, ""
    return "", entry.text if isinstance(entry, Briefed) else ""


def text_of(entry: Entry) -> str:
    """Return the words by which an entry is found."""
    return " ".join(_words_of(entry)).strip()
