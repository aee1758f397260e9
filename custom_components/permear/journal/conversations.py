"""Writes the turns of agents that have PERMEAR ticked into the journal."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from itertools import takewhile
import logging
import re
from typing import Any

from homeassistant.components.conversation import chat_log as chat_logs
from homeassistant.components.conversation.const import ChatLogEventType
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.chat_session import CONVERSATION_TIMEOUT
from homeassistant.util import dt as dt_util

from ..const import CONF_CONVERSATION_MEMORY, DEFAULTS
from ..memory.model import Memory
from ..memory.repeats import Repeats
from ..people.callers import Caller
from ..util.chat_logs import said_in
from ..util.discretion import asks_for_privacy
from ..util.secrets import mask_spoken_secrets
from ..util.text import clean_text, shorten
from ..util.timers import Timers
from ..util.words import split_words
from .entries import Entry, Turn
from .journal import Journal

_LOGGER = logging.getLogger(__name__)
_LONGEST_SAID = 1000
_LONGEST_REPLY = 400
_LONGEST_COMMAND_WORDS = 10
_PICK_UP_WITHIN = timedelta(minutes=30)
_PICKED_UP_TURNS = 4
_CODE_ARGUMENT = re.compile(r"\b(?:code|pin|password)['\"]?: ?['\"]?(\w{3,})")
_REPLY_WITHIN = timedelta(minutes=1)


@dataclass(slots=True)
class _Thread:
    """A conversation that is under way, with its latest turn."""

    log: chat_logs.ChatLog
    caller: Caller
    prompt: str
    position: int = -1
    """Where the latest turn starts in the log."""
    turn: Turn | None = None
    reading: set[str] = field(default_factory=set)


class Conversations:
    """The conversations that are under way, and their turns in the journal.

    It reads the chat log itself, since the log's events differ from release to release.
    """

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, journal: Journal
    ) -> None:
        self._is_on = (DEFAULTS | entry.options)[CONF_CONVERSATION_MEMORY]
        self._journal = journal
        self._threads: dict[str, _Thread] = {}
        self._timers = Timers(hass, entry)
        if self._is_on:
            entry.async_on_unload(
                chat_logs.async_subscribe_chat_logs(hass, self._async_log_changed)
            )

    @callback
    def async_begin(self, caller: Caller, prompt: str) -> None:
        """Follow the conversation that was just given PERMEAR's prompt."""
        log = chat_logs.current_chat_log.get()
        if not (self._is_on and log and (position := _last_utterance(log))):
            return
        if earlier := self._threads.get(log.conversation_id):
            self._note_reply(earlier)
            if earlier.log is log and earlier.position == position:
                return
        thread = self._threads[log.conversation_id] = _Thread(log, caller, prompt)
        self._note_utterance(thread, position)

    def current(self) -> Turn | None:
        """Return the turn that is under way."""
        log = chat_logs.current_chat_log.get()
        if not (thread := self._threads.get(log.conversation_id) if log else None):
            return None
        self._follow(thread)
        return thread.turn

    def is_unanswered(self, turn: Turn) -> bool:
        """Tell whether a turn is under way, and so may yet be withheld."""
        thread = self._threads.get(turn.conversation or "")
        return not turn.reply and bool(
            thread and thread.turn and thread.turn.id == turn.id
        )

    @callback
    def async_note_saved(self, memory: Memory) -> None:
        """Note that a memory came from the turn that is under way."""
        if turn := self.current():
            self._journal.async_update(turn, lambda now: now.as_source_of(memory))

    async def async_withhold(self, secret: str) -> None:
        """Keep neither this turn nor those before it that told something meant to be private."""
        if (log := chat_logs.current_chat_log.get()) is None:
            return
        request = self.current()
        repeats = Repeats([secret[:_LONGEST_SAID]])

        def told_it(turn: Entry) -> bool:
            return bool(request and turn.id == request.id) or (
                isinstance(turn, Turn)
                and turn.conversation == log.conversation_id
                and repeats(turn.summary)
            )

        await self._journal.async_remove(told_it)

    @callback
    def async_catch_up(self) -> None:
        """Note the replies that came without an event."""
        for thread in self._threads.values():
            self._note_reply(thread)

    def just_expired(self, caller: Caller) -> list[Turn]:
        """Return the end of this caller's last conversation, if it has timed out lately."""
        self.async_catch_up()
        log, now = chat_logs.current_chat_log.get(), dt_util.utcnow()
        if (
            not (self._is_on and log and (caller.reader or caller.device_id))
            or caller.route
        ):
            return []
        turns = [
            turn
            for day in self._journal.days()[-2:]
            for turn in self._journal.all_entries(Turn, day)[-50:]
            if turn.private == caller.reader
            and (caller.reader or turn.device == caller.device_id)
        ]
        if (
            not turns
            or not CONVERSATION_TIMEOUT < now - turns[-1].time < _PICK_UP_WITHIN
        ):
            return []
        last = [turn for turn in turns if turn.conversation == turns[-1].conversation]
        return last[-_PICKED_UP_TURNS:]

    @callback
    def _async_log_changed(
        self, conversation_id: str, kind: ChatLogEventType, data: dict[str, Any]
    ) -> None:
        if (thread := self._threads.get(conversation_id)) is None:
            return
        try:
            # Until the agent has answered, it is not known whose turn a new utterance is.
            if (
                kind is ChatLogEventType.DELETED
                or data.get("content", {}).get("role") == "user"
            ):
                self._note_reply(thread)
            else:
                self._follow(thread)
        except Exception:
            # It would end the person's turn.
            _LOGGER.exception("Cannot note a turn")
        if kind is ChatLogEventType.DELETED:
            del self._threads[conversation_id]

    def _follow(self, thread: _Thread) -> None:
        position = _last_utterance(thread.log)
        if position > thread.position and thread.prompt in getattr(
            thread.log.content[0], "content", ""
        ):
            self._note_utterance(thread, position)
        self._note_reply(thread)

    def _note_utterance(self, thread: _Thread, position: int) -> None:
        caller, said = thread.caller, said_in(thread.log.content[position])
        thread.position, thread.turn = position, None
        if caller.reader is None and asks_for_privacy(said):
            return
        thread.turn = Turn(
            channel=caller.via,
            summary=_kept(said, _LONGEST_SAID),
            user=caller.user_id,
            name=caller.user.name if caller.user else None,
            private=caller.reader,
            alone=caller.is_private and not caller.had_company,
            device=caller.device_id,
            conversation=thread.log.conversation_id,
        )
        self._journal.async_add(thread.turn)
        self._timers.async_set(
            "reply", dt_util.utcnow() + _REPLY_WITHIN, self.async_catch_up
        )

    def _note_reply(self, thread: _Thread) -> None:
        since = thread.log.content[thread.position + 1 :]
        answers = [
            content
            for content in takewhile(lambda content: content.role != "user", since)
            if content.role == "assistant"
        ]
        if thread.turn and answers:
            tools = thread.log.llm_api.tools if thread.log.llm_api else ()
            thread.reading |= {t.name for t in tools if t.annotations.read_only}
            self._journal.async_update(
                thread.turn, partial(_answered, answers, thread.reading)
            )


def _answered(
    answers: list[chat_logs.AssistantContent], reading: set[str], turn: Turn
) -> Turn:
    """Return a turn with its reply. `reading` names the tools that change nothing."""
    said = turn.summary
    reply = next((a.content for a in reversed(answers) if a.content), "")
    reply = _kept(reply, _LONGEST_REPLY)
    calls = [call for answer in answers for call in answer.tool_calls or ()]
    # Said bare, a code is known only by what the model did with it.
    for code in _CODE_ARGUMENT.findall(
        " ".join(str(c.tool_args)[:1000] for c in calls)
    ):
        said, reply = (re.sub("[ ,-]*".join(code), "***", t) for t in (said, reply))
    # A model may look in its memory for any remark.
    acts = any(
        not c.tool_name.endswith(("memory_search", "memory_read")) for c in calls
    )
    is_command = acts and len(split_words(said)) <= _LONGEST_COMMAND_WORDS
    return replace(
        turn,
        summary=said,
        reply=reply or None,
        command=is_command,
        lookup=is_command and all(call.tool_name in reading for call in calls),
    )


def _kept(text: str, limit: int) -> str:
    """Return what the journal keeps of some talk."""
    return shorten(mask_spoken_secrets(clean_text(text)[: 2 * limit]), limit)


def _last_utterance(log: chat_logs.ChatLog) -> int:
    """Return its position, or 0, which is the system prompt's."""
    return next(
        (
            n
            for n in range(len(log.content) - 1, 0, -1)
            if log.content[n].role == "user"
        ),
        0,
    )
