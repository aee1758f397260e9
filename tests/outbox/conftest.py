"""Phones behind the real `mobile_app`, chats behind the real `telegram_bot`, and satellites."""

from dataclasses import dataclass, field

from homeassistant.core import callback
from homeassistant.helpers import area_registry as ar, device_registry as dr
from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.bot_api import ANN, BOB, FAMILY, install_in_hass
from tests.helpers.forms import set_options
from tests.helpers.push import PushServer


@dataclass
class Speaker:
    """A satellite, with what it has said."""

    entity_id: str
    device_id: str
    said: list[str] = field(default_factory=list)


@pytest.fixture
def expected_lingering_timers():
    """Core leaves the polling timer of a platform whose last entity was disabled."""
    return True


@pytest.fixture
async def sign_in(clock, home, socket_enabled):
    """Register a phone for a user, as the companion app does."""
    hass = home.hass
    assert await async_setup_component(hass, "mobile_app", {})
    async with PushServer() as server:

        async def sign_in(user, name, **how):
            phone = server.add_phone(name, **how)
            data = phone.registration | {"user_id": user.id, "webhook_id": name}
            await hass.config_entries.flow.async_init(
                "mobile_app", context={"source": "registration"}, data=data
            )
            await home.settle()
            return phone

        yield sign_in


@pytest.fixture
async def anns(home, sign_in):
    return await sign_in(home.ann, "Ann phone", is_apple=True)


@pytest.fixture
async def bobs(home, sign_in):
    return await sign_in(home.bob, "Bob phone")


@pytest.fixture
def add_speaker(clock, home):
    hass, speakers = home.hass, {}

    @callback
    def announce(call):
        speakers[call.data["entity_id"]].said.append(call.data["message"])

    hass.services.async_register("assist_satellite", "announce", announce)

    def add(room):
        entity_id = f"assist_satellite.{room.lower()}"
        speakers[entity_id] = Speaker(entity_id, home.add_satellite(room))
        dr.async_get(hass).async_update_device(
            speakers[entity_id].device_id,
            area_id=ar.async_get(hass).async_get_or_create(room).id,
        )
        home.put(entity_id, "idle", exposed=False)
        return speakers[entity_id]

    return add


@pytest.fixture
def kitchen(add_speaker):
    return add_speaker("Kitchen")


@pytest.fixture
def bedroom(add_speaker):
    return add_speaker("Bedroom")


@pytest.fixture
async def bot(clock, home, telegram):
    """A bot with Ann's chat and the family's group. Bob's id is not linked."""
    bot = telegram.add_bot()
    async with install_in_hass(home.hass, bot, ANN, BOB, FAMILY):
        home.add_member(home.ann, telegram_id=ANN.id)
        chats = [str(ANN.id), str(FAMILY.id)]
        await set_options(home, telegram_chats=chats)
        await home.settle()
        yield bot


@pytest.fixture
def chat(bot):
    """Return the texts that the bot has sent to a chat."""
    return lambda chat: [message.text for message in bot.sent(chat)]


@pytest.fixture
def remind(clock, home):
    """Set a reminder, and wait until it is due."""

    async def remind(user=None, device_id=None, message="Buy a ring", **fields):
        result = await home.tool(
            "task_schedule",
            user,
            device_id,
            delay_seconds=60,
            message=message,
            **fields,
        )
        await clock.tick(minutes=1)
        return result.data

    return remind
