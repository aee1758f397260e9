"""Fixtures for tests on a real Home Assistant process. Each test boots its own."""

import os
from pathlib import Path
import sys

import pytest

from demo import flows
from demo.agents import add_provider
from demo.home import run_home
from demo.model.stand_in import MODEL, StandIn
from demo.week import fill_week
from tests.e2e import child
from tests.e2e.browser import find_chromium, run_browser
from tests.helpers.bot_api import ANN, FAMILY, BotApi, install_in_home


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    if child.MARKER not in os.environ:
        items[:] = [
            child.in_child(item) if item.path.is_relative_to(child.FOLDER) else item
            for item in items
        ]


@pytest.fixture
async def model():
    async with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def config_folder(tmp_path):
    """Override this to put files in place before the first boot."""
    return tmp_path / "config"


@pytest.fixture
def home_env():
    """Override or parametrize this to give Home Assistant environment variables."""
    return {}


@pytest.fixture
async def home(config_folder, home_env):
    """The demo house, with nothing set up. Its log is shown if the test fails."""
    async with run_home(config_folder, env=home_env) as running:
        yield running
    sys.stdout.write(running.process.log())


@pytest.fixture
async def permear(home):
    """The id of PERMEAR's entry, set up with its defaults."""
    return await flows.add_entry(home.api, "permear")


@pytest.fixture
async def llama_cpp(home, model):
    return await add_provider(home.api, "llama_cpp", model.url, MODEL)


@pytest.fixture
async def ollama(home, model):
    return await add_provider(home.api, "ollama", model.url, MODEL)


@pytest.fixture
async def agent(home, permear, llama_cpp):
    """The entity id of an agent with Assist and PERMEAR ticked. It survives a kill."""
    entity_id = await llama_cpp.add_agent()
    await home.wait_until_entries_saved()
    return entity_id


@pytest.fixture
async def bot_api():
    """Ask for it before `home`, so that Telegram outlasts Home Assistant."""
    async with BotApi() as api:
        yield api


@pytest.fixture
async def bot(bot_api, home, permear, agent):
    """A bot with the family's group, and the owner as Ann in her own chat."""
    bot = bot_api.add_bot()
    await install_in_home(home.api, bot, ANN, FAMILY)
    people = (await home.api.ws("person/list"))["storage"]
    owner = next(person for person in people if person.get("user_id"))
    await home.api.ws(
        "person/update",
        person_id=owner["id"],
        name=owner["name"],
        device_trackers=["device_tracker.phone"],
    )
    await home.api.post(
        "/api/states/device_tracker.phone",
        {"state": "home", "attributes": {"source_type": "router"}},
    )
    await flows.add_subentry(
        home.api,
        permear,
        "member",
        {"person": f"person.{owner['id']}", "telegram_id": str(ANN.id)},
    )
    await flows.set_options(
        home.api,
        permear,
        {"telegram_chats": [str(ANN.id), str(FAMILY.id)], "conversation_agent": agent},
    )
    return bot


@pytest.fixture
def chromium():
    """The browser's path. Ask for `browser` first to skip without booting a home."""
    if path := find_chromium():
        return path
    reason = "No Chromium on PATH: install it, or name one in PERMEAR_CHROMIUM"
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture
async def browser(chromium, home, tmp_path):
    """Screenshots go to the folder named in PERMEAR_SCREENSHOTS, if there is one."""
    screenshots = Path(os.environ.get("PERMEAR_SCREENSHOTS") or tmp_path)
    async with run_browser(chromium, home.api, screenshots) as running:
        yield running


@pytest.fixture
async def week(browser, home, permear):
    """A lived-in week, for the panel to show."""
    await fill_week(home, permear)
