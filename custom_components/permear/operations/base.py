"""What an operation is, and how one is run."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from homeassistant.helpers import intent, llm
import probatio

from ..const import ToolGroup
from ..errors import Phrase, RefusedError
from ..memory.model import Memory
from ..memory.seen import Seen
from ..people.callers import Caller
from ..runtime.parts import Runtime
from ..util.text import clean_text, shorten

type Response = dict[str, Any]

READS = llm.ToolAnnotations(
    read_only=True, destructive=False, idempotent=True, open_world=False
)
CHANGES = llm.ToolAnnotations(idempotent=True, open_world=False)
ACTS = llm.ToolAnnotations()

_FILLERS = frozenset({"null", "none", "n/a", "once"})


@dataclass(frozen=True, slots=True)
class Request:
    """One call of an operation."""

    runtime: Runtime
    caller: Caller
    seen: Seen | None
    """What the conversation has been shown, for a tool call."""

    def show(self, memory: Memory, *, in_full: bool) -> None:
        """Note that the response holds a memory."""
        if self.seen:
            self.seen.add(memory, in_full=in_full)


@dataclass(frozen=True, kw_only=True)
class Operation:
    """Something that can be asked for. The handler takes the schema's fields by name."""

    name: str
    description: str
    schema: probatio.Schema
    handler: Callable[..., Awaitable[Response]]
    annotations: llm.ToolAnnotations = CHANGES
    groups: tuple[ToolGroup, ...] = ()
    """It is a tool while any of these is on. With none, it is only an action."""
    admin_only: bool = False
    is_action: bool = True
    """False for what only the panel and chat commands need."""
    not_offered: tuple[str, ...] = ()
    """The fields that a model is not shown, though it may send them."""
    for_admins: tuple[str, ...] = ()
    for_private: tuple[str, ...] = ()
    """The fields that are shown only where they can be used."""
    padded: frozenset[str] = frozenset()
    """The fields in which a model's "none" or "once" means that it is left out."""
    example: Mapping[str, Any] | None = None
    """A call that works, which a model gets with a refusal."""

    def tool_schema(self, caller: Caller) -> probatio.Schema:
        """Return the fields that a caller's model is shown."""
        hidden = (
            *self.not_offered,
            *(() if caller.is_admin else self.for_admins),
            *(() if caller.reader else self.for_private),
        )
        if hidden not in self._tool_schemas:
            fields = self.schema.schema.items()
            self._tool_schemas[hidden] = probatio.Schema(
                {key: field for key, field in fields if key not in hidden},
                # Not closed, since the hidden fields are taken too.
                extra=probatio.REMOVE_EXTRA,
            )
        return self._tool_schemas[hidden]

    @cached_property
    def _tool_schemas(self) -> dict[tuple[str, ...], probatio.Schema]:
        return {}

    async def async_run(
        self,
        runtime: Runtime,
        caller: Caller,
        arguments: Mapping[str, Any],
        seen: Seen | None = None,
    ) -> Response:
        """Check the caller and the arguments, then do the work."""
        if self.admin_only and not caller.is_admin:
            raise RefusedError("admin_only", operation=self.name)
        fields = self.validate(arguments, caller)
        await runtime.folder.loaded.wait()
        request = Request(runtime, caller, seen)
        response = await self.handler(request, **fields)
        if caller.turn and not self.annotations.read_only:
            caller.turn.done.append((self.name, response))
        return response

    def validate(self, arguments: Mapping[str, Any], caller: Caller) -> dict[str, Any]:
        """Return the fields as the handler takes them, or refuse them."""
        if isinstance(arguments, Mapping):
            arguments = {
                key: value
                for key, value in arguments.items()
                if not intent.is_blank_slot_value(value)
                and value not in ([], {})
                and not (caller.is_model and key in self.padded and _is_filler(value))
            }
        try:
            fields: dict[str, Any] = self.schema(arguments)
        except probatio.Invalid as err:
            raise RefusedError(
                "invalid_argument",
                field=clean_text(shorten(str(err.path[0]), 60))
                if err.path
                else "arguments",
                reason=err.msg
                if isinstance(err.msg, Phrase)
                else Phrase(
                    "it is missing or not allowed", clean_text(shorten(err.msg, 300))
                ),
                fields=", ".join(map(str, self.schema.schema)),
            ) from None
        return fields


def _is_filler(value: object) -> bool:
    """Tell whether a value is what small models put in a field that they do not need."""
    return isinstance(value, str) and value.strip().lower() in _FILLERS
