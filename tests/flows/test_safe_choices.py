"""The forms refuse what would lose memories or pass on private messages."""

import json
from pathlib import Path

from homeassistant.components.ai_task.const import DATA_PREFERENCES
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.helpers.forms import set_options, set_up, shown_in


@pytest.mark.parametrize(
    "folder",
    [
        ".storage/permear",
        "memory/../.cache/x",
        "tts",
        "custom_components/permear",
        "link",
    ],
)
async def test_a_folder_that_gets_cleared_is_refused(bare_home, folder):
    config = bare_home.folder.parent
    (config / "link").symlink_to(config / ".storage")
    form = await set_up(bare_home, folder=folder)
    assert form["errors"] == {"memory": "folder_managed"}


async def test_a_newer_folder_is_refused(bare_home):
    bare_home.write(".format.json", json.dumps({"version": 2}))
    form = await set_up(bare_home, folder="memory")
    assert form["errors"] == {"memory": "folder_newer"}


@pytest.mark.parametrize("folder", [".storage/permear", ".cache/permear/mine"])
async def test_removal_spares_a_folder_that_was_chosen_earlier(bare_home, folder):
    home = bare_home
    entry = MockConfigEntry(domain="permear", version=3, data={"folder": folder})
    entry.add_to_hass(home.hass)
    assert await home.hass.config_entries.async_setup(entry.entry_id)
    await home.call("memory_save", name="dog", content="The dog is Spot")
    await home.call("task_schedule", delay_seconds=60, message="Tea")
    await home.hass.config_entries.async_remove(entry.entry_id)
    assert "Spot" in Path(home.hass.config.path(folder, "dog.md")).read_text()
    assert not Path(home.hass.config.path(".storage/permear/tasks")).exists()


async def test_the_preferred_ai_task_is_suggested(bare_home):
    for name in ("cloud", "local"):
        await bare_home.add_model(name)
    preferences = bare_home.hass.data[DATA_PREFERENCES]
    preferences.async_set_preferences(gen_data_entity_id="ai_task.local")
    assert shown_in(await set_up(bare_home))["ai_task_entity"] == "ai_task.local"


async def test_no_target_is_both_the_households_and_a_members(home):
    for name in ("family", "bobs_mail"):
        home.add_notifier(name)
    home.add_member(home.bob, notify="notify.bobs_mail")
    home.put("person.ann", "home", user_id=home.ann.id)
    await home.restart(notify_targets=["notify.family"])

    members = home.hass.config_entries.subentries
    form = await members.async_init(
        (home.entry.entry_id, "member"), context={"source": "user"}
    )
    form = await members.async_configure(
        form["flow_id"], {"person": "person.ann", "notify": "notify.family"}
    )
    assert form["errors"] == {"notify": "target_shared"}

    form = await set_options(home, notify_targets=["notify.bobs_mail"])
    assert form["errors"] == {"messages": "target_private"}
