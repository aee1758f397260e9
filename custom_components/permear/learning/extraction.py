"""Checks the facts that a model says it heard. Most are dropped."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
import json

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import area_registry as ar
from homeassistant.util import dt as dt_util

from ..errors import PermearError
from ..journal.entries import Learned, Turn
from ..journal.journal import Journal
from ..memory.drafts import Draft
from ..memory.events import async_announce
from ..memory.folder import MemoryFolder
from ..memory.model import VIA_LEARNED, Memory, Origin
from ..recall.memories import Recall
from ..recall.ranking import Query
from ..util.secrets import strip_secrets
from ..util.text import name_key, one_line
from ..util.translations import Translations
from ..util.words import sentences, split_words, stems
from .claims import changes_a_denial, gist, is_supported, keeps_subject
from .figures import figures_in
from .forgotten import ForgottenFacts
from .statements import statements

MOST_A_DAY = 3
_LONGEST_FACT = 300
_SHORTEST_QUOTE = 3
_KNOWN = 0.75


class Extractor:
    """The filter for facts that a model heard.

    It saves one only if a person said it, and it is lasting, new and not forgotten.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        *,
        folder: MemoryFolder,
        journal: Journal,
        recall: Recall,
        translations: Translations,
    ) -> None:
        self._hass = hass
        self._store = folder.store
        self._journal = journal
        self._recall = recall
        self._translations = translations

    async def async_learn(
        self,
        candidates: list[dict[str, str]],
        said: list[Turn],
        day: date,
        owner: str | None,
    ) -> list[str]:
        """Save the candidates that pass, for the household or one owner. Return their names."""
        if not candidates:
            return []
        names = [area.name for area in ar.async_get(self._hass).async_list_areas()]
        names += (words("device_words") for words in self._translations.all())
        learned = await self._hass.async_add_executor_job(
            self._learn, candidates, said, names, self._hass.states.async_all(), owner
        )
        for memory, turn in learned:
            self._journal.async_update(turn, partial(Turn.as_source_of, memory=memory))
            async_announce(self._hass, "learned", memory)
            if owner is None:
                # A past day on which nothing happened has no file.
                time = dt_util.now() if day == dt_util.now().date() else turn.time
                self._journal.async_add(Learned(time=time, text=memory.content))
        return [memory.name for memory, _ in learned]

    def _learn(
        self,
        candidates: list[dict[str, str]],
        said: list[Turn],
        house_words: list[str],
        states: list[State],
        owner: str | None,
    ) -> list[tuple[Memory, Turn]]:
        now = dt_util.utcnow().isoformat(timespec="seconds")
        midnight = dt_util.as_utc(dt_util.start_of_local_day()).isoformat()
        room = MOST_A_DAY - sum(
            memory.owner == owner
            and memory.origin.via == VIA_LEARNED
            and (memory.origin.time or "") >= midnight
            for memory in self._store.catalog.all()
        )
        about_devices = stems(" ".join(house_words))
        devices = [(stems(s.name), stems(s.state)) for s in states]
        forgotten = ForgottenFacts(self._store, owner)
        learned: list[tuple[Memory, Turn]] = []
        for candidate in candidates:
            fact, quote = one_line(candidate["fact"]), one_line(candidate["quote"])
            if len(learned) >= room or not (turn := _source(fact, quote, said)):
                continue
            if (
                _is_device_state(fact, about_devices, devices)
                or forgotten.holds(f"{fact}\n{quote}", turn.name)
                or self._is_known(fact, turn)
            ):
                continue
            origin = Origin(turn.user, None, VIA_LEARNED, now)
            source = json.dumps(quote[:_LONGEST_FACT], ensure_ascii=False)
            with suppress(PermearError):
                draft = Draft(
                    content=fact,
                    other_lines=(f"source: {source}",),
                    owner=owner,
                    origin=origin,
                )
                learned.append((self._store.save(draft).memory, turn))
        return learned

    def _is_known(self, fact: str, turn: Turn) -> bool:
        found = self._recall.search(Query(fact, turn.private), 10)
        figures = figures_in(fact)
        words = gist(figures.rest, turn.name)
        # A long note has most words somewhere, so a fact is known by a passage.
        return any(
            len(words & gist(known)) >= _KNOWN * len(words)
            and figures.are_among(figures_in(known))
            and not changes_a_denial(fact, known)
            for passage in found
            for known in _passages(passage.text)
        )


def _passages(text: str) -> Iterator[str]:
    """Return a short text whole, and a long one a sentence at a time."""
    is_short = len(text) <= 2 * _LONGEST_FACT
    return (
        part[: 2 * _LONGEST_FACT] for part in ([text] if is_short else sentences(text))
    )


def _is_device_state(
    fact: str, about_devices: set[str], devices: list[tuple[set[str], set[str]]]
) -> bool:
    """Tell whether a fact holds nothing but some entities' names and states."""
    claimed = stems(fact)
    left = {stem for stem in claimed - about_devices if not stem.isdecimal()}
    for name, state in devices:
        # A large house has most words somewhere in a name, so one word is not enough.
        if 2 * len(name & claimed) >= len(name) > 0:
            left -= name | state
    return not left


def _source(fact: str, quote: str, said: list[Turn]) -> Turn | None:
    """Return the turn in which the quote was really said, if the fact follows from it."""
    if (
        len(fact) > _LONGEST_FACT
        or len(split_words(quote[:1000])) < _SHORTEST_QUOTE
        or "***" in fact
        or strip_secrets(fact) != fact
    ):
        return None
    key = name_key(quote[:1000])
    return next(
        (
            turn
            for turn in said
            if key in name_key(turn.summary) and _follows(fact, turn)
        ),
        None,
    )


def _follows(fact: str, turn: Turn) -> bool:
    stated = " ".join(statements(turn.summary))
    return (
        is_supported(fact, stated, turn.name)
        and keeps_subject(fact, stated, turn.name)
        and not changes_a_denial(fact, stated)
    )
