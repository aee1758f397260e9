"""The briefings: what needs doing, and each evening the little that is worth remembering."""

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
from .digest import Digest, Digests, Occasion
from .gateway import Answer
from .parts import Parts

_LONGEST_TEXT = 2000
_NOON = 12


@dataclass(frozen=True, slots=True)
class LastBriefing:
    """The briefing that was sent last."""

    id: str
    time: datetime
    text: str


@dataclass(frozen=True, slots=True)
class Mentioned:
    """What briefings need not bring up again."""

    id: str
    marks: list[int]
    asked: list[str]
    """The entities whose role was asked about."""
    time: datetime | None = None
    slot: str | None = None


class Briefing:
    """The evening's cycle. With nothing to say it sends nothing, and with no talk it learns nothing."""

    def __init__(self, parts: Parts, extractor: Extractor, digests: Digests) -> None:
        self.records = Records(parts.hass, "briefing", LastBriefing)
        self.mentioned = Records(parts.hass, "mentioned", Mentioned)
        self._parts = parts
        self._extractor = extractor
        self._digests = digests

    @property
    def last(self) -> LastBriefing | None:
        """Return the last briefing."""
        return self.records.get("last")

    async def async_plain(self, words: Words) -> str:
        """Return the briefing that code would make now."""
        now = dt_util.now()
        occasion = await self._digests.async_occasion(
            now.date(), is_morning=now.hour < _NOON
        )
        return (await self._digests.async_of(occasion, words)).as_text()

    def system_note(self, words: Words) -> str:
        """Return what only admins are told: errors, outages and repairs."""
        return self._digests.system_note(words)

    async def async_run(self, run: Run) -> Result:
        """Send the briefing, and learn."""
        parts, day = self._parts, dt_util.as_local(run.start).date()
        before = self._mentioned_before()
        if run.slot and before.slot == run.slot:
            return {"text": "", "sent": False, "model_used": False, "learned": []}
        await parts.async_catch_up()
        await parts.caretaker.health.async_refresh()
        occasion = await self._digests.async_occasion(
            day, is_morning=False, asked=before.asked
        )
        digest = await self._digests.async_of(occasion, parts.translations())
        has_news = digest.is_worth_sending(before.marks)
        shared, private = await self._async_talk(day, before.time)
        needs_model = has_news or bool(shared)
        answer = await self._async_ask(digest, shared) if needs_model else None
        texts, learned = {}, []
        if answer:
            learned = await self._extractor.async_learn(answer[1], shared, day, None)
            if has_news:  # Asked only for its memories, the model had nothing to word.
                texts = parts.by_language(answer[0], "text", _LONGEST_TEXT)
        is_sent = has_news or bool(learned)
        text = digest.as_text()
        if is_sent:
            # Anew, since it tells what was just learned.
            fresh = await self._digests.async_of(occasion, digest.words)
            text = await self.async_send(run, occasion, fresh, texts)
        marks = [line.mark for line in digest.lines]
        asked = [*before.asked, *(state.entity_id for state in occasion.unsure)]
        await self.mentioned.async_note(
            Mentioned("evening", marks, asked, dt_util.utcnow(), run.slot)
        )
        # A model that has just failed is not tried again for each member.
        if parts.gateway.models and (answer or not needs_model):
            await self._async_learn_in_private(private, day)
        return {
            "text": text,
            "sent": is_sent,
            "model_used": answer is not None,
            "learned": learned,
        }

    def _mentioned_before(self) -> Mentioned:
        """Return what the last evening left. The first release kept only the briefing."""
        time = self.last.time if self.last else None
        return self.mentioned.get("evening") or Mentioned("evening", [], [], time)

    async def _async_talk(
        self, day: date, last_run: datetime | None
    ) -> tuple[list[Turn], list[Turn]]:
        """Return the talk that may teach something: the household's, and the private."""
        resident = await self._parts.household.async_only_resident()
        said = [turn for turn in self._said(day, last_run) if may_teach(turn)]
        return (
            [turn for turn in said if is_shared(turn, resident)],
            [turn for turn in said if not is_shared(turn, resident)],
        )

    async def _async_ask(self, digest: Digest, said: list[Turn]) -> Answer | None:
        parts = self._parts
        if not parts.gateway.models:
            return None
        form = prompts.BRIEFING_FORM.in_languages("text", parts.further_languages())
        return await parts.gateway.async_ask(
            "briefing", self._prompt(digest, said), form
        )

    def _said(self, day: date, last_run: datetime | None) -> list[Turn]:
        """Return the day's talk, and last night's that came too late for its briefing."""
        journal, eve = self._parts.journal, day - timedelta(days=1)
        last = last_run and dt_util.as_local(last_run)
        late = [
            turn
            for turn in said_on(journal, [eve])
            if last
            and last.date() == eve
            and turn.time >= last.replace(second=0, microsecond=0)
        ]
        return late + said_on(journal, [day])

    async def async_send(
        self, run: Run, occasion: Occasion, at_home: Digest, texts: dict[str, str]
    ) -> str:
        """Send a briefing, in the model's words where there are any, and return its text."""
        parts, kind = self._parts, "morning" if occasion.is_morning else "briefing"
        digests = {
            tag: await self._digests.async_of(occasion, parts.translations(tag))
            for tag in parts.further_languages()
        }

        def say(words: Words) -> str:
            digest = digests.get(words.language, at_home)
            if words.language not in texts:
                return digest.as_text()
            return "\n".join([texts[words.language], *digest.questions()])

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
            once=run.slot and f"{kind}_{run.slot}",
        )
        text = say(parts.translations())
        await self.records.async_note(LastBriefing("last", dt_util.utcnow(), text))
        if occasion.day == dt_util.now().date() and not occasion.is_morning:
            parts.journal.async_mark_briefed(text)
        return text

    async def _async_learn_in_private(self, private: list[Turn], day: date) -> None:
        """Ask about each member's own talk, apart from everyone else's."""
        parts = self._parts
        for member in await parts.household.async_members():
            if not (said := [turn for turn in private if turn.private == member.key]):
                continue
            prompt = prompts.compose(
                parts.fill(prompts.EXTRACTION, most=MOST_A_DAY), {"Said": _lines(said)}
            )
            if answer := await parts.gateway.async_ask(
                "extraction", prompt, prompts.EXTRACTION_FORM
            ):
                await self._extractor.async_learn(answer[1], said, day, member.key)

    def _prompt(self, digest: Digest, said: list[Turn]) -> str:
        parts = self._parts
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
                "Facts": digest.facts(),
                "Said": _lines(said),
            },
        )


def _lines(said: list[Turn]) -> list[str]:
    return [f"{turn.name or 'Someone'}: {turn.summary}" for turn in reversed(said)]
