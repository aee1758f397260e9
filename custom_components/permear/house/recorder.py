"""The one reader of the recorder: past states, and past changes with their causes."""

from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util

from .causes import KIND_OF_EVENT, Cause, cause_from

type Series = list[tuple[float, str | None]]
"""An entity's states with their timestamps. The first is the one that it started with."""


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
    hass: HomeAssistant, entity_id: str, since: timedelta, most: int
) -> list[tuple[datetime, str, Cause]]:
    """Ask the logbook, newest first. It leaves out sensors that change all the time."""
    if "logbook" not in hass.config.components:
        return []
    from homeassistant.components.logbook.helpers import async_filter_entities  # noqa: PLC0415
    from homeassistant.components.logbook.processor import EventProcessor  # noqa: PLC0415

    if not async_filter_entities(hass, [entity_id]):
        return []
    processor = EventProcessor(hass, tuple(KIND_OF_EVENT), [entity_id], timestamp=True)
    now = dt_util.utcnow()
    rows = await get_instance(hass).async_add_executor_job(
        processor.get_events, now - since, now + timedelta(seconds=1)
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
        for row in reversed([row for row in rows if "state" in row][-most:])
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


def day_of(timestamp: float) -> date:
    """Return the home's date at a recorded moment."""
    return dt_util.as_local(dt_util.utc_from_timestamp(timestamp)).date()
