"""The pending items: what compiles found that somebody still has to do."""

from hashlib import sha256
from typing import Any

from ..memory.folder import MemoryFolder
from ..profile import lists
from ..profile.files import ProfileFile
from ..storage.keys import texts

_FIELD = "pending_items"


def pending_items(folder: MemoryFolder) -> dict[str, str]:
    """Return the items, each under an id that lasts as long as its words."""
    return {
        f"item_{sha256(text.encode()).hexdigest()[:8]}": text
        for text in texts(folder.profile[ProfileFile.INSIGHTS].get(_FIELD))
    }


async def async_close_pending(folder: MemoryFolder, item_id: str) -> None:
    """Move an item to the archive."""
    text = pending_items(folder).get(item_id)

    def change(insights: dict[str, Any]) -> None:
        if text and (item := lists.find(insights, _FIELD, text)) is not None:
            lists.archive(insights, _FIELD, item)

    await folder.async_update(ProfileFile.INSIGHTS, change, keep=True)
