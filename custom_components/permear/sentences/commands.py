"""What a sentence certainly asks for. Times must be real, and names those of exposed entities."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache, lru_cache
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ..const import ToolGroup
from ..errors import RefusedError
from ..runtime.parts import Runtime
from ..util.discretion import asks_for_privacy, without_asking_for_privacy
from ..util.spoken_time import is_time_of_day, stands_alone
from ..util.words import stems
from .devices import action_fields, number_in, watch_fields
from .grammar import Grammar, Match, keys_of
from .uncertain import UncertainError, require

_SHORTEST_FACT = 3
_LONGEST_STRAY_TIME = 3
_ANSWERED_WITHIN = timedelta(hours=2)
# A second sentence may ask for anything.
_SECOND_SENTENCE = re.compile(r"(?:[?!;]|[^\W\d]{4}\.)\s+\w+\s+\w+\s+\w|\n")
_TIMES = frozenset({"time", "clock"})
_OPEN_ENDED = frozenset(
    {"remember", "recall", "forget", "learned", "forget_all", "confirm", "bring_back"}
)

type Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Command:
    """A request that was understood: what to do, and an operation's fields."""

    name: str
    fields: Fields = field(default_factory=dict)

    @property
    def is_open_ended(self) -> bool:
        """Tell whether it takes any words, which a model would deal with better."""
        return self.name in _OPEN_ENDED

    @property
    def group(self) -> ToolGroup:
        """Return the tool group that has to be on."""
        if self.name == "briefing":
            return ToolGroup.MONITORING
        return ToolGroup.MEMORY if self.is_open_ended else ToolGroup.TASKS


class Commands:
    """The reader of sentences. It looks at nothing private, so being understood gives nothing away."""

    def __init__(self, runtime: Runtime, grammar: Grammar) -> None:
        self._runtime = runtime
        # An utterance comes by twice: when it is heard, and when the agent's turn starts.
        self._matches = lru_cache(1)(grammar.matches)
        self._readers: dict[str, Callable[[Match], Command]] = {
            "remind": self._remind,
            "nag": self._remind,
            "act": self._act,
            "notify": self._notify,
            "notify_if": self._notify_if,
            "move": self._move,
            "list": lambda match: Command("list", {"today": "today" in match.slots}),
            "cancel": self._cancel,
            "done": self._answer_reminder,
            "snooze": self._answer_reminder,
            "briefing": _briefing,
            "remember": _remember,
            "recall": _about_topic,
            "forget": _about_topic,
            "forget_all": _about_topic,
            "confirm": self._confirm,
            "bring_back": lambda _: Command("bring_back"),
            "learned": self._learned,
        }

    def read(self, sentence: str, only: str | None = None) -> Command | None:
        """Return the one thing that a sentence can mean, if there is one, and it is `only` that."""
        is_private = asks_for_privacy(sentence)
        text = without_asking_for_privacy(sentence) if is_private else sentence
        matches = self._matches(text)
        if only and all(match.intent != only for match in matches):
            return None
        found: list[Command] = []
        is_time = cache(stands_alone)  # This rules out most readings, and cheaply.
        for match in matches:
            with suppress(UncertainError, RefusedError):
                require(
                    all(
                        is_time(match.slots[slot])
                        for slot in _TIMES & match.slots.keys()
                    )
                )
                found.append(self._readers[match.intent](match))
        # A time or a condition takes all the words that it can.
        fewest = min(map(_free_words, found), default=0)
        best = [command for command in found if _free_words(command) == fewest]
        if not best or any(not _agree(command, best[0]) for command in best):
            return None
        command = best[0]
        if command.name == "unclear" or command.group not in self._runtime.tool_groups:
            return None
        if only not in (None, command.name):
            return None
        if command.name == "remember":
            return Command(
                "remember", command.fields | ({"private": True} if is_private else {})
            )
        return None if is_private or _SECOND_SENTENCE.search(sentence) else command

    def _remind(self, match: Match) -> Command:
        slots, language = match.slots, match.language
        # Without a "to" or an "about", only a pause shows that this is the reminder.
        require("aside" not in slots or "aside" in match.set_apart)
        message = slots.get("message") or slots["aside"]
        require(stems(message) and not language.has("doubt", message))
        require(not language.trailing("dangling", keys_of(message)))
        fields = {"message": message, "nag": match.intent == "nag"} | self._recipient(
            match
        )
        if clock := slots.get("clock"):
            # "At nine to book the table on Friday" could be either day.
            self._timing(both := f"{slots['time']} {clock}")
            if not is_time_of_day(clock):
                return Command("unclear", fields)
            return Command("task_schedule", fields | self._timing(both))
        command = self._triggered(match, fields)
        require(
            "time" not in slots
            or match.says_first("time", "aside" if "aside" in slots else "message")
            or not self._has_time(message)
        )
        return command

    def _act(self, match: Match) -> Command:
        fields = action_fields(self._runtime, match)
        if length := match.slots.get("length"):
            fields["undo_after"] = self._seconds(length)
        return self._triggered(match, fields)

    def _notify(self, match: Match) -> Command:
        return self._triggered(match, {"recipient": "me"})

    def _notify_if(self, match: Match) -> Command:
        """Take "tell me if it opens", but not "tell me if it is open", which is a question."""
        require(
            "held" in match.slots or not match.language.has("state_words", match.text)
        )
        return self._notify(match)

    def _move(self, match: Match) -> Command:
        require(not match.language.has("doubt", words := match.slots["task"]))
        return Command("task_change", {"id": words} | self._timing(match.slots["time"]))

    def _triggered(self, match: Match, fields: Fields) -> Command:
        slots = match.slots
        if "watch" in slots:
            if held := slots.get("held"):
                fields["for_seconds"] = self._seconds(held)
            return Command("task_watch", fields | watch_fields(self._runtime, match))
        if "time" in slots:
            fields |= self._timing(slots["time"])
        return Command("task_schedule", fields)

    def _timing(self, text: str) -> Fields:
        if self._runtime.clock.is_time(text):
            return {"at": text}
        self._runtime.clock.repeat(text, None)
        return {"repeat": text}

    def _seconds(self, text: str) -> int:
        require(not text.isdecimal())
        return round(self._runtime.clock.length(text).total_seconds())

    def _has_time(self, text: str) -> bool:
        words = text.split()
        parts = (
            " ".join(words[start : start + size])
            for start in range(len(words))
            for size in range(1, _LONGEST_STRAY_TIME + 1)
        )
        return any(
            stands_alone(part) and self._runtime.clock.is_time(part) for part in parts
        )

    def _recipient(self, match: Match) -> Fields:
        who = match.slots.get("who")
        if who is None or match.language.is_one_of("me", who):
            return {}
        if match.language.is_one_of("everyone", who):
            return {"recipient": "everyone"}
        require(person := self._runtime.entities.person_called(who))
        return {"recipient": person}

    def _cancel(self, match: Match) -> Command:
        if "number" in match.slots:
            return Command("cancel", {"id": f"{number_in(match):g}"})
        words = match.slots.get("task", "last")
        require(not match.language.has("doubt", words))
        return Command("cancel", {"id": words})

    def _confirm(self, match: Match) -> Command:
        require(not match.is_question and self._runtime.forgetting.listings.any_open())
        return Command("confirm")

    def _learned(self, match: Match) -> Command:
        if period := match.slots.get("period"):
            self._runtime.clock.period(period)
        return Command("learned", {"period": period})

    def _answer_reminder(self, match: Match) -> Command:
        """Take a bare "done" or "snooze" only soon after some reminder has come."""
        fields: Fields = {"id": words} if (words := match.slots.get("task")) else {}
        require(
            words
            or self._runtime.tasks.has_reminded_since(
                dt_util.utcnow() - _ANSWERED_WITHIN
            )
        )
        if length := match.slots.get("length"):
            fields["snooze"] = self._seconds(length)
        return Command(match.intent, fields)


def _remember(match: Match) -> Command:
    slots, language = match.slots, match.language
    fact = slots.get("fact") or slots.get("statement") or slots["before"]
    require("before" not in slots or "before" in match.set_apart)
    keys = keys_of(fact)
    require(len(keys) >= _SHORTEST_FACT and not language.leading("no_fact", keys))
    require(
        "?" not in fact and not match.is_question and not language.has("more", fact)
    )
    is_plain = language.has("linking", fact)
    require("fact" in match.slots or is_plain)
    require(not language.leading("question", keys))
    return Command(
        "remember",
        {
            "content": fact[0].upper() + fact[1:],
            "is_about_speaker": language.has("myself", fact),
        },
    )


def _briefing(match: Match) -> Command:
    require("time" not in match.slots or is_time_of_day(match.slots["time"]))
    return Command("briefing", {"at": match.slots.get("time", "off")})


def _about_topic(match: Match) -> Command:
    topic = match.slots["topic"]
    require(stems(topic) and not match.language.leading("no_fact", keys_of(topic)))
    require(match.intent == "recall" or not match.is_question)
    return Command(match.intent, {"query": topic})


def _free_words(command: Command) -> int:
    return sum(
        len(command.fields.get(key, "").split())
        for key in ("message", "content", "query", "id")
    )


def _agree(one: Command, other: Command) -> bool:
    """Tell whether two readings differ at most in how much of a time's wording they took."""
    times = dict.fromkeys(("at", "repeat"))
    return (one.name, one.fields | times) == (other.name, other.fields | times)
