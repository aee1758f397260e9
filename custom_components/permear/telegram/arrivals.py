"""Hears the bots' events, also those that come while PERMEAR is loading.

A bot fetches its backlog as soon as it is set up, and Telegram never sends that again.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
import logging
from typing import Any

from homeassistant.core import CALLBACK_TYPE, CoreState, Event, HomeAssistant, callback
from homeassistant.helpers.script import script_stack_cv
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN
from ..house.past_events import async_events_of_this_run

type Data = Mapping[str, Any]
type Receiver = Callable[[str, Data], None]

ARRIVALS: HassKey[Arrivals] = HassKey(f"{DOMAIN}_arrivals")

_LOGGER = logging.getLogger(__name__)
_KINDS = tuple(
    f"telegram_{kind}" for kind in ("text", "command", "attachment", "callback")
)
_MOST_HELD = 1000
_RECORDER_SECONDS = 20


@callback
def async_setup_arrivals(hass: HomeAssistant) -> None:
    """Listen from now on, whether or not the entry is loaded."""
    hass.data[ARRIVALS] = Arrivals(hass)


class Arrivals:
    """The listener, which holds events while nobody receives them."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._receiver: Receiver | None = None
        self._held: deque[tuple[str, Data]] = deque(maxlen=_MOST_HELD)
        is_booting = hass.state is not CoreState.running
        self._deaf_until = dt_util.utcnow() if is_booting else None
        for kind in _KINDS:
            hass.bus.async_listen(kind, self._async_heard)

    @callback
    def register_receiver(self, receiver: Receiver) -> CALLBACK_TYPE:
        """Hand over what was held, and then each event as it comes."""
        self._receiver = receiver
        while self._held:
            receiver(*self._held.popleft())

        def undo() -> None:
            self._receiver = None

        return undo

    async def async_missed(self) -> list[tuple[str, Data]]:
        """Return, once, what came in this start before PERMEAR could listen."""
        until, self._deaf_until = self._deaf_until, None
        if until is None:
            return []
        try:
            async with asyncio.timeout(_RECORDER_SECONDS):
                events = await async_events_of_this_run(self._hass, _KINDS, until)
        except Exception as err:  # noqa: BLE001  # No database may keep the chats waiting.
            _LOGGER.warning(
                "Cannot look for Telegram messages that came during the start: %s",
                type(err).__name__,
            )
            return []
        return [
            (kind, data | {"date": dt_util.parse_datetime(str(data.get("date")))})
            for kind, data in events
        ]

    @callback
    def _async_heard(self, event: Event) -> None:
        kind = str(event.event_type)
        if kind == "telegram_callback" and script_stack_cv.get():
            return  # An event step, which a model can run, is no press.
        if self._receiver:
            self._receiver(kind, event.data)
        elif self._hass.config_entries.async_entries(DOMAIN, include_disabled=False):
            self._held.append((kind, event.data))
