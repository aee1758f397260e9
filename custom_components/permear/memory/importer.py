"""Reads the memories.json of ha-agent-telegram."""

from pathlib import Path
from typing import Any

from homeassistant.util import dt as dt_util

from ..const import MAX_CONTENT_BYTES, MAX_MEMORIES
from ..errors import BrokenFileError, Phrase, RefusedError
from ..storage import disk
from ..util.text import clean_text, one_line
from ..util.times import parse_moment
from .drafts import Draft
from .model import Origin
from .store import MemoryStore

_TIERS = ("core", "learned")


def import_file(
    store: MemoryStore, config_folder: Path, file: str, user: str | None
) -> dict[str, int]:
    """Save the file's facts, pinning the core ones. A bad file saves none."""
    path = (config_folder / file).resolve()
    if not path.is_relative_to(config_folder.resolve()):
        raise RefusedError("import_outside_config", file=file)
    try:
        drafts = _drafts(disk.read_json(path), user)
    except BrokenFileError as err:
        raise RefusedError("import_unreadable", file=file, reason=err.reason) from err

    new: dict[str, Draft] = {}
    for draft in drafts:
        if not store.catalog.saying(draft.content, None):
            new.setdefault(draft.content, draft)
    if len(store.catalog) + len(new) > MAX_MEMORIES:
        raise RefusedError("too_many_memories", limit=MAX_MEMORIES)
    for draft in new.values():
        store.save(draft)
    return {"imported": len(new), "skipped": len(drafts) - len(new)}


def _drafts(data: Any, user: str | None) -> list[Draft]:
    if data is None:
        raise BrokenFileError(Phrase("it is missing or empty"))
    tiers = _lower_keys(data)
    if not tiers.keys() & set(_TIERS):
        raise BrokenFileError(Phrase("it has no core or learned list"))
    drafts = []
    for tier in _TIERS:
        items = tiers.get(tier) or []
        if not isinstance(items, list):
            raise BrokenFileError(Phrase("{tier} is not a list", tier=tier))
        for number, item in enumerate(items, 1):
            fields = {"fact": item} if isinstance(item, str) else _lower_keys(item)
            drafts.append(
                Draft(
                    content=_fact(
                        fields.get("fact"),
                        Phrase("item {number} of {tier}", number=number, tier=tier),
                    ),
                    pinned=tier == "core",
                    origin=Origin(user, None, "import", _time(fields.get("saved_at"))),
                )
            )
    return drafts


def _lower_keys(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        return {}
    return {key.strip().lower(): item for key, item in value.items()}


def _fact(value: Any, place: str) -> str:
    if not isinstance(value, str) or not (fact := clean_text(value)):
        raise BrokenFileError(Phrase("{place} has no fact", place=place))
    if len(fact.encode()) > MAX_CONTENT_BYTES:
        raise BrokenFileError(
            Phrase(
                "{place} is over {size} KB", place=place, size=MAX_CONTENT_BYTES // 1024
            )
        )
    return fact


def _time(value: Any) -> str:
    """Return when a fact was saved. What cannot be read is kept as it was written."""
    text = one_line(clean_text(str(value or dt_util.utcnow())))
    moment = parse_moment(text)
    return moment.isoformat(timespec="seconds") if moment else text
