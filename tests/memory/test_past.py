"""A memory keeps what it used to say, and a line that needs its date has it."""

import pytest

from tests.helpers.files import files_with
from tests.helpers.home import refused
from tests.helpers.panel import open_panel


@pytest.fixture(autouse=True)
def _clock(clock):
    """Every home here runs on the stopped clock."""


async def on(home, clock, day):
    """Come back on a later day, on which the history is pruned."""
    clock.jump(f"{day}T12:00:00+01:00")
    await home.restart()


async def past(home, name="plumber", user=None):
    read = await home.call("memory_read", user, name=name)
    return [(e["text"], e["from"][:10], e["until"][:10]) for e in read["earlier"]]


@pytest.fixture
async def plumbers(home, clock):
    for day, who in (
        ("2028-01-10", "Ames"),
        ("2029-02-11", "Boyd"),
        ("2030-03-12", "Cruz"),
    ):
        await on(home, clock, day)
        await home.call("memory_save", name="plumber", content=f"We call {who}")
    await on(home, clock, "2031-01-01")
    return [
        ("We call Boyd", "2029-02-11", "2030-03-12"),
        ("We call Ames", "2028-01-10", "2029-02-11"),
    ]


async def test_the_past_lasts_for_years_and_only_reading_gives_it(home, plumbers):
    assert await past(home, user=home.bob) == plumbers
    read = (await home.tool("memory_read", home.bob, name="plumber")).data
    assert read["content"] == "We call Cruz"
    assert "Only content is true now" in read["note"]
    found = await home.call("memory_search", query="plumber Boyd")
    assert "Boyd" not in f"{found}{await home.prompt('The plumber?', user=home.bob)}"


async def test_a_guest_has_no_way_to_the_past(home, plumbers, connect):
    read = (await home.tool("memory_read", name="plumber")).data
    assert "earlier" not in read
    await home.restart(shared_accounts=[home.bob.id])
    tablet = await open_panel(connect, home.bob)
    assert (await tablet("memory_open", name="plumber"))["versions"] == []
    with refused("history_empty"):
        await home.call("memory_restore", home.bob, name="plumber", version=1)


async def test_pinning_is_no_new_version_and_keeps_the_date(home, plumbers, clock):
    await home.call("memory_save", name="plumber", content="We call Cruz", pinned=True)
    await on(home, clock, "2031-06-01")
    await home.call("memory_save", name="plumber", content="We call Dunn")
    assert await past(home) == [("We call Cruz", "2030-03-12", "2031-06-01"), *plumbers]


async def test_the_past_comes_back_with_a_deleted_memory(home, plumbers, clock):
    await home.call("memory_delete", name="plumber")
    await on(home, clock, "2031-01-29")
    await home.call("memory_restore", name="plumber")
    await on(home, clock, "2032-01-01")
    assert await past(home) == plumbers


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("is_name_reused", [False, True])
async def test_the_past_goes_with_its_memory(
    home, plumbers, clock, by_hand, is_name_reused
):
    if by_hand:
        (home.folder / "plumber.md").unlink()
    else:
        await home.call("memory_delete", name="plumber")
    if is_name_reused:
        await home.call("memory_save", name="plumber", content="We call Dunn")
        assert await past(home) == []
    await on(home, clock, "2031-01-02")
    await on(home, clock, "2031-02-03")
    assert files_with(home, "Boyd") == files_with(home, "Cruz") == []


async def test_a_broken_file_keeps_its_past(home, plumbers, clock):
    home.write("plumber.md", "---\npinned: perhaps\n---\nWe call Cruz")
    await on(home, clock, "2031-01-02")
    await on(home, clock, "2031-03-01")
    home.write("plumber.md", "We call Cruz")
    await home.restart()
    assert await past(home) == plumbers


async def test_a_private_past_is_its_owners(home, plumbers):
    fields = {"name": "plumber", "content": "We call Cruz"}
    await home.call("memory_save", home.ann, private=True, **fields)
    assert await past(home, user=home.ann) == plumbers
    await home.call("memory_save", home.ann, private=False, **fields)
    assert await past(home, user=home.bob) == []


async def test_a_version_from_before_the_upgrade_is_never_given(home, clock):
    await on(home, clock, "2028-01-10")
    home.write(".history/household/plumber/1_20280109T100000Z.md", "We call Ames")
    await home.call("memory_save", name="plumber", content="We call Boyd")
    assert await past(home) == []
    await on(home, clock, "2028-02-10")
    assert files_with(home, "Ames") == []


async def test_of_a_long_note_the_changed_sentence_is_given(home):
    manual = "".join(f"Valve {n} is blue. " for n in range(100))
    for place in ("cellar", "garage"):
        text = f"{manual}The stopcock is in the {place}."
        await home.call("memory_save", name="manual", content=text)
    (old,) = (await home.call("memory_read", name="manual"))["earlier"]
    assert (old["text"], old["partial"]) == ("The stopcock is in the cellar.", True)


async def test_an_edit_by_hand_is_one_version_and_dates_its_today(
    home, plumbers, clock
):
    for old, new in (("Cruz", "Du"), ("call Du", "call Dunn from today")):
        file = home.folder / "plumber.md"
        file.write_text(file.read_text().replace(old, new))

        async def is_read(new=new):
            return new in (await home.call("memory_read", name="plumber"))["content"]

        await home.until(is_read)
    await clock.tick(minutes=6)
    assert await past(home) == [("We call Cruz", "2030-03-12", "2031-01-01"), *plumbers]
    assert "from today (written 2031-01-01)" in await home.prompt()


@pytest.mark.parametrize(
    ("text", "is_dated"),
    [
        ("Changed the filter today", True),
        ("The boiler was serviced two weeks ago", True),
        ("Milo is 7", True),
        ("Gran comes next week", True),
        ("Filter HEUTE gewechselt", True),
        ("Oma kommt übermorgen", True),
        ("Die Heizung wurde letzte Woche gewartet", True),
        ("Troquei o filtro hoje", True),
        ("A avó chega amanhã", True),
        ("O Milo tem sete anos", True),
        ("The spare key is with Mrs Patel", False),
        ("Bins go out on Tuesdays", False),
        ("Bedtime is 20:30", False),
        ("Anna trinkt morgens Tee", False),
        ("A chave fica com a vizinha", False),
    ],
)
async def test_a_line_has_its_date_where_that_matters(home, clock, text, is_dated):
    clock.jump("2028-01-10T00:30:00+01:00")
    await home.call("memory_save", name="fact", content=text)
    await on(home, clock, "2029-01-10")
    line = f"- fact: {text}{' (written 2028-01-10)' if is_dated else ''}\n"
    assert line in await home.prompt()
    (found,) = (await home.call("memory_search", query=text))["results"]
    assert found.get("written") == ("2028-01-10" if is_dated else None)


async def test_the_same_today_on_another_day_is_news(home, clock):
    text = "Changed the filter today"
    for day, changed in (
        ("2028-01-10", True),
        ("2028-01-10", False),
        ("2028-07-01", True),
    ):
        await on(home, clock, day)
        saved = await home.call("memory_save", content=text)
        assert saved["changed"] == changed
    assert "(written 2028-07-01)" in await home.prompt()
    assert await past(home, saved["name"]) == [(text, "2028-01-10", "2028-07-01")]
