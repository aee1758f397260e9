"""Writes monitored entities' changes into the journal, with their causes."""

from collections import deque
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.util import dt as dt_util

from ..house.causes import Cause, CauseKind, Causes
from ..house.entities import Entities
from ..house.inspection import async_describe_cause
from ..journal.entries import Event
from ..journal.journal import Journal
from ..util.text import one_line, shorten

_FLAPPING_CHANGES = 4
_FLAPPING_WITHIN = timedelta(minutes=10)
_MOST_NAMED = 3


@dataclass(slots=True)
class _Burst:
    """An entity's latest changes, and what the last entry about it stands for."""

    times: deque[datetime] = field(
        default_factory=lambda: deque(maxlen=_FLAPPING_CHANGES + 1)
    )
    last: Event | None = None
    details: list[str] = field(default_factory=list)
    """The different things that it came to, with the latest last."""
    cause: Cause | None = None
    """None once the entry has several causes."""

    def takes(self, cause: Cause) -> bool:
        """Tell whether a change may be counted in. What a person did is never mixed with more."""
        kinds = (cause.kind, self.cause and self.cause.kind)
        return cause == self.cause or CauseKind.PERSON not in kinds

    def count(self, last: Event, event: Event, cause: Cause, name: str) -> Event:
        """Return the last entry with one more change, saying only what holds for them all."""
        earlier = [detail for detail in self.details if detail != event.detail]
        self.details = [*earlier[-_MOST_NAMED:], event.detail]
        first, *rest = self.details[-_MOST_NAMED:]
        named = [first, *(detail.removeprefix(f"{name}: ") for detail in rest)]
        if len(self.details) > _MOST_NAMED:
            named.insert(-1, "…")
        if cause != self.cause:
            self.cause, last = None, replace(last, cause=None, by=None)
        return replace(
            last,
            detail=shorten(" / ".join(named), 200),
            state=event.state,
            count=(last.count or 1) + 1,
            until=event.time,
        )


class ChangeLog:
    """The writer of changes. After a few quick ones of an entity, the rest only raise a count."""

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
        journal, today = self._journal, dt_util.now().date()
        days = (today - timedelta(days=1), today)
        if journal.is_full() or journal.not_logged(days[0]):
            return {}  # Later changes were only counted.
        return {
            event.entity_id: (event.state, event.until or event.time)
            for day in days
            for event in journal.entries(Event, day)
            if event.entity_id
        }

    @callback
    def async_log(self, state: State, label: str | None = None) -> None:
        """Log that an entity came to a state."""
        entity_id, entities = state.entity_id, self._entities
        label = label or f"{entities.name(entity_id)}: {entities.shown_state(state)}"
        event = Event(
            type="auto",
            entity_id=entity_id,
            detail=shorten(one_line(label), 200),
            state=shorten(state.state, 80),
        )
        burst = self._bursts.setdefault(entity_id, _Burst())
        burst.times.append(dt_util.utcnow())
        is_flapping = (
            len(burst.times) > _FLAPPING_CHANGES
            and burst.times[-1] - burst.times[0] < _FLAPPING_WITHIN
        )
        last = burst.last and self._journal.latest(burst.last)
        cause = self._causes.of(state.context)
        if is_flapping and last and last.day == event.day and burst.takes(cause):
            counted = burst.count(last, event, cause, entities.name(entity_id))
            self._journal.async_update(last, lambda _: counted, soon=not last.count)
        elif self._journal.async_add(event):
            burst.last, burst.details, burst.cause = event, [event.detail], cause
            self._entry.async_create_task(
                self._hass, self._async_add_cause(event, cause)
            )

    async def _async_add_cause(self, event: Event, cause: Cause) -> None:
        told = await async_describe_cause(self._hass, cause)
        self._journal.async_update(
            event, partial(replace, cause=told["cause"], by=told.get("by"))
        )
