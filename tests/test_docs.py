"""The manual's examples work, and its links lead somewhere."""

import json
from pathlib import Path
import re

from homeassistant.components import conversation, recorder
from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script import Script
from homeassistant.helpers.template import Template
from homeassistant.setup import async_setup_component
import pytest
import yaml

from tests.helpers.home import shown

ROOT = Path(__file__).parents[1]
PRODUCT = ROOT / "custom_components/permear"
FIRST_DAY = (ROOT / "docs/first-day.md").read_text()
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(language):
    return [
        text
        for page in sorted(PAGES)
        for text in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


def examples(key):
    found = [
        example
        for example in map(yaml.safe_load, blocks("yaml"))
        if next(iter(example)) == key
    ]
    assert found
    return found


def test_every_example_is_of_a_kind_that_is_run():
    assert {next(iter(yaml.safe_load(text))) for text in blocks("yaml")} == {
        "action",
        "triggers",
        "views",
        "recorder",
    }


@pytest.mark.parametrize(
    "example", examples("action"), ids=lambda example: example["action"]
)
async def test_actions(home, example):
    home.put("binary_sensor.front_door", "off", device_class="door")
    home.put("light.porch", "off")
    home.device_action("light.turn_on")
    home.write(
        "../memories.json", '{"core": [{"fact": "The dog is Spot"}], "learned": []}'
    )
    await home.cycle("compile")
    steps = cv.SCRIPT_SCHEMA([example | {"response_variable": "response"}])
    result = await Script(home.hass, steps, "Example", "test").async_run(
        context=Context()
    )
    assert result.variables["response"]


async def test_automations(clock, home):
    home.put("light.kitchen", "off")
    home.device_action("light.turn_on", fields={"flash": str})
    assert await async_setup_component(
        home.hass, "automation", {"automation": examples("triggers")}
    )
    await home.call("task_schedule", delay_seconds=60, message="Tea")
    await clock.tick(minutes=1)
    assert home.acted == [("light.turn_on", "light.kitchen")]


async def test_the_dashboard(home):
    await home.call("task_schedule", delay_seconds=60, message="Make <tea>")
    await home.cycle("briefing")
    for card in examples("views")[0]["views"][0]["cards"]:
        assert all(map(home.hass.states.get, card.get("entities", ())))
        if "content" in card:
            assert (
                "Make &lt;tea&gt;"
                in Template(card["content"], home.hass).async_render()
            )


def test_the_recorders_settings():
    assert recorder.CONFIG_SCHEMA(examples("recorder")[0])["recorder"]["exclude"][
        "event_types"
    ]


async def test_the_files(bare_home):
    bare_home.put("sensor.freezer", "-18")
    bare_home.write("monitored_entities.json", blocks("json")[0])
    bare_home.write("plumber.md", blocks("markdown")[0])
    await bare_home.start()
    assert "above -10" in json.dumps(await bare_home.status("monitors"))
    assert (await bare_home.call("memory_read", name="plumber"))["type"] == "reference"


def test_every_action_and_field_is_listed():
    page = (ROOT / "docs/actions.md").read_text()
    shared = re.search(r"^\*What to do\* is.*?\n\n", page, re.DOTALL | re.MULTILINE)[0]
    actions = yaml.safe_load((PRODUCT / "services.yaml").read_text())
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*?)\|", page, re.MULTILINE))
    for name, action in actions.items():
        words = re.findall(r"\w+", rows[name].replace("*what to do*", shared))
        assert set((action or {}).get("fields", ())) <= set(words), name


def test_the_first_day_names_what_is_on_the_screen():
    of_core = {"Assist", "Device control"}
    translations = (PRODUCT / "translations/en.json").read_text()
    labels = {*re.findall(r': "(.*)"', translations), "PERMEAR", *of_core}
    assert set(re.findall(r"\*\*([\w ]+)\*\*(?=\W)", FIRST_DAY)) <= labels


async def test_the_first_day_needs_no_model(clock, bare_home):
    home = bare_home
    home.put("sensor.freezer", "-18", friendly_name="Freezer", unit_of_measurement="°C")
    phone = home.add_phone(home.ann)
    await home.start(sentences=True)
    replies = []
    for sentence in re.findall("^> (.*)", FIRST_DAY, re.MULTILINE):
        result = await conversation.async_converse(
            home.hass, sentence, None, Context(user_id=home.ann.id)
        )
        replies.append(result.response.speech["plain"]["speech"])
    assert "Mrs Patel" in replies[2]
    await clock.tick(minutes=2)
    home.put("sensor.freezer", "-5", friendly_name="Freezer", unit_of_measurement="°C")
    await home.settle()
    reminder, warning = shown(phone)
    assert "check the oven" in reminder
    assert "Freezer" in warning


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    for page in ROOT.glob("docs/*.md"):
        assert f"(docs/{page.name})" in readme


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()
    ):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                for heading in headings
            ]
