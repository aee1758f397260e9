"""Each morning: what is exposed now, and which devices are new."""

from dataclasses import dataclass

from homeassistant.config_entries import ConfigEntry
from homeassistant.helpers import device_registry as dr

from ..const import CONF_FOLDER, CONF_MONITOR_PEOPLE
from ..monitoring.discovery import async_discover, unnamed_devices
from ..outbox.message import ADMINS, Kind, Urgency
from ..storage.records import Records
from .cycle import Result, Run
from .parts import Parts


@dataclass(frozen=True, slots=True)
class Devices:
    """The devices that were there at the last discovery."""

    id: str
    device_ids: list[str]
    settings: str = ""
    """The folder and the options that it was run with."""


class Discovery:
    """The morning's cycle, which looks for new entities and devices. It needs no model."""

    def __init__(self, parts: Parts, entry: ConfigEntry) -> None:
        self.records = Records(parts.hass, "devices", Devices)
        self._parts = parts
        self._settings = f"{entry.data.get(CONF_FOLDER)} {bool(entry.options.get(CONF_MONITOR_PEOPLE))}"

    @property
    def is_outdated(self) -> bool:
        """Tell whether the settings have changed since the last run, so that it is owed at once."""
        known = self.records.get("known")
        return known is not None and known.settings != self._settings

    async def async_run(self, run: Run) -> Result:
        """Update the monitored list, and ask for names."""
        parts, monitors = self._parts, self._parts.caretaker.monitors
        known = self.records.get("known")
        unnamed = unnamed_devices(parts.hass, set(known.device_ids)) if known else []
        if (
            now := Devices(
                "known",
                [device.id for device in dr.async_get(parts.hass).devices],
                self._settings,
            )
        ) != known:
            await self.records.async_note(now)
        if unnamed:
            await parts.outbox.async_send(
                Kind.ALERT,
                lambda words: words("name_devices", names=words.names(unnamed)),
                ADMINS,
                Urgency.ORDINARY,
            )
        counts = await async_discover(parts.hass, monitors, parts.entities)
        return counts | {
            "monitored": len(monitors.watched()),
            "unnamed_devices": unnamed,
        }
