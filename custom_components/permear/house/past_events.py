"""Reads events back from the recorder."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.json import json_loads_object

from .recorder import has_recorder


async def async_events_of_this_run(
    hass: HomeAssistant, kinds: Collection[str], until: datetime
) -> list[tuple[str, dict[str, Any]]]:
    """Return the type and data of some events since Home Assistant was started, oldest first."""
    if not has_recorder(hass):
        return []
    from homeassistant.components.recorder import db_schema as db  # noqa: PLC0415

    recorder = get_instance(hass)
    since = recorder.recorder_runs_manager.recording_start

    def read() -> list[tuple[str, dict[str, Any]]]:
        with session_scope(hass=hass, read_only=True) as session:
            rows = (
                session.query(db.EventTypes.event_type, db.EventData.shared_data)
                .select_from(db.Events)
                .join(db.Events.event_type_rel)
                .join(db.Events.event_data_rel)
                .filter(db.EventTypes.event_type.in_(kinds))
                .filter(
                    db.Events.time_fired_ts.between(
                        since.timestamp(), until.timestamp()
                    )
                )
                .order_by(db.Events.event_id)
            )
            return [(str(kind), json_loads_object(data or "{}")) for kind, data in rows]

    await recorder.async_block_till_done()
    return await recorder.async_add_executor_job(read)
