"""Marks the profiles that members claim, so that one stays personal when its member goes."""

from contextlib import suppress
from typing import Any

from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED, ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ..errors import PermearError
from ..memory.folder import MemoryFolder
from ..people.household import PERSONAL, Household
from ..profile.files import ProfileFile


async def async_mark_claimed_profiles(
    hass: HomeAssistant, entry: ConfigEntry, household: Household, folder: MemoryFolder
) -> None:
    """Mark them now, and whenever the members change."""

    async def async_mark(_change: object = None, changed: ConfigEntry = entry) -> None:
        if changed is not entry or not (claimed := household.claimed_profiles()):
            return

        def mark(users: dict[str, Any]) -> None:
            for key in claimed:
                if isinstance(users.get(key), dict):
                    users[key][PERSONAL] = True

        with suppress(PermearError):  # A repair says why the file cannot be written.
            await folder.async_update(ProfileFile.USERS, mark)

    entry.async_on_unload(
        async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, async_mark)
    )
    await async_mark()
