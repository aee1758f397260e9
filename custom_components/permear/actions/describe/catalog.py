"""Home Assistant's own translations of actions, fields, states and triggers."""

from collections import Counter
from collections.abc import Iterable, Mapping
import re

from homeassistant.const import EVENT_COMPONENT_LOADED
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.translation import (
    async_get_cached_translations,
    async_get_translations,
)
from homeassistant.setup import EventComponentLoaded

type Labels = dict[str, str]
"""What each of some keys is called. No two are called the same."""

_NAME_KEY = re.compile(r"component\.(\w+)\.\w+\.(\w+)\.name")


async def async_load_catalogs(
    hass: HomeAssistant, languages: list[str]
) -> CALLBACK_TYPE:
    """Fill core's cache, which by itself holds only the home's language, and keep it full."""

    async def async_load(integrations: Iterable[str]) -> None:
        for language in languages:
            # Asking for one category loads them all.
            await async_get_translations(hass, language, "title", integrations)

    async def async_loaded(event: Event[EventComponentLoaded]) -> None:
        await async_load([event.data["component"]])

    stop = hass.bus.async_listen(EVENT_COMPONENT_LOADED, async_loaded)
    await async_load(set(hass.config.top_level_components))
    return stop


def spaced(key: str) -> str:
    """Spell a key that has no translation as words."""
    return key.replace("_", " ")


class Catalog:
    """One language of the translations that are loaded."""

    def __init__(self, hass: HomeAssistant, language: str) -> None:
        self._hass = hass
        self._language = language
        self._names: dict[str, Labels] = {}

    def name(self, category: str, kind: str) -> str:
        """Return what an action, trigger or condition such as `door.opened` is called."""
        if category not in self._names:
            texts = async_get_cached_translations(self._hass, self._language, category)
            self._names[category] = _distinct(
                {
                    f"{found[1]}.{found[2]}": text
                    for key, text in texts.items()
                    if key.endswith(".name") and (found := _NAME_KEY.fullmatch(key))
                }
            )
        return self._names[category].get(kind) or spaced(kind).replace(".", ": ")

    def fields(self, category: str, kind: str) -> Labels:
        """Return what the fields of an action, trigger or condition are called."""
        domain, _, name = kind.partition(".")
        return self.labels(domain, category, f"{name}.fields", ".name")

    def states(self, entity_id: str, attribute: str | None = None) -> Labels:
        """Return what an entity's states are called, or the values of one attribute."""
        path = f"state_attributes.{attribute}.state" if attribute else "state"
        return self._of_entity(entity_id, path, "")

    def attributes(self, entity_id: str) -> Labels:
        """Return what an entity's attributes are called."""
        return self._of_entity(entity_id, "state_attributes", ".name")

    def labels(self, domain: str, category: str, path: str, suffix: str = "") -> Labels:
        """Return the texts directly under a path in an integration's translations."""
        if domain not in self._hass.config.components:
            return {}
        texts = async_get_cached_translations(
            self._hass, self._language, category, domain
        )
        prefix = f"component.{domain}.{category}.{path}."
        found = {
            key.removeprefix(prefix).removesuffix(suffix): text
            for key, text in texts.items()
            if key.startswith(prefix) and key.endswith(suffix)
        }
        return _distinct({key: text for key, text in found.items() if "." not in key})

    def _of_entity(self, entity_id: str, path: str, suffix: str) -> Labels:
        domain = entity_id.partition(".")[0]
        found = self.labels(domain, "entity_component", f"_.{path}", suffix)
        state = self._hass.states.get(entity_id)
        if state and (kind := state.attributes.get("device_class")):
            found |= self.labels(domain, "entity_component", f"{kind}.{path}", suffix)
        entry = er.async_get(self._hass).async_get(entity_id)
        if entry and entry.translation_key:
            own = f"{domain}.{entry.translation_key}.{path}"
            found |= self.labels(entry.platform, "entity", own, suffix)
        return _distinct(found)


def _distinct(labels: Mapping[str, str]) -> Labels:
    """Add the key wherever a translation gives two things one name."""
    uses = Counter(label.casefold() for label in labels.values())
    return {
        key: label
        if uses[label.casefold()] == 1
        else f"{label} ({spaced(key).replace('.', ': ')})"
        for key, label in labels.items()
    }
