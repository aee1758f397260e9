"""Errors of the last day, grouped by source, straight from Python's logging."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
import logging
import re
import threading
from typing import Any, override

from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from ..const import SIGNAL_UPDATED
from ..errors import REPORTED_ELSEWHERE
from ..util.callbacks import Listeners
from ..util.text import safe_reason, shorten
from .redaction import WITHHELD, carries_messages, is_talk, template_of, with_causes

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
        return safe_reason(self.raw_text or "-")


def source_of(logger: str) -> str:
    """Name the integration, automation or library behind a logger."""
    match = _SOURCE.match(logger)
    return shorten((match and (match[1] or match[2])) or "root", 80)


class ErrorLog(logging.Handler):
    """A logging handler that counts errors as they happen. It needs no log file."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        super().__init__(logging.ERROR)
        self._on_critical: Listeners[[Errors]] = Listeners()
        self._hass = hass
        # Kept over a reload: the system log does not know which errors were reported.
        is_first = _KEPT not in hass.data
        self._by_source = hass.data.setdefault(_KEPT, {})
        if is_first and (system_log := hass.data.get("system_log")):
            for old in reversed(system_log.records.to_list()):
                if old["level"] in ("ERROR", "CRITICAL"):
                    self._async_note_old(old)
        logging.root.addHandler(self)
        entry.async_on_unload(partial(logging.root.removeHandler, self))

    def register_critical_listener(
        self, listener: Callable[[Errors], None]
    ) -> CALLBACK_TYPE:
        """Call back when something is logged as critical."""
        return self._on_critical.register(listener)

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
        if critical and not reported:
            self._on_critical.notify(errors)
        if not known:
            async_dispatcher_send(self._hass, SIGNAL_UPDATED)

    @callback
    def _async_note_old(self, old: dict[str, Any]) -> None:
        """Count an entry of the system log, which has no arguments to leave out."""
        logger, text = old["name"], old["message"][-1][:2000]
        source = source_of(logger)
        if carries_messages(logger) or is_talk(self._hass, logger, source, text):
            text = with_causes(WITHHELD, text)
        when = dt_util.utc_from_timestamp(old["timestamp"])
        for _ in range(min(old["count"], _MOST_COUNTED)):
            self.async_note(source, text, when=when)

    @override
    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = record.getMessage()
        except Exception:  # noqa: BLE001  # Arguments can raise anything when they are formatted.
            text = str(record.msg)
        # Older notify platforms send from a thread, which the mark does not reach.
        is_sending = (
            record.name.endswith(".notify")
            and threading.get_ident() != self._hass.loop_thread_id
        )
        source, text = source_of(record.name), text[:2000]
        is_reported = is_sending or REPORTED_ELSEWHERE.get()
        if (
            is_reported
            or current_chat_log.get() is not None
            or (record.args and carries_messages(record.name))
            or is_talk(self._hass, record.name, source, text)
        ):
            text = with_causes(template_of(record), text)
        if record.exc_info and record.exc_info[0]:
            text += f" ({record.exc_info[0].__name__})"
        note = partial(
            self.async_note,
            source,
            text,
            reported=is_reported,
            critical=record.levelno >= logging.CRITICAL,
        )
        if not self._hass.loop.is_closed():
            self._hass.loop.call_soon_threadsafe(note)
