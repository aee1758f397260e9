"""The household's coming tasks, as a calendar. Nothing here is private."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from heapq import merge
from itertools import islice
from typing import override

from homeassistant.components.calendar import CalendarEntity, CalendarEvent
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .const import DOMAIN
from .entity import PermearEntity
from .runtime.parts import PermearConfigEntry
from .tasks.model import Task
from .tasks.triggers import At

PARALLEL_UPDATES = 0

_LENGTH = timedelta(minutes=1)
_MOST_EVENTS = 10_000


async def async_setup_entry(
    hass: HomeAssistant,
    entry: PermearConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the calendar."""
    async_add_entities([TaskCalendar(entry, f"calendar.{DOMAIN}", "tasks")])


class TaskCalendar(PermearEntity, CalendarEntity):
    """A calendar with an event for each time that a shared task will run."""

    _next: CalendarEvent | None = None

    @property
    @override
    def event(self) -> CalendarEvent | None:
        return self._next

    @override
    async def async_get_events(
        self, hass: HomeAssistant, start_date: datetime, end_date: datetime
    ) -> list[CalendarEvent]:
        series = [
            self._events(task, self._runtime.tasks.title(task), start_date, end_date)
            for task in self._runtime.tasks.upcoming()
        ]
        events = islice(merge(*series, key=lambda event: event.start), _MOST_EVENTS)
        return await hass.async_add_executor_job(list, events)

    @override
    def _read(self) -> None:
        task = next(self._runtime.tasks.upcoming(), None)
        self._next = (
            _event(task, self._runtime.tasks.title(task), task.due)
            if task and task.due
            else None
        )

    def _events(
        self, task: Task, title: str, start: datetime, end: datetime
    ) -> Iterator[CalendarEvent]:
        if not isinstance(trigger := task.trigger, At):
            return
        sun, since = self._runtime.clock.sun, start - _LENGTH
        due = trigger.due if trigger.due > since else trigger.next_after(since, sun)
        while due and due < end:
            yield _event(task, title, due)
            due = trigger.next_after(due, sun)


def _event(task: Task, title: str, due: datetime) -> CalendarEvent:
    return CalendarEvent(
        start=dt_util.as_local(due),
        end=dt_util.as_local(due + _LENGTH),
        summary=title,
        uid=task.id,
        recurrence_id=due.isoformat() if task.repeats else None,
    )
