"""Saves what a person plainly asked to be remembered, when the model only said that it had."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
import re
from typing import Any

from homeassistant.components.conversation import chat_log as chat_logs
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from homeassistant.util import dt as dt_util

from ..people.callers import Caller
from ..runtime.parts import Runtime
from ..util.chat_logs import is_turn_over
from ..util.text import name_key
from ..util.timers import Timers
from .answers import Answer
from .commands import Command, Commands

# Older releases end a turn without any event.
_LOOK_EVERY = timedelta(seconds=0.5)
_LONGEST_TURN = timedelta(minutes=10)
_REFUSAL = re.compile(
    r"\b(?:sorry|error|interrupted|no response|unable|not able|"
    r"(?:cannot|can ?t|can not|won ?t|will not|shouldn ?t|don ?t|do not) (?:\w+ )?(?:save|store|remember|keep|help|do)"
    r"|leider|nicht (?:speichern|merken)|desculpe|nao (?:posso|consigo|vou (?:guardar|salvar)))\b"
)


@dataclass(frozen=True, slots=True)
class _Promise:
    """A request to remember, and the turn in which it was made."""

    log: chat_logs.ChatLog
    position: int
    caller: Caller
    command: Command
    made: datetime


class Promises:
    """The requests to remember whose turns are under way."""

    def __init__(
        self, runtime: Runtime, entry: ConfigEntry, commands: Commands
    ) -> None:
        self._runtime = runtime
        self._entry = entry
        self._commands = commands
        self._open: dict[str, _Promise] = {}
        self._lock = asyncio.Lock()
        self._timers = Timers(runtime.hass, entry)
        entry.async_on_unload(
            chat_logs.async_subscribe_chat_logs(runtime.hass, self._async_changed)
        )

    @callback
    def async_follow(self, caller: Caller, said: str) -> None:
        """Keep an eye on the turn that is starting, if it asks for a fact to be remembered."""
        log = chat_logs.current_chat_log.get()
        command = (
            self._commands.read(said, only="remember")
            if log and log.content[-1].role == "user"
            else None
        )
        if log and command:
            self._open[log.conversation_id] = _Promise(
                log, len(log.content), caller, command, dt_util.utcnow()
            )
            self._async_look_later()

    async def async_settle(self) -> None:
        """Save what the turns that are over have left unsaved."""
        async with self._lock:
            for key, promise in list(self._open.items()):
                since = promise.log.content[promise.position :]
                turn = list(takewhile(lambda content: content.role != "user", since))
                is_over = is_turn_over(promise.log) or len(turn) < len(since)
                is_late = dt_util.utcnow() - promise.made > _LONGEST_TURN
                if (is_over or is_late) and self._open.get(key) is promise:
                    del self._open[key]
                if is_over and _is_empty_promise(turn):
                    with chat_logs.current_chat_log.set(promise.log):
                        await Answer(self._runtime, promise.caller).async_give(
                            promise.command
                        )
        self._async_look_later()

    @callback
    def _async_look_later(self) -> None:
        if self._open:
            self._timers.async_set(
                "look", dt_util.utcnow() + _LOOK_EVERY, self.async_settle
            )

    @callback
    def _async_changed(self, conversation_id: str, *_: Any) -> None:
        if conversation_id in self._open:
            self._entry.async_create_task(
                self._runtime.hass, self.async_settle(), eager_start=False
            )


def _is_empty_promise(turn: Sequence[chat_logs.Content]) -> bool:
    """Tell whether the model answered, but called no tool, asked nothing and refused nothing."""
    answers = [content for content in turn if content.role == "assistant"]
    reply = " ".join(answer.content or "" for answer in answers).strip()
    return bool(reply) and not (
        any(answer.tool_calls for answer in answers)
        or "?" in reply
        or _REFUSAL.search(name_key(reply[:1000]))
    )
