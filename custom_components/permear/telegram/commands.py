"""Commands that need no model."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ..operations import BY_NAME
from ..people.callers import Caller
from ..people.chats import Chat
from ..runtime.parts import Runtime
from ..util.text import one_line, shorten
from ..util.translations import Words

_MOST_LINES = 30


@dataclass(frozen=True, slots=True)
class Command:
    """One command, as someone sent it."""

    runtime: Runtime
    caller: Caller
    words: Words
    chat: Chat
    sender_id: int
    argument: str

    async def async_ask(self, operation: str, **fields: Any) -> dict[str, Any]:
        """Run an operation with the sender's rights and audience."""
        return await BY_NAME[operation].async_run(self.runtime, self.caller, fields)

    def listed(self, lines: Iterable[str], empty: str, total: int = 0) -> str:
        """Return the first of some lines."""
        shown = [shorten(one_line(line), 200) for line in lines]
        more = max(total, len(shown)) - _MOST_LINES
        return "\n".join(
            [
                *shown[:_MOST_LINES],
                *([self.words("more_lines", count=more)] if more > 0 else []),
            ]
        ) or self.words(empty)


async def _tasks(command: Command) -> str:
    items = (await command.async_ask("status", topic="tasks"))["items"]
    marks = {"awaiting_approval": f" ({command.words('awaits_approval')})"}
    return command.listed(
        (f"{t['id']}. {t['summary']}{marks.get(t['status'], '')}" for t in items),
        "no_tasks",
    )


async def _cancel(command: Command) -> str:
    if not command.argument:
        return f"{command.words('cancel_usage')}\n{await _tasks(command)}"
    return command.words(
        "task_cancelled",
        id=(await command.async_ask("task_cancel", id=command.argument))["id"],
    )


async def _memories(command: Command) -> str:
    found = await command.async_ask(
        "memory_list", query=command.argument, limit=_MOST_LINES
    )
    return command.listed(
        (f"• {memory['description']}" for memory in found["items"]),
        "no_memories",
        found["total"],
    )


async def _status(command: Command) -> str:
    runtime, words = command.runtime, command.words
    health = await command.async_ask("status", topic="health")
    problems = (
        words(f"health_{item['kind']}", names=item.get("name") or item["source"])
        for item in health["items"]
        if item["kind"] != "updates"
    )
    counts = words(
        "status_counts",
        tasks=len((await command.async_ask("status", topic="tasks"))["items"]),
        approvals=len(runtime.approvals.waiting),
        calls=len(runtime.gateway.usage.calls),
        limit=runtime.gateway.limit,
    )
    return f"{command.listed((f'• {problem}' for problem in problems), 'briefing_healthy')}\n{counts}"


async def _briefing(command: Command) -> str:
    return str(
        (await command.async_ask("status", topic="briefing"))["items"][0]["text"]
    )


async def _chat_id(command: Command) -> str:
    return command.words("chat_id", chat=command.chat.id, user=command.sender_id)


async def _help(command: Command) -> str:
    return command.words("help")


COMMANDS: dict[str, Callable[[Command], Awaitable[str]]] = {
    "/tasks": _tasks,
    "/cancel": _cancel,
    "/memories": _memories,
    "/status": _status,
    "/briefing": _briefing,
    "/chatid": _chat_id,
    "/help": _help,
    "/start": _help,
}
