"""Saving over another program's note leaves the rest of its front matter alone."""

from dataclasses import replace

from hypothesis import given, settings, strategies as st
import yaml

from custom_components.permear.memory import markdown
from custom_components.permear.memory.model import MemoryType, Origin

SHAPES = [
    " recipe",
    " Sunday lunch  # for now",
    ' "Dog: Spot #1"',
    "",
    " [a, b]",
    " [\n  a,\n  b\n]",
    " {type: a,\n  name: b}",
    "\n  - a\n  - b",
    "\n- a\n# between\n- type: b\n  name: c",
    "\n  type: feedback\n  pinned: true\n  deeper:\n    name: x",
    " |\n  one\n\n  type: project\n  # no comment\n  ---\n  two",
    " >-\n  folded\n  text",
    " |+\n  kept\n",
    " begins here\n  and goes on",
    ' "begins here\n  type: and goes on"',
]
FREE_KEYS = ["name", "type", "description", "tags", "metadata", "og.title", "date made"]
FIXED = [
    "private: false",
    "pinned: no",
    "pinned: true",
    "expires: never",
    "type: project",
    "name: note",
    "# type: a comment",
    "",
]
ENTRIES = st.builds(
    "{}:{}".format, st.sampled_from(FREE_KEYS), st.sampled_from(SHAPES)
) | st.sampled_from(FIXED)
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "type": st.sampled_from(MemoryType),
        "pinned": st.booleans(),
        "description": st.just("New: words"),
    },
)


def _front(text: str) -> dict:
    return yaml.safe_load(text[4:].partition("\n---\n")[0] + "\n") or {}


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(ENTRIES, max_size=7), CHANGES)
def test_only_the_keys_that_changed_differ(entries, changes):
    before = "\n".join(["---", *entries, "last: 1", "---", "Text"])
    old = markdown.parse(before, "note.md")
    new = replace(old, origin=Origin(via="action"), **changes)
    after = markdown.render(new)

    changed = {key for key in changes if getattr(new, key) != getattr(old, key)}
    written = _front(after)
    for key, value in _front(before).items():
        assert key in changed or written[key] == value
    for key in changed:
        assert written.get(key, False) == changes[key]
    assert after.count("# type: a comment") == before.count("# type: a comment")
    read = markdown.parse(after, "note.md")
    assert replace(read, other_lines=()) == replace(new, other_lines=())


async def test_a_save_keeps_a_list_under_type(bare_home):
    home = bare_home
    front = "tags:\n  - food\ntype:\n  - recipe\n  - dinner\nname: Nan's soup\nprivate: false\n"
    file = home.write("soup.md", f"---\n{front}---\nLeeks")
    await home.start()

    await home.call("memory_save", name="soup", content="Leeks and potatoes")
    assert front in file.read_text()

    await home.call("memory_save", name="soup", content="Leeks", type="reference")
    saved = _front(file.read_text())
    assert (saved["type"], saved["tags"]) == ("reference", ["food"])


def test_our_keys_are_mended_where_they_were_not_yaml():
    text = "---\nname: Soup: hot\ndescription: Nan's: best\nand more\n  pinned:yes\n---\nLeeks"
    assert _front(markdown.render(markdown.parse(text, "soup.md"))) == {
        "name": "Soup: hot",
        "description": "Nan's: best and more",
        "type": "user",
        "pinned": True,
    }
