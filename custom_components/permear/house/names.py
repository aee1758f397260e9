"""Entities by their names and aliases, so that finding one does not mean reading all."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import (
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers import entity_registry as er

from ..util.text import name_key, one_line

_AT_A_TIME = 500
_COMPARED = 60


class NameIndex:
    """An index of entities by name. It is built on first use, and then follows renames."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        keys_of: Callable[[State], set[str]],
    ) -> None:
        self._keys_of = keys_of
        self._hass = hass
        self._entry = entry
        self._names: dict[str, set[str]] = {}
        self._entity_ids: defaultdict[str, set[str]] = defaultdict(set)
        self._stale: set[str] | None = None

    async def async_called(self, *keys: str) -> list[str]:
        """Return the entities that have one of these name keys."""
        await self.async_catch_up()
        return self.called(*keys)

    def called(self, *keys: str) -> list[str]:
        """Do the same without pausing, which is quick once the index is built."""
        stale = self._follow()
        while stale:
            self._index(stale.pop())
        return sorted({i for key in keys for i in self._entity_ids.get(key, ())})

    async def async_all(self) -> dict[str, set[str]]:
        """Return each entity's name keys, as a copy that another thread may read."""
        await self.async_catch_up()
        return dict(self._names)

    async def async_catch_up(self) -> None:
        """Build the index, or take in what has changed."""
        stale = self._follow()
        while stale:
            self._index(stale.pop())
            if len(stale) % _AT_A_TIME == _AT_A_TIME - 1:
                await asyncio.sleep(0)

    def _follow(self) -> set[str]:
        """Return the entities to index anew: the first time, all."""
        if self._stale is None:
            self._stale = set(self._hass.states.async_entity_ids())
            bus = self._hass.bus
            self._entry.async_on_unload(
                bus.async_listen(EVENT_STATE_CHANGED, self._note, _may_be_renamed)
            )
            self._entry.async_on_unload(
                bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, self._note)
            )
        return self._stale

    @callback
    def _note(self, event: Event[Any]) -> None:
        if self._stale is not None:
            self._stale.add(event.data["entity_id"])

    def _index(self, entity_id: str) -> None:
        for key in self._names.pop(entity_id, ()):
            self._entity_ids[key].discard(entity_id)
            if not self._entity_ids[key]:
                del self._entity_ids[key]
        if state := self._hass.states.get(entity_id):
            self._names[entity_id] = self._keys_of(state)
            for key in self._names[entity_id]:
                self._entity_ids[key].add(entity_id)


def as_said(hass: HomeAssistant, state: State) -> set[str]:
    """Return the keys of an entity's name and aliases."""
    entry = er.async_get(hass).async_get(state.entity_id)
    aliases = (a for a in (entry.aliases if entry else ()) if isinstance(a, str))
    return {name_key(name) for name in (state.name, *aliases)}


def as_read(name: str) -> str:
    """Return as much of a name as a reader can be expected to compare."""
    return one_line(name)[:_COMPARED].casefold()


@callback
def _may_be_renamed(data: EventStateChangedData) -> bool:
    old, new = data["old_state"], data["new_state"]
    # Home Assistant reuses the attributes when they are the same.
    return (
        old is None
        or new is None
        or (old.attributes is not new.attributes and old.name != new.name)
    )
