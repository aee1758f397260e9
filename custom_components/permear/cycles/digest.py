"""What a briefing has to say, from shared data only: first what needs doing, then the day."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from typing import Any
from zlib import crc32

from homeassistant.core import State
from homeassistant.util import dt as dt_util

from ..actions.approvals import Approvals
from ..house.outlook import Outlook, async_outlook
from ..house.roles import Role
from ..journal.entries import Event, Learned
from ..monitoring.findings import Finding, Problem, is_lock, is_open
from ..monitoring.incidents import Outcome
from ..profile.files import ProfileFile
from ..storage.keys import texts
from ..tasks.manager import Tasks
from ..tasks.model import Status
from ..util.slices import async_listed
from ..util.text import one_line, shorten
from ..util.translations import Words
from .parts import Parts

_MOST_SHOWN = 5
_QUESTION = "unsure"
_NOT_DONE = (Status.FAILED, Status.MISSED, Status.EXPIRED)
_LASTING = (Problem.DANGER, Problem.THAW, Problem.COLD, Problem.FROST, Problem.DAMP)


class Weight(Enum):
    """Whether a line is worth a message."""

    ALWAYS = auto()
    ONCE = auto()
    """Only if the last briefing did not have it."""
    NEVER = auto()
    """It goes along when something else is."""


@dataclass(frozen=True, slots=True)
class Line:
    """One item, under the message `briefing_<topic>`."""

    topic: str
    text: str
    weight: Weight = Weight.ALWAYS
    about: str = ""
    """What tells it from others, if its text changes from day to day."""

    @property
    def mark(self) -> int:
        """Return what is stored to know it again, which keeps none of its words."""
        return crc32(f"{self.topic} {self.about or self.text}".encode())


@dataclass(frozen=True, slots=True)
class Digest:
    """A briefing's lines, in one language."""

    lines: list[Line]
    words: Words

    def is_worth_sending(self, known: Collection[int]) -> bool:
        """Tell whether it has anything to say."""
        return any(
            line.weight is Weight.ALWAYS
            or (line.weight is Weight.ONCE and line.mark not in known)
            for line in self.lines
        )

    def facts(self) -> list[str]:
        """Return a sentence for each topic that a model may put in its own words."""
        return [text for topic, text in self._sentences().items() if topic != _QUESTION]

    def questions(self) -> list[str]:
        """Return what is asked of the household, which goes out word for word."""
        return [text for topic, text in self._sentences().items() if topic == _QUESTION]

    def as_text(self) -> str:
        """Return the briefing that needs no model."""
        return "\n".join(self._sentences().values()) or self.words("briefing_quiet")

    def _sentences(self) -> dict[str, str]:
        topics: dict[str, list[str]] = {}
        for line in self.lines:
            topics.setdefault(line.topic, []).append(line.text)
        return {
            topic: self.words(f"briefing_{topic}", items=self._listed(items))
            for topic, items in topics.items()
        }

    def _listed(self, items: list[str]) -> str:
        shown = "; ".join(
            shorten(one_line(item), 160).rstrip(".") for item in items[:_MOST_SHOWN]
        )
        more = len(items) - _MOST_SHOWN
        return self.words("and_more", names=shown, count=more) if more > 0 else shown


@dataclass(frozen=True, slots=True, kw_only=True)
class Occasion:
    """The day that a briefing is for, and what lies ahead of it."""

    day: date
    is_morning: bool
    outlook: Outlook
    unsure: list[State]
    """The entities to ask about."""


@dataclass(frozen=True, slots=True)
class Digests:
    """The maker of digests."""

    parts: Parts
    tasks: Tasks
    approvals: Approvals

    async def async_occasion(
        self, day: date, *, is_morning: bool, asked: Collection[str] | None = None
    ) -> Occasion:
        """Look ahead. With `asked`, also find a few more entities whose role is unsure."""
        parts = self.parts
        outlook = await async_outlook(
            parts.hass, parts.entities, _ahead(day, is_morning=is_morning)
        )
        cast = await parts.caretaker.async_cast() if asked is not None else []
        unsure = [
            s
            for s, role in cast
            if role is Role.UNSURE and s.entity_id not in (asked or ())
        ]
        return Occasion(
            day=day, is_morning=is_morning, outlook=outlook, unsure=unsure[:_MOST_SHOWN]
        )

    async def async_of(self, occasion: Occasion, words: Words) -> Digest:
        """Sum up what needs doing, and in the evening the day."""
        lines = await async_listed(self._now(occasion, words))
        lines += await async_listed(self._ahead(occasion, words))
        if not occasion.is_morning:
            lines += await async_listed(self._the_day(occasion.day, words))
        lines += self._upkeep()
        lines += (Line(_QUESTION, state.name) for state in occasion.unsure)
        return Digest(lines, words)

    def system_note(self, words: Words) -> str:
        """Say what is wrong with Home Assistant itself."""
        report = self.parts.caretaker.health.report(words)
        del report["batteries"], report["updates"]
        problems = "; ".join(_problems(report, words))
        return problems and words("briefing_health", items=problems)

    def _now(self, occasion: Occasion, words: Words) -> Iterator[Line]:
        caretaker, windows = self.parts.caretaker, []
        for monitor in caretaker.monitors.watched():
            state = self.parts.hass.states.get(monitor.entity_id)
            if not (state and is_open(state)) or self._is_muted(
                Problem.OPEN, state.entity_id, state.name
            ):
                continue
            if (role := caretaker.roles.of(state)) in (Role.OUTER_DOOR, Role.WINDOW):
                topic = "unlocked" if is_lock(state) else "open"
                weight = Weight.ONCE if role is Role.WINDOW else Weight.ALWAYS
                about = f"{state.entity_id} {state.last_changed}"
                yield Line(topic, state.name, weight, about)
                windows += [state.name] if role is Role.WINDOW else []
        if occasion.outlook.is_rain_coming:
            yield from (Line("rain", name) for name in windows)
        for alert in caretaker.alerts.records.all():
            is_on = (
                alert.problem in _LASTING
                and not alert.ended
                and alert.outcome is not Outcome.MUTED
            )
            if is_on and not any(caretaker.mutes.covering(alert.as_finding())):
                yield Line(
                    "ongoing",
                    words(f"problem_{alert.problem}", name=alert.name),
                    Weight.NEVER,
                )

    def _ahead(self, occasion: Occasion, words: Words) -> Iterator[Line]:
        outlook, day = (
            occasion.outlook,
            _ahead(occasion.day, is_morning=occasion.is_morning),
        )
        for event in outlook.appointments:
            text = (
                f"{event.start:%H:%M} {event.summary}" if event.start else event.summary
            )
            yield Line("today" if occasion.is_morning else "tomorrow", text)
        now, end = dt_util.utcnow(), dt_util.start_of_local_day(day + timedelta(days=1))
        for task in self.tasks.shared():
            if task.run and task.run.next_nag and task.tell:
                yield Line("due", task.tell.message)
            elif task.act and not task.due:
                yield Line(
                    "due", self.tasks.describe(task, words.language), Weight.NEVER
                )
            elif task.due and now < task.due < end:
                is_news = task.tell and not task.repeats
                text = (
                    f"{self.tasks.title(task, words.language)} ({words.when(task.due)})"
                )
                yield Line("due", text, Weight.ALWAYS if is_news else Weight.NEVER)
        yield from (Line("due", text, Weight.ONCE) for text in outlook.to_dos)
        if outlook.frost:
            yield Line("frost", outlook.frost, Weight.ONCE, "frost")
        insights = self.parts.folder.profile[ProfileFile.INSIGHTS]
        yield from (
            Line("pending", text, Weight.ONCE)
            for text in texts(insights.get("pending_items"))
        )

    def _the_day(self, day: date, words: Words) -> Iterator[Line]:
        parts = self.parts
        yield from (
            Line("not_done", text) for text in self._actions(day, words, *_NOT_DONE)
        )
        yield from (
            Line("learned", fact.text) for fact in parts.journal.entries(Learned, day)
        )
        events = parts.entities.shown(parts.journal.entries(Event, day))
        yield from (
            Line("notes", event.detail)
            for event in reversed(events)
            if event.type == "note"
        )
        yield from (
            Line("done", text, Weight.NEVER)
            for text in self._actions(day, words, Status.DONE)
        )

    def _upkeep(self) -> Iterator[Line]:
        survey = self.parts.caretaker.health.survey
        if waiting := len(self.approvals.waiting):
            yield Line("approvals", str(waiting), Weight.NEVER)
        for battery in survey.batteries:
            if battery.is_low and not self._is_muted(
                Problem.BATTERY, battery.entity_id, battery.name
            ):
                is_told = self.parts.caretaker.alerts.is_told(
                    Problem.BATTERY, battery.entity_id
                )
                yield Line(
                    "batteries", battery.name, Weight.NEVER if is_told else Weight.ONCE
                )
        yield from (
            Line("updates", f"{u['name']} {u['latest']}", Weight.ONCE)
            for u in survey.updates
        )

    def _is_muted(self, problem: Problem, entity_id: str, name: str) -> bool:
        """Tell whether anyone has muted something, since a briefing goes to everyone."""
        finding = Finding(problem, (entity_id,), name, lambda _: name)
        return any(self.parts.caretaker.mutes.covering(finding))

    def _actions(self, day: date, words: Words, *ends: Status) -> list[str]:
        """Return the household's actions that ended so. Reminders have been heard already."""
        tasks = self.tasks
        return [
            tasks.describe(task.with_steps(task.act), words.language)
            for task in reversed(tasks.records.all())
            if task.act
            and task.end
            and task.end.status in ends
            and dt_util.as_local(task.end.time).date() == day
            and tasks.access.is_shared(task)
        ]


def _ahead(day: date, *, is_morning: bool) -> date:
    return day if is_morning else day + timedelta(days=1)


def _problems(report: dict[str, Any], words: Words) -> list[str]:
    return [
        words(
            f"health_{kind}",
            names=words.names([str(i.get("name") or i["source"]) for i in items]),
        )
        for kind, items in report.items()
        if items
    ]
