"""Stores the database's rows as memories, mutes and insights. Twice is the same as once."""

from dataclasses import replace
from typing import Any

from homeassistant.core import valid_entity_id

from ..memory.drafts import Draft
from ..memory.model import MemoryType, Origin
from ..memory.store import MemoryStore
from ..monitoring.mutes import Mute
from ..monitoring.owners import Actor
from ..profile import lists
from ..profile.files import ProfileFile
from ..runtime.parts import Runtime
from ..util.text import one_line, shorten
from .database import Row, Use
from .progress import Tally

_LONGEST_MUTE = 200


async def async_take_row(runtime: Runtime, row: Row) -> Tally:
    """Store a row, and return what it counts as."""
    if row.use is Use.LEFT:
        return Tally.PASSING
    if row.use is Use.MUTE:
        await _async_mute(runtime, row)
        return Tally.MUTES
    if row.insight_list and await _async_list(runtime, row.insight_list, row.content):
        return Tally.INSIGHTS
    await runtime.hass.async_add_executor_job(_remember, runtime.folder.store, row)
    return Tally.MEMORIES


def _remember(store: MemoryStore, row: Row) -> None:
    if not store.catalog.saying(row.content, None):
        store.save(
            Draft(
                content=row.content,
                type=MemoryType.FEEDBACK if row.is_rule else None,
                origin=Origin(via="import", time=row.first_seen),
                other_lines=(f"last_seen: {row.last_seen}",) if row.last_seen else (),
            )
        )


async def _async_mute(runtime: Runtime, row: Row) -> None:
    text = shorten(one_line(row.content), _LONGEST_MUTE)
    entity_id = str(row.metadata.get("entity_id") or "").strip().lower()
    if valid_entity_id(entity_id):
        mute = Mute(text=text, things=[entity_id])
    else:
        mute = Mute(text=text, topic=text)
    mutes = runtime.caretaker.mutes
    mute = await mutes.async_add(mute, Actor(member=None, is_admin=True))
    # It holds for the household as it did, but nothing shows that an admin made it.
    await mutes.records.async_put(replace(mute, by_admin=False))


async def _async_list(runtime: Runtime, field: str, text: str) -> bool:
    """Add an insight, unless it would push another out. Tell whether it is listed."""

    def change(insights: dict[str, Any]) -> None:
        if len(lists.items(insights, field)) < lists.CAPS[field]:
            lists.add(insights, field, text)

    await runtime.folder.async_update(ProfileFile.INSIGHTS, change)
    insights = dict(runtime.folder.profile[ProfileFile.INSIGHTS])
    return lists.find(insights, field, text) is not None
