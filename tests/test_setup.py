"""Installing, configuring and removing."""

import json
from pathlib import Path
import re

from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import llm
from homeassistant.helpers.service import async_get_all_descriptions
import probatio
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry
import yaml

from custom_components.permear.operations import OPERATIONS
from tests.helpers.forms import set_options, submit
from tests.helpers.home import refused

COMPONENT = Path(__file__).parents[1] / "custom_components" / "permear"
ENGLISH = json.loads((COMPONENT / "translations" / "en.json").read_text())


async def test_pressing_submit_is_enough_and_once(bare_home):
    flows = bare_home.hass.config_entries.flow
    form = await flows.async_init("permear", context={"source": "user"})
    done = await flows.async_configure(form["flow_id"], {})
    assert done["result"].state is ConfigEntryState.LOADED
    assert (bare_home.folder / "soul.json").exists()
    again = await flows.async_init("permear", context={"source": "user"})
    assert again["reason"] == "single_instance_allowed"


@pytest.mark.parametrize(
    ("folder", "error"),
    [
        (".", "folder_too_wide"),
        ("www/memory", "folder_public"),
        ("memory/soul.json/x", "folder_not_writable"),
    ],
)
async def test_moving_the_folder(home, folder, error):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    home.write("../elsewhere/cat.md", "The cat is Tom")
    flows = home.hass.config_entries.flow
    form = await home.entry.start_reconfigure_flow(home.hass)
    form = await flows.async_configure(form["flow_id"], {"folder": folder})
    assert form["errors"] == {"folder": error}

    await flows.async_configure(form["flow_id"], {"folder": "elsewhere"})
    await home.hass.async_block_till_done()
    assert await home.found("dog cat") == ["cat"]
    assert (home.folder / "dog.md").exists()


async def test_options_take_effect(home):
    for number in range(30):
        await home.call("memory_save", content=f"Drawer {number} holds spoons")
    await set_options(home, prompt_budget=200)
    await home.hass.async_block_till_done()
    assert 0 < (await home.prompt()).count("holds spoons") < 6


async def test_a_model_folder_must_hold_a_model(home):
    form = await set_options(home, model_folder="nowhere")
    assert form["errors"] == {"advanced": "model_missing"}
    done = await submit(home.hass.config_entries.options, form, model_folder=None)
    assert done["type"] == "create_entry"
    await home.hass.async_block_till_done()


async def test_removing_it_leaves_the_files(home):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    assert "permear" not in [api.id for api in llm.async_get_apis(home.hass)]
    assert "Spot" in (home.folder / "dog.md").read_text()
    assert "Spot" in (home.folder / "MEMORY.md").read_text()
    with refused("not_loaded"):
        await home.call("memory_read", name="dog")


async def test_an_unusable_folder_does_not_break_the_agent(bare_home, caplog):
    bare_home.folder.write_text("A file is in the way")
    await bare_home.start()
    assert "No memories" in await bare_home.prompt()
    assert bare_home.repairs("folder_unusable")

    bare_home.folder.unlink()
    await bare_home.call("memory_save", content="The dog is Spot")
    await bare_home.until(lambda: not bare_home.repairs("folder_unusable"))
    assert caplog.text.count("is unusable") == caplog.text.count("usable again") == 1


async def test_it_takes_over_another_integrations_entry(bare_home):
    entry = MockConfigEntry(domain="permear", version=2, options={"prompt_budget": "?"})
    entry.add_to_hass(bare_home.hass)
    assert await bare_home.hass.config_entries.async_setup(entry.entry_id)
    assert await bare_home.call("memory_save", content="The dog is Spot")


async def test_actions_are_described_as_they_are_defined(home):
    described = (await async_get_all_descriptions(home.hass))["permear"]
    icons = json.loads((COMPONENT / "icons.json").read_text())["services"]
    written = yaml.safe_load((COMPONENT / "services.yaml").read_text())
    assert (
        written.keys() == described.keys() == ENGLISH["services"].keys() == icons.keys()
    )
    for operation in (op for op in OPERATIONS if op.is_action):
        fields = {
            str(key): isinstance(key, probatio.Required)
            for key in operation.schema.schema
        }
        assert fields == {
            key: field.get("required", False)
            for key, field in described[operation.name]["fields"].items()
        }
        assert (
            fields.keys()
            == ENGLISH["services"][operation.name].get("fields", {}).keys()
        )


def test_every_error_has_a_message():
    source = "".join(file.read_text() for file in COMPONENT.rglob("*.py"))
    raised = set(
        re.findall(r'(?:RefusedError|PermearError|__init__)\(\s*"(\w+)"', source)
    )
    raised |= {f"attribute_is_{kind}" for kind in ("list", "number", "text")}
    assert raised == ENGLISH["exceptions"].keys()


def test_marketplace_accepts_the_repository():
    repositories = "homeassistant.components.marketplace.repositories"
    integration = pytest.importorskip(f"{repositories}.integration")
    base = pytest.importorskip(f"{repositories}.base")
    integration._check_loadable_manifest(COMPONENT, "permear")  # noqa: SLF001
    hacs = json.loads((COMPONENT.parents[1] / "hacs.json").read_text())
    assert base.RepositoryManifest.from_dict(hacs).homeassistant == "2026.10.0"
    assert (COMPONENT / "brand" / "icon.png").read_bytes().startswith(b"\x89PNG")
