"""Forgetting a memory or a whole topic, and bringing it back."""

from functools import partial

from probatio import Optional, Schema

from ..const import ToolGroup
from ..errors import Phrase, RefusedError
from ..learning.listings import Listing
from ..memory.model import Memory
from ..profile.files import ProfileFile
from ..util.text import shorten
from .base import Operation, Request, Response
from .fields import FLAG, LINE, whole_number
from .journal import async_search_journal
from .memory import announce
from .prompt import query_for

_MOST_RELATED = 5
_MOST_COUNTED = 1000
_ASK = (
    "Nothing is deleted yet. Talk, notes and learned items that mention the topic would "
    "go too. Read would_delete out and ask. After a yes, call again with confirm true."
)


async def _delete(
    request: Request,
    *,
    name: str | None = None,
    topic: str | None = None,
    confirm: bool = False,
) -> Response:
    forgetting, caller = request.runtime.forgetting, request.caller
    # Small models give the topic as a name too.
    if name and (not topic or request.runtime.folder.store.find(name, caller.reader)):
        memory = await forgetting.async_delete(caller, name, request.seen)
        announce(request, "deleted", memory)
        return {"name": memory.name}
    if confirm and (listing := forgetting.listings.take(caller, topic)):
        return await _delete_listed(request, listing)
    if topic:
        return await _list_topic(request, topic)
    if confirm:
        raise RefusedError("nothing_listed")
    raise RefusedError(
        "invalid_argument",
        field="name",
        reason=Phrase("it is missing or not allowed"),
        fields="name, topic, confirm",
    )


async def _list_topic(request: Request, topic: str) -> Response:
    runtime, caller = request.runtime, request.caller
    run, listings = runtime.hass.async_add_executor_job, runtime.forgetting.listings
    language = caller.language or runtime.hass.config.language
    listing = await run(listings.find, caller, topic, language)
    listings.offer(caller, listing)
    asked = query_for(runtime, caller, topic)
    found = await run(
        runtime.recall.search, asked, len(listing.memories) + _MOST_RELATED
    )
    response: Response = {"would_delete": _items(listing.memories), "hint": _ASK}
    mentions = partial(runtime.journal_search.index.mentions, listing.topic)
    if entries := await async_search_journal(
        runtime, caller, mentions, asked, period=None, limit=_MOST_COUNTED
    ):
        response["journal_entries"] = len(entries)
    if listing.past:
        response["earlier_versions"] = len(listing.past)
    if related := [p.memory for p in found if p.memory not in listing.memories]:
        response["related_and_kept"] = _items(related[:_MOST_RELATED])
    return response


async def _delete_listed(request: Request, listing: Listing) -> Response:
    runtime = request.runtime
    deleted = await runtime.forgetting.async_delete_listed(request.caller, listing)
    for memory in deleted:
        announce(request, "deleted", memory)
    response: Response = {"topic": listing.words, "deleted": [m.name for m in deleted]}
    now = (
        runtime.folder.store.catalog.named(m.name, m.owner) for m in listing.memories
    )
    if kept := list(filter(None, now)):
        response["changed_and_kept"] = _items(kept)
    return response


def _items(memories: list[Memory]) -> list[Response]:
    return [
        {"name": memory.name, "description": shorten(memory.description, 300)}
        for memory in memories
    ]


async def _restore(
    request: Request, *, name: str | None = None, version: int | None = None
) -> Response:
    runtime = request.runtime
    if name is None:
        restored = await runtime.forgetting.async_undo(request.caller)
        for memory in restored:
            announce(request, "restored", memory)
        return {"restored": _items(restored)}
    if not request.caller.is_model and (
        file := await _async_profile_file(request, name)
    ):
        if not request.caller.is_admin:
            raise RefusedError("admin_only", operation=f"memory_restore ({file})")
        if not await runtime.cycles.compile.async_undo(file, version):
            await runtime.folder.async_restore(file, version)
        return {"name": file.value}
    memory = await runtime.forgetting.async_restore(request.caller, name, version)
    announce(request, "restored", memory)
    return {"name": memory.name}


async def _async_profile_file(request: Request, name: str) -> ProfileFile | None:
    """Take "soul" for soul.json too, unless a memory is or was called that."""
    runtime = request.runtime
    if (name := name.lower()) in ProfileFile:
        return ProfileFile(name)
    if f"{name}.json" not in ProfileFile or await runtime.hass.async_add_executor_job(
        runtime.folder.store.knows, name, request.caller.reader
    ):
        return None
    return ProfileFile(f"{name}.json")


OPERATIONS = (
    Operation(
        name="memory_delete",
        description="Forget.",
        schema=Schema(
            {Optional("name"): LINE, Optional("topic"): LINE, Optional("confirm"): FLAG}
        ),
        handler=_delete,
        groups=(ToolGroup.MEMORY,),
        example={"name": "tom_allergy"},
    ),
    Operation(
        name="memory_restore",
        description="Undo the last delete.",
        schema=Schema({Optional("name"): LINE, Optional("version"): whole_number(1)}),
        handler=_restore,
        groups=(ToolGroup.MEMORY,),
        not_offered=("name", "version"),
    ),
)
