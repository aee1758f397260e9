"""Fixtures for the tests that run Home Assistant in this process."""

from hypothesis import settings
import pytest

# Imported before Home Assistant looks for it, so that this checkout is the one found.
import custom_components.permear  # noqa: F401

from . import models
from .home import Home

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
