"""Who may see which entity, and what people mean by a name."""

from collections.abc import Callable, Iterable
from itertools import islice

from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import (
    area_registry as ar,
    config_validation as cv,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
)
from homeassistant.helpers.target import (
    TargetSelection,
    async_extract_referenced_entity_ids,
)
from homeassistant.helpers.translation import async_translate_state
from rapidfuzz import fuzz, process

from ..errors import RefusedError
from ..journal.entries import Event
from ..people.callers import Caller
from ..people.household import Household
from ..util.text import name_key, one_line, shorten
from .names import NameIndex

type EntityFilter = Callable[[str], bool]
type _Search = Callable[[str, dict[str, set[str]]], list[str]]

_MOST_CANDIDATES = 8
_LONGEST_NAME = 255


class Entities:
    """Turns what people say into entity ids, without revealing hidden ones."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, household: Household
    ) -> None:
        self._monitored: frozenset[str] = frozenset()
        self._hass = hass
        self._household = household
        self._index = NameIndex(hass, entry)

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

    def area_id(self, entity_id: str) -> str | None:
        """Return the area that an entity is in."""
        entry = er.async_get(self._hass).async_get(entity_id)
        if entry is None or entry.area_id or not entry.device_id:
            return entry.area_id if entry else None
        device = dr.async_get(self._hass).async_get(entry.device_id)
        return dr.async_get_effective_area_id(self._hass, device) if device else None

    def referenced(self, selection: dict[str, object]) -> list[str]:
        """Return the entities in some areas, floors, devices or labels."""
        if said := selection.get("area_id"):
            # Models know areas by their names.
            areas = ar.async_get(self._hass)
            found_areas = (
                areas.async_get_area(a) or areas.async_get_area_by_name(a)
                for a in map(str, cv.ensure_list(said))
            )
            selection = selection | {
                "area_id": [area.id for area in found_areas if area]
            }
        found = async_extract_referenced_entity_ids(
            self._hass, TargetSelection(selection)
        )
        return sorted(found.referenced | found.indirectly_referenced)

    async def async_find_one(self, caller: Caller, said: str, *, hidden: bool) -> State:
        """Find the one entity that is meant."""
        found = await self.async_find(caller, said, hidden=hidden)
        if len(found) > 1:
            raise self._ambiguous(said, found)
        if (state := self._hass.states.get(found[0])) is None:
            raise RefusedError("target_unknown", name=said, candidates="-")
        return state

    async def async_find(
        self, caller: Caller, said: str, *, hidden: bool, fits: EntityFilter = bool
    ) -> list[str]:
        """Find an entity by id, name or alias, or the entities of an area or floor.

        With `hidden`, an exact id or name also finds what the caller could not see.
        `fits` narrows a name down to the entities that suit the purpose.
        """
        said = shorten(said.strip(), _LONGEST_NAME)
        key = name_key(said).removeprefix("the ")
        if key == "me":
            speaker = await self._household.async_speaker(caller)
            if not (speaker and speaker.person):
                raise RefusedError("me_unknown")
            return [speaker.person]
        visible = await self.async_readable_by(caller)
        if self._hass.states.get(entity_id := said.lower()) and (
            hidden or visible(entity_id)
        ):
            return [entity_id]

        exact = await self._index.async_called(key, f"the {key}")
        found = [i for i in exact if fits(i) and visible(i)]
        if not found and (
            place := [i for i in self._in_place(key) if fits(i) and visible(i)]
        ):
            return place
        found = found or [i for i in exact if hidden and fits(i)]

        async def async_usable(search: _Search) -> list[str]:
            candidates = await self._hass.async_add_executor_job(
                search, key, await self._index.async_all()
            )
            return list(islice((i for i in candidates if fits(i) and visible(i)), 50))

        # "Porch light" must not come to mean "Back porch light" because it is hidden.
        if not found and not any(map(fits, exact)):
            found = await async_usable(self._partly)
        found = found or [i for i in exact if visible(i)]
        if len(found) > 1:
            raise self._ambiguous(said, found)
        if not found:
            similar = self._listed(await async_usable(_alike))
            raise RefusedError("target_unknown", name=said, candidates=similar)
        return found

    def _in_place(self, key: str) -> list[str]:
        def is_called(place: ar.AreaEntry | fr.FloorEntry) -> bool:
            return key in map(name_key, (place.name, *place.aliases))

        areas = filter(is_called, ar.async_get(self._hass).async_list_areas())
        floors = filter(is_called, fr.async_get(self._hass).async_list_floors())
        return self.referenced(
            {"area_id": [a.id for a in areas], "floor_id": [f.floor_id for f in floors]}
        )

    def _partly(self, key: str, names: dict[str, set[str]]) -> list[str]:
        """Return the entities whose name, area and domain hold every word that was said."""
        words, areas = set(key.split()[:10]), ar.async_get(self._hass)

        def has_all(entity_id: str, own: list[str]) -> bool:
            missing = words.difference(own, (entity_id.partition(".")[0],))
            if missing and (
                area := areas.async_get_area(self.area_id(entity_id) or "")
            ):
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
        return ", ".join(f"{self.name(i)} ({i})" for i in first) or "-"


def _alike(key: str, names: dict[str, set[str]]) -> list[str]:
    pairs = [(name, entity_id) for entity_id, keys in names.items() for name in keys]
    close = process.extract(
        key, [name for name, _ in pairs], scorer=fuzz.ratio, score_cutoff=50, limit=100
    )
    return [pairs[position][1] for *_, position in close]
