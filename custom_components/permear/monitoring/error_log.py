"""Errors of the last day, grouped by source, straight from Python's logging."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
import logging
import re
import threading
from typing import override

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from ..errors import REPORTED_ELSEWHERE
from ..text import one_line, shorten, strip_secrets

MODEL_SOURCE = "permear.model"
TASKS_SOURCE = "permear.tasks"
_KEPT: HassKey[dict[str, Errors]] = HassKey("permear_errors")
_KEPT_FOR = timedelta(days=1)
_MOST_SOURCES = 100
_MOST_COUNTED = 1000
_SOURCE = re.compile(
    r"(?:homeassistant\.components|custom_components)\.((?:automation|script)\.\w+|\w+)"
    r"|(homeassistant(?:\.\w+){1,2}|[^.]*)"
)


@dataclass(slots=True)
class Errors:
    """One source's errors."""

    source: str
    times: deque[datetime] = field(default_factory=lambda: deque(maxlen=_MOST_COUNTED))
    raw_text: str = ""
    unreported: int = 0
    """How many of them nobody has been told of in another way."""

    @property
    def text(self) -> str:
        """Return the last error, fit to show."""
        return shorten(one_line(strip_secrets(self.raw_text)), 200)


def source_of(logger: str) -> str:
    """Name the integration, automation or library behind a logger."""
    match = _SOURCE.match(logger)
    return shorten((match and (match[1] or match[2])) or "root", 80)


class ErrorLog(logging.Handler):
    """Needs no log file, and is told of each error as it happens."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        super().__init__(logging.ERROR)
        self.on_new_source: list[Callable[[], None]] = []
        self.on_critical: list[Callable[[Errors], None]] = []
        self._hass = hass
        # Kept over a reload: the system log does not know which errors were reported.
        is_first = _KEPT not in hass.data
        self._by_source = hass.data.setdefault(_KEPT, {})
        if is_first and (system_log := hass.data.get("system_log")):
            for old in reversed(system_log.records.to_list()):
                if old["level"] in ("ERROR", "CRITICAL"):
                    for _ in range(min(old["count"], _MOST_COUNTED)):
                        when = dt_util.utc_from_timestamp(old["timestamp"])
                        self.async_note(
                            source_of(old["name"]), old["message"][-1][:2000], when=when
                        )
        logging.root.addHandler(self)
        entry.async_on_unload(partial(logging.root.removeHandler, self))

    def recent(self) -> list[Errors]:
        """Return the sources that have errors, the busiest first."""
        oldest = dt_util.utcnow() - _KEPT_FOR
        for errors in list(self._by_source.values()):
            while errors.times and errors.times[0] < oldest:
                errors.times.popleft()
            errors.unreported = min(errors.unreported, len(errors.times))
            if not errors.times:
                del self._by_source[errors.source]
        return sorted(self._by_source.values(), key=lambda errors: -len(errors.times))

    @callback
    def async_note(
        self,
        source: str,
        text: str,
        *,
        reported: bool = False,
        critical: bool = False,
        when: datetime | None = None,
    ) -> None:
        """Count an error."""
        known = self._by_source.pop(source, None)
        errors = self._by_source[source] = known or Errors(source)
        if len(self._by_source) > _MOST_SOURCES:
            del self._by_source[next(iter(self._by_source))]
        errors.times.append(when or dt_util.utcnow())
        errors.raw_text = text
        errors.unreported += not (reported or critical)
        for tell in self.on_critical if critical and not reported else ():
            tell(errors)
        for refresh in () if known else self.on_new_source:
            refresh()

    @override
    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = record.getMessage()
        except Exception:  # noqa: BLE001  # Arguments can raise anything when they are formatted.
            text = str(record.msg)
        if record.exc_info and record.exc_info[0]:
            text += f" ({record.exc_info[0].__name__})"
        # Older notify platforms send from a thread, which the mark does not reach.
        is_sending = (
            record.name.endswith(".notify")
            and threading.get_ident() != self._hass.loop_thread_id
        )
        note = partial(
            self.async_note,
            source_of(record.name),
            text[:2000],
            reported=is_sending or REPORTED_ELSEWHERE.get(),
            critical=record.levelno >= logging.CRITICAL,
        )
        if not self._hass.loop.is_closed():
            self._hass.loop.call_soon_threadsafe(note)
