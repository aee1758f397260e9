"""An automation goes into a file, and out again, with every other byte left as it was."""

from hypothesis import given, settings, strategies as st
import pytest
import yaml

from custom_components.permear.automations.editing import with_item, without_item
from custom_components.permear.errors import BrokenFileError

ITEMS = [
    "- id: a\n  alias: Größe 🏠 # note\n",
    "- {id: b, alias: flow}\n",
    "-\n  id: c\n  description: |\n    text\n    # no comment\n",
    "- id: d\n  alias: !secret name\n  list:\n  - 1\n  - [2,\n     3]\n",
    "- !include other.yaml\n",
    "# A comment\n",
    "\n",
]


@st.composite
def files(draw):
    body = "".join(
        draw(
            st.lists(st.sampled_from(ITEMS), min_size=1, unique=True).filter(
                lambda items: "-" in "".join(items)
            )
        )
    )
    indent = draw(st.sampled_from(["", "  "]))
    text = "".join(indent + line for line in body.splitlines(keepends=True))
    text = (
        draw(st.sampled_from(["", "\ufeff", "---\n"]))
        + text
        + draw(st.sampled_from(["", "...\n"]))
    )
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def load(text):
    return yaml.load(text, yaml.BaseLoader)


@settings(max_examples=200)
@given(files(), st.text(max_size=30))
def test_adding_and_removing_leaves_the_file_as_it_was(text, alias):
    item = {"id": "new", "alias": alias, "actions": [{"delay": "07:30"}]}
    added = with_item(text, item)
    assert load(added) == [*load(text), item]
    assert without_item(added, "new") == text


@given(files(), st.sampled_from("abcd"))
def test_removing_any_item_keeps_the_others_and_the_comments(text, item_id):
    others = [
        item for item in load(text) if isinstance(item, str) or item["id"] != item_id
    ]
    removed = without_item(text, item_id)
    assert load(removed or text) == others
    assert (removed or text).count("# A comment") == text.count("# A comment")


@pytest.mark.parametrize(
    "text",
    ["", "[]", "[]\n", "# Mine\n[] # none\n", "---\n", "# Mine", "- id: a", "--- []\n"],
)
def test_nearly_empty_files(text):
    added = with_item(text, {"id": "new"})
    assert load(added)[-1] == {"id": "new"}
    assert added.count("#") == text.count("#")


@settings(max_examples=300)
@given(st.text("-: \n[]{}&*ab#|'\t", max_size=25))
def test_any_text_is_either_extended_or_refused(text):
    try:
        added = with_item(text, {"id": "new"})
    except BrokenFileError:
        return
    assert yaml.compose(added, yaml.CSafeLoader).value[-1].value[0][1].value == "new"
