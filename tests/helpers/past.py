"""A home with core's real recorder, whose past is lived through on a stopped clock."""

from datetime import datetime, timedelta

from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import RecorderRuns
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import async_import_statistics
from homeassistant.components.recorder.tasks import PurgeTask, StatisticsTask
from homeassistant.helpers.recorder import session_scope
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_purge_done,
    async_wait_recording_done,
)


def moment(when):
    """Read a time at the home, such as "03-02 07:00", in 2027."""
    if isinstance(when, datetime):
        return dt_util.as_utc(when)
    return dt_util.as_utc(datetime.fromisoformat(f"2027-{when}"))


class Past:
    def __init__(self, home, freezer):
        self.home = home
        self._hass = home.hass
        self._freezer = freezer
        self._recorder = get_instance(home.hass)

    def at(self, when):
        self._freezer.move_to(moment(when))

    def live(self, entity_id, states, **attributes):
        """Give an entity some states, by their times."""
        for when, state in states.items():
            self.at(when)
            self.home.put(entity_id, str(state), **attributes)

    async def ask(self, target, user=None, **fields):
        return await self.home.call("entity_history", user, target=target, **fields)

    async def down(self, start, end, *, power_cut=False):
        """Leave in the database what a stop and a start leave there."""
        self.at(start)
        await async_wait_recording_done(self._hass)

        def restart():
            with session_scope(hass=self._hass) as session:
                run = session.query(RecorderRuns).filter_by(end=None).one()
                run.end = moment(end if power_cut else start)
                run.closed_incorrect = power_cut
                session.add(RecorderRuns(start=moment(end), created=moment(end)))

        await self._recorder.async_add_executor_job(restart)
        self.at(end)
        for state in self._hass.states.async_all():
            self._hass.states.async_set(
                state.entity_id, state.state, state.attributes, force_update=True
            )

    async def purge(self, keep_days=10):
        await async_wait_recording_done(self._hass)
        before = dt_util.utcnow() - timedelta(days=keep_days)
        self._recorder.queue_task(PurgeTask(before, repack=False, apply_filter=False))
        await async_wait_purge_done(self._hass, 10)

    async def night(self, when):
        """Go to a time at which PERMEAR starts, and then the recorder purges."""
        self.at(when)
        await self.home.restart()
        await self.purge()

    async def compile(self, start, end):
        """Have core work out its statistics from the recorded states."""
        await async_wait_recording_done(self._hass)
        start = moment(start)
        while start < moment(end):
            self._recorder.queue_task(StatisticsTask(start, fire_events=False))
            start += timedelta(minutes=5)
        await async_wait_recording_done(self._hass)

    async def statistics(self, entity_id, start, hours, unit, unit_class):
        """Import long-term statistics, one an hour. None is an hour without any."""
        has_sum = "sum" in next(filter(None, hours))
        about = {
            "statistic_id": entity_id,
            "source": "recorder",
            "name": None,
            "unit_of_measurement": unit,
            "unit_class": unit_class,
            "mean_type": StatisticMeanType.NONE
            if has_sum
            else StatisticMeanType.ARITHMETIC,
            "has_sum": has_sum,
        }
        rows = [
            hour | {"start": moment(start) + timedelta(hours=n)}
            for n, hour in enumerate(hours)
            if hour
        ]
        async_import_statistics(self._hass, about, rows)
        await async_wait_recording_done(self._hass)
