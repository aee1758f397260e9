"""Proposals and removals, from the request to the admin's decision."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, HomeAssistant, State
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ..actions.approvals import Approval, Approvals, Decision
from ..actions.describe import Describer
from ..const import CONF_MAX_AUTOMATIONS, DEFAULTS, NAME
from ..errors import PermearError, RefusedError
from ..outbox.message import Audience, Kind, Urgency
from ..outbox.outbox import Outbox
from ..people.callers import VIA_ACTION, Caller, Owner
from ..people.household import Household
from ..storage.numbers import Numbers
from ..storage.records import Records
from ..util import yaml_input
from ..util.repairs import Issues
from ..util.text import as_markdown, name_key, shorten
from ..util.translations import Translations, Words
from .installer import Installer
from .predecessor import is_from_version_9
from .proposal import ID_PREFIX, Proposal, controllers_of, gist_of
from .replay import Replay, async_replay
from .review import Reviewed, Reviewer

ADD, REMOVE = "automation", "automation_removal"
_DECIDE_WITHIN = timedelta(days=7)
_SUGGESTIONS_A_WEEK = 3
_SUGGEST_AGAIN_AFTER = timedelta(days=30)
_MOST_KEPT = 500


class Automations:
    """PERMEAR's automations, and the proposals for them.

    They are known by their ids, so an edit in the editor changes nothing.
    """

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        reviewer: Reviewer,
        household: Household,
        describer: Describer,
        approvals: Approvals,
        numbers: Numbers,
        outbox: Outbox,
        translations: Translations,
    ) -> None:
        self.proposals = Records(hass, "proposals", Proposal)
        self._hass = hass
        self._limit = int((DEFAULTS | entry.options)[CONF_MAX_AUTOMATIONS])
        self._reviewer = reviewer
        self._household = household
        self._describer = describer
        self._approvals = approvals
        self._numbers = numbers
        self._outbox = outbox
        self._translations = translations
        self._installer = Installer(hass)
        self._lock = asyncio.Lock()
        self._failed = Issues(hass, "automation_failed")
        kinds = dict.fromkeys((ADD, REMOVE), self._async_decided)
        entry.async_on_unload(approvals.register_kinds(kinds))

    async def async_load(self) -> None:
        """Read the stored proposals."""
        await self.proposals.async_load()

    async def async_start(self) -> None:
        """Own up to a decision that a crash interrupted."""
        async with self._lock:
            for proposal in self.proposals.all():
                if not proposal.outcome and proposal.id not in self._approvals.waiting:
                    exists = self._installer.entity_id(proposal.automation_id)
                    await self._async_close(
                        proposal.id,
                        proposal.asker,
                        proposal.alias,
                        "added" if exists else "failed",
                        None if exists else PermearError("interrupted"),
                    )

    def own(self) -> list[State]:
        """Return the automations that PERMEAR made."""
        states = self._hass.states.async_all("automation")
        registry = er.async_get(self._hass)
        for proposal in self.proposals.all():
            entry = registry.async_get(
                self._installer.entity_id(proposal.automation_id) or ""
            )
            if entry and entry.disabled:
                attributes = {
                    "id": entry.unique_id,
                    "friendly_name": entry.name or entry.original_name,
                }
                states.append(State(entry.entity_id, "disabled", attributes))
        return [
            s
            for s in states
            if str(s.attributes.get("id")).startswith(ID_PREFIX) or is_from_version_9(s)
        ]

    def waiting(self) -> list[Approval]:
        """Return the proposals and removals that wait for an admin."""
        return [
            approval
            for approval in self._approvals.waiting.all()
            if approval.kind in (ADD, REMOVE)
        ]

    async def async_propose(
        self, caller: Caller, source: Any
    ) -> tuple[Approval, Replay, Reviewed]:
        """Check and replay an automation, and ask the admins."""
        reviewed = await self._reviewer.async_review(caller, source)
        replay = await async_replay(self._hass, reviewed.config)
        return (
            await self._async_ask(
                caller.as_owner(), reviewed, replay, is_suggestion=False
            ),
            replay,
            reviewed,
        )

    async def async_suggest(self, source: Any, about: set[str]) -> None:
        """Propose what a compile found, if it is harmless, new and only about some entities."""
        with suppress(PermearError):
            reviewed = await self._reviewer.async_review(
                Caller(context=Context(), via=VIA_ACTION), source
            )
            week = [
                p
                for p in self.proposals.all()
                if p.is_suggestion
                and dt_util.utcnow() - p.time < _DECIDE_WITHIN - timedelta(hours=12)
            ]
            is_plain = not (reviewed.opens or reviewed.unchecked) and all(
                call.entity_ids for call in reviewed.calls
            )
            if (
                is_plain
                and about.issuperset(reviewed.controlled)
                and len(week) < _SUGGESTIONS_A_WEEK
                and not self.is_settled(reviewed.config)
            ):
                replay = await async_replay(self._hass, reviewed.config)
                await self._async_ask(
                    Owner(name=NAME), reviewed, replay, is_suggestion=True
                )

    async def async_withdraw_suggestions(self, ids: Iterable[str]) -> None:
        """Take back those of some suggestions that still wait."""
        async with self._lock:
            for proposal in [self.proposals[i] for i in ids]:
                if proposal.is_suggestion and not proposal.outcome:
                    await self._approvals.async_withdraw(proposal.id)
                    await self.proposals.async_note(proposal.closed("withdrawn"))

    def is_settled(self, config: dict[str, Any]) -> bool:
        """Tell whether the household has been asked about such an automation already."""
        gist, now = gist_of(config), dt_util.utcnow()
        return any(
            p.gist == gist
            and (
                p.outcome not in ("expired", "failed")
                or now - p.time < _SUGGEST_AGAIN_AFTER
            )
            for p in self.proposals.all()
        )

    async def async_remove(self, caller: Caller, said: str) -> tuple[Approval, bool]:
        """Ask the admins to remove one, or withdraw a proposal. Tell whether it now waits."""
        async with self._lock:
            if withdrawn := await self._async_withdraw(caller, name_key(said)):
                return withdrawn, False
            state = self._find_own(said)
            payload = {
                "id": state.attributes["id"],
                "alias": state.name,
            }
            if same := next((a for a in self.waiting() if a.payload == payload), None):
                return same, True
            approval = Approval(
                id=await self._numbers.async_next(),
                kind=REMOVE,
                asker=caller.as_owner(),
                expires=dt_util.utcnow() + _DECIDE_WITHIN,
                summary=self._translations.in_each_language(
                    lambda words: words("remove_automation", alias=payload["alias"])
                ),
                exact=yaml_input.dump({"remove": payload}),
                payload=payload,
            )
            await self._approvals.async_request(approval)
            return approval, True

    def summary(self, reviewed: Reviewed, words: Words) -> str:
        """Say what an automation does, and what to think of before approving it."""
        others = {
            other
            for i in reviewed.controlled
            for other in controllers_of(self._hass, i)
        }
        warnings = (
            words(key, names=self._describer.names(entity_ids, words))
            for key, entity_ids in (
                ("warning_opens", reviewed.opens),
                ("warning_unchecked", reviewed.unchecked),
                ("warning_shared", sorted(others)),
            )
            if entity_ids
        )
        return "\n".join(
            [self._describer.automation(reviewed.config, words), *warnings]
        )

    async def _async_withdraw(self, caller: Caller, key: str) -> Approval | None:
        for approval in self.waiting():
            is_callers = caller.is_admin or approval.asker.user_id in (
                None,
                caller.user_id,
            )
            alias = (
                name_key(approval.payload["alias"]) if approval.kind == ADD else None
            )
            if key in (approval.id, alias) and is_callers:
                await self._approvals.async_withdraw(approval.id, by=caller)
                if proposal := self.proposals.get(approval.id):
                    await self.proposals.async_note(proposal.closed("withdrawn"))
                return approval
        return None

    def _find_own(self, said: str) -> State:
        """Find one by its id, its entity, its alias or the number of its proposal."""
        own = self.own()
        wanted = self.proposals[said].automation_id if said in self.proposals else said
        found = [
            s
            for s in own
            if wanted in (s.attributes["id"], s.entity_id)
            or name_key(said) == name_key(s.name)
        ]
        if len(found) != 1:
            known = ", ".join(f"{s.name} ({s.attributes['id']})" for s in found or own)
            raise RefusedError(
                "automation_unknown",
                id=shorten(said, 100),
                known=shorten(known, 1000) or "-",
            )
        return found[0]

    async def _async_ask(
        self, asker: Owner, reviewed: Reviewed, replay: Replay, *, is_suggestion: bool
    ) -> Approval:
        config, now = reviewed.config, dt_util.utcnow()
        async with self._lock:
            waiting = [approval for approval in self.waiting() if approval.kind == ADD]
            if same := next(
                (
                    a
                    for a in waiting
                    if a.payload | {"id": None} == config | {"id": None}
                ),
                None,
            ):
                return same
            self._check_room(
                config["alias"], [approval.payload["alias"] for approval in waiting]
            )
            self._approvals.check_room(asker)
            proposal = Proposal(
                id=await self._numbers.async_next(),
                alias=config["alias"],
                asker=asker,
                time=now,
                gist=gist_of(config),
                is_suggestion=is_suggestion,
                replayed=replay.week,
            )
            payload = {"id": proposal.automation_id} | config
            approval = Approval(
                id=proposal.id,
                kind=ADD,
                asker=asker,
                expires=now + _DECIDE_WITHIN,
                summary=self._translations.in_each_language(
                    lambda words: words(
                        "add_automation",
                        summary=self.summary(reviewed, words),
                        replay=replay.describe(words),
                    )
                ),
                headline=self._translations()(
                    "add_automation", summary=f"“{proposal.alias}”", replay=""
                ).strip()
                if asker.is_private
                else None,
                exact=yaml_input.dump(payload),
                payload=payload,
            )
            await self.proposals.async_put(proposal)
            await self._approvals.async_request(approval)
            await self.proposals.async_prune(
                [p for p in self.proposals.all()[:-_MOST_KEPT] if p.outcome]
            )
            return approval

    def _check_room(self, alias: str, waiting: list[str]) -> None:
        if len(self.own()) + len(waiting) >= self._limit:
            raise RefusedError("too_many_automations", limit=self._limit)
        taken = (
            state.name
            for state in self._hass.states.async_all("automation")
            if not state.attributes.get("restored")
        )
        if name_key(alias) in map(name_key, (*taken, *waiting)):
            raise RefusedError("alias_taken", alias=alias)

    async def _async_decided(
        self, approval: Approval, decision: Decision
    ) -> str | None:
        payload, outcome, error = approval.payload, decision.value, None
        async with self._lock:
            try:
                if decision is Decision.APPROVED and approval.kind == REMOVE:
                    await self._installer.async_remove(payload["id"])
                    outcome = "removed"
                elif decision is Decision.APPROVED:
                    await self._reviewer.async_review(
                        await self._household.async_caller_again(approval.asker),
                        payload,
                        is_stored=True,
                    )
                    self._check_room(payload["alias"], [])
                    await self._installer.async_install(payload)
                    outcome = "added"
            except PermearError as err:
                outcome, error = "failed", err
            reason = self._translations().error(error) if error else ""
            if decision is Decision.APPROVED:
                self._failed.async_set(
                    {
                        "alias": as_markdown(payload["alias"]),
                        "reason": as_markdown(reason),
                    }
                    if reason
                    else None
                )
            await self._async_close(
                approval.id, approval.asker, payload["alias"], outcome, error
            )
        return reason or None

    async def _async_close(
        self,
        request_id: str,
        asker: Owner,
        alias: str,
        outcome: str,
        error: PermearError | None,
    ) -> None:
        if proposal := self.proposals.get(request_id):
            await self.proposals.async_note(proposal.closed(outcome))
        if not (proposal and proposal.is_suggestion) or outcome in ("added", "failed"):
            await self._outbox.async_send(
                Kind.TASK,
                lambda words: words(
                    f"automation_{outcome}",
                    alias=alias,
                    reason=words.error(error) if error else "",
                ),
                Audience.of(asker),
                Urgency.ORDINARY,
            )
