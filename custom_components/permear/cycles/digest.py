"""One day in a few lists, from shared data only, and the plain briefing made of them."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from homeassistant.util import dt as dt_util

from ..actions.approvals import Approvals
from ..journal.entries import Event, Learned
from ..monitoring.findings import Problem
from ..monitoring.health import verdict
from ..monitoring.incidents import Outcome
from ..profile.files import ProfileFile
from ..storage.keys import texts
from ..tasks.manager import Tasks
from ..tasks.model import Status
from ..util.text import one_line, shorten
from ..util.translations import Words
from .parts import Parts

_MOST_LINES = 3
_MOST_TASKS = 20
_NOT_DONE = (Status.FAILED, Status.MISSED, Status.EXPIRED)


@dataclass(frozen=True, slots=True, kw_only=True)
class Digest:
    """What a briefing tells."""

    events: list[str]
    busiest: list[str]
    notes: list[str]
    outcomes: list[str]
    """The journal's lines about tasks, which are in the home's language."""
    done: list[str]
    not_done: list[str]
    alerts: list[str]
    ongoing: list[str]
    learned: list[str]
    pending: list[str]
    later_tasks: int
    """How many more are pending."""
    approvals: int
    health: list[str]
    is_healthy: bool
    updates: list[str]

    def sections(self, words: Words) -> dict[str, list[str]]:
        """Return the lists for a prompt."""
        return {
            "Most active today": self.busiest,
            "Events, latest first": self.events[::-1],
            "Notes and finished tasks": [*self.notes, *self.outcomes],
            "Alerts today": self.alerts,
            "Still unresolved": self.ongoing,
            "Learned today": self.learned,
            "Pending": self.pending,
            "More tasks, due later": [str(self.later_tasks)]
            if self.later_tasks
            else [],
            "Requests waiting for approval": [str(self.approvals)]
            if self.approvals
            else [],
            "Health": [words("briefing_healthy")] if self.is_healthy else self.health,
            "Updates": self.updates,
        }

    def as_text(self, words: Words) -> str:
        """Return the briefing that needs no model."""

        def listed(key: str, items: list[str], unlisted: int = 0) -> str:
            shown = "; ".join(
                shorten(one_line(item), 160).rstrip(".") for item in items[:_MOST_LINES]
            )
            if (more := len(items) + unlisted - _MOST_LINES) > 0:
                shown = words("and_more", names=shown, count=more)
            return words(key, items=shown) if items else ""

        is_quiet = not (self.events or self.alerts or self.notes or self.outcomes)
        lines = (
            words("briefing_quiet" if is_quiet else "briefing_greeting"),
            listed("briefing_busiest", self.busiest[:_MOST_LINES]),
            listed("briefing_notes", self.notes[::-1]),
            listed("briefing_done", self.done),
            listed("briefing_not_done", self.not_done),
            listed("briefing_alerts", self.alerts[::-1]),
            listed("briefing_ongoing", self.ongoing),
            listed("briefing_learned", self.learned),
            listed("briefing_pending", self.pending, self.later_tasks),
            words("briefing_approvals", count=self.approvals) if self.approvals else "",
            listed("briefing_health", self.health),
            words("briefing_healthy") if self.is_healthy else "",
            listed("briefing_updates", self.updates),
        )
        return "\n".join(filter(None, lines))


@dataclass(frozen=True, slots=True)
class Digests:
    """The maker of a day's digest."""

    parts: Parts
    tasks: Tasks
    approvals: Approvals

    def of(self, when: date, words: Words) -> Digest:
        """Sum a day up."""
        parts, tasks, approvals = self.parts, self.tasks, self.approvals
        alerts = parts.caretaker.alerts
        entries = parts.entities.shown(parts.journal.entries(Event, when))
        changes = [entry for entry in entries if entry.is_change]
        busiest = Counter(e.entity_id or e.detail for e in changes)
        due = tasks.shared()
        report, mutes = parts.caretaker.health.report(words), parts.caretaker.mutes
        # The briefing goes to everyone, so it leaves out what anyone has muted.
        muted = {
            a.name for a in alerts.records.all() if any(mutes.covering(a.as_finding()))
        }
        for_all = [
            alert
            for alert in alerts.records.all()
            if not (alert.problem.is_for_admins or alert.name in muted)
        ]
        told = [a for a in for_all if a.message and _is_on(a.time, when)]
        known = muted | {a.name for a in told if a.problem is Problem.BATTERY}
        batteries = [b for b in report["batteries"] if b["name"] not in known]

        return Digest(
            events=[f"{entry.time:%H:%M} {entry.detail}" for entry in changes[-200:]],
            busiest=[
                f"{parts.entities.name(what)} ({count}×)"
                for what, count in busiest.most_common(10)
                if count > 1
            ],
            notes=[entry.detail for entry in entries if entry.type == "note"],
            outcomes=[entry.detail for entry in entries if entry.type == "task"],
            done=self._actions(when, words, Status.DONE),
            not_done=self._actions(when, words, *_NOT_DONE),
            alerts=[words.pick(alert.text) for alert in told],
            ongoing=[
                words(f"problem_{alert.problem}", name=alert.name)
                for alert in for_all
                if not alert.ended
                and alert.outcome is not Outcome.MUTED
                and alert.problem in (Problem.OPEN, Problem.DANGER)
            ],
            learned=[fact.text for fact in parts.journal.entries(Learned, when)],
            pending=[
                *texts(parts.folder.profile[ProfileFile.INSIGHTS].get("pending_items")),
                *(tasks.describe(task, words.language) for task in due[:_MOST_TASKS]),
            ],
            later_tasks=len(due[_MOST_TASKS:]),
            approvals=len(approvals.waiting),
            health=_problems({"batteries": batteries}, words),
            is_healthy=verdict(report) == "ok",
            updates=[f"{u['name']} {u['latest']}" for u in report["updates"]],
        )

    def system_note(self, words: Words) -> str:
        """Say what is wrong with Home Assistant itself."""
        report = self.parts.caretaker.health.report(words)
        del report["batteries"], report["updates"]
        problems = "; ".join(_problems(report, words))
        return problems and words("briefing_health", items=problems)

    def _actions(self, day: date, words: Words, *ends: Status) -> list[str]:
        """Return the household's actions that ended so. Reminders have been heard already."""
        tasks = self.tasks
        return [
            tasks.describe(task.with_steps(task.act), words.language)
            for task in reversed(tasks.records.all())
            if task.act
            and task.end
            and task.end.status in ends
            and _is_on(task.end.time, day)
            and tasks.access.is_shared(task)
        ]


def _is_on(time: datetime, day: date) -> bool:
    return dt_util.as_local(time).date() == day


def _problems(report: dict[str, Any], words: Words) -> list[str]:
    return [
        words(
            f"health_{kind}",
            names=words.names([str(i.get("name") or i["source"]) for i in items]),
        )
        for kind, items in report.items()
        if items
    ]
