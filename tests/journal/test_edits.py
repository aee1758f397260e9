"""Edits to the journal's files show within seconds, with nothing else happening."""

import shutil

import pytest

from tests.helpers.translations import LANGUAGES, strings

FILES = ["daily/monday.json", "journal/2020/2020-03-02.json"]


@pytest.mark.parametrize("path", FILES)
async def test_a_repair_follows_the_file(home, path):
    file = home.write(path, "{ broken")
    await home.until(lambda: home.repairs("broken_file"), 10)
    (repair,) = home.repairs("broken_file")
    for language in LANGUAGES:
        title = strings(language)["issues.broken_file.title"]
        assert path in title.format(**repair.translation_placeholders).split()

    file.write_text("{}")
    await home.until(lambda: not home.repairs("broken_file"))
    file.write_text("{ broken again, in place")
    await home.until(lambda: home.repairs("broken_file"))

    shutil.rmtree(file.parent)
    await home.until(lambda: not home.repairs("broken_file"), 10)
    home.write(path, "{ in a new folder")
    await home.until(lambda: home.repairs("broken_file"), 10)


async def test_the_count_of_events_is_drawn_as_a_graph(home):
    for key in ("today", "monitored", "model_calls", "approvals"):
        assert home.sensor(key).attributes["state_class"] == "measurement"
