"""Each evening: the day in a few sentences, and the little that is worth remembering."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from homeassistant.util import dt as dt_util

from ..journal.entries import Turn
from ..learning.extraction import MOST_A_DAY, Extractor
from ..learning.turns import is_shared, may_teach, said_on
from ..outbox.message import HOUSEHOLD, Kind, Urgency
from ..profile.files import ProfileFile
from ..storage.records import Records
from ..util.translations import Words
from . import prompts
from .cycle import Result, Run
from .digest import Digests
from .parts import Parts

_LONGEST_TEXT = 2000


@dataclass(frozen=True, slots=True)
class LastBriefing:
    """The briefing that was sent last."""

    id: str
    time: datetime
    text: str
    slot: str | None = None


class Briefing:
    """The evening's cycle. One call gives text and memories, and private talk gets its own."""

    def __init__(self, parts: Parts, extractor: Extractor, digests: Digests) -> None:
        self.records = Records(parts.hass, "briefing", LastBriefing)
        self._parts = parts
        self._extractor = extractor
        self._digests = digests

    @property
    def last(self) -> LastBriefing | None:
        """Return the last briefing."""
        return self.records.get("last")

    def plain(self, words: Words, day: date | None = None) -> str:
        """Return the briefing that code makes, for today so far by default."""
        return self._digests.of(day or dt_util.now().date(), words).as_text(words)

    def system_note(self, words: Words) -> str:
        """Return what only admins are told: errors, outages and repairs."""
        return self._digests.system_note(words)

    async def async_run(self, run: Run) -> Result:
        """Send the briefing, and learn."""
        parts, day = self._parts, dt_util.as_local(run.start).date()
        if run.slot and self.last and self.last.slot == run.slot:
            return {"text": self.last.text, "model_used": False, "learned": []}
        await parts.async_catch_up()
        await parts.caretaker.health.async_refresh()
        resident = await parts.household.async_only_resident()
        said = [turn for turn in self._said(day) if may_teach(turn)]
        shared = [turn for turn in said if is_shared(turn, resident)]
        answer = None
        if parts.gateway.models:
            answer = await parts.gateway.async_ask(
                "briefing",
                self._prompt(day, shared),
                prompts.BRIEFING_FORM.in_languages("text", parts.further_languages()),
            )
        learned = (
            await self._extractor.async_learn(answer[1], shared, day, None)
            if answer
            else []
        )
        texts = parts.by_language(answer[0], "text", _LONGEST_TEXT) if answer else {}
        await self._async_send(run, day, texts)
        for member in await parts.household.async_members() if answer else ():
            if own := [
                t
                for t in said
                if t.private == member.key and not is_shared(t, resident)
            ]:
                await self._async_learn_in_private(member.key, own, day)
        return {
            "text": self.records["last"].text,
            "model_used": answer is not None,
            "learned": learned,
        }

    def _said(self, day: date) -> list[Turn]:
        """Return the day's talk, and last night's that came too late for its briefing."""
        journal, eve = self._parts.journal, day - timedelta(days=1)
        last = dt_util.as_local(self.last.time) if self.last else None
        late = [
            turn
            for turn in said_on(journal, [eve])
            if last
            and last.date() == eve
            and turn.time >= last.replace(second=0, microsecond=0)
        ]
        return late + said_on(journal, [day])

    async def _async_send(self, run: Run, day: date, texts: dict[str, str]) -> None:
        parts = self._parts

        def say(words: Words) -> str:
            return texts.get(words.language) or self.plain(words, day)

        def say_to_admins(words: Words) -> str:
            return f"{say(words)}\n{self.system_note(words)}".strip()

        await parts.outbox.async_send(
            Kind.BRIEFING,
            say,
            HOUSEHOLD,
            # Its hour was chosen, even if that is a quiet one.
            Urgency.ORDINARY,
            useless_after=dt_util.utcnow(),
            for_admins=say_to_admins,
            once=run.slot and f"briefing_{run.slot}",
        )
        await self.records.async_note(
            LastBriefing("last", dt_util.utcnow(), say(parts.translations()), run.slot)
        )
        if day == dt_util.now().date():
            parts.journal.async_mark_briefed()

    async def _async_learn_in_private(
        self, owner: str, said: list[Turn], day: date
    ) -> None:
        prompt = prompts.compose(
            self._parts.fill(prompts.EXTRACTION, most=MOST_A_DAY),
            {"Said": _lines(said)},
        )
        if answer := await self._parts.gateway.async_ask(
            "extraction", prompt, prompts.EXTRACTION_FORM
        ):
            await self._extractor.async_learn(answer[1], said, day, owner)

    def _prompt(self, day: date, said: list[Turn]) -> str:
        parts, words = self._parts, self._parts.translations()
        profile = parts.folder.profile
        return prompts.compose(
            parts.fill(prompts.BRIEFING, most=MOST_A_DAY),
            {
                "Your character": prompts.fields_of(profile[ProfileFile.SOUL]),
                "Guidelines": prompts.rules_in(
                    profile[ProfileFile.GUIDELINES],
                    "guidelines_insights",
                    "guidelines_users",
                ),
                **self._digests.of(day, words).sections(words),
                "Said": _lines(said),
            },
        )


def _lines(said: list[Turn]) -> list[str]:
    return [f"{turn.name or 'Someone'}: {turn.summary}" for turn in reversed(said)]
