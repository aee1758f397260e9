"""Through the day: tells what is new and wrong. A quiet house costs no model call."""

from ..memory.keys import texts
from ..memory.profile import ProfileFile
from ..monitoring.alerts import Outcome
from ..monitoring.findings import Finding
from ..text import one_line, shorten
from . import prompts
from .cycle import Result, Run
from .parts import Parts

# More could be cut from the prompt, and a finding that the model never saw must not be dropped.
_MOST_JUDGED = 8
_LONGEST_MESSAGE = 400


class Prebriefing:
    """Code finds and sifts. The model only chooses among what is left, and words it."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def async_run(self, run: Run) -> Result:
        """Look round, and tell what deserves it."""
        parts, alerts = self._parts, self._parts.caretaker.alerts
        await parts.async_catch_up()
        news = await parts.caretaker.async_news()
        worded: dict[Finding, str | None] = dict.fromkeys(news)
        judged = [f for f in news if not (f.problem.is_critical or f.is_verbatim)][
            :_MOST_JUDGED
        ]
        kept = (
            await self._async_judge(judged) if judged and parts.gateway.models else None
        )
        for finding in judged if kept is not None else ():
            if kept and finding in kept:
                worded[finding] = kept[finding]
            else:
                del worded[finding]
                alerts.async_hold(finding, Outcome.DISMISSED)
        # A mute may have come while the model was thinking.
        sent = await alerts.async_send(
            {
                f: text
                for f, text in worded.items()
                if not parts.caretaker.mutes.covers(f)
            }
        )
        return {
            "found": len(news),
            "sent": [alert.id for alert in sent],
            "model_used": kept is not None,
        }

    async def _async_judge(
        self, findings: list[Finding]
    ) -> dict[Finding, str | None] | None:
        """Return the findings that the model keeps, or None for no usable answer."""
        answer = await self._parts.gateway.async_ask(
            "prebriefing", self._prompt(findings), prompts.PREBRIEFING_FORM
        )
        numbered = {str(number): finding for number, finding in enumerate(findings, 1)}
        chosen = (
            [(item["finding"].strip("#. "), item["message"]) for item in answer[1]]
            if answer
            else None
        )
        if chosen is None or any(number not in numbered for number, _ in chosen):
            return None
        return {
            numbered[number]: shorten(one_line(text), _LONGEST_MESSAGE) or None
            for number, text in chosen
        }

    def _prompt(self, findings: list[Finding]) -> str:
        parts, words = self._parts, self._parts.wording()
        profile, entities = parts.folder.profile, parts.entities
        states = (
            parts.hass.states.get(m.entity_id)
            for m in parts.caretaker.monitors.watched()
        )
        users = (
            user
            for user in profile[ProfileFile.USERS].values()
            if isinstance(user, dict)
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
                "Restrictions": (
                    text for user in users for text in texts(user.get("restrictions"))
                ),
                "Guidelines": prompts.rules_in(
                    profile[ProfileFile.GUIDELINES], "guidelines_monitoring"
                ),
                "The house now": (
                    f"{entities.name(s.entity_id)}: {entities.shown_state(s)}"
                    for s in states
                    if s
                ),
            },
        )
