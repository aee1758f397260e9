"""One turn with the agent.

Each is a new conversation that is told the thread so far. That gives it fresh recall, outlives
Home Assistant's five minutes, and lets different users take turns.
"""

import asyncio
from dataclasses import dataclass, replace
import json
import logging

from homeassistant.components import conversation
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from homeassistant.helpers import intent
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util import dt as dt_util

from ..const import CONF_CONVERSATION_AGENT
from ..house.agents import has_permear
from ..operations import prompt
from ..people.callers import Caller, TurnLog
from ..people.chats import Chat
from ..runtime.parts import Runtime
from ..sentences.listener import Sentences
from ..sentences.promises import Promises
from ..util.discretion import asks_for_privacy
from ..util.repairs import Issues
from ..util.text import as_code, clean_text, shorten
from ..util.translations import Words
from .bot import Bots
from .buttons import button_data
from .memory import ChatMemory, Turn
from .receipts import receipts_for

_LOGGER = logging.getLogger(__name__)
_TURN_SECONDS = 300
_LONGEST_REMEMBERED = 500
_MOST_RECEIPTS = 8
_LONGEST_REPLY = 40_000
_UNSEEN_FILE = (
    "A photo or file came with this message, which you cannot see. "
    'If they reply "keep this" to a photo, what it says is saved.'
)


@dataclass(frozen=True, slots=True)
class Said:
    """A message for the agent."""

    text: str
    replied_to: str | None = None
    """The text of PERMEAR's message that it replies to."""
    was_spoken: bool = False
    is_caption: bool = False


class Talk:
    """The relay between a chat and the chosen agent."""

    def __init__(
        self,
        runtime: Runtime,
        entry: ConfigEntry,
        *,
        bots: Bots,
        memory: ChatMemory,
        sentences: Sentences,
        promises: Promises,
    ) -> None:
        self._runtime = runtime
        self._entry = entry
        self._bots = bots
        self._memory = memory
        self._sentences = sentences
        self._promises = promises
        self._is_ticked = False
        self._agent: str | None = entry.options.get(CONF_CONVERSATION_AGENT)
        self._lacking = Issues(runtime.hass, "agent_lacks_permear")

    @callback
    def async_start(self) -> None:
        """Check the agent's settings, now and whenever it is reloaded."""
        hass, agent = self._runtime.hass, self._agent
        self._lacking.async_set(None)
        self._note_ticked(is_ticked=has_permear(hass, agent) if agent else None)
        if agent:
            check = callback(
                lambda _: self._note_ticked(is_ticked=has_permear(hass, agent))
            )
            self._entry.async_on_unload(
                async_track_state_change_event(hass, agent, check)
            )

    async def async_turn(
        self, chat: Chat, caller: Caller, name: str, said: Said
    ) -> None:
        """Answer one message."""
        words = self._runtime.translations(caller.language)
        text, log = said.text, TurnLog()
        heard = words("voice_heard", text=text) if said.was_spoken else ""
        caller = replace(caller, is_model=True, turn=log)
        if answer := await self._sentences.async_answer(caller, text, self._agent):
            self._remember(chat, caller, name, text, answer)
            await self._async_reply(
                chat, caller, words, "", otherwise=answer, above=heard
            )
            return
        if self._agent is None:
            await self._bots.async_send(chat, words("no_agent"), above=heard)
            return
        setting, thread = (
            prompt.IN_CHAT if chat.is_private else prompt.IN_GROUP,
            self._thread(chat, caller, said),
        )
        if (
            self._is_ticked
        ):  # In the turn's note, it leaves the system prompt as it was.
            log.setting = thread
        elif thread:
            setting += f"\n{thread}"
        with self._bots.typing(chat):
            reply = await self._async_converse(caller, text, setting)
        await self._promises.async_settle()
        if reply is not None:
            self._note_ticked(is_ticked=log.was_prompted)
        if reply:
            self._remember(chat, caller, name, text, reply)
        await self._async_reply(
            chat, caller, words, reply, otherwise=words("agent_failed"), above=heard
        )

    def _remember(
        self, chat: Chat, caller: Caller, name: str, text: str, reply: str
    ) -> None:
        """Add a turn to the thread, unless it holds what was forgotten or meant to be private."""
        done = caller.turn.done if caller.turn else []
        # A mere listing stays, so that the "yes" after it makes sense.
        if any(
            op == "memory_delete" and "would_delete" not in response
            for op, response in done
        ) or (caller.reader is None and asks_for_privacy(text)):
            return
        said, answered = (shorten(part, _LONGEST_REMEMBERED) for part in (text, reply))
        self._memory.add_turn(
            chat, Turn(dt_util.utcnow(), name, said, answered, caller.reader)
        )

    async def _async_converse(
        self, caller: Caller, text: str, setting: str
    ) -> str | None:
        """Return the agent's answer, or None if it failed."""
        try:
            with self._runtime.household.speaking(caller):
                async with asyncio.timeout(_TURN_SECONDS):
                    result = await conversation.async_converse(
                        self._runtime.hass,
                        text,
                        None,
                        caller.context,
                        caller.language,
                        self._agent,
                        extra_system_prompt=setting,
                    )
        except Exception as err:  # noqa: BLE001  # Agents raise whatever they like.
            # Not the error's text, which may quote the message.
            _LOGGER.error(
                "%s did not answer a Telegram message: %s",
                self._agent,
                type(err).__name__,
            )
            return None
        response = result.response
        if response.error_code in (
            intent.IntentResponseErrorCode.UNKNOWN,
            intent.IntentResponseErrorCode.FAILED_TO_HANDLE,
        ):
            return None
        return shorten(
            clean_text(str(response.speech.get("plain", {}).get("speech") or "")),
            _LONGEST_REPLY,
        )

    async def _async_reply(
        self,
        chat: Chat,
        caller: Caller,
        words: Words,
        reply: str | None,
        *,
        otherwise: str,
        above: str,
    ) -> None:
        done = receipts_for(self._runtime, caller, words)
        receipts = done[:_MOST_RECEIPTS]
        self._memory.async_add_undos(chat, [undo for *_, undo in receipts])
        lines = [line for line, *_ in receipts]
        if len(done) > len(receipts):
            lines.append(words("more_lines", count=len(done) - len(receipts)))
        if reply is None or not (reply or receipts):
            lines.insert(0, otherwise)
        keyboard = [
            [[label, button_data(undo.id, "undo")]] for _, label, undo in receipts
        ]
        await self._bots.async_send(
            chat, "\n".join(lines), keyboard, markdown=reply or "", above=above
        )

    def _thread(self, chat: Chat, caller: Caller, said: Said) -> str:
        lines = []
        if thread := self._memory.thread(chat, caller.reader):
            lines.append(prompt.THREAD)
            lines += (
                _quoted(who, text)
                for turn in thread
                for who, text in ((turn.name, turn.said), ("You", turn.reply))
            )
        if said.replied_to:
            lines.append(_quoted(prompt.REPLIED_TO, said.replied_to))
        if said.is_caption:
            lines.append(_UNSEEN_FILE)
        return "\n".join(lines)

    def _note_ticked(self, *, is_ticked: bool | None) -> None:
        if is_ticked is not None:
            self._is_ticked = is_ticked
            self._lacking.async_set(
                None if is_ticked else {"agent": as_code(self._agent or "")}
            )


def _quoted(who: str, text: str) -> str:
    return f"{who}: {json.dumps(text, ensure_ascii=False)}"
