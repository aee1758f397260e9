"""Keeps each stored task's timers and listeners in step with what it waits for."""

from collections.abc import Coroutine
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util import dt as dt_util

from ..actions.undo import is_overridden
from ..errors import PermearError
from ..house.causes import CauseKind, Causes
from ..house.watch import Watch
from ..util.timers import Timers
from .execution import GRACE, Execution
from .model import Status, Task
from .notices import Notices
from .runs import Runs
from .store import TaskStore, ended
from .triggers import At, Now, OnChange

_DEVICES_CONNECT_WITHIN = timedelta(minutes=2)
_LOOK_AGAIN_AFTER = timedelta(seconds=5)
# A sensor that keeps changing this quickly is flapping, and gets one message.
_FLAPPING = timedelta(minutes=2)


class Scheduler:
    """The timers and listeners of all tasks. It follows the store, so nobody else arms one."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        store: TaskStore,
        runs: Runs,
        execution: Execution,
        notices: Notices,
        causes: Causes,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._store = store
        self._runs = runs
        self._execution = execution
        self._notices = notices
        self._causes = causes
        self._timers = Timers(hass, entry)
        self._listening: dict[str, tuple[object, CALLBACK_TYPE]] = {}
        self._last_met: dict[str, datetime] = {}
        self._settled_at = dt_util.utcnow()
        self._interrupted: list[Task] = []
        entry.async_on_unload(store.register_listener(self._async_follow))
        entry.async_on_unload(self._async_stop)

    async def async_load(self) -> None:
        """Read the tasks, and note which a crash caught before they had finished."""
        await self._store.records.async_load()
        self._interrupted = [
            task
            for task in self._store.records.all()
            if not task.end
            and not task.needs_approval
            and (
                not task.run.is_finished if task.run else isinstance(task.trigger, Now)
            )
        ]

    async def async_start(self, *, after_boot: bool) -> None:
        """Own up to what was interrupted, and arm the rest."""
        if after_boot:
            self._settled_at = dt_util.utcnow() + _DEVICES_CONNECT_WITHIN
        for task in self._interrupted:
            report = self._notices.report(
                task, Status.FAILED, PermearError("interrupted")
            )
            if task.run:
                await self._runs.async_conclude(task, report if task.act else None)
            else:
                await self._runs.async_end(task, report)
        for task in self._store.records.all():
            if task.end and task != task.without_data():
                await self._store.async_note(task.without_data())
            self._async_follow(task.id)

    @callback
    def _async_follow(self, task_id: str) -> None:
        task = self._store.records.get(task_id)
        armed = task if task and task.is_armed else None
        nag = task.run.next_nag if task and task.run else None
        watcher = (
            armed.trigger if armed and isinstance(armed.trigger, OnChange) else None
        )
        starts = watcher.starts if watcher else None
        starts = starts if starts and starts > dt_util.utcnow() else None
        for purpose, when, action in (
            ("due", armed and armed.due, self._async_fire),
            ("expires", armed and armed.expires, self._async_fire),
            ("starts", starts, self._async_follow),
            ("nag", nag, self._async_nag),
        ):
            if when:
                self._timers.async_set(
                    f"{task_id} {purpose}", when, partial(action, task_id)
                )
            else:
                self._timers.async_cancel(f"{task_id} {purpose}")
        self._listen(task_id, None if starts else armed)

    def _listen(self, task_id: str, task: Task | None) -> None:
        """Listen for what a task waits for. A listener that still fits keeps its memory."""
        wanted: object = None
        if task and isinstance(trigger := task.trigger, OnChange):
            wanted = trigger.entity_id, trigger.condition
        elif task and task.act:
            wanted = task.act.undoes
        if (old := self._listening.get(task_id)) and old[0] != wanted:
            self._listening.pop(task_id)[1]()
            self._last_met.pop(task_id, None)
        if task and wanted and task_id not in self._listening:
            self._listening[task_id] = wanted, self._listener_for(task)

    def _listener_for(self, task: Task) -> CALLBACK_TYPE:
        if not isinstance(trigger := task.trigger, OnChange):
            changed = callback(partial(self._async_target_changed, task.id))
            return async_track_state_change_event(self._hass, task.entity_ids, changed)
        since, held_for = (
            trigger.held_since,
            timedelta(seconds=trigger.condition.for_seconds),
        )
        # Count again from now if a hold ran out long ago, with nobody watching.
        if since and dt_util.utcnow() - since > GRACE + held_for:
            since = dt_util.utcnow()
        return Watch(
            self._hass,
            trigger.entity_id,
            trigger.condition,
            partial(self._async_met, task.id),
            on_hold=partial(self._async_note_hold, task.id),
            held_since=since,
        ).async_stop

    def _armed(self, task_id: str) -> Task | None:
        task = self._store.records.get(task_id)
        return task if task and task.is_armed else None

    @callback
    def _async_met(self, task_id: str, _: State) -> None:
        now = dt_util.utcnow()
        last, self._last_met[task_id] = self._last_met.get(task_id), now
        if last is None or now - last >= _FLAPPING:
            self._spawn(self._async_fire(task_id))

    @callback
    def _async_note_hold(self, task_id: str, since: datetime | None) -> None:
        if (task := self._armed(task_id)) and isinstance(task.trigger, OnChange):
            held = replace(task, trigger=replace(task.trigger, held_since=since))
            self._spawn(self._store.records.async_note(held))

    @callback
    def _async_target_changed(
        self, task_id: str, event: Event[EventStateChangedData]
    ) -> None:
        """Drop an entity from an undo once a person has changed it again."""
        old, new, task = (
            event.data["old_state"],
            event.data["new_state"],
            self._armed(task_id),
        )
        if not (old and new and task and task.act):
            return
        cause = self._causes.of(event.context).kind
        calls = (c for c in task.act.undoes or () if new.entity_id in c.entity_ids)
        if cause is CauseKind.PERSON or (
            cause is not CauseKind.AUTOMATION
            and any(is_overridden(c, old, new) for c in calls)
        ):
            rest = task.without_targets([new.entity_id])
            self._spawn(
                self._store.async_note(
                    rest if rest.steps else ended(task, Status.CANCELLED)
                )
            )

    async def _async_fire(self, task_id: str) -> None:
        if (task := self._armed(task_id)) is None:
            return
        now = dt_util.utcnow()
        if task.expires and task.expires <= now:
            await self._runs.async_end(task, self._notices.report(task, Status.EXPIRED))
        elif isinstance(task.trigger, At) and task.trigger.due > now:
            self._async_follow(task_id)  # It was moved just now.
        elif self._must_wait(task):
            again = partial(self._async_fire, task_id)
            self._timers.async_set(f"{task_id} due", now + _LOOK_AGAIN_AFTER, again)
        else:
            await self._runs.async_run(task)

    def _must_wait(self, task: Task) -> bool:
        """Tell whether a task's devices have yet to connect, or are all away for a moment."""
        if not (missing := self._execution.missing(task)):
            return False
        is_all = len(missing) == sum(len(call.entity_ids) for call in task.calls)
        return dt_util.utcnow() < self._settled_at or bool(
            is_all
            and task.due
            and not (task.tell or task.only_if)
            and self._execution.is_worth_waiting(task.calls, task.due)
        )

    async def _async_nag(self, task_id: str) -> None:
        if task := self._store.records.get(task_id):
            await self._runs.async_nag(task)

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._entry.async_create_task(self._hass, work)

    @callback
    def _async_stop(self) -> None:
        for _, stop in self._listening.values():
            stop()
        self._listening.clear()
