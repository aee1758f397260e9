"""The one reader of the recorder: past states, and past changes with their causes."""

from collections.abc import Callable, Collection, Mapping
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util import dt as dt_util

from .causes import KIND_OF_EVENT, Cause, cause_from

type Series = list[tuple[float, str | None]]
"""An entity's states with their timestamps. The first is the one that it started with."""
type Row = tuple[float, str, Mapping[str, Any]]
"""A recorded timestamp, state and attributes."""

# The recorder leaves out a state from the very moment at which a query starts.
_INSTANT = 0.001
_VALUES_IN_ATTRIBUTES = frozenset({"climate", "weather"})


class Hour(NamedTuple):
    """An hour of long-term statistics: levels for a measurement, the rest for a meter."""

    start: float
    lowest: float | None
    highest: float | None
    mean: float | None
    change: float | None
    reading: float | None
    is_first: bool
    """True if the meter had counted nothing before."""


def has_recorder(hass: HomeAssistant) -> bool:
    """Tell whether there is a past to read."""
    return "recorder" in hass.config.components


async def async_states(
    hass: HomeAssistant,
    entity_ids: Collection[str],
    start: datetime,
    end: datetime | None = None,
    *,
    every_update: bool = False,
) -> dict[str, Series]:
    """Return the recorded states of those entities that have any."""
    if not entity_ids or not has_recorder(hass):
        return {}
    # Imported late, so that a home without a recorder does not load its database code.
    from homeassistant.components.recorder import history  # noqa: PLC0415

    def read() -> dict[str, Series]:
        rows: dict[str, list[Any]] = history.get_significant_states(
            hass,
            start,
            end,
            sorted(entity_ids),
            significant_changes_only=not every_update,
            minimal_response=not every_update,
            no_attributes=True,
            compressed_state_format=True,
        )
        return {
            entity_id: [(row["lu"], row["s"] or None) for row in found]
            for entity_id, found in rows.items()
            if found
        }

    if end is None:
        await get_instance(hass).async_block_till_done()
    return await get_instance(hass).async_add_executor_job(read)


async def async_changes(
    hass: HomeAssistant, entity_id: str, start: datetime, end: datetime
) -> list[tuple[datetime, str, Cause]]:
    """Ask the logbook, newest first. It leaves out sensors that change all the time."""
    if "logbook" not in hass.config.components:
        return []
    from homeassistant.components.logbook.helpers import async_filter_entities  # noqa: PLC0415
    from homeassistant.components.logbook.processor import EventProcessor  # noqa: PLC0415

    if not async_filter_entities(hass, [entity_id]):
        return []
    processor = EventProcessor(hass, tuple(KIND_OF_EVENT), [entity_id], timestamp=True)
    rows = await get_instance(hass).async_add_executor_job(
        processor.get_events, start, end
    )
    return [
        (
            dt_util.utc_from_timestamp(row["when"]),
            row["state"],
            cause_from(
                row.get("context_event_type"),
                row.get("context_entity_id"),
                row.get("context_user_id"),
            ),
        )
        for row in reversed(rows)
        if "state" in row
    ]


async def async_daily_ranges(
    hass: HomeAssistant, entity_ids: Collection[str], start: datetime, end: datetime
) -> dict[str, dict[date, tuple[float, float]]]:
    """Return each day's lowest and highest value, for the entities that have long-term statistics."""
    if not entity_ids or not has_recorder(hass):
        return {}
    from homeassistant.components.recorder.statistics import statistics_during_period  # noqa: PLC0415

    found = await get_instance(hass).async_add_executor_job(
        statistics_during_period,
        hass,
        start,
        end,
        set(entity_ids),
        "day",
        None,
        {"min", "max"},
    )
    return {
        entity_id: {
            day_of(row["start"]): (low, high)
            for row in rows
            if (low := row.get("min")) is not None
            and (high := row.get("max")) is not None
        }
        for entity_id, rows in found.items()
    }


async def async_read[T](hass: HomeAssistant, work: Callable[[Past], T]) -> T:
    """Run some work on the past in a thread, once everything up to now is recorded."""
    if not has_recorder(hass):
        return await hass.async_add_executor_job(work, Past(hass))
    await get_instance(hass).async_block_till_done()
    return await get_instance(hass).async_add_executor_job(work, Past(hass))


class Past:
    """The recorder as one piece of work sees it, in timestamps. Its queries block."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._recorder = get_instance(hass) if has_recorder(hass) else None
        self.horizon = kept_since = now = dt_util.utcnow().timestamp()
        """No state since the horizon has been purged."""
        if self._recorder:
            self.horizon = self._recorder.states_manager.oldest_ts or now
            kept_since -= timedelta(days=self._recorder.keep_days).total_seconds()
        self.oldest_day = day_of(min(self.horizon, kept_since))
        """The first day of which anything may still be known."""

    @cached_property
    def down(self) -> list[tuple[float, float]]:
        """Return the times between which Home Assistant was not running, in order."""
        if not self._recorder:
            return []
        from homeassistant.components.recorder.db_schema import RecorderRuns, States  # noqa: PLC0415
        from homeassistant.components.recorder.models import process_timestamp  # noqa: PLC0415
        from sqlalchemy import func  # noqa: PLC0415

        gaps = []
        with session_scope(hass=self._hass, read_only=True) as session:
            runs = session.query(RecorderRuns).order_by(RecorderRuns.start).all()
            for run, following in pairwise(runs):
                back = process_timestamp(following.start).timestamp()
                if run.end and not run.closed_incorrect:
                    stop = process_timestamp(run.end).timestamp()
                else:
                    # After a power cut, the last state is the last sign of life.
                    last = session.query(func.max(States.last_updated_ts))
                    stop = max(
                        last.filter(States.last_updated_ts < back).scalar() or 0,
                        process_timestamp(run.start).timestamp(),
                    )
                if stop < back:
                    gaps.append((stop, back))
        return gaps

    def first_row(self, entity_id: str) -> float | None:
        """Return the time of an entity's oldest change, if the recorder has any."""
        if not self._recorder:
            return None
        from homeassistant.components.recorder import history  # noqa: PLC0415

        rows = history.state_changes_during_period(
            self._hass,
            dt_util.utc_from_timestamp(1),
            entity_id=entity_id,
            no_attributes=True,
            limit=1,
            include_start_time_state=False,
        ).get(entity_id)
        return rows[0].last_updated.timestamp() if rows else None

    def rows(
        self, state: State, start: float, end: float, *, with_attributes: bool = False
    ) -> list[Row]:
        """Return an entity's states, from the one that it had at the start.

        One that has not changed since before the purge has no rows, but is as it is now.
        """
        found: list[Any] = []
        if self._recorder:
            from homeassistant.components.recorder import history  # noqa: PLC0415

            found = history.get_significant_states(
                self._hass,
                dt_util.utc_from_timestamp(start - _INSTANT),
                dt_util.utc_from_timestamp(end),
                [state.entity_id],
                significant_changes_only=not with_attributes,
                no_attributes=not with_attributes,
                compressed_state_format=True,
            ).get(state.entity_id, [])
        rows = [(row["lu"], row["s"] or "", row.get("a", {})) for row in found]
        has_values = state.domain in _VALUES_IN_ATTRIBUTES
        since = (state.last_updated if has_values else state.last_changed).timestamp()
        if since < (rows[0][0] if rows else end):
            rows.insert(
                0, (max(since, start - _INSTANT), state.state, state.attributes)
            )
        return rows

    def hours(
        self, entity_id: str, start: float, end: float, *, of_meter: bool = False
    ) -> list[Hour]:
        """Return an entity's long-term statistics, in the unit that it has now."""
        if not self._recorder:
            return []
        from homeassistant.components.recorder import statistics  # noqa: PLC0415

        rows = statistics.statistics_during_period(
            self._hass,
            dt_util.utc_from_timestamp(start),
            dt_util.utc_from_timestamp(end),
            {entity_id},
            "hour",
            None,
            {"change", "state", "sum"} if of_meter else {"min", "max", "mean"},
        )
        return [
            Hour(
                row["start"],
                row.get("min"),
                row.get("max"),
                row.get("mean"),
                row.get("change"),
                row.get("state"),
                row.get("change") == row.get("sum"),
            )
            for row in rows.get(entity_id, ())
        ]


def day_of(timestamp: float) -> date:
    """Return the home's date at a recorded moment."""
    return dt_util.as_local(dt_util.utc_from_timestamp(timestamp)).date()
