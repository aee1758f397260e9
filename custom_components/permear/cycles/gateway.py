"""The only way to the background model. It has no tools, and a daily limit."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from json import JSONDecodeError
from pathlib import Path
from typing import Any

from homeassistant.components import ai_task, conversation
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import intent
from homeassistant.util import dt as dt_util

from ..const import (
    CONF_AI_TASK_ENTITY,
    CONF_CYCLES,
    CONF_DAILY_MODEL_CALLS,
    CONF_FALLBACK_MODEL,
    DEFAULTS,
    NAME,
    CycleName,
)
from ..errors import PermearError, RefusedError, reported_elsewhere
from ..monitoring.error_log import MODEL_SOURCE, ErrorLog
from ..monitoring.redaction import with_causes
from ..outbox.message import ADMINS, Kind, Urgency
from ..outbox.outbox import Outbox
from ..storage.records import Records
from ..util.attachments import lending
from ..util.secrets import strip_secrets
from ..util.text import safe_reason
from .answers import Form
from .prompts import MAX_PROMPT_CHARS

type Answer = tuple[dict[str, str], list[dict[str, str]]]

_TIMEOUT_SECONDS = 180
_FIRST_PAUSE = timedelta(minutes=30)
_MOST_DOUBLINGS = 3
_RESERVED = (CycleName.BRIEFING, CycleName.COMPILE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    """Today's calls, and each model's failures in a row."""

    id: str = "usage"
    day: date = date.min
    calls: list[str] = field(default_factory=list)
    failures: dict[str, int] = field(default_factory=dict)
    paused_until: dict[str, datetime] = field(default_factory=dict)
    told: list[str] = field(default_factory=list)
    """The models whose failure the admins know of."""


def _features(hass: HomeAssistant, entity_id: str) -> int:
    state = hass.states.get(entity_id)
    return state.attributes.get("supported_features", 0) if state else 0


def has_tools(hass: HomeAssistant, entity_id: str) -> bool:
    """Tell whether a prompt to an agent could act on the house."""
    return entity_id == conversation.HOME_ASSISTANT_AGENT or (
        entity_id.startswith("conversation.")
        and bool(
            _features(hass, entity_id) & conversation.ConversationEntityFeature.CONTROL
        )
    )


def _ending(form: Form) -> str:
    return f"\nAnswer with JSON only, in this form: {form.example()}"


def _reason(error: Exception) -> str:
    """Say why a call failed, without a provider's words: they may quote the reply."""
    if isinstance(error, PermearError):
        return safe_reason(error)
    cause = error.__cause__ or error
    return with_causes(type(cause).__name__, f"{error} {cause}")


class Gateway:
    """The one way to the background model. With no usable answer it gives None."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, outbox: Outbox, errors: ErrorLog
    ) -> None:
        options = DEFAULTS | entry.options
        chosen = (
            options.get(key) for key in (CONF_AI_TASK_ENTITY, CONF_FALLBACK_MODEL)
        )
        self.models: list[str] = list(dict.fromkeys(filter(None, chosen)))
        self.limit = int(options[CONF_DAILY_MODEL_CALLS])
        self.records = Records(hass, "model", Usage)
        self._hass = hass
        self._outbox = outbox
        self._errors = errors
        self._reserved = {name for name in _RESERVED if name in options[CONF_CYCLES]}

    @property
    def usage(self) -> Usage:
        """Return today's use."""
        usage, today = self.records.get("usage") or Usage(), dt_util.now().date()
        return usage if usage.day == today else replace(usage, day=today, calls=[])

    async def async_ask(self, purpose: str, prompt: str, form: Form) -> Answer | None:
        """Ask the first model that may be asked, and then the fallback."""
        ending = _ending(form)
        prompt = await self._hass.async_add_executor_job(strip_secrets, prompt)
        prompt = prompt[: MAX_PROMPT_CHARS - len(ending) - 1] + ending
        for model in self.models:
            if self._may_ask(model, purpose):
                try:
                    reply = await self._async_call(model, purpose, prompt, form)
                except Exception as err:  # noqa: BLE001  # Providers raise whatever they like.
                    await self._async_failed(model, err, _reason(err))
                    continue
                try:
                    answer = form.read(reply)
                except ValueError as err:
                    await self._async_failed(model, err, str(err))
                else:
                    await self._async_note_failures(model, 0)
                    return answer
        return None

    def models_that_see(self) -> list[str]:
        """Return the chosen AI tasks that take attachments, or refuse if there is none."""
        models = [
            model
            for model in self.models
            if model.startswith(f"{ai_task.DOMAIN}.")
            and _features(self._hass, model)
            & ai_task.AITaskEntityFeature.SUPPORT_ATTACHMENTS
        ]
        if not models:
            raise RefusedError("photo_needs_model")
        return models

    async def async_look(
        self, models: list[str], prompt: str, form: Form, pictures: Mapping[Path, str]
    ) -> Answer:
        """Ask about some pictures, given with their types.

        A person asked for this, so it is outside the daily limit, and they hear of a failure.
        """
        for model in models:
            try:
                with reported_elsewhere(), lending(self._hass, pictures) as attachments:
                    async with asyncio.timeout(_TIMEOUT_SECONDS):
                        reply = await self._async_generate(
                            model,
                            f"{NAME} photo",
                            prompt + _ending(form),
                            form,
                            attachments,
                        )
                return form.read(reply)
            except Exception as err:  # noqa: BLE001  # Providers raise whatever they like.
                self._errors.async_note(
                    MODEL_SOURCE, f"{model}: {_reason(err)}", reported=True
                )
        raise PermearError("photo_failed")

    def _may_ask(self, model: str, purpose: str) -> bool:
        usage = self.usage
        if purpose in _RESERVED and purpose not in usage.calls:
            return len(usage.calls) < self.limit
        now, until = dt_util.utcnow(), usage.paused_until.get(model)
        is_paused = (
            until is not None and now < until <= now + _FIRST_PAUSE * 2**_MOST_DOUBLINGS
        )
        return (
            not is_paused
            and len(usage.calls) + len(self._reserved.difference(usage.calls))
            < self.limit
        )

    async def _async_call(
        self, model: str, purpose: str, prompt: str, form: Form
    ) -> Any:
        state = self._hass.states.get(model)
        if state is None or state.state == STATE_UNAVAILABLE:
            raise PermearError("target_unavailable", name=model)
        if has_tools(self._hass, model):
            raise PermearError("model_has_tools", name=model)
        await self.records.async_note(
            replace(self.usage, calls=[*self.usage.calls, str(purpose)])
        )
        with reported_elsewhere():
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                if state.domain == "conversation":
                    return await self._async_converse(model, prompt)
                return await self._async_generate(
                    model, f"{NAME} {purpose}", prompt, form
                )

    async def _async_generate(
        self,
        model: str,
        name: str,
        prompt: str,
        form: Form,
        attachments: list[dict[str, str]] | None = None,
    ) -> Any:
        try:
            result = await ai_task.async_generate_data(
                self._hass,
                task_name=name,
                entity_id=model,
                instructions=prompt,
                structure=form.structure(),
                attachments=attachments,
            )
        except HomeAssistantError as err:
            # Providers give up on JSON inside a code fence, which is easily read.
            if isinstance(err.__cause__, JSONDecodeError):
                return err.__cause__.doc
            raise
        return result.data

    async def _async_converse(self, model: str, prompt: str) -> str:
        result = await conversation.async_converse(
            self._hass, prompt, None, Context(), agent_id=model
        )
        speech = str(result.response.speech.get("plain", {}).get("speech", ""))
        if result.response.response_type is intent.IntentResponseType.ERROR:
            raise HomeAssistantError(speech)
        return speech

    async def _async_failed(self, model: str, error: Exception, reason: str) -> None:
        self._errors.async_note(MODEL_SOURCE, f"{model}: {reason}", reported=True)
        failures = self.usage.failures.get(model, 0) + 1
        await self._async_note_failures(
            model, failures, pause=not isinstance(error, ValueError)
        )
        # One clumsy answer is no news. Anything else is told once, until the model works again.
        if failures == 1 and isinstance(error, ValueError):
            return
        if model not in self.usage.told:
            await self.records.async_note(
                replace(self.usage, told=[*self.usage.told, model])
            )
            await self._outbox.async_send(
                Kind.ALERT,
                lambda words: words("model_failed", model=model, reason=reason),
                ADMINS,
                Urgency.ORDINARY,
            )

    async def _async_note_failures(
        self, model: str, failures: int, *, pause: bool = False
    ) -> None:
        usage = self.usage
        if failures or usage.failures.get(model):
            wait = (
                _FIRST_PAUSE * 2 ** min(failures - 1, _MOST_DOUBLINGS)
                if pause
                else timedelta()
            )
            await self.records.async_note(
                replace(
                    usage,
                    failures=usage.failures | {model: failures},
                    paused_until=usage.paused_until | {model: dt_util.utcnow() + wait},
                    told=[other for other in usage.told if failures or other != model],
                )
            )
