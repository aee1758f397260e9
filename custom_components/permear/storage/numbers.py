"""Ids that are short to say, and never given out twice."""

from dataclasses import dataclass
from typing import Any

from homeassistant.core import HomeAssistant

from .records import Records


@dataclass(frozen=True, slots=True)
class _Last:
    """The last number that was given out."""

    id: str
    number: int


class Numbers:
    """The counter behind the ids of tasks and of requests, which share one series."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._records = Records(hass, "numbers", _Last)
        self._last = 0

    async def async_load(self, *numbered: Records[Any]) -> None:
        """Carry on after the last number, or after the highest of these loaded records."""
        await self._records.async_load()
        used = (i for records in numbered for i in (*records, *records.unreadable))
        self._last = max(
            [
                *(last.number for last in self._records.all()),
                *(int(i) for i in used if i.isdecimal()),
            ],
            default=0,
        )

    async def async_next(self) -> str:
        """Return a new id."""
        number = self._last = self._last + 1
        await self._records.async_note(_Last("last", number))
        return str(number)
