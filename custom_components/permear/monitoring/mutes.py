"""What people said that they do not want to hear of."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ..errors import PermearError, RefusedError
from ..folder import MemoryFolder
from ..memory import lists
from ..memory.profile import ProfileFile
from ..recall.overlap import stems
from ..records import Records
from ..wording import LANGUAGES, Wording
from .findings import Finding, Problem

HOUSEHOLD_PROFILE = "household"
_MOST_MUTES = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Mute:
    """Exactly some alerts, or broadly everything about some entities or a topic."""

    id: str = ""
    text: str
    """What is muted. This also stands in the profile's `restrictions`."""
    profile: str
    by_admin: bool
    alerts: list[str] = field(default_factory=list)
    """Each is `<problem> <thing>`."""
    things: list[str] = field(default_factory=list)
    topic: str | None = None
    until: datetime | None = None

    @property
    def subject(self) -> tuple[object, ...]:
        """Return what makes two mutes the same."""
        return (
            sorted(self.alerts),
            sorted(self.things),
            self.topic and self.topic.casefold(),
        )

    @property
    def has_ended(self) -> bool:
        """Tell whether its time is over."""
        return self.until is not None and self.until <= dt_util.utcnow()


def keys_of(problem: Problem, things: list[str] | tuple[str, ...]) -> list[str]:
    """Name exactly an alert."""
    return [f"{problem} {thing}" for thing in things]


def _make_room(profile: dict[str, Any], of_mutes: set[str]) -> None:
    """In a full list, drop a mute's line before a person's own: the mute holds without it."""
    listed = lists.items(profile, "restrictions")
    if len(listed) >= lists.CAPS["restrictions"] and (
        spare := next((item for item in listed if str(item) in of_mutes), None)
    ):
        listed.remove(spare)


class Mutes:
    """Alerts go to the household together, so one person's mute holds for all."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        folder: MemoryFolder,
        wording: Wording,
    ) -> None:
        self.records = Records(hass, "mutes", Mute)
        self._folder = folder
        self._wording = wording
        self._lock = asyncio.Lock()
        entry.async_on_unload(
            hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED,
                self._async_renamed,
                callback(lambda data: "old_entity_id" in data),
            )
        )

    def current(self) -> list[Mute]:
        """Return the mutes that are in force."""
        return [mute for mute in self.records.all() if not mute.has_ended]

    def covers(self, finding: Finding) -> bool:
        """Tell whether a finding is muted. Only an exact mute covers a critical one."""
        mutes = [
            m for m in self.current() if m.by_admin or not finding.problem.is_for_admins
        ]
        if {key for m in mutes for key in m.alerts}.issuperset(
            keys_of(finding.problem, finding.things)
        ):
            return True
        if finding.problem.is_critical:
            return False
        if {thing for m in mutes for thing in m.things}.issuperset(finding.things):
            return True
        topics = [stems(mute.topic) for mute in mutes if mute.topic]
        if not topics:
            return False
        languages = [self._wording(language) for language in LANGUAGES]
        filler = stems(" ".join(words("topic_filler") for words in languages))
        # A topic that one device of many matches does not mute the outage of all.
        say = finding.say if len(finding.things) == 1 else lambda _: finding.name
        about = stems(
            " ".join(
                f"{say(w)} {w(f'problem_{finding.problem}', name='')}"
                for w in languages
            )
        )
        return any(topic - filler and topic - filler <= about for topic in topics)

    async def async_add(self, mute: Mute) -> Mute:
        """Store a mute, in place of an equal one, and note it in its person's profile."""
        async with self._lock:
            same = [
                m
                for m in self.records.all()
                if m.subject == mute.subject and m.by_admin <= mute.by_admin
            ]
            if not same and len(self.records) >= _MOST_MUTES:
                raise RefusedError("too_many_mutes", limit=_MOST_MUTES)
            last = max((int(mute_id[1:]) for mute_id in self.records), default=0)
            await self.records.async_put(
                mute := replace(mute, id=same[0].id if same else f"m{last + 1}")
            )
            await self._async_note_in_profile(gone=same[:1], come=[mute])
        return mute

    async def async_lift(self, mutes: list[Mute]) -> None:
        """Undo mutes."""
        for mute in mutes:
            await self.records.async_remove(mute.id)
        await self._async_note_in_profile(gone=mutes, come=[])

    async def async_lift_ended(self) -> None:
        """Tidy away the mutes whose time is over."""
        if ended := [mute for mute in self.records.all() if mute.has_ended]:
            with suppress(PermearError):
                await self.async_lift(ended)

    async def _async_note_in_profile(
        self, *, gone: list[Mute], come: list[Mute]
    ) -> None:
        noted = {mute.text for mute in self.records.all()}

        def change(users: dict[str, Any]) -> None:
            for mute in gone:
                if isinstance(profile := users.get(mute.profile), dict):
                    lists.discard(profile, "restrictions", mute.text)
            for mute in come:
                if isinstance(profile := users.setdefault(mute.profile, {}), dict):
                    _make_room(profile, noted - {mute.text})
                    lists.add(profile, "restrictions", mute.text)

        # The mute holds anyway, and a repair says why the file cannot be written.
        with suppress(PermearError):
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
