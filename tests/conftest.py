"""Fixtures for the tests that run Home Assistant in this process."""

from homeassistant.setup import async_setup_component
from hypothesis import settings
import pytest

# Imported before Home Assistant looks for it, so that this checkout is the one found.
import custom_components.permear  # noqa: F401

from .home import Home

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def hass_config_dir(tmp_path):
    return str(tmp_path)


@pytest.fixture
async def bare_home(hass, enable_custom_integrations):
    """Ann (the owner) and Bob live here. PERMEAR is not set up yet."""
    await hass.config.async_set_time_zone("Europe/Berlin")
    assert await async_setup_component(hass, "homeassistant", {})
    assert await async_setup_component(hass, "conversation", {})
    home = Home(hass)
    home.ann = await hass.auth.async_create_user("Ann", group_ids=["system-admin"])
    home.bob = await hass.auth.async_create_user("Bob", group_ids=["system-users"])
    return home


@pytest.fixture
async def home(bare_home):
    await bare_home.start()
    return bare_home
