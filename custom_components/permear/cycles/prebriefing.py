"""Through the day: tells what is new and wrong. A quiet house costs no model call."""

from ..monitoring.alerts import Worded
from ..monitoring.findings import Finding
from ..monitoring.incidents import Outcome
from ..profile.files import ProfileFile
from ..storage.keys import texts
from ..util.slices import async_listed
from ..util.text import one_line
from . import prompts
from .cycle import Result, Run
from .parts import Parts

# More could be cut from the prompt, and a finding that the model never saw must not be dropped.
_MOST_JUDGED = 8
_LONGEST_MESSAGE = 400


class Prebriefing:
    """The daytime cycle. Code finds and sifts, and the model only chooses and words."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def async_run(self, run: Run) -> Result:
        """Look round, and tell what deserves it."""
        parts, alerts = self._parts, self._parts.caretaker.alerts
        await parts.async_catch_up()
        news = await parts.caretaker.async_news()
        worded: dict[Finding, Worded | None] = dict.fromkeys(news)
        judged = [
            f
            for f in news
            if not (
                f.problem.is_critical
                or f.is_pressing
                or f.is_verbatim
                or f.is_asked_for
            )
        ][:_MOST_JUDGED]
        kept = (
            await self._async_judge(judged) if judged and parts.gateway.models else None
        )
        if kept is not None:
            worded |= kept
            for finding in (finding for finding in judged if finding not in kept):
                del worded[finding]
                alerts.incidents.async_hold(finding, Outcome.DISMISSED)
        sent = await alerts.async_send(worded)
        return {
            "found": len(news),
            "sent": [alert.id for alert in sent],
            "model_used": kept is not None,
        }

    async def _async_judge(
        self, findings: list[Finding]
    ) -> dict[Finding, Worded | None] | None:
        """Return the findings that the model keeps, or None for no usable answer."""
        prompt = await self._async_prompt(findings)
        answer = await self._parts.gateway.async_ask(
            "prebriefing",
            prompt,
            prompts.PREBRIEFING_FORM.in_languages(
                "message", self._parts.further_languages()
            ),
        )
        numbered = {str(number): finding for number, finding in enumerate(findings, 1)}
        chosen = (
            [
                (
                    item["finding"].strip("#. "),
                    {k: one_line(v) for k, v in item.items()},
                )
                for item in answer[1]
            ]
            if answer
            else None
        )
        if chosen is None or any(number not in numbered for number, _ in chosen):
            return None
        return {
            numbered[number]: self._parts.by_language(item, "message", _LONGEST_MESSAGE)
            for number, item in chosen
        }

    async def _async_restrictions(self) -> list[str]:
        """Return what nobody wants to hear of. One person's wish must not silence all."""
        household = self._parts.household
        users = self._parts.folder.profile[ProfileFile.USERS]
        keys = household.shared_profiles(users)
        if resident := await household.async_only_resident():
            keys += filter(None, (resident.key, resident.profile))
        written = (
            text
            for profile in map(users.get, keys)
            if isinstance(profile, dict)
            for text in texts(profile.get("restrictions"))
        )
        return list(dict.fromkeys((*written, *self._parts.caretaker.mutes.topics())))

    async def _async_prompt(self, findings: list[Finding]) -> str:
        parts, words = self._parts, self._parts.translations()
        profile, entities = parts.folder.profile, parts.entities
        states = (
            parts.hass.states.get(m.entity_id)
            for m in parts.caretaker.monitors.watched()
        )
        return prompts.compose(
            parts.fill(prompts.PREBRIEFING),
            {
                "Findings": (
                    f"{number}. {finding.say(words)}"
                    for number, finding in enumerate(findings, 1)
                ),
                "Known patterns": texts(
                    profile[ProfileFile.INSIGHTS].get("detected_patterns")
                ),
                "Restrictions": await self._async_restrictions(),
                "Guidelines": prompts.rules_in(
                    profile[ProfileFile.GUIDELINES], "guidelines_monitoring"
                ),
                "The house now": await async_listed(
                    f"{entities.name(s.entity_id)}: {entities.shown_state(s)}"
                    for s in states
                    if s
                ),
            },
        )
