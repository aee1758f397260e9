"""Checks the facts that a model says it heard. Most are dropped."""

from contextlib import suppress
from datetime import date
import re

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.util import dt as dt_util

from ..errors import PermearError
from ..folder import MemoryFolder
from ..journal import Journal
from ..memory.days import MEMORIES
from ..memory.model import Memory, Origin
from ..memory.store import Draft
from ..recall.overlap import share, stems
from ..recall.ranking import Query, Recall
from ..recall.tokens import split_words
from ..text import name_key, one_line, strip_secrets
from ..wording import LANGUAGES, Wording
from .forgetting import giveaway, link
from .turns import Said

MOST_A_DAY = 3
VIA_LEARNED = "learned"
_LONGEST_FACT = 300
_SHORTEST_QUOTE = 3
_SUPPORTED = 0.6
_KNOWN = 0.75
_NAME_OR_NUMBER = re.compile(r"\d+|(?<!^)(?<![.!?] )\b[^\W\d_]+")


def is_borne_out(claim: str, source: str, least: float = _SUPPORTED) -> bool:
    """Tell whether a claim keeps to a source's words, and adds no name or number."""
    specifics = (
        word
        for word in _NAME_OR_NUMBER.findall(claim)
        if word[0].isupper() or word.isdecimal()
    )
    return share(claim, source) >= least and stems(" ".join(specifics)) <= stems(source)


class Extractor:
    """Saves a fact only if a person said it, and it is lasting, new and not forgotten."""

    def __init__(
        self,
        hass: HomeAssistant,
        *,
        folder: MemoryFolder,
        journal: Journal,
        recall: Recall,
        wording: Wording,
    ) -> None:
        self._hass = hass
        self._store = folder.store
        self._journal = journal
        self._recall = recall
        self._wording = wording

    async def async_learn(
        self,
        candidates: list[dict[str, str]],
        said: list[Said],
        day: date,
        owner: str | None,
    ) -> list[str]:
        """Save the candidates that pass, for the household or one owner. Return their names."""
        if not candidates:
            return []
        names = [state.name for state in self._hass.states.async_all()]
        names += (area.name for area in ar.async_get(self._hass).async_list_areas())
        names += (self._wording(language)("device_words") for language in LANGUAGES)
        learned = await self._hass.async_add_executor_job(
            self._learn, candidates, said, names, owner
        )
        for memory, turn in learned:
            link(turn.entry, memory)
            if owner is None:
                self._journal.async_append(
                    self._journal.on(day), MEMORIES, memory.content
                )
            self._journal.async_changed(self._journal.on(day))
        return [memory.name for memory, _ in learned]

    def _learn(
        self,
        candidates: list[dict[str, str]],
        said: list[Said],
        house_words: list[str],
        owner: str | None,
    ) -> list[tuple[Memory, Said]]:
        now = dt_util.utcnow().isoformat(timespec="seconds")
        midnight = dt_util.as_utc(dt_util.start_of_local_day()).isoformat()
        room = MOST_A_DAY - sum(
            memory.owner == owner
            and memory.origin.via == VIA_LEARNED
            and (memory.origin.time or "") >= midnight
            for memory in self._store.catalog.all()
        )
        about_devices = stems(" ".join(house_words))
        forgotten = [
            giveaway(memory.description) for memory in self._store.forgotten(owner)
        ]
        learned: list[tuple[Memory, Said]] = []
        for candidate in candidates:
            fact, quote = one_line(candidate["fact"]), one_line(candidate["quote"])
            if len(learned) >= room or not (turn := _source(fact, quote, said)):
                continue
            is_device_state = all(
                stem in about_devices or stem.isdecimal() for stem in stems(fact)
            )
            if (
                is_device_state
                or any(test(f"{fact} {quote}") for test in forgotten)
                or self._is_known(fact, turn)
            ):
                continue
            origin = Origin(turn.user_id, None, VIA_LEARNED, now)
            with suppress(PermearError):
                draft = Draft(
                    content=fact,
                    quote=quote[:_LONGEST_FACT],
                    owner=owner,
                    origin=origin,
                )
                learned.append(
                    (self._store.save(draft, self._store.sight()).memory, turn)
                )
        return learned

    def _is_known(self, fact: str, turn: Said) -> bool:
        found = self._recall.search(Query(fact, turn.owner), 10)
        return any(
            share(fact, f"{m.content} {turn.speaker or ''}") >= _KNOWN for m in found
        )


def _source(fact: str, quote: str, said: list[Said]) -> Said | None:
    """Return the turn in which the quote was really said, if the fact follows from it."""
    if (
        len(fact) > _LONGEST_FACT
        or len(split_words(quote[:1000])) < _SHORTEST_QUOTE
        or strip_secrets(fact) != fact
    ):
        return None
    key = name_key(quote[:1000])
    return next(
        (
            turn
            for turn in said
            if key in name_key(turn.text)
            and is_borne_out(fact, f"{turn.speaker or ''} {turn.text}")
        ),
        None,
    )
