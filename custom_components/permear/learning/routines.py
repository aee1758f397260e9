"""Finds what people do by hand again and again. No model is involved."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from statistics import median_low
from typing import Any

from ..journal.entries import Event
from ..util.translations import Words
from .amendments import Amendment
from .evidence import Line

type Happening = tuple[str, str]
"""An entity, and the state that it came to."""
type _Times = list[tuple[int, date]]

_FEWEST_DAYS = 4
_ABOUT_MINUTES = 40
_JUST_AFTER_MINUTES = 3
_MOST_ROUTINES = 5
_TWO_WEEKS = 14
_MOST_CAUSES = 10
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri")
_ACTIONS = {
    **{
        (domain, s): f"turn_{s}"
        for domain in ("light", "switch", "fan", "input_boolean", "media_player")
        for s in ("on", "off")
    },
    ("cover", "open"): "open_cover",
    ("cover", "closed"): "close_cover",
    ("lock", "locked"): "lock",
}


@dataclass(frozen=True, slots=True)
class Routine:
    """An action at a minute of the day, or just after something else."""

    action: Happening
    days: frozenset[date]
    minute: int = 0
    after: Happening | None = None
    after_text: str = ""

    def with_earlier(self, earlier: list[Routine]) -> Routine | None:
        """Return it with the days of the week before, if it held then too."""
        for other in earlier:
            gap = abs(self.minute - other.minute)
            if (self.action, self.after) == (other.action, other.after) and min(
                gap, 1440 - gap
            ) <= _ABOUT_MINUTES:
                return replace(self, days=self.days | other.days)
        return None

    def as_amendment(self, words: Words, name_of: Callable[[str], str]) -> Amendment:
        """Return it as a suggestion, with the automation that would take it over."""
        entity_id, state = self.action
        domain = entity_id.partition(".")[0]
        verb = _ACTIONS[domain, state]
        what = words(f"do_{verb}", names=name_of(entity_id))
        trigger: dict[str, Any]
        if self.after:
            text = words("routine_after", what=what, event=self.after_text)
            trigger = {
                "trigger": "state",
                "entity_id": self.after[0],
                "to": self.after[1],
            }
            trigger["not_from"] = ["unavailable", "unknown"]
        else:
            # To the quarter hour, so that next week's is the same suggestion.
            hours, minutes = divmod(round(self.minute / 15) * 15 % 1440, 60)
            trigger = {"trigger": "time", "at": f"{hours:02}:{minutes:02}:00"}
            on_weekdays = all(day.weekday() < 5 for day in self.days)
            trigger |= {"weekday": list(_WEEKDAYS)} if on_weekdays else {}
            text = words(
                "routine_weekdays" if on_weekdays else "routine_daily",
                what=what,
                time=trigger["at"][:5],
            )
        text = text[0].upper() + text[1:]
        step = {"action": f"{domain}.{verb}", "target": {"entity_id": entity_id}}
        span = (max(self.days) - min(self.days)).days + 1
        held = words("routine_held", count=len(self.days), days=max(span, _TWO_WEEKS))
        shown = f"{what} ({held})"
        line = Line(text=what, shown=shown, days=self.days, entity_id=entity_id)
        return Amendment(
            "suggestion",
            f"{text} ({held})",
            [line],
            automation={"alias": text, "triggers": [trigger], "actions": [step]},
        )


def find_routines(events: list[Event]) -> list[Routine]:
    """Return the best-attested routines, one for each action."""
    latest: deque[tuple[date, int, Happening | None]] = deque(maxlen=_MOST_CAUSES)
    totals: defaultdict[Happening, int] = defaultdict(int)
    by_hand: defaultdict[Happening, _Times] = defaultdict(list)
    followers: defaultdict[Happening, defaultdict[Happening, list[date]]] = defaultdict(
        lambda: defaultdict(list)
    )
    details = {}
    for event in events:
        if not event.entity_id or event.count:
            continue
        day, minute = event.day, event.time.hour * 60 + event.time.minute
        happening = event.entity_id, str(event.state)
        totals[happening] += 1
        details[happening] = event.detail
        is_action = _is_action(happening)
        if is_action and event.cause in (None, "person", "unknown"):
            by_hand[happening].append((minute, day))
            for cause in {
                h
                for d, m, h in latest
                if h and d == day and minute - m <= _JUST_AFTER_MINUTES
            }:
                followers[happening][cause].append(day)
        may_cause = not is_action or event.entity_id.startswith(("cover.", "lock."))
        latest.append((day, minute, happening if may_cause else None))
    routines = []
    for action, times in by_hand.items():
        found = [
            Routine(action, frozenset(days), after=cause, after_text=details[cause])
            for cause, days in followers[action].items()
            # It has to follow more often than not.
            if cause[0] != action[0]
            and len(set(days)) >= _FEWEST_DAYS
            and 2 * len(days) > totals[cause]
        ]
        if best := max(
            [*found, *_at_a_time(action, sorted(times))], key=_strength, default=None
        ):
            routines.append(best)
    return sorted(routines, key=_strength, reverse=True)[:_MOST_ROUTINES]


def _strength(routine: Routine) -> tuple[int, bool]:
    return len(routine.days), routine.after is not None


def _is_action(happening: Happening) -> bool:
    return (happening[0].partition(".")[0], happening[1]) in _ACTIONS


def _at_a_time(action: Happening, times: _Times) -> Iterator[Routine]:
    # The early hours again at the end, for what happens around midnight.
    wrapped = [
        *times,
        *(
            (m + 1440, date.fromordinal(d.toordinal() - 1))
            for m, d in times
            if m < _ABOUT_MINUTES
        ),
    ]
    minutes = [minute for minute, _ in wrapped]
    for start in dict.fromkeys(minute for minute, _ in times):
        first, end = (
            bisect_left(minutes, start),
            bisect_right(minutes, start + _ABOUT_MINUTES),
        )
        # What is switched all day long is at every time on most days.
        if (
            3 * (end - first) >= len(times)
            and len(days := {d for _, d in wrapped[first:end]}) >= _FEWEST_DAYS
        ):
            yield Routine(action, frozenset(days), median_low(minutes[first:end]))
