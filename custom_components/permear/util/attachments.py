"""Lends files to an AI task, which takes attachments only from a media source."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
import secrets

from homeassistant.core import HomeAssistant
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN

LENT: HassKey[dict[str, tuple[Path, str]]] = HassKey(f"{DOMAIN}_lent")
"""Each file and its type, by a name that nobody can guess."""


@contextmanager
def lending(
    hass: HomeAssistant, types: Mapping[Path, str]
) -> Iterator[list[dict[str, str]]]:
    """Yield attachments that `media_source.py` resolves for the length of a block."""
    files = {secrets.token_hex(16): file for file in types.items()}
    lent = hass.data.setdefault(LENT, {})
    lent.update(files)
    try:
        yield [{"media_content_id": f"media-source://{DOMAIN}/{key}"} for key in files]
    finally:
        for key in files:
            del lent[key]
