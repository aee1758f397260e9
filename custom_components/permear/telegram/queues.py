"""One job at a time for each chat, so that a slow chat holds up no other."""

from collections import deque
from collections.abc import Awaitable, Callable, Hashable
import logging

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..util.text import safe_reason

type Job = Callable[[], Awaitable[None]]

_LOGGER = logging.getLogger(__name__)
MOST_QUEUED = 20


class Queues:
    """Each chat's jobs. They wait for Home Assistant's start, since the agent may come late."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._waiting: dict[Hashable, deque[Job]] = {}
        self._is_started = False

    @callback
    def async_start(self, add_earlier: Callable[[], None]) -> None:
        """Begin with the jobs that `add_earlier` adds, and then those that have waited."""
        waited, self._waiting = self._waiting, {}
        add_earlier()
        for key, jobs in waited.items():
            self._waiting.setdefault(key, deque()).extend(jobs)
        self._is_started = True
        for key in list(self._waiting):
            self._work_on(key)

    def is_busy(self, key: Hashable) -> bool:
        """Tell whether a queue has anything left to do."""
        return key in self._waiting

    def waiting(self, key: Hashable) -> int:
        """Return how many jobs have not begun."""
        return len(self._waiting.get(key, ()))

    def has_room(self, key: Hashable) -> bool:
        """Tell whether a queue would take a job."""
        return self.waiting(key) < MOST_QUEUED

    @callback
    def async_add(self, key: Hashable, job: Job) -> None:
        """Queue a job, if there is room."""
        if key not in self._waiting:
            self._waiting[key] = deque([job])
            if self._is_started:
                self._work_on(key)
        elif self.has_room(key):
            self._waiting[key].append(job)

    def _work_on(self, key: Hashable) -> None:
        self._entry.async_create_background_task(
            self._hass, self._async_work(key), "Telegram chat"
        )

    async def _async_work(self, key: Hashable) -> None:
        jobs = self._waiting[key]
        while jobs:
            try:
                await jobs.popleft()()
            except HomeAssistantError as err:
                _LOGGER.warning("Cannot answer on Telegram: %s", safe_reason(err))
            except Exception:
                _LOGGER.exception("Unexpected error in a Telegram chat")
        del self._waiting[key]
