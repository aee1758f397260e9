"""Each Sunday: small changes to what PERMEAR knows, each with its evidence and its undo."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from homeassistant.util import dt as dt_util

from ..automations.manager import Automations
from ..errors import RefusedError
from ..learning import amendments
from ..learning.amendments import Amendment, Change
from ..learning.evidence import Evidence, gather
from ..learning.forgotten import ForgottenFacts
from ..learning.proposed import MOST_CHANGES, accept
from ..learning.routines import Routine, find_routines
from ..outbox.message import HOUSEHOLD, Kind, Urgency
from ..profile.files import ProfileFile
from ..storage.history import KEPT_FOR
from ..storage.keys import texts
from ..storage.records import Records
from ..util.times import local_time
from ..util.translations import Words
from . import prompts
from .cycle import Result, Run
from .parts import Parts

_FILES = (ProfileFile.SOUL, ProfileFile.USERS, ProfileFile.INSIGHTS)
_MOST_LINES = 12
_LAST_WEEK = timedelta(days=5), timedelta(days=13)


@dataclass(frozen=True, slots=True)
class Compiled:
    """What one compile changed, and each file's version from before it."""

    id: str
    time: datetime
    changes: list[Change]
    versions: dict[str, int]


@dataclass(frozen=True, slots=True)
class Week:
    """The routines that one compile found. They are suggested if the next finds them too."""

    id: str
    time: datetime
    routines: list[Routine]


class Compile:
    """The weekly cycle. The model proposes changes, and code checks and applies them."""

    def __init__(self, parts: Parts, automations: Automations) -> None:
        self.records = Records(parts.hass, "compiles", Compiled)
        self.weeks = Records(parts.hass, "routines", Week)
        self._parts = parts
        self._automations = automations

    async def async_run(self, run: Run) -> Result:
        """Review the week. A bad answer changes nothing, until the last try goes without."""
        parts = self._parts
        await parts.async_catch_up()
        evidence = await gather(
            parts.hass, parts.journal, parts.entities, parts.household
        )
        proposed: list[Amendment] = []
        answer = None
        if parts.gateway.models and evidence.lines:
            answer = await parts.gateway.async_ask(
                "compile", self._prompt(evidence), prompts.COMPILE_FORM
            )
            if answer is None and not run.is_last_try:
                return {"retry": True, "changes": [], "model_used": False}
            proposed = await parts.hass.async_add_executor_job(
                self._accept, answer[1] if answer else [], evidence
            )
        routines = await self._async_routines(evidence)
        found = (
            r.as_amendment(parts.translations(), parts.entities.name) for r in routines
        )
        proposed += (a for a in found if not self._automations.is_settled(a.automation))
        compiled = await self._async_apply(proposed, evidence)
        await self._async_report(compiled, run)
        for suggestion in (amendment for amendment in proposed if amendment.automation):
            about = {line.entity_id for line in suggestion.lines if line.entity_id}
            await self._automations.async_suggest(suggestion.automation, about)
        return {
            "changes": [
                {"file": c.file, "kind": c.kind, "text": c.text}
                for c in compiled.changes
            ],
            "versions": compiled.versions,
            "model_used": answer is not None,
        }

    async def async_undo(self, file: ProfileFile, version: int | None) -> bool:
        """Take back what one compile did to a file, by default the last that wrote it.

        Later edits stay. Return False if no compile replaced that version.
        """
        compiles = sorted(self.records.all(), key=lambda compiled: compiled.time)
        found = [
            c
            for c in compiles
            if file in c.versions and version in (None, c.versions[file])
        ]
        if not found:
            return False
        compiled, folder = found[-1], self._parts.folder
        before = await self._parts.hass.async_add_executor_job(
            folder.profile.earlier, file, compiled.versions[file]
        )
        own = [change for change in compiled.changes if change.file == file]
        await folder.async_update(
            file, partial(amendments.undo, before=before, changes=own), keep=True
        )
        if file is ProfileFile.INSIGHTS:
            later = [c.time for c in compiles if c.time > compiled.time]
            await self._automations.async_withdraw_suggestions(
                p.id
                for p in self._automations.proposals.all()
                if compiled.time <= p.time and all(p.time < time for time in later)
            )
        await self.records.async_note(
            replace(
                compiled,
                changes=[change for change in compiled.changes if change not in own],
                versions={f: v for f, v in compiled.versions.items() if f != file},
            )
        )
        return True

    async def _async_routines(self, evidence: Evidence) -> list[Routine]:
        """Return the routines that have held for a second week."""
        found, now = (
            await self._parts.hass.async_add_executor_job(
                find_routines, evidence.events
            ),
            dt_util.utcnow(),
        )
        await self.weeks.async_prune(
            [w for w in self.weeks.all() if now - w.time > _LAST_WEEK[1]]
        )
        earlier = [
            r
            for week in self.weeks.all()
            if now - week.time >= _LAST_WEEK[0]
            for r in week.routines
        ]
        await self.weeks.async_note(
            Week(f"{now:%Y%m%d}", now, [replace(r, after_text="") for r in found])
        )
        return [*filter(None, (routine.with_earlier(earlier) for routine in found))]

    def _accept(
        self, items: list[dict[str, str]], evidence: Evidence
    ) -> list[Amendment]:
        return accept(items, evidence, ForgottenFacts(self._parts.folder.store, None))

    async def _async_apply(
        self, proposed: list[Amendment], evidence: Evidence
    ) -> Compiled:
        now, folder = dt_util.utcnow(), self._parts.folder
        compiled = Compiled(f"{now:%Y%m%d%H%M%S}_{len(self.records)}", now, [], {})

        def change(
            file: ProfileFile, changes: list[Change], value: dict[str, Any]
        ) -> None:
            changes += amendments.apply(file, value, proposed, evidence)
            if file is ProfileFile.INSIGHTS:
                value["last_compilation"] = local_time(now)

        try:
            for file in _FILES:
                changes: list[Change] = []
                try:
                    version = await folder.async_update(
                        file, partial(change, file, changes), keep=True
                    )
                except RefusedError:
                    continue  # It cannot be read, and a repair says so.
                compiled.changes.extend(changes)
                if version:
                    compiled.versions[file] = version
        finally:
            await self.records.async_note(compiled)
        await self.records.async_prune(
            [old for old in self.records.all() if now - old.time > KEPT_FOR]
        )
        return compiled

    async def _async_report(self, compiled: Compiled, run: Run) -> None:
        idle = [
            s.name
            for s in self._automations.own()
            if not s.attributes.get("last_triggered")
        ]

        def say(words: Words) -> str:
            lines = [
                f"• {change.describe(words)}"
                for change in compiled.changes[:_MOST_LINES]
            ]
            if (more := len(compiled.changes) - _MOST_LINES) > 0:
                lines.append(words("compile_more", count=more))
            if idle:
                lines.append(words("compile_idle", names=words.names(idle)))
            return "\n".join([words("compile_heading"), *lines])

        if compiled.changes or idle:
            await self._parts.outbox.async_send(
                Kind.COMPILE,
                say,
                HOUSEHOLD,
                Urgency.ORDINARY,
                once=run.slot and f"compile_{run.slot}",
            )

    def _prompt(self, evidence: Evidence) -> str:
        profile = self._parts.folder.profile
        insights, users = profile[ProfileFile.INSIGHTS], profile[ProfileFile.USERS]
        shared = self._parts.household.shared_profiles(users)
        return prompts.compose(
            self._parts.fill(prompts.COMPILE, most=MOST_CHANGES),
            {
                "Guidelines": prompts.rules_in(profile[ProfileFile.GUIDELINES]),
                "Your character": prompts.fields_of(profile[ProfileFile.SOUL]),
                "People": (
                    f"{evidence.names.get(key, key)}, {line}"
                    for key in users
                    if key in evidence.names or key in shared
                    for line in prompts.fields_of(users[key])
                ),
                "Known patterns": texts(insights.get("detected_patterns")),
                "Known pending items": texts(insights.get("pending_items")),
                "Known suggestions": texts(insights.get("automation_suggestions")),
                "Journal of events": (
                    f"{i} {line.shown}"
                    for i, line in evidence.lines.items()
                    if not line.said
                ),
                "Journal of what people said": (
                    f"{i} {line.shown}"
                    for i, line in evidence.lines.items()
                    if line.said
                ),
            },
        )
