"""When a message goes: at once or after the quiet hours, and how often it is tried."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ..const import CONF_QUIET_END, CONF_QUIET_START, DEFAULTS
from .message import Message, Urgency

_PAUSES = tuple(timedelta(seconds=s) for s in (20, 60, 120, 300))
_SLOW_PAUSE = timedelta(minutes=15)
_SLOW_AFTER = timedelta(hours=2)
_GIVE_UP_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class QuietHours:
    """The night, in which only what cannot wait is sent. Equal times mean that there is none."""

    start: time
    end: time

    @classmethod
    def of(cls, entry: ConfigEntry) -> QuietHours:
        """Return the hours that were chosen."""
        options = DEFAULTS | entry.options
        return cls(cv.time(options[CONF_QUIET_START]), cv.time(options[CONF_QUIET_END]))

    @property
    def is_now(self) -> bool:
        """Tell whether they have begun, and not yet ended."""
        now = dt_util.now().time()
        if self.start <= self.end:
            return self.start <= now < self.end
        return not self.end <= now < self.start

    def hold(
        self, urgency: Urgency, useless_after: datetime | None = None
    ) -> datetime | None:
        """Return until when a message waits, if it does."""
        now = dt_util.now()
        if urgency is not Urgency.ORDINARY or not self.is_now:
            return None
        day = now.date() + timedelta(days=now.time() >= self.end)
        end = dt_util.as_utc(datetime.combine(day, self.end, now.tzinfo))
        return None if useless_after and useless_after <= end else end


def next_round(message: Message, rounds: int) -> datetime | None:
    """Return when a delivery is tried again after some failed rounds, or None to give up."""
    now = dt_util.utcnow()
    start = message.not_before or message.time
    if now >= (message.tried_until or start + _GIVE_UP_AFTER):
        return None
    pause = _PAUSES[min(rounds, len(_PAUSES)) - 1]
    return now + (_SLOW_PAUSE if now - start > _SLOW_AFTER else pause)
