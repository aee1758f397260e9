"""Moves a stopped clock, firing the timers that fall due."""

from datetime import datetime, time, timedelta
import math

from homeassistant.util import dt as dt_util
from homeassistant.util.async_ import get_scheduled_timer_handles
from pytest_homeassistant_custom_component.common import async_fire_time_changed_exact


class Clock:
    def __init__(self, hass, freezer):
        self._hass = hass
        self._freezer = freezer

    def jump(self, when):
        """Let time pass unnoticed, as it does while Home Assistant is down."""
        self._freezer.move_to(self._moment(when))

    async def tick(self, step=None, **length):
        """Let time pass, in one go or `step` minutes at a time."""
        await self.until(dt_util.utcnow() + timedelta(**length), step)

    async def until(self, when, step=None):
        end = self._moment(when)
        while (now := dt_util.utcnow()) < end:
            self._freezer.move_to(
                min(end, now + timedelta(minutes=step)) if step else end
            )
            async_fire_time_changed_exact(self._hass)
            await self._hass.async_block_till_done()

    async def step_to_each_timer(self, **length):
        """Let time pass, so that each timer sees the very time that it was set for."""
        loop, end = self._hass.loop, dt_util.utcnow() + timedelta(**length)
        while (now := dt_util.utcnow()) < end:
            timers = (
                timer
                for timer in get_scheduled_timer_handles(loop)
                if not timer.cancelled()
            )
            wait = max(
                min((timer.when() for timer in timers), default=math.inf) - loop.time(),
                0,
            )
            await self.until(
                min(end, now + timedelta(seconds=min(wait, 86400) + 0.001))
            )

    def _moment(self, when):
        if not isinstance(when, str):
            return when
        if "-" in when:
            return dt_util.as_utc(datetime.fromisoformat(when))
        now = dt_util.now()
        today = datetime.combine(now.date(), time.fromisoformat(when), now.tzinfo)
        return dt_util.as_utc(today if today > now else today + timedelta(days=1))
