"""An existing folder of notes is opened as the memory folder."""

import os
import shutil
import unicodedata

from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
import pytest

from custom_components.permear.memory import catalog
from tests.helpers.files import files_with
from tests.helpers.forms import set_up
from tests.helpers.home import refused
from tests.helpers.panel import open_panel

NOTES = {
    "House/Boiler.md": "The boiler is a Vaillant\n",
    "Cottage/Boiler.md": "---\ntags:\n  - cottage\ntype: manual\n---\n\nThat one burns pellets\n",
    "house_boiler.md": "A plumber comes in autumn\n",
    "Recipes/Süßes/Crème brûlée (Oma's) #2.MD": "Needs a blowtorch\n",
    unicodedata.normalize("NFD", "Küche/Öl.md"): "Rapeseed is under the sink\n",
    "Code/C.md": "Pointers\n",
    "Code/C#.md": "Delegates\n",
    "Code/???.md": "Riddles\n",
    f"{'Deep/' * 20}{'long title ' * 20}.md": "Stalactites\n",
    "Work/Journal/MEMORY.md": "Timesheets\n",
    "People/Gran.md": '---\nphone: 555 0101\nlikes:\n  - "[[Tulips]]"\nborn:\n---\n',
}


def names(home):
    index = home.sensor("memory").attributes["content"]
    return [line[3:].partition("](")[0] for line in index.splitlines()]


@pytest.fixture
async def vault(bare_home):
    for path, text in NOTES.items():
        bare_home.write(path, text)
    bare_home.write("Attachments/plan.png", b"\x89PNG\x00")
    bare_home.write("Untitled.md", "")
    await bare_home.start(subfolders=True)
    return bare_home


async def test_every_note_loads_and_none_is_touched(vault):
    for path, text in NOTES.items():
        note = await vault.call("memory_read", name=path[:-3])
        assert note["name"] == path[:-3]
        if path != "People/Gran.md":
            assert text.endswith(f"{note['content']}\n")
        assert (vault.folder / path).read_text() == text
    assert await vault.found("tulips") == ["People/Gran"]
    assert (await vault.call("memory_read", name="küche/öl"))["content"][:4] == "Rape"
    assert not vault.repairs()


@pytest.mark.parametrize("path", NOTES, ids=range(len(NOTES)))
async def test_a_deleted_note_comes_back_where_and_as_it_was(vault, path):
    await vault.call("memory_delete", name=path[:-3])
    assert [p for p in NOTES if not (vault.folder / p).exists()] == [path]
    await vault.restart()
    assert (await vault.call("memory_restore", name=path[:-3]))["name"] == path[:-3]
    text = (vault.folder / path).read_text()
    assert text == NOTES[path] if "/" in path else text.endswith(NOTES[path])


async def test_a_note_at_the_top_gets_its_own_file_name_back(vault):
    file = vault.write("Fish Notes.md", "She is Wanda")
    await vault.until(lambda: vault.found("Wanda"))
    await vault.call("memory_delete", name="fish_notes")
    await vault.call("memory_restore", name="fish_notes")
    assert "Wanda" in file.read_text()


async def test_a_correction_changes_that_note_alone(vault):
    await vault.call("memory_save", name="cottage/boiler", content="It burns logs")
    text = (vault.folder / "Cottage/Boiler.md").read_text()
    assert text.endswith("tags:\n  - cottage\ntype: manual\n---\n\nIt burns logs\n")
    assert "name:" not in text
    assert (vault.folder / "House/Boiler.md").read_text() == NOTES["House/Boiler.md"]
    with refused("history_empty"):
        await vault.call("memory_restore", name="House/Boiler")
    await vault.restart()
    earlier = (await vault.call("memory_read", name="Cottage/Boiler"))["earlier"]
    assert "pellets" in str(earlier)
    await vault.call("memory_restore", name="Cottage/Boiler")
    assert await vault.found("pellets") == ["Cottage/Boiler"]


async def test_the_panel_restores_erases_and_hides_notes(vault, connect):
    panel = await open_panel(connect, vault.ann)
    await vault.call("memory_delete", name="Code/C#")
    (deleted,) = (await panel("memory_list", kind="deleted"))["items"]
    assert deleted["name"] == "Code/C#"

    await vault.call("memory_save", name="Cottage/Boiler", content="Pellets, mostly")
    vault.write("Cottage/Boiler (conflicted copy 2030-01-01).md", "Pellets")
    await panel("memory_erase", name="Cottage/Boiler")
    assert files_with(vault, "pellets") == []
    assert files_with(vault, "cottage") == ["memory/Cottage"]

    note = await panel("memory_open", name="House/Boiler")
    fields = {key: note[key] for key in ("name", "content", "revision")}
    hidden = await panel("memory_edit", **fields, private=True)
    assert files_with(vault, "Vaillant") == [
        f"memory/private/{vault.ann.id}/{hidden['name']}.md"
    ]


async def test_edits_and_new_folders_are_noticed(vault):
    vault.write("House/Boiler.md", "The boiler is a Viessmann")
    await vault.until(lambda: vault.found("Viessmann"))
    vault.write("New/Er/Shed.md", "The shed holds a canoe")
    await vault.until(lambda: vault.found("canoe"))
    (vault.folder / "New").rename(vault.folder / "Garden")

    async def moved():
        return await vault.found("canoe") == ["Garden/Er/Shed"]

    await vault.until(moved)
    vault.write("Garden/Er/Shed.md", "The shed holds a kayak")
    await vault.until(lambda: vault.found("kayak"))
    shutil.rmtree(vault.folder / "Garden")
    await vault.until(lambda: "Garden" not in (vault.folder / "MEMORY.md").read_text())


async def test_some_folders_are_never_household_notes(bare_home):
    home = bare_home
    named = ["Daily", "JOURNAL", "Private", "Work/PRIVATE", "daily", "private"]
    for folder in (*named, "journal", ".trash", "Work/.git", "#recycle", "private/a/b"):
        home.write(f"{folder}/diary.md", "A zeppelin")
    await home.start(subfolders=True)
    assert await home.found("zeppelin", home.ann) == []
    (repair,) = home.repairs("reserved_folders")
    listed = repair.translation_placeholders["folders"].splitlines()
    assert listed == [f"- `{folder}`" for folder in named]
    for name in ("Private/diary", "private/a/b/diary", ".trash/diary", "Work/../x"):
        with refused("name_invalid"):
            await home.call("memory_read", name=name)


async def test_a_save_makes_no_folder(vault):
    with refused("name_invalid"):
        await vault.call("memory_save", name="AC/DC", content="A band")


async def test_no_link_leads_out_of_the_folder(vault):
    outside = vault.write("../elsewhere/Boiler.md", "A zeppelin").parent
    await vault.call("memory_delete", name="House/Boiler")
    for name in ("House", "Cottage"):
        shutil.rmtree(vault.folder / name)
        (vault.folder / name).symlink_to(outside)
    (vault.folder / "Code/loop").symlink_to("loop")
    await vault.until(lambda: len(vault.repairs("broken_file")) == 2)
    assert await vault.found("zeppelin") == await vault.found("pellets") == []
    with refused("folder_not_read"):
        await vault.call("memory_restore", name="House/Boiler")
    assert (outside / "Boiler.md").read_text() == "A zeppelin"
    for name in ("House", "Cottage"):
        (vault.folder / name).unlink()
    await vault.until(lambda: not vault.repairs("broken_file"))


async def test_repairs_account_for_every_note_that_is_not_read(bare_home, monkeypatch):
    home = bare_home
    monkeypatch.setattr(catalog, "MAX_MEMORIES", 3)
    for number in range(30):
        home.write(f"Books/{number:02}.md", "A chapter")
    home.write("Books/00.md", "x" * 70_000)
    home.write(os.fsdecode(b"Caf\xe9/menu.md"), "Soup")
    home.write("zoo.md", "The zoo opens at nine")
    await home.start(subfolders=True)
    assert names(home) == ["Books/01", "Books/02", "zoo"]
    assert len(home.repairs("broken_file")) == 25
    (more,) = home.repairs("more_broken_files")
    assert more.translation_placeholders["count"] == "4"
    assert "3 memories already" in more.translation_placeholders["files"]
    assert "menu.md" in more.translation_placeholders["files"]


@pytest.mark.parametrize("path", ["Papers/Visa.md", "Visa.md"])
async def test_a_note_that_has_expired_stays_on_the_disk(bare_home, path):
    file = bare_home.write(path, "---\nexpires: 2001-01-01\n---\nA visa")
    await bare_home.start(subfolders=True)
    assert await bare_home.found("visa") == []
    assert file.exists()


@pytest.mark.parametrize(("answer", "found"), [("read", ["A/b"]), ("leave", [])])
async def test_an_upgraded_home_is_asked_first(bare_home, answer, found):
    home = bare_home
    assert await async_setup_component(home.hass, "repairs", {})
    home.write("Photos/cat.png", b"\x89")
    await home.start()
    assert not home.repairs()
    file = home.write("A/b.md", "A zeppelin")
    await home.restart()
    assert await home.found("zeppelin") == []
    with refused("name_invalid"):
        await home.call("memory_save", name="A/b", content="A balloon")

    (repair,) = home.repairs("subfolders_offer")
    flows = repairs_flow_manager(home.hass)
    menu = await flows.async_init("permear", context={"issue_id": repair.issue_id})
    assert menu["description_placeholders"] == {"folders": "- `A`"}
    done = await flows.async_configure(menu["flow_id"], {"next_step_id": answer})
    assert done["reason"] == ("read" if found else "left_unread")
    assert not home.repairs()
    await home.settle()
    assert await home.found("zeppelin") == found
    await home.restart()
    assert not home.repairs()
    assert file.read_text() == "A zeppelin"


async def test_a_model_cannot_answer_for_the_admin(bare_home):
    home = bare_home
    if not hasattr(llm, "LLM_API_HOME_ASSISTANT"):
        pytest.skip("This Home Assistant has no admin API")
    assert await async_setup_component(home.hass, "repairs", {})
    home.write("A/b.md", "A zeppelin")
    await home.start()
    home.agent.apis = [llm.LLM_API_HOME_ASSISTANT]
    started = await home.tool(
        "repairs__start_fix_flow",
        home.ann,
        domain="permear",
        issue_id="subfolders_offer",
    )
    assert "needs_person" in str(started)
    assert home.repairs("subfolders_offer")


async def test_a_new_home_reads_them_at_once(bare_home):
    bare_home.write("A/b.md", "A zeppelin")
    await set_up(bare_home, meaning_search="off")
    await bare_home.settle()
    assert await bare_home.found("zeppelin") == ["A/b"]


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ("metadata:\n  node_type: memory\n  type: feedback", "feedback"),
        ("metadata: {origin: x, type: 'Project'}", "project"),
        ("type: reference\nmetadata:\n  type: feedback", "reference"),
        ("metadata:\n  node_type: project", "user"),
    ],
)
async def test_a_type_under_metadata_is_read(bare_home, keys, kind):
    file = bare_home.write("tea.md", f"---\nname: tea\n{keys}\n---\nNo sugar")
    await bare_home.start()
    assert (await bare_home.call("memory_read", name="tea"))["type"] == kind
    await bare_home.call("memory_save", name="tea", content="Milk", type="user")
    assert (await bare_home.call("memory_read", name="tea"))["type"] == "user"
    assert keys[keys.index("metadata") :] in file.read_text()


async def test_a_hand_written_index_keeps_its_text(bare_home):
    home = bare_home
    own = "# Our home\n\n- [Tea](tea.md) — how we like it\n- [Old](old.md) — to do\n"
    index = home.write("MEMORY.md", own)
    home.write("tea.md", "No sugar")
    await home.start()
    assert index.read_text() == own

    await home.call("memory_save", name="dog", content="The dog is Spot")
    await home.until(lambda: "Spot" in index.read_text())
    assert index.read_text().startswith(own)
    index.write_text(f"{index.read_text()}Typed at the end\n")
    home.write("dog.md", "The dog is Rex")
    await home.call("memory_delete", name="tea")
    await home.restart()
    assert index.read_text().startswith("# Our home\n\n- [Old](old.md) — to do\n")
    assert index.read_text().endswith("\n- [dog](dog.md): The dog is Rex\n")
    assert "Typed at the end" in index.read_text()
    assert "Spot" not in index.read_text()


async def test_a_heading_over_the_generated_list_does_not_freeze_it(home):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    await home.restart()
    index = home.folder / "MEMORY.md"
    index.write_text(f"# Ours\n{index.read_text()}")
    await home.call("memory_save", name="dog", content="The dog is Rex")
    await home.restart()
    assert index.read_text().startswith("# Ours\n")
    assert "Spot" not in index.read_text()


async def test_an_index_that_cannot_be_read_is_not_replaced(bare_home):
    index = bare_home.write("MEMORY.md", "Küche".encode("latin-1"))
    await bare_home.start()
    await bare_home.until(lambda: bare_home.repairs("broken_file"))
    assert index.read_bytes() == "Küche".encode("latin-1")
