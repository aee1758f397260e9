"""Fixtures for the tests that run Home Assistant in this process."""

from hypothesis import settings
import pytest

# Imported before Home Assistant looks for it, so that this checkout is the one found.
import custom_components.permear  # noqa: F401
from tests.helpers import models
from tests.helpers.bot_api import BotApi
from tests.helpers.clock import Clock
from tests.helpers.home import Home

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def hass_config_dir(tmp_path):
    return str(tmp_path)


@pytest.fixture
def english_model():
    return models.require("english")


@pytest.fixture
async def bare_home(hass, enable_custom_integrations):
    """Ann (the owner) and Bob live here. PERMEAR is not set up yet."""
    return await Home.build(hass)


@pytest.fixture
async def home(bare_home):
    await bare_home.start()
    return bare_home


@pytest.fixture
async def model(home):
    """A background model that PERMEAR has been given."""
    scripted = await home.add_model()
    await home.restart(ai_task_entity=scripted.entity_id)
    return scripted


@pytest.fixture
def clock(hass, freezer):
    """The home's clock, stopped on Monday 1 March 2027 at 18:00."""
    freezer.move_to("2027-03-01 18:00+01:00")
    return Clock(hass, freezer)


@pytest.fixture
async def telegram(socket_enabled):
    """A stand-in for Telegram's Bot API."""
    async with BotApi() as api:
        yield api


@pytest.fixture
def connect(hass, hass_ws_client):
    """Open the websocket as a user, and return a function that sends a command."""

    async def connect_as(user):
        refresh = await hass.auth.async_create_refresh_token(
            user, "https://example.com/"
        )
        socket = await hass_ws_client(
            hass, hass.auth.async_create_access_token(refresh)
        )

        async def send(command, /, **fields):
            await socket.send_json_auto_id({"type": command, **fields})
            reply = await socket.receive_json()
            await hass.async_block_till_done()
            return reply

        send.socket = socket
        return send

    return connect_as
