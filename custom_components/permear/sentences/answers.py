"""Carries out a command through the operations, and says what came of it."""

from collections.abc import Awaitable, Callable
from typing import Any

from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..operations import BY_NAME
from ..operations.base import Response
from ..people.callers import Caller
from ..runtime.parts import Runtime
from ..tasks.buttons import SNOOZE
from ..util.text import one_line
from ..util.words import stems
from .commands import Command

_MOST_TASKS = 8
_MOST_MEMORIES = 3
_MOST_SEARCHED = 50
_MOST_LISTED = 8


class Answer:
    """The answer to one caller's command."""

    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._words = runtime.translations(caller.language)

    async def async_give(self, command: Command) -> str:
        """Do it, and return the words for its outcome or its refusal."""
        handlers: dict[str, Callable[..., Awaitable[str]]] = {
            "list": self._list,
            "cancel": self._cancel,
            "done": self._done,
            "snooze": self._snooze,
            "briefing": self._briefing,
            "remember": self._remember,
            "recall": self._recall,
            "forget": self._forget,
            "forget_all": self._forget_all,
            "confirm": self._confirm,
            "bring_back": self._bring_back,
            "learned": self._learned,
        }
        try:
            if (handler := handlers.get(command.name)) is None:
                return self._task_set(
                    await self._run(command.name, **command.fields), command
                )
            return await handler(**command.fields)
        except HomeAssistantError as err:
            key = f"said_{err.translation_key}"
            return self._words(key) if key in self._words else self._words.error(err)

    async def _run(self, operation: str, **fields: Any) -> Response:
        return await BY_NAME[operation].async_run(self._runtime, self._caller, fields)

    def _task_set(self, task: Response, command: Command) -> str:
        words, what = self._words, one_line(task["summary"]).rstrip(".")
        recipient = command.fields.get("recipient", "")
        if task["status"] == "awaiting_approval":
            said = words("said_needs_approval", what=what)
        elif task["status"] != "scheduled":
            said = f"{what}."
        elif recipient.startswith("person."):
            said = words(
                "said_set_for", what=what, name=self._runtime.entities.name(recipient)
            )
        else:
            said = words("said_set", what=what)
        if undo := task.get("undo"):
            said += f" {words('said_then', what=undo['summary'])}"
        return f"{said} {task.get('note', '')}".rstrip()

    async def _list(self, *, today: bool) -> str:
        tasks = self._runtime.tasks.seen_by(self._caller)
        day = dt_util.now().date()
        due = [
            task
            for task in tasks
            if task.is_pending
            and not (today and task.due and dt_util.as_local(task.due).date() != day)
        ]
        if not due:
            return self._words("said_nothing_today" if today else "no_tasks")
        lines = (
            self._runtime.tasks.describe(task, self._caller.language)
            for task in due[:_MOST_TASKS]
        )
        said = [f"{line[0].upper()}{line[1:]}." for line in lines]
        if len(due) > _MOST_TASKS:
            said.append(self._words("more_lines", count=len(due) - _MOST_TASKS))
        return "\n".join(said)

    async def _cancel(self, **fields: Any) -> str:
        task = await self._run("task_cancel", **fields)
        return self._words("said_cancelled", what=task["summary"])

    async def _done(self, **fields: Any) -> str:
        if not (fields := self._of_latest_reminder(fields)):
            return self._words("said_no_reminder")
        task = await self._run("task_change", done=True, **fields)
        return self._words("said_done", what=task["summary"].rstrip("."))

    async def _snooze(self, **fields: Any) -> str:
        if not (
            fields := self._of_latest_reminder({"snooze": SNOOZE.seconds} | fields)
        ):
            return self._words("said_no_reminder")
        return self._words(
            "said_set", what=(await self._run("task_change", **fields))["summary"]
        )

    def _of_latest_reminder(self, fields: dict[str, Any]) -> dict[str, Any]:
        if "id" in fields:
            return fields
        reminders = self._runtime.tasks.open_for(self._caller)
        return fields | {"id": reminders[-1].id} if reminders else {}

    async def _briefing(self, **fields: Any) -> str:
        due = (await self._run("briefing_set", **fields))["due"]
        return (
            self._words("said_briefing", time=due[11:16])
            if due
            else self._words("said_no_briefing")
        )

    async def _remember(
        self, *, content: str, is_about_speaker: bool, **fields: Any
    ) -> str:
        speaker = await self._runtime.household.async_speaker(self._caller)
        fact = content
        if is_about_speaker and speaker:  # Or "my" would mean whoever reads it.
            fact = self._words("said_by", name=speaker.name, text=content)
        saved = await self._run("memory_save", content=fact, **fields)
        return self._words(
            "said_saved_privately" if saved.get("private") else "said_saved",
            text=content,
        )

    async def _recall(self, *, query: str) -> str:
        wanted = stems(query)
        shared = [
            (len(wanted & stems(text)), text) for _, text in await self._search(query)
        ]
        most = max((count for count, _ in shared), default=0)
        if not most:
            return self._words("said_nothing_known", topic=query)
        texts = [text for count, text in shared if count == most][:_MOST_MEMORIES]
        return "\n".join(f"{text.rstrip('.')}." for text in texts)

    async def _forget(self, *, query: str) -> str:
        wanted = stems(query)
        found = [
            (name, text)
            for name, text in await self._search(query)
            if wanted <= stems(text)
        ]
        if not found:
            return self._words("said_nothing_known", topic=query)
        if len(found) > 1:
            texts = "; ".join(text for _, text in found[:_MOST_MEMORIES])
            return self._words("said_which_memory", texts=texts)
        await self._run("memory_delete", name=found[0][0])
        return self._words("said_forgotten", text=found[0][1].rstrip("."))

    async def _forget_all(self, *, query: str) -> str:
        listed = await self._run("memory_delete", topic=query)
        # All of them, since each will go.
        lines = _lines(listed["would_delete"])
        key = "said_would_forget" if lines else "said_would_forget_talk"
        if count := listed.get("journal_entries"):
            lines.append(self._words("said_in_journal", count=count))
        return "\n".join([*lines, self._words(key, topic=query)])

    async def _confirm(self) -> str:
        done = await self._run("memory_delete", confirm=True)
        said = [self._words("said_forgotten_all")]
        if kept := _lines(done.get("changed_and_kept", [])):
            said += [self._words("said_changed_and_kept"), *kept]
        return "\n".join(said)

    async def _bring_back(self) -> str:
        restored = (await self._run("memory_restore"))["restored"]
        return self._some(self._words("said_brought_back"), restored, len(restored))

    async def _learned(self, *, period: str | None) -> str:
        found = await self._run("memory_list", period=period or "the past 7 days")
        if not found["total"]:
            return self._words("said_nothing_learned")
        return self._some(self._words("said_learned"), found["items"], found["total"])

    def _some(self, heading: str, memories: list[Response], total: int) -> str:
        said = [heading, *_lines(memories[:_MOST_LISTED])]
        if total > _MOST_LISTED:
            said.append(self._words("more_lines", count=total - _MOST_LISTED))
        return "\n".join(said)

    async def _search(self, query: str) -> list[tuple[str, str]]:
        results = (await self._run("memory_search", query=query, limit=_MOST_SEARCHED))[
            "results"
        ]
        return [
            (m["name"], one_line(m.get("content", m["description"]))) for m in results
        ]


def _lines(memories: list[Response]) -> list[str]:
    return [f"{memory['description'].rstrip('.')}." for memory in memories]
