"""Which folders can hold the memories."""

from contextlib import suppress
from pathlib import Path
import tempfile

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..const import CONF_FOLDER, DEFAULT_FOLDER
from ..errors import BrokenFileError
from ..storage import disk

# A folder without the file has the first format.
_FORMAT_FILE = ".format.json"
_FORMAT_VERSION = 1
# Home Assistant, an update or PERMEAR itself clears these, or backups leave them out.
_MANAGED = (
    ".cache",
    ".cloud",
    ".storage",
    "backups",
    "custom_components",
    "deps",
    "tmp_backups",
    "tts",
)


def folder_of(hass: HomeAssistant, entry: ConfigEntry) -> Path:
    """Return the memory folder that was chosen."""
    return Path(hass.config.path(entry.data.get(CONF_FOLDER, DEFAULT_FOLDER)))


def is_from_newer_release(folder: Path) -> bool:
    """Tell whether a folder has a format that this release does not know."""
    with suppress(BrokenFileError):
        version = (disk.read_object(folder / _FORMAT_FILE) or {}).get("version")
        return isinstance(version, int) and version > _FORMAT_VERSION
    return False


def folder_problem(hass: HomeAssistant, folder: str) -> str | None:
    """Create a folder, or return the key of the reason why it cannot be used."""
    try:
        config = Path(hass.config.config_dir).resolve()
        path = (config / folder).resolve()

        def is_inside(*places: str) -> bool:
            return any(path.is_relative_to((config / p).resolve()) for p in places)

        if config.is_relative_to(path):
            return "folder_too_wide"
        # Home Assistant serves these to browsers, and www without a login.
        if is_inside("www", *hass.config.media_dirs.values()):
            return "folder_public"
        if is_inside(*_MANAGED):
            return "folder_managed"
        if is_from_newer_release(path):
            return "folder_newer"
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError, ValueError:
        return "folder_not_writable"
    return None
