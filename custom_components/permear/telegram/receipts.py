"""Says what a turn really did, whatever the model claims, and undoes it."""

from dataclasses import replace
import secrets
from typing import Any

from ..errors import RefusedError
from ..memory.markdown import revision_of
from ..operations import BY_NAME
from ..people.callers import Caller
from ..runtime.parts import Runtime
from ..util.text import one_line, shorten
from ..util.translations import Words
from .memory import Undo

type Receipt = tuple[str, str, Undo]
"""A line, a button's label, and what the button does."""


def receipts_for(runtime: Runtime, caller: Caller, words: Words) -> list[Receipt]:
    """Return one receipt for each thing that was saved, set or proposed."""
    done = caller.turn.done if caller.turn else []
    found = filter(None, (_receipt(runtime, caller, words, *call) for call in done))
    return list({line: (line, label, undo) for line, label, undo in found}.values())


async def async_undo(runtime: Runtime, caller: Caller, undo: Undo) -> None:
    """Undo something, with the rights of whoever pressed the button."""
    if undo.revision:
        # As the household, or a private memory of the same name would be the one meant.
        caller = replace(caller, is_private=caller.is_private and undo.is_private)
        memory = runtime.folder.store.catalog.named(undo.fields["name"], caller.reader)
        if memory is None or revision_of(memory) != undo.revision:
            raise RefusedError("button_outdated")
    if (
        undo.operation == "automation_remove"
        and undo.fields["id"] not in runtime.approvals.waiting
    ):
        raise RefusedError("button_outdated")
    await BY_NAME[undo.operation].async_run(runtime, caller, undo.fields)


def _receipt(
    runtime: Runtime,
    caller: Caller,
    words: Words,
    operation: str,
    response: dict[str, Any],
) -> Receipt | None:
    undo_id = secrets.token_hex(6)
    if operation == "memory_save":
        owner = caller.reader if response.get("private") else None
        memory = runtime.folder.store.catalog.named(response["name"], owner)
        if not (memory and response["changed"]):
            return None
        back = "memory_restore" if response["replaced"] else "memory_delete"
        undo = Undo(
            undo_id,
            back,
            {"name": memory.name},
            revision_of(memory),
            is_private=owner is not None,
        )
        line = words(
            "receipt_private" if memory.owner else "receipt_saved",
            text=shorten(memory.description, 120),
        )
        return line, words("button_undo"), undo
    response = response.get("undo", response)
    if "id" not in response or response.get("status") not in (
        "scheduled",
        "awaiting_approval",
    ):
        return None
    request_id, is_automation = (
        response["id"],
        response["id"] not in runtime.tasks.records,
    )
    undo = Undo(
        undo_id,
        "automation_remove" if is_automation else "task_cancel",
        {"id": request_id},
    )
    text = shorten(one_line(response["summary"].partition("\n")[0]), 160)
    return (
        words(f"receipt_{response['status']}", id=request_id, text=text),
        words("button_cancel", id=request_id),
        undo,
    )
