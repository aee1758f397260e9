"""Each way to install, into a Home Assistant that cannot see this checkout."""

import json
import os
from pathlib import Path
import subprocess
import sys
from zipfile import ZipFile

import aiohttp
import pytest

from demo.config_folder import create_config_folder

ROOT = Path(__file__).parents[2]
COMPONENT = Path("custom_components", "permear")
MARK = "// Only the installed copy has this line.\n"


def run(*command):
    # Git's variables and settings could point it at the checkout's own repository.
    env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    subprocess.run(command, env=env | {"GIT_CONFIG_GLOBAL": os.devnull}, check=True)


def uv_install(source, config):
    run(
        *(sys.executable, "-m", "uv", "pip", "install", "--no-deps"),
        *("--offline", "--no-cache", "--no-build-isolation"),
        *("--python", sys.executable, "--target", config, source),
    )


def from_zip(config, scratch):
    run(ROOT / "scripts" / "build", scratch)
    with ZipFile(scratch / "permear.zip") as archive:
        archive.extractall(config / COMPONENT)


def from_wheel(config, scratch):
    run(ROOT / "scripts" / "build", scratch)
    (wheel,) = scratch.glob("*.whl")
    uv_install(wheel, config)


def from_git(config, scratch):
    """Commit the files as they are now to a new repository, and install that."""
    run("git", "init", "--bare", scratch)
    git = ("git", "-C", ROOT, f"--git-dir={scratch}", f"--work-tree={ROOT}")
    run(*git, "add", "pyproject.toml", "README.md", "LICENSE", COMPONENT)
    run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Test")
    uv_install(f"git+{scratch.as_uri()}", config)


def files(folder):
    kinds = {".py", ".typed", ".js", ".css", ".json", ".yaml", ".png"}
    return {f.relative_to(folder) for f in folder.rglob("*") if f.suffix in kinds}


@pytest.fixture
def home_env():
    return {"PYTHONPATH": ""}


@pytest.fixture(params=[from_zip, from_wheel, from_git])
def config_folder(request, tmp_path, monkeypatch):
    """Has another custom integration, and an install in place of the demo's link."""

    def create(folder, port):
        create_config_folder(folder, port)
        (folder / COMPONENT).unlink()
        other = folder / "custom_components" / "other"
        other.mkdir()
        (other / "manifest.json").write_text(
            json.dumps({"domain": "other", "name": "Other", "version": "1.0.0"})
        )
        request.param(folder, tmp_path / "scratch")
        with (folder / COMPONENT / "frontend" / "panel.js").open("a") as module:
            module.write(MARK)

    monkeypatch.setattr("demo.home.create_config_folder", create)
    return tmp_path / "config"


async def test_an_installed_copy_remembers_and_recalls(home, model, agent):
    assert files(home.folder / COMPONENT) == files(ROOT / COMPONENT)
    assert (await home.api.ws("manifest/get", integration="other"))["name"] == "Other"

    # The panel's files are found from __file__, so the mark shows whose code runs.
    panel = (await home.api.ws("get_panels"))["permear"]["config"]["_panel_custom"]
    async with aiohttp.request("GET", home.api.url + panel["module_url"]) as response:
        assert response.content_type == "text/javascript"
        original = (ROOT / COMPONENT / "frontend" / "panel.js").read_text()
        assert await response.text() == original + MARK

    await home.api.converse(agent, "Remember that my dog's name is Quillon")
    await home.restart()
    answer = await home.api.converse(agent, "What is my dog's name?")
    assert "my dog's name is Quillon" in model.requests[-1].prompt
    assert "Quillon" in answer.speech
    assert home.process.complaints() == []
