"""The way by which a photo reaches an AI task. It lists nothing and serves nothing."""

from homeassistant.components.media_player.const import MediaClass, MediaType
from homeassistant.components.media_source import (
    BrowseMediaSource,
    MediaSource,
    MediaSourceItem,
    PlayMedia,
    Unresolvable,
)
from homeassistant.core import HomeAssistant

from .const import DOMAIN, NAME
from .util.attachments import LENT


async def async_get_media_source(hass: HomeAssistant) -> MediaSource:
    """Return the source."""
    return LentFiles(DOMAIN)


class LentFiles(MediaSource):
    """The files that are lent to an AI task just now."""

    name = NAME

    async def async_resolve_media(self, item: MediaSourceItem) -> PlayMedia:
        """Return a file's path, with no address to fetch it from."""
        if (file := item.hass.data.get(LENT, {}).get(item.identifier)) is None:
            raise Unresolvable(item.identifier)
        path, mime_type = file
        return PlayMedia("", mime_type, path=path)

    async def async_browse_media(self, item: MediaSourceItem) -> BrowseMediaSource:
        """Return an empty folder, since core lists every source."""
        return BrowseMediaSource(
            domain=DOMAIN,
            identifier=None,
            media_class=MediaClass.APP,
            media_content_type=MediaType.APP,
            title=NAME,
            can_play=False,
            can_expand=True,
            children=[],
        )
