"""Areas and floors: what is in them, and what people mean by them."""

from collections.abc import Iterator

from homeassistant.core import HomeAssistant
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

from ..util.text import name_key, one_line
from ..util.translations import Translations

# Domains and device classes that have a `words_kind_…` message.
_KINDS = "light cover blind shutter curtain fan climate switch outlet speaker".split()  # noqa: SIM905


def area_of(hass: HomeAssistant, entity_id: str) -> ar.AreaEntry | None:
    """Return the area that an entity is in."""
    if (entry := er.async_get(hass).async_get(entity_id)) is None:
        return None
    if entry.area_id:
        return ar.async_get(hass).async_get_area(entry.area_id)
    return _area_of_device(hass, entry.device_id)


def referenced(hass: HomeAssistant, selection: dict[str, object]) -> list[str]:
    """Return the entities in some areas, floors, devices or labels."""
    if said := selection.get("area_id"):
        # Models know areas by their names.
        areas = ar.async_get(hass)
        found_areas = (
            areas.async_get_area(a) or areas.async_get_area_by_name(a)
            for a in map(str, cv.ensure_list(said))
        )
        selection = selection | {"area_id": [area.id for area in found_areas if area]}
    found = async_extract_referenced_entity_ids(hass, TargetSelection(selection))
    return sorted(found.referenced | found.indirectly_referenced)


def in_place(hass: HomeAssistant, key: str) -> list[str]:
    """Return the entities of the area or floor that has a name key."""

    def is_called(place: ar.AreaEntry | fr.FloorEntry) -> bool:
        return key in map(name_key, (place.name, *place.aliases))

    areas = filter(is_called, ar.async_get(hass).async_list_areas())
    floors = filter(is_called, fr.async_get(hass).async_list_floors())
    return referenced(
        hass,
        {"area_id": [a.id for a in areas], "floor_id": [f.floor_id for f in floors]},
    )


def of_kind_in_place(
    hass: HomeAssistant, translations: Translations, key: str, device_id: str | None
) -> list[str]:
    """Return what "study lights" means. With no place, it is the room of the device that heard it."""
    around = {
        word
        for words in translations.all()
        for word in words.keys("words_around_place")
    }
    articles = {
        word for words in translations.all() for word in words.keys("words_article")
    }
    for kind, rest in kinds_in(translations, key):
        place = rest.split()
        inside = in_place(hass, rest)
        while not inside and place and place[0] in around:
            place = place[1:]
            inside = in_place(hass, " ".join(place))
        if set(rest.split()) <= articles and (area := _area_of_device(hass, device_id)):
            inside = referenced(hass, {"area_id": area.id})
        if found := [i for i in inside if is_kind(hass, i, kind)]:
            return found
    return []


def kinds_in(translations: Translations, key: str) -> Iterator[tuple[str, str]]:
    """Yield each kind of device that a name key mentions, with the rest of the key."""
    for words in translations.all():
        for kind in _KINDS:
            for noun in words.keys(f"words_kind_{kind}"):
                before, is_said, after = f" {key} ".partition(f" {noun} ")
                if is_said:
                    yield kind, one_line(f"{before} {after}")


def nearest(
    hass: HomeAssistant, entity_ids: list[str], device_id: str | None
) -> list[str]:
    """Narrow some entities down to those in a device's area, or else on its floor."""
    if (here := _area_of_device(hass, device_id)) is None:
        return entity_ids
    areas = {i: area for i in entity_ids if (area := area_of(hass, i))}
    return (
        [i for i, area in areas.items() if area.id == here.id]
        or [
            i
            for i, area in areas.items()
            if here.floor_id and area.floor_id == here.floor_id
        ]
        or entity_ids
    )


def _area_of_device(hass: HomeAssistant, device_id: str | None) -> ar.AreaEntry | None:
    device = dr.async_get(hass).async_get(device_id or "")
    area_id = dr.async_get_effective_area_id(hass, device) if device else None
    return ar.async_get(hass).async_get_area(area_id or "")


def is_kind(hass: HomeAssistant, entity_id: str, kind: str) -> bool:
    """Tell whether an entity is a light, a blind or the like."""
    state = hass.states.get(entity_id)
    if state is None or state.domain in ("sensor", "binary_sensor"):
        return False
    return kind in (state.domain, state.attributes.get("device_class"))
