"""Finds the monitors that can never alert, for a repair to name them."""

from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from ..errors import RefusedError
from ..house.conditions import async_make_condition, is_known
from ..util.repairs import Issues
from ..util.text import as_code, shorten
from ..util.translations import Translations, Words
from .monitors import Monitors
from .rules import TRIGGER_TYPES, monitor_of, trigger_type


class DeadRules:
    """The repairs for dead rules. They are checked after an edit, and at each pre-briefing."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        monitors: Monitors,
        translations: Translations,
    ) -> None:
        self._hass = hass
        self._monitors = monitors
        self._translations = translations
        self._issues = Issues(hass, "dead_monitor")
        self._is_edited = True
        entry.async_on_unload(monitors.register_listener(self._note_edit))

    def _note_edit(self) -> None:
        self._is_edited = True

    async def async_check_if_edited(self) -> None:
        """Check, unless the monitors are as they were at the last check."""
        if self._is_edited:
            await self.async_check()

    async def async_check(self) -> None:
        """Raise a repair for each dead rule, and withdraw the others."""
        self._is_edited = False
        self._issues.async_show(
            await _async_dead_rules(
                self._hass, self._monitors.entries, self._translations()
            )
        )


async def _async_dead_rules(
    hass: HomeAssistant, entries: list[dict[str, Any]], words: Words
) -> dict[str, dict[str, str]]:
    """Return a repair's placeholders for each entry that a person wrote or set, and that is dead."""
    found = {}
    for entry in entries:
        is_default = entry.get("only_while_exposed") and not any(
            event.keys() - {"trigger_type"} or trigger_type(event) != "state"
            for event in entry.get("events") or ()
        )
        if not is_default and (reason := await _async_reason(hass, entry, words)):
            found[entry["entity_id"]] = {
                "entity": as_code(entry["entity_id"]),
                "reason": as_code(shorten(reason, 300)),
            }
    return found


async def _async_reason(
    hass: HomeAssistant, entry: dict[str, Any], words: Words
) -> str | None:
    monitor = monitor_of(entry)
    for event in entry.get("events") or ():
        if (kind := trigger_type(event)) not in TRIGGER_TYPES:
            return words("rule_unknown_type", type=kind)
    if (state := hass.states.get(monitor.entity_id)) is None:
        is_gone = not er.async_get(hass).async_is_registered(monitor.entity_id)
        return (
            words("rule_no_entity")
            if is_gone and (monitor.monitor or monitor.rules)
            else None
        )
    for rule in monitor.rules if is_known(state) else ():
        written = rule.condition
        if written.is_any_change or written.to in ("unavailable", "unknown"):
            continue
        try:
            meant = await async_make_condition(
                hass, state, to=written.to, above=written.above, below=written.below
            )
        except RefusedError as err:
            return words.error(err)
        if meant.to and meant.to.casefold() != written.to:
            return words("rule_other_state", written=written.to, meant=meant.to)
    return None
