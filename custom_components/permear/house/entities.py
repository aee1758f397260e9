"""Who may see which entity, and what people mean by a name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
import re

from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import (
    entity_registry as er,
)
from homeassistant.helpers.translation import async_translate_state
from rapidfuzz import fuzz, process

from ..errors import RefusedError
from ..journal.entries import Event
from ..people.callers import Caller
from ..people.household import Household
from ..util.text import name_key, one_line, shorten
from ..util.translations import Translations
from .names import NameIndex, as_read, as_said
from .places import area_of, in_place, is_kind, kinds_in, nearest, of_kind_in_place

type EntityFilter = Callable[[str], bool]
type _Match = Callable[[str, dict[str, set[str]]], list[str]]

_MOST_CANDIDATES = 8
_LONGEST_NAME = 255


@dataclass(frozen=True, slots=True)
class _Search:
    """A search by name: who looks, and what may be found."""

    caller: Caller
    visible: EntityFilter
    fits: EntityFilter
    hidden: bool

    def is_usable(self, entity_id: str) -> bool:
        return self.fits(entity_id) and self.visible(entity_id)


class Entities:
    """The house's entities as people name them, without revealing hidden ones."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        household: Household,
        translations: Translations,
    ) -> None:
        self._monitored: frozenset[str] = frozenset()
        self._hass = hass
        self._household = household
        self._translations = translations
        self._index = NameIndex(hass, entry, lambda state: as_said(hass, state))
        self._as_read = NameIndex(hass, entry, lambda state: {as_read(state.name)})

    @callback
    def async_set_monitored(self, entity_ids: Iterable[str]) -> None:
        """Note what an admin chose to monitor. Anyone may see it, exposed or not."""
        self._monitored = frozenset(entity_ids)

    def is_monitored(self, entity_id: str) -> bool:
        """Tell whether an admin chose to monitor an entity."""
        return entity_id in self._monitored

    def is_exposed(self, entity_id: str) -> bool:
        """Tell whether Assist may use an entity."""
        exists = self._hass.states.get(entity_id) is not None
        return exists and async_should_expose(self._hass, "conversation", entity_id)

    def is_shared(self, entity_id: str) -> bool:
        """Tell whether anyone, and so any model, may see an entity."""
        return entity_id in self._monitored or self.is_exposed(entity_id)

    def shown(self, events: list[Event], caller: Caller | None = None) -> list[Event]:
        """Leave out the journal's events about entities that are hidden, or are by now."""
        hidden = {
            entity_id
            for entity_id in {event.entity_id for event in events}
            if entity_id
            and not (
                self.is_shared(entity_id)
                and (caller is None or caller.may(POLICY_READ, entity_id))
            )
        }
        return [event for event in events if event.entity_id not in hidden]

    async def async_readable_by(self, caller: Caller) -> EntityFilter:
        """Return the test for what a caller may see without admin rights."""
        speaker = await self._household.async_speaker(caller)
        own = speaker.person if speaker else None
        return lambda entity_id: (
            (entity_id == own or self.is_shared(entity_id))
            and caller.may(POLICY_READ, entity_id)
        )

    async def async_may_see_attributes(self, caller: Caller, entity_id: str) -> bool:
        """Tell whether a caller may see more than a state. Being monitored is not enough."""
        member = await self._household.async_member(caller.user_id)
        is_own = member is not None and member.person == entity_id
        return (
            is_own
            or self.is_exposed(entity_id)
            or (caller.is_admin and not caller.is_model)
        )

    def name(self, entity_id: str) -> str:
        """Return what an entity is called."""
        state = self._hass.states.get(entity_id)
        return shorten(one_line(state.name), 80) if state else entity_id

    def shown_state(self, state: State) -> str:
        """Return a state as the frontend shows it, with its unit."""
        unit = state.attributes.get("unit_of_measurement") or ""
        return shorten(
            one_line(f"{self.label(state.entity_id, state.state)} {unit}"), 80
        )

    def label(self, entity_id: str, value: str) -> str:
        """Return what a state is called: "Open" for a door's "on"."""
        entry, state = (
            er.async_get(self._hass).async_get(entity_id),
            self._hass.states.get(entity_id),
        )
        return async_translate_state(
            self._hass,
            value,
            entity_id.partition(".")[0],
            entry.platform if entry else None,
            entry.translation_key if entry else None,
            state.attributes.get("device_class") if state else None,
        )

    async def async_prepare(self) -> None:
        """Index the names, which `exactly` cannot wait for."""
        await self._index.async_catch_up()

    async def async_prepare_namesakes(self) -> None:
        """Index the names as they read, which `namesakes` would do without a pause."""
        await self._as_read.async_catch_up()

    def namesakes(self, entity_id: str) -> list[str]:
        """Return the other entities whose names read the same."""
        alike = self._as_read.called(as_read(self.name(entity_id)))
        return [other for other in alike if other != entity_id]

    def exactly(self, said: str, fits: Callable[[State], bool]) -> list[State]:
        """Return the exposed entities that some words name beyond doubt, or none."""
        if found := self._exactly(name_key(said), fits):
            return found
        parts = [self._exactly(name_key(name), fits) for name in self._split(said)]
        return [state for part in parts for state in part] if all(parts) else []

    def thermometers_of(self, place: str) -> list[State]:
        """Return the exposed thermometers that are named after a place, or else in it."""
        key = self._without_article(name_key(place))
        nouns = (
            noun
            for words in self._translations.all()
            for noun in words.keys("words_temperature")
        )
        named = self._index.called(
            *(name for noun in nouns for name in (f"{key} {noun}", f"{noun} {key}"))
        )
        states = map(
            self._hass.states.get,
            filter(self.is_exposed, named or in_place(self._hass, key)),
        )
        return [
            s for s in states if s and s.attributes.get("device_class") == "temperature"
        ]

    def person_called(self, said: str) -> str | None:
        """Return the one person with a full name or a first name."""
        key = self._without_article(name_key(said))
        found = [
            person.entity_id
            for person in self._hass.states.async_all("person")
            if key in (name := name_key(person.name), name.partition(" ")[0])
        ]
        return found[0] if len(found) == 1 else None

    def _exactly(self, key: str, fits: Callable[[State], bool]) -> list[State]:
        def usable(entity_ids: list[str]) -> list[State]:
            states = map(self._hass.states.get, filter(self.is_exposed, entity_ids))
            return [state for state in states if state and fits(state)]

        bare = self._without_article(key)
        if called := self._index.called(key, bare, f"the {bare}"):
            return found if len(found := usable(called)) == 1 else []
        if found := usable(of_kind_in_place(self._hass, self._translations, key, None)):
            return found
        # "The porch light" is a light that is called Porch.
        found = usable(
            [
                *{
                    entity_id
                    for kind, rest in kinds_in(self._translations, bare)
                    for entity_id in self._index.called(rest)
                    if is_kind(self._hass, entity_id, kind)
                }
            ]
        )
        return found if len(found) == 1 else []

    def _without_article(self, key: str) -> str:
        first, _, rest = key.partition(" ")
        is_article = self._translations.means("words_article", first)
        return rest if is_article and rest else key

    def _split(self, said: str) -> list[str]:
        """Return the names in a list."""
        ands = "|".join(
            re.escape(word.strip())
            for words in self._translations.all()
            for word in words("words_and").split(",")
        )
        names = re.split(rf",|\s(?:{ands})\s", said, flags=re.IGNORECASE)
        return [*filter(None, map(str.strip, names))]

    async def async_find_one(self, caller: Caller, said: str, *, hidden: bool) -> State:
        """Find the one entity that is meant."""
        found = await self.async_find(caller, said, hidden=hidden)
        if len(found) > 1:
            raise self._ambiguous(said, found)
        if (state := self._hass.states.get(found[0])) is None:
            raise RefusedError("target_unknown", name=said, candidates="-")
        return state

    async def async_only_one(self, caller: Caller, said: str) -> State | None:
        """Return what "the vacuum" or "the heating" is, in a house that has just one."""
        key = self._without_article(name_key(said))
        kinds = {kind for kind, rest in kinds_in(self._translations, key) if not rest}
        visible = await self.async_readable_by(caller)
        states = self._hass.states.async_all({key.replace(" ", "_"), *kinds})
        found = [state for state in states if visible(state.entity_id)]
        if len(found) > 1:
            raise self._ambiguous(said, [state.entity_id for state in found])
        return found[0] if found else None

    async def async_find(
        self, caller: Caller, said: str, *, hidden: bool, fits: EntityFilter = bool
    ) -> list[str]:
        """Find an entity by id, name or alias, the entities of a place, or a list of those.

        With `hidden`, an exact id or name also finds what the caller could not see.
        `fits` narrows a name down to the entities that suit the purpose.
        """
        said = shorten(said.strip(), _LONGEST_NAME)
        visible = await self.async_readable_by(caller)
        search = _Search(caller, visible, fits, hidden)
        if found := await self._async_named(search, said):
            return found
        # Assist lists one entity as its name and aliases, with commas between them.
        aliases = [
            set(await self._index.async_called(name_key(a))) for a in said.split(",")
        ]
        if same := [i for i in set.intersection(*aliases) if search.is_usable(i)]:
            return self._only(search, said, sorted(same))
        for name in self._split(said):
            if name == said or not (named := await self._async_named(search, name)):
                similar = await self._async_matching(search, _alike, name_key(name))
                raise RefusedError(
                    "target_unknown", name=name, candidates=self._listed(similar)
                )
            found += named
        if not found:
            raise RefusedError("target_unknown", name=said, candidates="-")
        return list(dict.fromkeys(found))

    async def _async_named(self, search: _Search, said: str) -> list[str]:
        """Return what one name means, if anything."""
        hass, caller = self._hass, search.caller
        key = name_key(said).removeprefix("the ")
        if key == "me":
            speaker = await self._household.async_speaker(caller)
            if not (speaker and speaker.person):
                raise RefusedError("me_unknown")
            return [speaker.person]
        if hass.states.get(entity_id := said.lower()) and (
            search.hidden or search.visible(entity_id)
        ):
            return [entity_id]

        exact = await self._index.async_called(key, f"the {key}")
        found = [*filter(search.is_usable, exact)]
        if not found and (place := [*filter(search.is_usable, in_place(hass, key))]):
            return place
        found = found or [i for i in exact if search.hidden and search.fits(i)]
        # "Porch light" must not come to mean "Back porch light" because it is hidden.
        if not found and not any(map(search.fits, exact)):
            kind = of_kind_in_place(hass, self._translations, key, caller.device_id)
            if several := [*filter(search.is_usable, kind)]:
                return several
            found = await self._async_matching(search, self._partly, key)
        return self._only(search, said, found or [*filter(search.visible, exact)])

    async def _async_matching(
        self, search: _Search, match: _Match, key: str
    ) -> list[str]:
        candidates = await self._hass.async_add_executor_job(
            match, key, await self._index.async_all()
        )
        return list(islice(filter(search.is_usable, candidates), 50))

    def _only(self, search: _Search, said: str, found: list[str]) -> list[str]:
        if len(near := nearest(self._hass, found, search.caller.device_id)) > 1:
            raise self._ambiguous(said, near)
        return near

    def _partly(self, key: str, names: dict[str, set[str]]) -> list[str]:
        """Return the entities whose name, area and domain hold every word that was said."""
        words = set(key.split()[:10])

        def has_all(entity_id: str, own: list[str]) -> bool:
            missing = words.difference(own, (entity_id.partition(".")[0],))
            if missing and (area := area_of(self._hass, entity_id)):
                missing.difference_update(name_key(area.name).split())
            return not missing

        return sorted(
            {
                i
                for i, keys in names.items()
                for name in keys
                if not words.isdisjoint(own := name.split()) and has_all(i, own)
            }
        )

    def _ambiguous(self, said: str, found: list[str]) -> RefusedError:
        return RefusedError(
            "target_ambiguous", name=said, candidates=self._listed(found)
        )

    def _listed(self, entity_ids: list[str]) -> str:
        first = list(dict.fromkeys(entity_ids))[:_MOST_CANDIDATES]
        where = {i: f", {area.name}" for i in first if (area := area_of(self._hass, i))}
        return (
            ", ".join(f"{self.name(i)} ({i}{where.get(i, '')})" for i in first) or "-"
        )


def _alike(key: str, names: dict[str, set[str]]) -> list[str]:
    pairs = [(name, entity_id) for entity_id, keys in names.items() for name in keys]
    close = process.extract(
        key, [name for name, _ in pairs], scorer=fuzz.ratio, score_cutoff=50, limit=100
    )
    return [pairs[position][1] for *_, position in close]
