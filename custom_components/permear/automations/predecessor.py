"""The automations that PERMEAR 5 and PERMEAR 9 left behind."""

import re

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers.event import TrackStates, async_track_state_change_filtered

from ..util.repairs import Issues
from ..util.text import as_markdown

_OLD_IDS = frozenset(
    f"permear_{name}"
    for name in (
        "buffer_events",
        "daily_briefing",
        "daily_reset",
        "entity_discovery",
        "prebriefing",
        "quick_learning",
        "telegram_handler",
        "weekly_compile",
    )
)
_VERSION_9_ID = re.compile(r"agent_auto_[0-9a-f]{8}")


def is_from_version_9(automation: State) -> bool:
    """Tell whether PERMEAR 9 wrote an automation."""
    return bool(_VERSION_9_ID.fullmatch(str(automation.attributes.get("id"))))


@callback
def async_watch_predecessor(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Keep a repair that names those of PERMEAR 5 that are on: they double its messages."""
    issue = Issues(hass, "old_automations")
    names: dict[str, str] = {}

    @callback
    def check(*entity_ids: str) -> None:
        for entity_id in entity_ids:
            names.pop(entity_id, None)
            state = hass.states.get(entity_id)
            if (
                state
                and state.state == "on"
                and str(state.attributes.get("id")) in _OLD_IDS
            ):
                names[entity_id] = state.name
        issue.async_set(
            {"names": as_markdown(", ".join(sorted(names.values())))} if names else None
        )

    tracker = async_track_state_change_filtered(
        hass,
        TrackStates(False, set(), {"automation"}),
        callback(lambda event: check(event.data["entity_id"])),
    )
    entry.async_on_unload(tracker.async_remove)
    check(*hass.states.async_entity_ids("automation"))
