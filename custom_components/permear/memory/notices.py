"""The repairs about the memory folder: what is not read, and why."""

from collections.abc import Mapping
from pathlib import Path

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..errors import BrokenFileError
from ..util.repairs import Issues, describe_broken
from ..util.text import as_code, clean_text
from ..util.translations import Translations
from .catalog import Catalog
from .paths import is_notes_folder

_MOST_REPAIRS = 25
_MOST_LISTED = 100


class FolderNotices:
    """The folder's repairs. Each goes away with its cause."""

    def __init__(
        self, hass: HomeAssistant, path: Path, translations: Translations
    ) -> None:
        error = ir.IssueSeverity.ERROR
        self._folder = as_code(str(path))
        self._translations = translations
        self._broken = Issues(
            hass, "broken_file", error, group="folder", most=_MOST_REPAIRS
        )
        self._more_broken = Issues(hass, "more_broken_files", error)
        self._unusable = Issues(hass, "folder_unusable", error)
        self._lost = Issues(hass, "folder_lost", error)
        self._offer = Issues(hass, "subfolders_offer", is_fixable=True)
        self._reserved = Issues(hass, "reserved_folders")

    @callback
    def async_show_broken(self, broken: Mapping[str, BrokenFileError]) -> None:
        """Give the first files a repair each, and the rest one between them."""
        paths = sorted(broken)
        first, more = paths[:_MOST_REPAIRS], paths[_MOST_REPAIRS:]
        words = self._translations()
        self._broken.async_show(describe_broken({p: broken[p] for p in first}, words))
        listed = describe_broken({p: broken[p] for p in more[:_MOST_LISTED]}, words)
        files = "\n".join(f"- {x['file']}: {x['reason']}" for x in listed.values())
        self._more_broken.async_set(
            {"count": str(len(more)), "files": files} if more else None
        )

    @callback
    def async_show_unread(self, catalog: Catalog) -> None:
        """Offer to read sub-folders, or once they are read, name those that never are."""
        unread = catalog.unread_folders
        offered = list(filter(is_notes_folder, unread))
        self._offer.async_set(_listing(offered))
        self._reserved.async_set(_listing(unread) if catalog.subfolders else None)

    @callback
    def async_set_unusable(self, reason: str | None) -> None:
        """Say why the folder cannot be written to, or with None that it can."""
        self._unusable.async_set(
            {"folder": self._folder, "reason": self._translations().phrase(reason)}
            if reason
            else None
        )

    @callback
    def async_set_lost(self, *, is_lost: bool) -> None:
        """Say whether the folder went away with memories in it."""
        self._lost.async_set({"folder": self._folder} if is_lost else None)


def _listing(folders: list[str]) -> dict[str, str] | None:
    lines = [f"- {as_code(clean_text(name))}" for name in folders[:_MOST_LISTED]]
    more = ["- …"] if len(folders) > _MOST_LISTED else []
    return {"folders": "\n".join(lines + more)} if folders else None
