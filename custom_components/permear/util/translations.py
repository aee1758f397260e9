"""Fixed messages in each person's language. They are under `common` in the translations."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.translation import async_get_translations
from homeassistant.util import dt as dt_util

from ..const import DOMAIN
from ..errors import Phrase
from .text import name_key, one_line, shorten

_FOLDER = Path(__file__).parents[1] / "translations"
_MOST_NAMES = 5


class Words:
    """One language's messages: `words("reminder", text="…")`."""

    def __init__(self, language: str, messages: Mapping[str, str]) -> None:
        self.language = language
        self._messages = messages

    def __call__(self, key: str, /, **values: object) -> str:
        """Return a message with its values filled in."""
        return self._messages[key].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._messages

    def keys(self, key: str) -> list[str]:
        """Return the name keys of a message's comma-separated expressions."""
        return [name_key(expression) for expression in self(key).split(",")]

    def pick(self, texts: Mapping[str, str]) -> str:
        """Return this language's text, of one that was worded in each language earlier."""
        return texts.get(self.language) or texts["en"]

    def phrase(self, text: object) -> str:
        """Return a `Phrase` in this language. Any other value stays as it is."""
        if (
            not isinstance(text, Phrase)
            or self.language == "en"
            or text.key not in self
        ):
            return str(text)
        return self(text.key, **{k: self.phrase(v) for k, v in text.values.items()})

    def error(self, error: HomeAssistantError) -> str:
        """Return an error's message, in this language if it is one of PERMEAR's."""
        key = f"error {error.translation_key}"
        if error.translation_domain == DOMAIN and key in self:
            values = error.translation_placeholders or {}
            return self(key, **{k: self.phrase(v) for k, v in values.items()})
        return str(error)

    def when(self, moment: datetime) -> str:
        """Say a time as briefly as is clear today."""
        local = dt_util.as_local(moment)
        days = abs((local.date() - dt_util.now().date()).days)
        if days == 0:
            return f"{local:%H:%M}"
        day = self(f"weekday_{local.weekday()}") if days < 7 else local.date()
        return f"{day} {local:%H:%M}"

    def duration(self, seconds: float) -> str:
        """Say a length of time, roughly."""
        for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
            if seconds >= 2 * size:
                return self(unit, count=round(seconds / size))
        return self("seconds", count=round(seconds))

    def exact_duration(self, seconds: float) -> str:
        """Say a length of time in the largest unit that needs no rounding."""
        for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
            if seconds >= 2 * size and seconds % size == 0:
                return self(unit, count=round(seconds / size))
        return self("seconds", count=f"{seconds:g}")

    def names(self, names: Sequence[str]) -> str:
        """List the first few of some names."""
        listed = ", ".join(shorten(one_line(name), 80) for name in names[:_MOST_NAMES])
        more = len(names) - _MOST_NAMES
        return self("and_more", names=listed, count=more) if more > 0 else listed


type Say = Callable[[Words], str]


class Translations:
    """The messages of every language that PERMEAR speaks."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._words: dict[str, Words] = {}

    async def async_load(self) -> None:
        """Read every translation file. Where one lacks a message, English stands in."""
        files = await self._hass.async_add_executor_job(
            lambda: sorted(_FOLDER.glob("*.json"))
        )
        for language in (file.stem for file in files):
            found = await async_get_translations(
                self._hass, language, "common", [DOMAIN]
            )
            messages = {key.rpartition(".")[2]: text for key, text in found.items()}
            errors = await async_get_translations(
                self._hass, language, "exceptions", [DOMAIN]
            )
            messages |= {
                f"error {key.split('.')[3]}": text for key, text in errors.items()
            }
            self._words[language.lower()] = Words(language, messages)

    def all(self) -> list[Words]:
        """Return the words of every language."""
        return list(self._words.values())

    def means(self, key: str, said: str) -> bool:
        """Tell whether what was said is one of a message's expressions, in any language."""
        return any(name_key(said) in words.keys(key) for words in self._words.values())

    def in_each_language(self, say: Say) -> dict[str, str]:
        """Word something now, for whoever reads it later."""
        return {words.language: say(words) for words in self._words.values()}

    def __call__(self, language: str | None = None) -> Words:
        """Return the words for a language, or else the home's, or else English."""
        for tag in (language, self._hass.config.language):
            if words := self._for_tag((tag or "").lower()):
                return words
        return self._words["en"]

    def _for_tag(self, tag: str) -> Words | None:
        base = tag.partition("-")[0]
        related = (
            w for name, w in self._words.items() if name.partition("-")[0] == base
        )
        return self._words.get(tag) or next(related, None)
