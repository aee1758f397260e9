"""The folder belongs to its people: they edit it, break it and bring old ones."""

import json
import shutil

from hypothesis import given, strategies as st
import pytest
import yaml

from custom_components.permear.errors import BrokenFileError
from custom_components.permear.memory import markdown
from custom_components.permear.memory.model import Memory
from custom_components.permear.util.text import clean_text, one_line
from tests.helpers.home import refused

CLEAN = "---\ndescription: Dog: Spot #1\ntype: project\npinned: true\nexpires: 2090-12-25\n---\n\nA beagle.\nLoves ham.\n"


async def test_edits_take_effect_without_a_restart(home):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    await home.call("memory_save", name="cat", content="The cat is Tom")
    dog = home.folder / "dog.md"
    dog.write_text(dog.read_text().replace("Spot", "Rex"))
    (home.folder / "cat.md").unlink()
    home.write("Fish Notes.MD", "# The fish\n\nShe is Wanda")
    home.write(f"private/{home.bob.id}/plan.md", "Bob plans a party")
    home.write("soul.json", '{"Name": "Jeeves"}')

    async def seen():
        prompt = await home.prompt(user=home.bob)
        wanted = ("Rex", "The fish: She is Wanda", "party", "name: Jeeves")
        return all(text in prompt for text in wanted) and "Tom" not in prompt

    await home.until(seen)
    await home.until(lambda: "Wanda" in (home.folder / "MEMORY.md").read_text())
    assert (await home.call("memory_read", name="fish_notes"))["name"] == "Fish Notes"


async def test_a_save_does_not_overwrite_an_edit_that_it_did_not_see(home):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    turn = await home.say("Hello")
    home.write("dog.md", "The dog is Rex")
    await home.until(lambda: home.found("Rex"))

    save = ("memory_save", {"name": "dog", "content": "Spot is five"})
    # Older Home Assistant versions show the model a new prompt on every turn.
    tools = {tool.name: tool for tool in turn.tools}
    assert (await home.use(tools, *save)).data["error"] == "edited_meanwhile"
    assert (await home.use(tools, "memory_delete", {"name": "dog"})).error
    assert (home.folder / "dog.md").read_text() == "The dog is Rex"

    await home.use(tools, "memory_read", {"name": "dog"})
    assert (await home.use(tools, *save)).data["replaced"]


async def test_an_action_does_not_overwrite_an_edit_not_noticed_yet(home):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    home.write("dog.md", "The dog is Rex")
    with refused("edited_meanwhile"):
        await home.call("memory_save", name="dog", content="Spot is five")
    assert (await home.call("memory_read", name="dog"))["content"] == "The dog is Rex"


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("bad.md", b"fine\n\xff\xfe", "2"),
        ("bad.md", "---\nname: bad\nNo closing fence", "1"),
        ("bad.md", "---\nname: bad\nexpires: 01/02/2090\n---\nText", "3"),
        ("bad.md", "---\nprivate: yes\n---\nText", "2"),
        ("bad.md", "x" * 70_000, "1"),
        ("soul.json", '{\n"name": "x"\n"tone": 1}', "3"),
        ("users.json", "[]", "1"),
    ],
    ids=range(7),
)
async def test_a_broken_file_stops_nothing_else(bare_home, path, text, line):
    home = bare_home
    file = home.write(path, text)
    before = file.read_bytes()
    home.write("good.md", "The boiler is in the cellar")
    await home.start()

    assert "cellar" in await home.prompt()
    (repair,) = home.repairs("broken_file")
    assert path in repair.translation_placeholders["file"]
    assert repair.translation_placeholders["line"] == line
    if path == "bad.md":
        with refused("file_broken", path):
            await home.call("memory_save", name="bad", content="New")
    assert file.read_bytes() == before

    file.unlink()
    await home.until(lambda: not home.repairs("broken_file"))


async def test_a_link_is_not_followed(bare_home):
    secrets = bare_home.write("../secrets.yaml", "password: hunter2")
    (bare_home.folder / "link.md").symlink_to(secrets)
    await bare_home.start()
    assert "hunter2" not in await bare_home.prompt()
    assert bare_home.repairs("broken_file")


async def test_a_replaced_folder_is_followed(home):
    await home.call("memory_save", content="The dog is Spot")
    await home.hass.async_block_till_done()
    shutil.rmtree(home.folder)
    home.write("cat.md", "The cat is Tom")
    await home.until(lambda: home.found("Tom"))
    assert await home.found("Spot") == []


async def test_folders_of_other_memory_systems_open_in_place(bare_home):
    home = bare_home
    kept = {
        "guidelines.json": '{"guidelines_soul": {"rules": ["Mine"]}}',
        "soul.json": '{"name": "Alfred", "behavior_rules": "No jokes", "extra": {"a": 1}}',
        "users.json": json.dumps(
            {"user_1": {"restrictions": ["humidity", {"topic": "garage"}]}, "odd": 3}
        ),
        "insights.json": '{"last_compilation": "2026-04-05T00:05:00"}',
        "permear_memory.db": "not ours",
        "wifi.md": '---\nname: other\ndescription: "Guest": see #2 [x\nand more\ntype: reference\ncolour: red\n---\n\nOn the fridge\n',
        "memory.md": "A memory called memory",
    }
    for path, text in kept.items():
        home.write(path, text)
    home.write("MEMORY.md", "- [wifi](wifi.md) — old\nA note of my own\n")
    await home.start()

    prompt = await home.prompt()
    for text in (
        "Alfred",
        "No jokes",
        "garage",
        'wifi: "Guest": see #2 [x and more',
        "called memory",
    ):
        assert text in prompt
    assert home.sensor("profile").state == "2026-04-04T22:05:00+00:00"
    assert home.sensor("profile").attributes["soul"]["extra"] == {"a": 1}
    assert {path: (home.folder / path).read_text() for path in kept} == kept
    assert "A note of my own" in (home.folder / "MEMORY.md").read_text()
    assert not home.repairs("broken_file")

    await home.call("memory_save", name="wifi", content="In the drawer")
    assert "type: reference\n" in (home.folder / "wifi.md").read_text()
    assert "colour: red\n" in (home.folder / "wifi.md").read_text()


async def test_a_new_folder_gets_its_defaults(home):
    assert (home.folder / "guidelines.json").stat().st_mode & 0o777 == 0o444
    for file in ("guidelines", "soul", "users", "insights"):
        assert isinstance(json.loads((home.folder / f"{file}.json").read_text()), dict)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\ntype", "\n\ntype").replace("---\n", "--- \n"),
        CLEAN.replace("type: project", "Type:  Project  # ongoing").replace(
            "true", "YES"
        ),
        CLEAN.replace("2090-12-25", "25.12.2090"),
        CLEAN.replace("2090-12-25", "'Dec 25, 2090'"),
        CLEAN.replace("2090-12-25", "12/25/2090"),
        CLEAN.replace("Dog: Spot #1", '"Dog: Spot #1"'),
        CLEAN.replace("Dog: Spot #1", ">\n  Dog:\n  Spot #1"),
    ],
    ids=range(10),
)
async def test_a_file_as_people_save_it_reads_like_a_clean_one(bare_home, text):
    bare_home.write("dog.md", text)
    await bare_home.start()
    assert await bare_home.call("memory_read", name="dog") == {
        "name": "dog",
        "description": "Dog: Spot #1",
        "type": "project",
        "pinned": True,
        "expires": "2090-12-25",
        "content": "A beagle.\nLoves ham.",
        "saved_at": None,
        "earlier": [],
    }


_PIECES = st.sampled_from(
    ["---", "\n", "type: ", "expires: ", "description: ", '"', "#", " "]
)
_TEXTS = st.lists(_PIECES | st.text(max_size=6)).map("".join).map(clean_text)


@given(_TEXTS.filter(bool), _TEXTS.map(one_line).filter(bool))
def test_whatever_is_saved_reads_back_and_is_valid_yaml(content, description):
    memory = Memory(
        path="a.md", name="a", owner=None, content=content, description=description
    )
    text = markdown.render(memory)
    assert markdown.parse(text, "a.md") == memory
    front = yaml.safe_load(text.split("\n---\n")[0])
    assert front.get("description", description) == description


@given(_TEXTS)
def test_whatever_can_be_read_survives_being_saved_again(text):
    try:
        memory = markdown.parse(f"---\n{text}\n---\nBody", "a.md")
    except BrokenFileError:
        return
    assert markdown.parse(markdown.render(memory), "a.md") == memory
