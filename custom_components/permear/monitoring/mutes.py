"""What people said that they do not want to hear of."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ..errors import PermearError, RefusedError
from ..memory.folder import MemoryFolder
from ..profile import lists
from ..profile.files import ProfileFile
from ..storage.records import Records
from ..util.callbacks import Listeners
from ..util.translations import Translations
from ..util.words import stems
from .findings import Finding, Problem
from .last_changes import LastChanges
from .owners import Actor

HOUSEHOLD_PROFILE = "household"
_MOST_MUTES = 500
_LONGEST_CRITICAL = timedelta(days=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mute:
    """A wish not to hear of some alerts, or of anything about some entities or a topic."""

    id: str = ""
    text: str
    owner: str | None = None
    """A member's key, `GUESTS`, or None for an automation."""
    for_everyone: bool = False
    by_admin: bool = False
    is_private: bool = False
    alerts: list[str] = field(default_factory=list)
    """Each is `<problem>[:<condition>] <thing>`."""
    things: list[str] = field(default_factory=list)
    topic: str | None = None
    until: datetime | None = None
    noted_in: str | None = None
    """The profile into whose `restrictions` an earlier release wrote `text`."""

    @property
    def subject(self) -> tuple[object, ...]:
        """Return what is muted, to compare it."""
        return (
            sorted(self.alerts),
            sorted(self.things),
            self.topic and self.topic.casefold(),
        )

    @property
    def problems(self) -> list[Problem]:
        """Return the kinds of the alerts that it names."""
        kinds = {key.split()[0].partition(":")[0] for key in self.alerts}
        return [problem for problem in Problem if problem in kinds]

    @property
    def is_critical(self) -> bool:
        """Tell whether it silences a critical alert."""
        return any(problem.is_critical for problem in self.problems)

    @property
    def has_ended(self) -> bool:
        """Tell whether its time is over."""
        return self.until is not None and self.until <= dt_util.utcnow()

    def holds_for(self, actor: Actor) -> bool:
        """Tell whether it keeps alerts from someone."""
        return self.for_everyone or self.owner == actor.key

    def is_open_to(self, actor: Actor) -> bool:
        """Tell whether someone may read what is muted."""
        return not self.is_private or (actor.is_private and actor.key == self.owner)


@dataclass(frozen=True, slots=True)
class MuteChange:
    """The mutes that one request lifted or replaced, and the one that it made."""

    lifted: list[Mute]
    made: Mute | None = None


def keys_of(finding: Finding) -> list[str]:
    """Name exactly an alert."""
    kind = f"{finding.problem}:{finding.condition.replace(' ', '_')}".rstrip(":")
    return [f"{kind} {thing}" for thing in finding.things]


def _bounded(mute: Mute) -> Mute:
    """Return a mute that leaves no critical alert silent for more than a day."""
    if not mute.is_critical:
        return mute
    latest = dt_util.utcnow() + _LONGEST_CRITICAL
    return replace(mute, until=min(mute.until or latest, latest))


class Mutes:
    """The stored mutes, and which of them cover a finding."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        folder: MemoryFolder,
        translations: Translations,
    ) -> None:
        self.records = Records(hass, "mutes", Mute)
        self.last: LastChanges[MuteChange] = LastChanges()
        self._folder = folder
        self._translations = translations
        self._listeners: Listeners[[]] = Listeners()
        self._lock = asyncio.Lock()
        entry.async_on_unload(
            hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED,
                self._async_renamed,
                callback(lambda data: "old_entity_id" in data),
            )
        )

    async def async_load(self) -> None:
        """Read the mutes. An endless one of a critical alert gets an end."""
        await self.records.async_load()
        for mute in self.records.all():
            if (bounded := _bounded(mute)) != mute:
                await self.records.async_note(bounded)

    def register_listener(self, listener: Callable[[], None]) -> CALLBACK_TYPE:
        """Call back whenever a mute is made or undone."""
        return self._listeners.register(listener)

    def current(self) -> list[Mute]:
        """Return the mutes that are in force."""
        return [mute for mute in self.records.all() if not mute.has_ended]

    def topics(self, actor: Actor | None = None) -> list[str]:
        """Return the topics that a model may be told of: the household's, or an actor's."""
        return [
            mute.topic
            for mute in self.current()
            if mute.topic
            and (
                mute.holds_for(actor) and mute.is_open_to(actor)
                if actor
                else mute.for_everyone and not mute.is_private
            )
        ]

    def covering(self, finding: Finding) -> Iterator[tuple[Mute, set[str]]]:
        """Yield each mute with the things of a finding that it covers.

        Only an exact mute covers a critical one.
        """
        keys = dict(zip(keys_of(finding), finding.things, strict=True))
        about: set[str] | None = None
        for mute in self.current():
            if finding.problem.needs_admin and not mute.by_admin:
                continue
            things = {keys[key] for key in mute.alerts if key in keys}
            if not finding.problem.is_critical:
                things |= set(mute.things).intersection(finding.things)
                if mute.topic:
                    about = self._stems_of(finding) if about is None else about
                    if (topic := stems(mute.topic) - self._filler()) and topic <= about:
                        things = set(finding.things)
            if things:
                yield mute, things

    async def async_add(self, mute: Mute, actor: Actor) -> Mute:
        """Store a mute as the actor's, in place of an equal one of theirs."""
        if not actor.is_admin and any(p.needs_admin for p in mute.problems):
            raise RefusedError("critical_needs_admin")
        if mute.for_everyone and not actor.is_admin:
            raise RefusedError("everyone_needs_admin")
        mute = replace(
            _bounded(mute),
            owner=actor.key,
            for_everyone=mute.for_everyone or actor.key is None,
            by_admin=actor.is_admin,
            is_private=mute.is_private or (actor.is_private and bool(mute.topic)),
        )
        async with self._lock:
            own = [m for m in self.records.all() if m.owner == mute.owner]
            same = next((m for m in own if _is_same(m, mute)), None)
            if not same and len(own) >= _MOST_MUTES:
                raise RefusedError("too_many_mutes", limit=_MOST_MUTES)
            mute = replace(
                mute,
                id=same.id if same else self._next_id(),
                noted_in=same.noted_in if same else None,
            )
            await self.records.async_put(mute)
        self._changed()
        return mute

    async def async_lift(self, mutes: list[Mute]) -> None:
        """Undo mutes."""
        for mute in mutes:
            await self.records.async_remove(mute.id)
        self._changed()
        await self._async_drop_notes(mutes)

    async def async_undo(self, mute_id: str, actor: Actor) -> MuteChange:
        """Take back an actor's last change of a mute, and return it with the mutes as they are back."""
        async with self._lock:
            change, stored = self.last.of(actor, mute_id), self.records.all()
            others = [mute for mute in stored if mute != change.made]
            if (change.made and change.made not in stored) or any(
                other.owner == old.owner and _is_same(other, old)
                for old in change.lifted
                for other in others
            ):
                raise RefusedError("undo_outdated")
            taken, back = {mute.id for mute in others}, []
            for old in change.lifted:
                is_taken = old.id in taken
                back.append(replace(old, id=self._next_id()) if is_taken else old)
                await self.records.async_put(back[-1])
                taken.add(back[-1].id)
            if change.made and change.made.id not in taken:
                await self.records.async_remove(change.made.id)
            self.last.forget(actor, mute_id)
        self._changed()
        return replace(change, lifted=back)

    async def async_lift_ended(self) -> None:
        """Tidy away the mutes whose time is over."""
        if ended := [mute for mute in self.records.all() if mute.has_ended]:
            with suppress(PermearError):
                await self.async_lift(ended)

    def _next_id(self) -> str:
        return f"m{max((int(mute_id[1:]) for mute_id in self.records), default=0) + 1}"

    def _changed(self) -> None:
        self._listeners.notify()

    def _filler(self) -> set[str]:
        words = (words("topic_filler") for words in self._translations.all())
        return set(stems(" ".join(words)))

    def _stems_of(self, finding: Finding) -> set[str]:
        # A topic that one device of many matches does not mute the outage of all.
        say = finding.say if len(finding.things) == 1 else lambda _: finding.name
        said = (
            f"{say(words)} {words(f'problem_{finding.problem}', name='')}"
            for words in self._translations.all()
        )
        return set(stems(" ".join(said)))

    async def _async_drop_notes(self, mutes: list[Mute]) -> None:
        """Remove the lines that PERMEAR worded. A topic or a name may be a person's own."""
        if not (noted := [mute for mute in mutes if mute.noted_in and mute.alerts]):
            return

        def change(users: dict[str, Any]) -> None:
            for mute in noted:
                profile = users.get(mute.noted_in or "")
                if (
                    isinstance(profile, dict)
                    and lists.find(profile, "restrictions", mute.text) == mute.text
                    and not lists.is_said(profile, mute.text)
                ):
                    lists.discard(profile, "restrictions", mute.text)

        with suppress(PermearError):  # A repair says why the file cannot be written.
            await self._folder.async_update(ProfileFile.USERS, change)

    async def _async_renamed(self, event: Event[Any]) -> None:
        old, new = event.data["old_entity_id"], event.data["entity_id"]
        for mute in self.records.all():
            renamed = replace(
                mute,
                things=[new if thing == old else thing for thing in mute.things],
                alerts=[
                    f"{key.split()[0]} {new}" if key.endswith(f" {old}") else key
                    for key in mute.alerts
                ],
            )
            if renamed != mute:
                await self.records.async_note(renamed)


def _is_same(one: Mute, other: Mute) -> bool:
    return (
        one.subject == other.subject
        and one.for_everyone == other.for_everyone
        and one.is_private == other.is_private
    )
