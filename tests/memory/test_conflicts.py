"""What a sync conflict leaves behind is no memory."""

import pytest

from custom_components.permear.memory.conflicts import conflict_line, original_of
from tests.helpers.home import refused

MERGED = "Spare key\n<<<<<<< HEAD\nunder the mat\n=======\nin the shed\n>>>>>>> main\n"


@pytest.mark.parametrize(
    "name",
    [
        "key.sync-conflict-20260102-030405-ABCDEF7.md",
        "key.sync-conflict-20260102-030405-A.sync-conflict-20260103-030405-B.md",
        "key (Ann's conflicted copy 2026-01-02).md",
        "key (Ann's conflicted copy 2026-01-02 (1)).md",
        "key (In Konflikt stehende Kopie von Anna 2026-01-02).md",
        "key (Cópia em conflito de Ana 2026-01-02).md",
        "key (conflicted copy 2026-01-02 030405).md",
        "key (Case Conflict).md",
        "key_conflict-20260102-030405.md",
        "key[Conflict].md",
        "key-DESKTOP-4F7K2LM.md",
        "key_NAS_Jan-02-030405-2026_Conflict.md",
        "key_REMOTE_4242.md",
        "key.md.orig",
    ],
)
def test_a_copy_leads_to_its_original(name):
    assert original_of(f"private/ann/{name}") == "private/ann/key.md"


@pytest.mark.parametrize(
    "stem",
    [
        "key 2",
        "key (1)",
        "conflict",
        "School (conflict)",
        "sync-conflict",
        "tv_remote_2",
        "my-laptop-charger",
    ],
)
def test_an_ordinary_name_is_no_copy(stem):
    assert original_of(f"{stem}.md") is None


@pytest.mark.parametrize(
    "text",
    ["Heading\n=======\nText", ">>>>>>> quoted", f"Git shows:\n```\n{MERGED}```"],
)
def test_ordinary_markdown_is_no_conflict(text):
    assert conflict_line(text) is None


async def test_a_copy_is_named_in_a_repair_until_it_is_renamed(bare_home):
    home = bare_home
    mark = ".sync-conflict-20260102-030405-ABCDEF7.md"
    copy = home.write(f"key{mark}", "The key is in the shed")
    home.write(f"private/{home.bob.id}/surprise{mark}", "A party")
    await home.start()

    prompt = await home.prompt(user=home.bob)
    assert "shed" not in prompt
    assert "party" not in prompt
    shown = [str(r.translation_placeholders) for r in home.repairs("broken_file")]
    assert ["conflict copy" in text for text in shown] == [True, True]
    assert copy.name in str(shown)
    assert "surprise" not in str(shown)

    copy.rename(home.folder / "key.md")
    await home.until(lambda: home.found("shed"))
    await home.until(lambda: len(home.repairs("broken_file")) == 1)


async def test_a_file_with_markers_is_left_alone_until_it_is_mended(bare_home):
    home = bare_home
    file = home.write("key.md", MERGED.replace("\n", "\r\n"))
    await home.start()

    assert await home.found("shed") == []
    (repair,) = home.repairs("broken_file")
    assert repair.translation_placeholders["line"] == "2"
    with refused("file_broken", "key.md"):
        await home.call("memory_save", name="key", content="New")
    assert file.read_text() == MERGED

    home.write("key.md", "Spare key in the shed")
    await home.until(lambda: home.found("shed"))
    await home.until(lambda: not home.repairs("broken_file"))
