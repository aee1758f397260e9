"""The past of entities with few states: from the daily totals, and the rest from the recorder."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from itertools import batched, groupby
import logging

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant, State, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ...util.timers import Timers
from ..entities import Entities
from ..recorder import Past, async_read, day_of, has_recorder
from ..whereabouts import tells_whereabouts
from .coverage import Span
from .days import Day, DayFiles, Key, span_of
from .meanings import changes_in, has_few_states
from .tally import Tally, count

_LOGGER = logging.getLogger(__name__)
_DAY = timedelta(days=1)
# A recorder may keep a year, which must not fill the RAM or hold up a shutdown.
_DAYS_AT_A_TIME = 14
# Well before the recorder's purge, at 04:12.
_AFTER_MIDNIGHT = timedelta(minutes=10)


class StateHistory:
    """The counter of states, which also saves each day's totals before the recorder forgets them."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        entities: Entities,
        days: DayFiles,
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._entities = entities
        self._days = days
        self._timers = Timers(hass, entry)

    @callback
    def async_start(self) -> None:
        """Save the days that are missing, now and after each midnight."""
        hass, entry = self._hass, self._entry
        saving = entry.async_create_task(hass, self._async_save(), "daily totals")

        @callback
        def give_up(_: Event) -> None:
            """Leave it to the next start: a recorder that is stopping may never answer."""
            saving.cancel()

        entry.async_on_unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, give_up))

    async def async_tally(self, state: State, span: Span) -> Tally:
        """Return an entity's totals for a span."""
        key = self._key(state)
        return await async_read(
            self._hass, lambda past: self._tally(past, state, key, span)
        )

    def _key(self, state: State) -> Key:
        entry = er.async_get(self._hass).async_get(state.entity_id)
        return Key(state.entity_id, entry.id[-8:] if entry else None)

    def _tally(self, past: Past, state: State, key: Key, span: Span) -> Tally:
        whole, saved = Tally(), list[Span]()
        for day in self._days.during(span):
            # Days overlap where the home has moved to another time zone.
            start = max(day.span.start, saved[-1].end if saved else span.start)
            part = Span(start, min(day.span.end, span.end))
            if part.start >= part.end or (tally := day.tally(key)) is None:
                continue
            if part != day.span:
                if not (tally.closing and tally.is_steady(day.span)):
                    continue  # A day's totals say nothing of a part of it.
                tally = Tally.steady(part, tally.closing)
            whole.add(tally)
            saved.append(part)
        known = min(past.horizon, state.last_changed_timestamp)
        floor = span_of(day_of(known)).start
        for part in Span(max(span.start, floor), span.end).without(saved):
            whole.add(*self._count(past, state, key, [part]))
        return whole

    def _count(
        self, past: Past, state: State, key: Key, spans: list[Span]
    ) -> list[Tally]:
        """Count from the recorder, with the day before for the state that it has purged."""
        first = day_of(spans[0].start)
        start, end = span_of(first).start, spans[-1].end
        rows = past.rows(state, start, end, with_attributes=state.domain == "climate")
        changes, before = changes_in(rows, state), None
        eve = self._days.read(first - _DAY)
        if eve and eve.span.end == start and (tally := eve.tally(key)):
            before = tally.closing
            # If the recorder has all since midnight, that state held until its first row.
            is_purged = not changes or changes[0][0] > start
            if is_purged and past.horizon <= start and past.first_row(state.entity_id):
                was_known = tally.coverage.end == start
                changes.insert(0, (start, before if was_known else None))
        elif changes and changes[0][1] is None:
            earlier = changes_in(past.rows(state, past.horizon, start), state)
            before = next((known for _, known in reversed(earlier) if known), None)
        return count(changes, [Span(*gap) for gap in past.down], spans, before)

    async def _async_save(self) -> None:
        today = dt_util.now().date()
        again = dt_util.start_of_local_day(today + _DAY) + _AFTER_MIDNIGHT
        self._timers.async_set("save", again, self._async_save)
        if not has_recorder(self._hass):
            return
        kept = {
            self._key(state): state
            for state in self._hass.states.async_all()
            if has_few_states(state)
            and self._entities.is_exposed(state.entity_id)
            and not tells_whereabouts(self._hass, state.entity_id)
        }
        try:
            oldest = await async_read(self._hass, lambda past: past.oldest_day)
            days = (oldest + n * _DAY for n in range((today - oldest).days))
            for some in batched(days, _DAYS_AT_A_TIME, strict=False):
                await async_read(self._hass, partial(self._save, kept, some))
        except Exception as err:  # noqa: BLE001  # The disk or the database may mend.
            _LOGGER.warning("Cannot save the daily totals until tomorrow: %s", err)

    def _save(self, kept: dict[Key, State], dates: Sequence[date], past: Past) -> None:
        """Write what the recorder has and the files lack. On most nights, that is one day."""
        saved = {day: self._days.read(day) for day in dates}
        days = {day: saved[day] or _new_day(day, past) for day in dates}
        found: dict[date, dict[Key, Tally]] = {day: {} for day in dates}
        for key, state in kept.items():
            for missing in _missing(days, key):
                tallies = self._count(past, state, key, [days[d].span for d in missing])
                for day, tally in zip(missing, tallies, strict=True):
                    if tally.closing:
                        found[day][key] = tally
        for day, base in days.items():
            # An outage is worth a file by itself: the statistics do not show one.
            if found[day] or (base.down and not saved[day]):
                self._days.add(day, base, found[day])


def _missing(days: dict[date, Day], key: Key) -> list[list[date]]:
    """Return each run of days that lack an entity."""
    runs = groupby(days, lambda day: days[day].tally(key) is None)
    return [list(run) for is_missing, run in runs if is_missing]


def _new_day(day: date, past: Past) -> Day:
    span = span_of(day)
    down = [
        Span(start, end)
        for start, end in past.down
        if start < span.end and end > span.start
    ]
    return Day(span, down)
