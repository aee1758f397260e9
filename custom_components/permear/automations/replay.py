"""How an automation would have behaved over the last seven days."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import groupby
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.sun import get_astral_event_date
from homeassistant.util import dt as dt_util

from ..actions.steps import as_list, walk
from ..house.recorder import Series, async_states, has_recorder
from ..util.translations import Words
from .normalize import Config
from .timeline import MATCH_KEYS, NotReplayableError, Past

_WEEK = timedelta(days=7)
_QUARTER_SECONDS = 900
_TAKES_TIME = frozenset(
    {
        cv.SCRIPT_ACTION_DELAY,
        cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER,
        cv.SCRIPT_ACTION_WAIT_TEMPLATE,
    }
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Week:
    """The stretch that was replayed, and when in it the automation would have run."""

    start: datetime
    end: datetime
    runs: list[tuple[datetime, int]]
    """The first run of each quarter of an hour, and how many that quarter has."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Replay:
    """A count, or why there is none."""

    runs: int | None = None
    last: datetime | None = None
    since: datetime | None = None
    """Set if the recorded history is shorter than a week."""
    week: Week | None = None
    may_overlap: bool = False
    why_not: str = ""
    detail: str = ""

    def describe(self, words: Words) -> str:
        """Say what was found."""
        if self.runs is None:
            return words(f"replay_{self.why_not}", detail=self.detail)
        period = (
            words("replay_since", time=words.when(self.since))
            if self.since
            else words("replay_week")
        )
        if self.last is None:
            return words("replay_never", period=period)
        text = words(
            "replay_once" if self.runs == 1 else "replay_runs",
            period=period,
            count=self.runs,
            time=words.when(self.last),
        )
        return (
            f"{text} {words('replay_overlap')}"
            if self.may_overlap and self.runs > 1
            else text
        )


async def async_replay(hass: HomeAssistant, config: Config) -> Replay:
    """Replay the triggers and conditions on the recorded states."""
    if not has_recorder(hass):
        return Replay(why_not="no_recorder")
    try:
        return await _async_replay(hass, config, dt_util.utcnow())
    except NotReplayableError as err:
        return Replay(why_not="not_covered", detail=str(err))


async def _async_replay(hass: HomeAssistant, config: Config, now: datetime) -> Replay:
    run = hass.async_add_executor_job
    watched, tested = (
        set(_entity_ids(config[key])) for key in ("triggers", "conditions")
    )
    start, end = (now - _WEEK).timestamp(), now.timestamp()
    sun = cache(partial(get_astral_event_date, hass))
    # First with no states, so that what is not covered costs no query.
    await run(
        Past(end, end, {i: [(end, None)] for i in watched | tested}, sun).runs, config
    )
    any_update = any(
        t["trigger"] == "state" and MATCH_KEYS.isdisjoint(t) for t in config["triggers"]
    )
    # A condition's "for three days" looks further back than the week.
    since = now - _WEEK - max(_holds(config["conditions"]), default=timedelta())
    states = await async_states(hass, watched | tested, since, every_update=any_update)
    states |= _unchanged(
        hass, (watched | tested) - states.keys(), start, every_update=any_update
    )
    if missing := (watched | tested) - states.keys():
        names = (s.name if (s := hass.states.get(i)) else i for i in missing)
        return Replay(why_not="no_history", detail=", ".join(sorted(names)))
    firsts = [states[i][0][0] for i in tested]
    if all("entity_id" in trigger for trigger in config["triggers"]):
        firsts.append(min(states[i][0][0] for i in watched))
    known_from = max([start, *firsts])
    runs = await run(Past(known_from, end, states, sun).runs, config)
    waits = any(kind in _TAKES_TIME for kind, _ in walk(config["actions"]))
    return Replay(
        runs=len(runs),
        last=dt_util.utc_from_timestamp(runs[-1]) if runs else None,
        since=dt_util.utc_from_timestamp(known_from)
        if known_from > start + 1
        else None,
        week=await run(_week, known_from, now, runs),
        may_overlap=waits and config.get("mode", "single") == "single",
    )


def _week(start: float, end: datetime, runs: list[float]) -> Week:
    quarters = (list(q) for _, q in groupby(runs, lambda t: int(t) // _QUARTER_SECONDS))
    return Week(
        start=dt_util.utc_from_timestamp(start),
        end=end,
        runs=[(dt_util.utc_from_timestamp(q[0]), len(q)) for q in quarters],
    )


def _unchanged(
    hass: HomeAssistant, entity_ids: set[str], since: float, *, every_update: bool
) -> dict[str, Series]:
    """Return the live states that cover the whole stretch, whose rows may be purged."""
    found: dict[str, Series] = {}
    for state in filter(None, map(hass.states.get, entity_ids)):
        last = state.last_updated if every_update else state.last_changed
        if last.timestamp() <= since:
            found[state.entity_id] = [(state.last_changed_timestamp, state.state)]
    return found


def _entity_ids(node: Any) -> Iterator[str]:
    return (i for part in _parts(node) for i in as_list(part.get("entity_id")))


def _holds(node: Any) -> Iterator[timedelta]:
    return (
        min(cv.time_period(part["for"]), 52 * _WEEK)
        for part in _parts(node)
        if "for" in part
    )


def _parts(node: Any) -> Iterator[Config]:
    """Yield every trigger or condition, however it is nested."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from _parts(item)
