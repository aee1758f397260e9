"""Looks through everything that PERMEAR has written."""

from pathlib import Path


def files_with(home, word):
    """Return our files and folders that have a word in their name or content."""
    config = Path(home.hass.config.config_dir)
    roots = (home.folder, config / ".storage/permear", config / ".cache/permear")
    return sorted(
        str(path.relative_to(config))
        for root in roots
        for path in root.rglob("*")
        if word.lower() in path.name.lower()
        or (path.is_file() and word.lower().encode() in path.read_bytes().lower())
    )
