"""Requests that wait for an admin. Each is decided once, or expires."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import partial
import secrets
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..errors import PermearError, RefusedError, StorageError
from ..outbox.message import ADMINS, Audience, Button, Kind, Press, Urgency
from ..outbox.outbox import Outbox
from ..people.callers import Caller, Owner
from ..storage.records import Records
from ..util.callbacks import Handlers
from ..util.repairs import Issues
from ..util.text import as_block, as_markdown, shorten
from ..util.timers import Timers
from ..util.translations import Translations, Words
from .owners import owner_to_tell, party_of, who

_MOST_WAITING = 10
_MOST_WAITING_FOR_ADMIN = 50
_MOST_REPAIRS = 500
_RETRY_AFTER = timedelta(minutes=1)


class Decision(StrEnum):
    """The outcome of a request."""

    APPROVED = "approved"
    DECLINED = "declined"
    EXPIRED = "expired"


@dataclass(frozen=True, slots=True, kw_only=True)
class Approval:
    """A request to an admin. Code builds `summary` and `exact` from what will run."""

    id: str
    kind: str
    asker: Owner
    expires: datetime
    summary: dict[str, str]
    """In each language."""
    exact: str
    headline: str | None = None
    """What the event says instead, if the summary may hold private words."""
    payload: dict[str, Any] = field(default_factory=dict)
    token: str = field(default_factory=lambda: secrets.token_hex(6))
    """Goes into buttons, so that an old one cannot decide a new request with its id."""


type Outcome = Callable[[Approval, Decision], Awaitable[str | None]]
"""Acts on a decision. If what was approved then fails, it says why."""


class Approvals:
    """The requests that wait for an admin. Each decision goes to the request's owner."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        outbox: Outbox,
        translations: Translations,
    ) -> None:
        self.waiting = Records(hass, "approvals", Approval)
        self._deciders: Handlers[Outcome] = Handlers()
        self._outbox = outbox
        self._translations = translations
        self._timers = Timers(hass, entry)
        self._lock = asyncio.Lock()
        # These only link to the panel: a model with core's admin API can drive a fix flow.
        self._issues = Issues(hass, "approval", most=_MOST_REPAIRS)
        buttons = {
            "approve": partial(self._async_pressed, approve=True),
            "decline": partial(self._async_pressed, approve=False),
        }
        entry.async_on_unload(outbox.register_buttons(buttons))

    def register_kinds(self, outcomes: Mapping[str, Outcome]) -> CALLBACK_TYPE:
        """Say who acts on the decisions about some kinds of request."""
        return self._deciders.register(outcomes)

    async def async_load(self) -> None:
        """Read the stored requests."""
        await self.waiting.async_load()

    @callback
    def async_start(self) -> None:
        """Show the stored requests again."""
        for approval in self.waiting.all():
            self._arm(approval)
        self._show()

    def check_room(self, asker: Owner) -> None:
        """Refuse a request that would bury the admins. Each party has room of its own."""
        limit = _MOST_WAITING_FOR_ADMIN if asker.is_admin else _MOST_WAITING
        party = party_of(asker)
        if sum(party_of(a.asker) == party for a in self.waiting.all()) >= limit:
            raise RefusedError("too_many_approvals", limit=limit)

    async def async_request(self, approval: Approval) -> None:
        """Store a request and tell the admins."""
        async with self._lock:
            self.check_room(approval.asker)
            await self.waiting.async_put(approval)
        self._arm(approval)
        self._show()
        await self._outbox.async_send(
            Kind.APPROVAL,
            partial(self.describe, approval),
            # Also to the group that asked, where an admin may well be.
            ADMINS
            if approval.asker.is_private
            else replace(ADMINS, route=approval.asker.route),
            # A task's asker is waiting. A proposal can wait for the morning.
            Urgency.ORDINARY if approval.payload else Urgency.ASKED,
            useless_after=approval.expires,
            details=approval.exact if approval.payload else None,
            buttons=[
                Button("approve", approval.token),
                Button("decline", approval.token),
            ],
            in_public=approval.headline
            and self.describe(approval, self._translations(), approval.headline),
        )

    async def async_decide(self, approval_id: str, *, approve: bool) -> str | None:
        """Carry out an admin's decision. Return the reason if any of it failed."""
        approval = await self._async_take(approval_id)
        if approval.expires <= dt_util.utcnow():
            await self._deciders[approval.kind](approval, Decision.EXPIRED)
            raise RefusedError("approval_unknown", id=approval_id)
        decision = Decision.APPROVED if approve else Decision.DECLINED
        return await self._deciders[approval.kind](approval, decision)

    async def async_withdraw(self, approval_id: str, by: Caller | None = None) -> None:
        """Drop a request. Its asker is told if that was `by` someone else."""
        try:
            approval = await self._async_take(approval_id)
        except RefusedError:
            return
        if by and (owner := owner_to_tell(by, approval.asker)):
            await self._outbox.async_send(
                Kind.TASK,
                lambda words: words(
                    "approval_withdrawn_by",
                    id=approval_id,
                    who=who(by.as_owner(), words),
                ),
                owner,
                Urgency.ORDINARY,
            )

    def describe(
        self, approval: Approval, words: Words, summary: str | None = None
    ) -> str:
        """Say who asks for what."""
        return words(
            "approval_needed",
            id=approval.id,
            who=who(approval.asker, words),
            summary=summary or words.pick(approval.summary),
            until=words.when(approval.expires),
        )

    async def _async_take(self, approval_id: str) -> Approval:
        """Use a request up, on disk too, before anything comes of it."""
        async with self._lock:
            if (approval := self.waiting.get(approval_id)) is None:
                raise RefusedError("approval_unknown", id=shorten(approval_id, 40))
            await self.waiting.async_remove(approval_id)
        self._timers.async_cancel(approval_id)
        self._show()
        await self._outbox.async_withdraw(approval.token)
        return approval

    async def _async_pressed(self, token: str, press: Press, *, approve: bool) -> str:
        if not (press.user and press.user.is_active and press.user.is_admin):
            raise RefusedError("approver_not_admin")
        approval = next((a for a in self.waiting.all() if a.token == token), None)
        if approval is None:
            raise RefusedError("button_outdated")
        failure = await self.async_decide(approval.id, approve=approve)
        outcome = press.words(
            "approved_by" if approve else "declined_by", name=press.user.name
        )
        if not (approve and failure):
            return outcome
        reason = failure.rstrip(".")
        # An approver who asked in private has the asker's report already.
        if not press.shows_outcome and approval.asker.reader != press.user.id:
            await self._outbox.async_send(
                Kind.TASK,
                lambda words: words("approval_failed", id=approval.id, reason=reason),
                Audience(member=press.user.id, private=True),
                Urgency.ASKED,
            )
        return f"{outcome} {reason}."

    async def _async_expire(self, approval_id: str) -> None:
        with suppress(PermearError):
            try:
                approval = await self._async_take(approval_id)
            except StorageError:
                again = dt_util.utcnow() + _RETRY_AFTER
                retry = partial(self._async_expire, approval_id)
                self._timers.async_set(approval_id, again, retry)
            else:
                await self._deciders[approval.kind](approval, Decision.EXPIRED)

    def _arm(self, approval: Approval) -> None:
        self._timers.async_set(
            approval.id, approval.expires, partial(self._async_expire, approval.id)
        )

    def _show(self) -> None:
        words = self._translations()
        self._issues.async_show(
            {
                approval.id: {
                    "id": approval.id,
                    "summary": as_markdown(self.describe(approval, words)),
                    "exact": as_block(approval.exact),
                }
                for approval in self.waiting.all()
            }
        )
