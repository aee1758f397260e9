"""Writes the turns of agents that have PERMEAR ticked into the journal."""

from dataclasses import dataclass, field
from datetime import timedelta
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
from ..memory.repeats import Repeats
from ..people.callers import Caller
from ..util.secrets import mask_spoken_secrets
from ..util.text import clean_text, shorten
from ..util.timers import Timers
from ..util.times import local_time, parse_moment
from ..util.words import split_words
from .days import INTERACTIONS, Day, Entry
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
    log: chat_logs.ChatLog
    caller: Caller
    prompt: str
    position: int = -1
    """Where the latest turn starts in the log."""
    day: Day | None = None
    entry: Entry = field(default_factory=dict)


class Conversations:
    """Reads the chat log itself, since its events differ from release to release."""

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

    def current(self) -> Entry:
        """Return the journal's entry for the turn that is under way, or else a blank."""
        log = chat_logs.current_chat_log.get()
        thread = self._threads.get(log.conversation_id) if log else None
        if thread:
            self._follow(thread)
        return thread.entry if thread else {}

    def is_unanswered(self, turn: Entry) -> bool:
        """Tell whether a turn is under way, and so may yet be withheld."""
        return "reply" not in turn and any(
            thread.entry is turn for thread in self._threads.values()
        )

    async def async_withhold(self, secret: str) -> None:
        """Keep neither this turn nor those before it that told something meant to be private."""
        if not (request := self.current()):
            return
        repeats = Repeats([secret[:_LONGEST_SAID]])

        def told_it(turn: Any) -> bool:
            return turn is request or (
                isinstance(turn, dict)
                and turn.get("conversation") == request["conversation"]
                and repeats(str(turn.get("summary")))
            )

        await self._journal.async_remove(INTERACTIONS, told_it)

    @callback
    def async_catch_up(self) -> None:
        """Note the replies that came without an event."""
        for thread in self._threads.values():
            self._note_reply(thread)

    def just_expired(self, caller: Caller) -> list[Entry]:
        """Return the end of this caller's last conversation, if it has timed out lately."""
        self.async_catch_up()
        log, now = chat_logs.current_chat_log.get(), dt_util.utcnow()
        if (
            not (self._is_on and log and (caller.reader or caller.device_id))
            or caller.route
        ):
            return []
        who = (
            {"private": caller.reader}
            if caller.reader
            else {"private": None, "device": caller.device_id}
        )
        turns = [
            turn
            for day in self._journal.days()[-2:]
            for turn in day.data[INTERACTIONS][-50:]
            if isinstance(turn, dict)
            and all(turn.get(key) == value for key, value in who.items())
        ]
        ended = parse_moment(str(turns[-1].get("at"))) if turns else None
        if (
            not ended
            or not CONVERSATION_TIMEOUT < now - dt_util.as_utc(ended) < _PICK_UP_WITHIN
        ):
            return []
        return [
            t for t in turns if t.get("conversation") == turns[-1].get("conversation")
        ][-_PICKED_UP_TURNS:]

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
        caller, said = (
            thread.caller,
            getattr(thread.log.content[position], "content", ""),
        )
        thread.position, thread.day = position, self._journal.today()
        added = self._journal.async_add(
            INTERACTIONS,
            channel=caller.via,
            summary=_kept(said, _LONGEST_SAID),
            user=caller.user_id,
            name=caller.user.name if caller.user else None,
            private=caller.reader,
            alone=(caller.is_private and not caller.had_company) or None,
            device=caller.device_id,
            conversation=thread.log.conversation_id,
            at=local_time(dt_util.utcnow()),
        )
        thread.entry = added or {}
        self._timers.async_set(
            "reply", dt_util.utcnow() + _REPLY_WITHIN, self.async_catch_up
        )

    def _note_reply(self, thread: _Thread) -> None:
        noted: dict[str, Any] = {}
        codes: list[str] = []
        for content in thread.log.content[thread.position + 1 :]:
            if content.role == "user":
                break
            if content.role == "assistant":
                if content.content:
                    noted["reply"] = _kept(content.content, _LONGEST_REPLY)
                if _acts(content) and _is_short(thread.entry):
                    noted["command"] = True
                for call in content.tool_calls or ():
                    codes += _CODE_ARGUMENT.findall(str(call.tool_args)[:_LONGEST_SAID])
        noted |= _without_codes(thread.entry | noted, codes)
        if thread.day and thread.entry and not noted.items() <= thread.entry.items():
            thread.entry |= noted
            self._journal.async_changed(thread.day)


def _kept(text: str, limit: int) -> str:
    """Return what the journal keeps of some talk."""
    return shorten(mask_spoken_secrets(clean_text(text)[: 2 * limit]), limit)


def _without_codes(turn: Entry, codes: list[str]) -> Entry:
    """Blank the codes that a model passed on. Said bare, nothing else shows what they are."""
    if not codes:
        return {}
    spoken = re.compile("|".join("[ ,-]*".join(code) for code in codes))
    return {k: spoken.sub("***", turn[k]) for k in ("summary", "reply") if k in turn}


def _acts(content: chat_logs.AssistantContent) -> bool:
    """Tell whether a model did more than look in its memory, as it may for any remark."""
    return any(
        not call.tool_name.endswith(("memory_search", "memory_read"))
        for call in content.tool_calls or ()
    )


def _is_short(turn: Entry) -> bool:
    return len(split_words(turn.get("summary", ""))) <= _LONGEST_COMMAND_WORDS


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
