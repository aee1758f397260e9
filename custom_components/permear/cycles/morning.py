"""The morning briefing, which has a time only once somebody has asked for it."""

from dataclasses import dataclass
from datetime import UTC, datetime, time

from homeassistant.util import dt as dt_util

from ..storage.records import Records
from .briefing import Briefing
from .cycle import Result, Run
from .digest import Digests
from .parts import Parts
from .schedule import Daily

_NO_SLOT = "", datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Wish:
    """The time that was asked for, and when."""

    id: str
    at: time
    since: datetime


class Morning:
    """The morning's cycle, which is also its own schedule. It needs no model."""

    def __init__(self, parts: Parts, briefing: Briefing, digests: Digests) -> None:
        self.records = Records(parts.hass, "morning", Wish)
        self._parts = parts
        self._briefing = briefing
        self._digests = digests

    async def async_set(self, at: time | None) -> None:
        """Have it come daily at a time, or with None no more."""
        if at:
            await self.records.async_put(Wish("wish", at, dt_util.utcnow()))
        elif "wish" in self.records:
            await self.records.async_remove("wish")

    def latest(self, now: datetime) -> tuple[str, datetime]:
        """Return the last slot that has begun since it was asked for."""
        wish = self.records.get("wish")
        slot = wish and Daily(wish.at).latest(now)
        return slot if wish and slot and slot[1] >= wish.since else _NO_SLOT

    async def async_run(self, run: Run) -> Result:
        """Send what today holds, if it holds anything."""
        await self._parts.async_catch_up()
        occasion = await self._digests.async_occasion(
            dt_util.now().date(), is_morning=True
        )
        digest = await self._digests.async_of(occasion, self._parts.translations())
        evening = self._briefing.mentioned.get("evening")
        # What is due or will freeze today matters, though the evening has said so.
        known = {
            line.mark for line in digest.lines if line.topic not in ("due", "frost")
        }
        if not digest.is_worth_sending(
            known.intersection(evening.marks if evening else ())
        ):
            return {"text": digest.as_text(), "sent": False}
        return {
            "text": await self._briefing.async_send(run, occasion, digest, {}),
            "sent": True,
        }
