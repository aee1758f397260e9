"""What PERMEAR has to remember of each chat, since Telegram's events tell so little."""

from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..learning.traces import Forgotten, RecordTraces, Trace
from ..people.chats import Chat
from ..storage.codec import decode, encode
from ..storage.records import Records
from ..util.secrets import mask_spoken_secrets
from ..util.text import shorten

_MOST_IDS = 100
_MOST_SENT = 100
_MOST_WHOLE = 15
_OLDER_CHARS = 300
_MOST_UNDOS = 40
_MOST_TURNS = 10
_THREAD_LASTS = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Undo:
    """What a receipt's button does: an operation, with its fields."""

    id: str
    operation: str
    fields: dict[str, str]
    revision: str | None = None
    """For a memory, what it must still say."""
    is_private: bool = False


@dataclass(frozen=True, slots=True)
class Offer:
    """A reminder that a button would set."""

    id: str
    memory: str
    """The name of the memory that holds its date."""
    message: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Traces:
    """One chat's stored part."""

    id: str
    handled: list[int] = field(default_factory=list)
    sent: dict[str, str] = field(default_factory=dict)
    """PERMEAR's messages by their ids. A reply's event has the id alone."""
    undos: list[Undo] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    unanswered: str | None = None
    """The address of a message that waits for its answer."""


@dataclass(frozen=True, slots=True)
class Turn:
    """One exchange of a thread."""

    time: datetime
    name: str
    said: str
    reply: str
    reader: str | None
    """The user whose private data the reply could draw on."""


class ChatMemory:
    """What is known of each chat. Threads are in RAM only: keeping talk is up to the journal."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self.records = Records(hass, "chats", Traces)
        self._copies = RecordTraces(hass, self.records, lambda *_: True)
        self._hass = hass
        self._entry = entry
        self._seen: defaultdict[Chat, deque[int]] = defaultdict(
            lambda: deque(maxlen=10 * _MOST_IDS)
        )
        self._threads: defaultdict[Chat, deque[Turn]] = defaultdict(
            lambda: deque(maxlen=_MOST_TURNS)
        )

    def is_new(self, chat: Chat, message_id: int) -> bool:
        """Tell whether a message is neither an edit nor a duplicate. Both repeat an id."""
        if is_new := not self._knows(chat, message_id):
            self._seen[chat.whole].append(message_id)
        return is_new

    def in_topic(self, chat: Chat, thread_id: int | None) -> Chat:
        """Return the chat with its topic. A plain chain of replies has a thread id too."""
        return (
            chat
            if thread_id is None or self._knows(chat, thread_id)
            else replace(chat, topic=thread_id)
        )

    @callback
    def async_note_handled(
        self, chat: Chat, message_id: int, *, is_owed_answer: bool
    ) -> None:
        """Keep a message from acting again after a restart."""
        traces = self._traces(chat)
        unanswered = chat.address if is_owed_answer else traces.unanswered
        self._store(
            replace(
                traces,
                handled=[*traces.handled, message_id][-_MOST_IDS:],
                unanswered=unanswered,
            )
        )

    @callback
    def async_note_answered(self, chat: Chat) -> None:
        """Note that a chat waits for nothing."""
        if (traces := self._traces(chat)).unanswered:
            self._store(replace(traces, unanswered=None))

    def unanswered(self) -> list[Chat]:
        """Return the chats that wait for an answer."""
        return [
            Chat.at(traces.unanswered)
            for traces in self.records.all()
            if traces.unanswered
        ]

    @callback
    def async_note_sent(self, chat: Chat, message_id: int, text: str) -> None:
        """Keep a message, in case someone replies to it."""
        traces = self._traces(chat)
        sent = [*traces.sent.items(), (str(message_id), mask_spoken_secrets(text))][
            -_MOST_SENT:
        ]
        older = {i: shorten(old, _OLDER_CHARS) for i, old in sent[:-_MOST_WHOLE]}
        self._store(replace(traces, sent=dict(sent) | older))

    def sent(self, chat: Chat, message_id: int | None) -> str | None:
        """Return the text of one of PERMEAR's messages."""
        return self._traces(chat).sent.get(str(message_id))

    @callback
    def async_add_undos(self, chat: Chat, undos: list[Undo]) -> None:
        """Keep what some buttons do."""
        if undos:
            traces = self._traces(chat)
            self._store(replace(traces, undos=[*traces.undos, *undos][-_MOST_UNDOS:]))

    def undo(self, chat: Chat, undo_id: str) -> Undo | None:
        """Return what a button does, unless it was used."""
        return next(
            (undo for undo in self._traces(chat).undos if undo.id == undo_id), None
        )

    @callback
    def async_add_offers(self, chat: Chat, offers: list[Offer]) -> None:
        """Keep the reminders that some buttons set."""
        traces = self._traces(chat)
        self._store(replace(traces, offers=[*traces.offers, *offers][-_MOST_UNDOS:]))

    def offer(self, chat: Chat, offer_id: str) -> Offer | None:
        """Return the reminder that a button sets, unless it was used."""
        return next((o for o in self._traces(chat).offers if o.id == offer_id), None)

    @callback
    def async_use_up(self, chat: Chat, used: Undo | Offer) -> None:
        """Forget what a button does."""
        traces = self._traces(chat)
        self._store(
            replace(
                traces,
                undos=[undo for undo in traces.undos if undo != used],
                offers=[offer for offer in traces.offers if offer != used],
            )
        )

    def thread(self, chat: Chat, reader: str | None) -> list[Turn]:
        """Return the last turns of a chat or topic."""
        oldest = dt_util.utcnow() - _THREAD_LASTS
        return [
            turn
            for turn in self._threads[chat]
            if turn.time > oldest and turn.reader in (None, reader)
        ]

    def add_turn(self, chat: Chat, turn: Turn) -> None:
        """Carry a thread on."""
        self._threads[chat].append(turn)

    async def async_take(self, forgotten: Forgotten) -> list[Trace]:
        """Drop the turns and the copies of sent messages that repeat a memory."""
        traces: list[Trace] = []
        for chat, turns in self._threads.items():
            for turn in list(turns):
                if turn.reader in forgotten.scopes and (
                    forgotten.repeats(turn.said, turn.name)
                    or forgotten.repeats(turn.reply)
                ):
                    turns.remove(turn)
                    traces.append({"chat": chat.address, "turn": _kept(turn)})
        if forgotten.is_for_good:
            name = forgotten.memory.name
            for old in self.records.all():
                undos = [undo for undo in old.undos if undo.fields.get("name") != name]
                offers = [offer for offer in old.offers if offer.memory != name]
                if (new := replace(old, undos=undos, offers=offers)) != old:
                    await self.records.async_note(new)
        return traces + await self._copies.async_take(forgotten)

    async def async_put_back(self, traces: list[Trace]) -> None:
        """Undo `async_take`."""
        for trace in (trace for trace in traces if "turn" in trace):
            turns = self._threads[Chat.at(trace["chat"])]
            merged = sorted([*turns, decode(Turn, trace["turn"])], key=lambda t: t.time)
            turns.clear()
            turns.extend(merged)
        await self._copies.async_put_back([t for t in traces if "turn" not in t])

    def _knows(self, chat: Chat, message_id: int) -> bool:
        traces = self._traces(chat)
        return (
            message_id in self._seen[chat.whole]
            or message_id in traces.handled
            or str(message_id) in traces.sent
        )

    def _traces(self, chat: Chat) -> Traces:
        key = f"{chat.bot}_{chat.id}"
        return self.records.get(key) or Traces(key)

    def _store(self, traces: Traces) -> None:
        self._entry.async_create_task(self._hass, self.records.async_note(traces))


def _kept(turn: Turn) -> Any:
    """Return a turn as it may be stored."""
    said, reply = map(mask_spoken_secrets, (turn.said, turn.reply))
    return encode(replace(turn, said=said, reply=reply))
