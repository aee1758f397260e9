"""Words what came over from PERMEAR 9, and what did not."""

from collections.abc import Iterator

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..automations.predecessor import is_from_version_9
from ..util.text import as_markdown
from ..util.translations import Words
from .progress import Progress, Tally
from .settings import CHAT, NAME, PREDECESSOR, old_settings, taken_settings

_LEFT = (Tally.SENSORS, Tally.PASSING, Tally.REFUSED)


def describe(
    hass: HomeAssistant, entry: ConfigEntry, progress: Progress, words: Words
) -> dict[str, str]:
    """Return the notice's two lists."""
    old, taken = old_settings(entry), taken_settings(entry)
    if NAME in progress.counts:
        taken.append(NAME)
    came = list(_came(hass, taken, progress, words))
    left = list(_left([key for key in old if key not in taken], progress, words))
    if PREDECESSOR not in entry.data:
        left.insert(0, words("takeover_no_settings"))
    return {"came": as_list(came or [words("takeover_nothing")]), "left": as_list(left)}


def as_list(lines: list[str]) -> str:
    """Return plain texts as a markdown list."""
    return "\n".join(f"- {as_markdown(line)}" for line in lines)


def _came(
    hass: HomeAssistant, taken: list[str], progress: Progress, words: Words
) -> Iterator[str]:
    if taken:
        yield words("takeover_settings", names=_settings(taken, words))
    if CHAT in taken:
        yield words("takeover_chat")
    for tally in Tally:
        if tally not in _LEFT and (count := progress.counts.get(tally)):
            yield words(f"takeover_{tally}", count=count)
    if count := sum(map(is_from_version_9, hass.states.async_all("automation"))):
        yield words("takeover_automations", count=count)


def _left(settings: list[str], progress: Progress, words: Words) -> Iterator[str]:
    if settings:
        yield words("takeover_settings_left", names=_settings(settings, words))
    if CHAT in settings:
        yield words("takeover_chat_left")
    if progress.hidden:
        yield words("takeover_hidden", names=words.names(progress.hidden))
    for tally in _LEFT:
        if count := progress.counts.get(tally):
            yield words(f"takeover_{tally}", count=count)
    yield from map(words.pick, progress.left)
    yield words("takeover_log")


def _settings(keys: list[str], words: Words) -> str:
    return ", ".join(words(f"takeover_setting_{key}") for key in keys)
