"""Carries stored messages to their routes, until each delivery has arrived or is given up."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
import logging

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from ..errors import PermearError, reported_elsewhere
from ..storage.records import Records
from ..util.text import safe_reason
from ..util.timers import Timers
from ..util.translations import Translations
from .channels import SATELLITE, Channel
from .message import OVERDUE_AFTER_ROUNDS, Delivery, DeliveryState, Message, Urgency
from .routes import Routes
from .timing import QuietHours, next_round

_LOGGER = logging.getLogger(__name__)
_SEND_SECONDS = 180
# A short failure must not send a message to a person's second-best channel.
_ROUNDS_ON_FIRST_ROUTE = 2
_ROUNDS_BEFORE_REROUTING = 3


class Courier:
    """The sender behind the outbox. A delivery is sent only once a channel has taken it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        messages: Records[Message],
        channels: Mapping[str, Channel],
        routes: Routes,
        translations: Translations,
        on_change: Callable[[], None],
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._messages = messages
        self._channels = channels
        self._routes = routes
        self._translations = translations
        self._on_change = on_change
        self._quiet = QuietHours.of(entry)
        self._timers = Timers(hass, entry)

    @callback
    def async_carry(self, message: Message, first: int = 0) -> None:
        """Start on a message's pending deliveries, now or when its time has come."""
        for position, delivery in list(enumerate(message.deliveries))[first:]:
            if delivery.state is not DeliveryState.PENDING:
                continue
            attempt = partial(self._async_round, message.id, position)
            if message.not_before:
                self._timers.async_set(
                    f"{message.id} {position}", message.not_before, attempt
                )
            else:
                self._entry.async_create_task(self._hass, attempt())

    async def _async_round(self, message_id: str, position: int) -> None:
        message = self._messages.get(message_id)
        if (
            not message
            or message.deliveries[position].state is not DeliveryState.PENDING
        ):
            return
        delivery, key = message.deliveries[position], f"{message_id} {position}"
        retry = partial(self._async_round, message_id, position)
        # An outage that ends at night must not bring the evening's messages with it.
        if delivery.rounds >= OVERDUE_AFTER_ROUNDS and (
            morning := self._quiet.hold(message.urgency)
        ):
            self._timers.async_set(key, morning, retry)
            return
        delivery = await self._async_try(message, delivery)
        # Other deliveries may have finished meanwhile, or the message been withdrawn.
        message = self._messages.get(message_id, message)
        if not delivery.sent_by:
            again = next_round(message, delivery.rounds)
            # Spoken an hour late, it would make no sense.
            is_stale = delivery.rounds >= _ROUNDS_BEFORE_REROUTING and all(
                route.startswith(SATELLITE) for route in delivery.routes
            )
            was_ended = message.deliveries[position].state is DeliveryState.FAILED
            if again is None or is_stale or was_ended:
                delivery = replace(delivery, state=DeliveryState.FAILED)
            else:
                self._timers.async_set(key, again, retry)
        await self._messages.async_note(_with_delivery(message, position, delivery))
        await self._async_reroute(message_id)
        self._on_change()

    async def _async_try(self, message: Message, delivery: Delivery) -> Delivery:
        routes = delivery.routes[
            : 1 if delivery.rounds < _ROUNDS_ON_FIRST_ROUTE else None
        ]
        words, errors = self._translations(delivery.language), dict(delivery.errors)
        delivery = replace(delivery, rounds=delivery.rounds + 1, errors=errors)
        for route in routes:
            channel, _, address = route.partition(":")
            try:
                async with asyncio.timeout(_SEND_SECONDS):
                    with reported_elsewhere():
                        await self._channels[channel](
                            address, delivery.text, message, words
                        )
            except Exception as err:  # noqa: BLE001  # Notify platforms raise whatever they like.
                # Neither the text nor the error's is logged: an error often quotes the message.
                _LOGGER.debug("Sending to %s raised %s", route, type(err).__name__)
                errors[route] = self._reason(err, message)
            else:
                errors.pop(route, None)
                return replace(delivery, state=DeliveryState.SENT, sent_by=route)
        return delivery

    def _reason(self, error: Exception, message: Message) -> str:
        if isinstance(error, PermearError):
            return self._translations().error(error).rstrip(".")
        return type(error).__name__ if message.audience.private else safe_reason(error)

    async def _async_reroute(self, message_id: str) -> None:
        """Turn to the household's other channels, once, if its own stay down."""
        if not ((message := self._messages.get(message_id)) and _is_stuck(message)):
            return
        tried = {route for delivery in message.deliveries for route in delivery.routes}
        others = await self._routes.async_instead(message.audience, tried)
        if not ((message := self._messages.get(message_id)) and _is_stuck(message)):
            return
        first = message.deliveries[0]
        added = [
            Delivery(routes=other.routes, text=first.text, language=first.language)
            for other in others
        ]
        known = len(message.deliveries)
        message = replace(
            message, deliveries=[*message.deliveries, *added], rerouted_from=known
        )
        await self._messages.async_note(message)
        self.async_carry(message, known)


def _is_stuck(message: Message) -> bool:
    vital = (message.deliveries[position] for position in message.vital)
    return (
        message.rerouted_from is None
        and not (message.answered or message.dismissed)
        and all(not d.sent_by and d.rounds >= _ROUNDS_BEFORE_REROUTING for d in vital)
    )


def _with_delivery(message: Message, position: int, delivery: Delivery) -> Message:
    """Return a message with a delivery's outcome.

    Of its own routes and their stand-ins, the side that gets through first ends the other.
    """
    deliveries = list(message.deliveries)
    deliveries[position] = delivery
    split = message.rerouted_from
    if (
        split is not None
        and delivery.sent_by
        and message.urgency is not Urgency.CRITICAL
    ):
        vital, stand_ins = message.vital, range(split, len(deliveries))
        ended = stand_ins if position in vital else vital if position >= split else ()
        for n in ended:
            if deliveries[n].state is DeliveryState.PENDING:
                deliveries[n] = replace(deliveries[n], state=DeliveryState.FAILED)
    return replace(message, deliveries=deliveries)
