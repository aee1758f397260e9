"""Writes monitored entities' changes into the journal, with their causes."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, HomeAssistant, State, callback
from homeassistant.util import dt as dt_util

from ..house.causes import Causes
from ..house.entities import Entities
from ..house.inspection import async_describe_cause
from ..journal.days import EVENTS, Day, Entry
from ..journal.journal import Journal
from ..util.text import one_line, shorten

_FLAPPING_CHANGES = 4
_FLAPPING_WITHIN = timedelta(minutes=10)


@dataclass(slots=True)
class _Burst:
    times: deque[datetime] = field(
        default_factory=lambda: deque(maxlen=_FLAPPING_CHANGES + 1)
    )
    last: tuple[Day, Entry] | None = None


class ChangeLog:
    """After a few quick changes of one entity, the rest only raise a count."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        journal: Journal,
        entities: Entities,
        causes: Causes,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._journal = journal
        self._entities = entities
        self._causes = causes
        self._bursts: dict[str, _Burst] = {}

    def last_changes(self) -> dict[str, tuple[object, datetime]]:
        """Return the state that each entity last came to, and when, since yesterday."""
        yesterday = dt_util.now().date() - timedelta(days=1)
        if self._journal.is_full() or self._journal.on(yesterday).data.get(
            "not_logged"
        ):
            return {}  # Later changes were only counted.
        last = {
            str(entry["entity_id"]): (day.date, entry)
            for day in self._journal.days()
            if day.date >= yesterday
            for entry in day.entries(EVENTS)
            if "entity_id" in entry
        }
        zone = dt_util.get_default_time_zone()
        return {
            entity_id: (entry.get("state"), datetime.combine(day, time, zone))
            for entity_id, (day, entry) in last.items()
            if (
                time := dt_util.parse_time(str(entry.get("until") or entry.get("time")))
            )
        }

    @callback
    def async_log(self, state: State, label: str | None = None) -> None:
        """Log that an entity came to a state."""
        now, day = dt_util.utcnow(), self._journal.today()
        burst = self._bursts.setdefault(state.entity_id, _Burst())
        burst.times.append(now)
        is_flapping = (
            len(burst.times) > _FLAPPING_CHANGES
            and now - burst.times[0] < _FLAPPING_WITHIN
        )
        fields = {
            "detail": shorten(one_line(label), 200)
            if label
            else f"{self._entities.name(state.entity_id)}: {self._entities.shown_state(state)}",
            "state": shorten(state.state, 80),
        }
        if is_flapping and burst.last and burst.last[0] is day:
            entry = burst.last[1]
            entry |= fields | {
                "count": entry.get("count", 1) + 1,
                "until": f"{dt_util.now():%H:%M}",
            }
            self._journal.async_changed(day, soon=entry["count"] == 2)
        elif added := self._journal.async_add(
            EVENTS, type="auto", entity_id=state.entity_id, **fields
        ):
            burst.last = day, added
            self._entry.async_create_task(
                self._hass, self._async_add_cause(added, state.context)
            )

    async def _async_add_cause(self, entry: Entry, context: Context) -> None:
        entry |= await async_describe_cause(self._hass, self._causes.of(context))
