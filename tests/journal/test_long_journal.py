"""What is kept once a day has left the week, and who can find it."""

import json
from pathlib import Path
import random

from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.home import refused
from tests.helpers.panel import open_panel


@pytest.fixture
async def home(clock, bare_home):
    await bare_home.start(keep_talk="year")
    return bare_home


async def found(home, query=None, user=None, **data):
    data |= {"query": query} if query else {}
    items = (await home.call("memory_search", user, **data))["journal"]
    return [item.get("detail") or item["summary"] for item in items]


def files_with(home, word):
    files = (file for file in home.folder.glob("journal/**/*") if file.is_file())
    return [file.name for file in files if word in file.read_text()]


def write_day(home, day, *notes):
    events = [{"time": "10:00", "type": "note", "detail": note} for note in notes]
    data = {"date": day, "events": events}
    return home.write(f"journal/{day[:4]}/{day}.json", json.dumps(data))


async def test_notes_outcomes_briefings_and_talk_outlast_the_week(home, clock):
    home.put("light.hall", "off")
    await home.call("journal_add", text="The plumber came")
    await home.call("task_schedule", at="18:30", message="Water the fern")
    await home.say("Why does the boiler whistle?")
    await home.say(
        "Remind me of soup", ("reminder_set", {"message": "x", "at": "23:00"})
    )
    await home.say("Anything broken today?", ("status", {"topic": "health"}))
    await clock.tick(hours=1)
    await home.cycle("briefing")
    for _ in range(3):
        await clock.tick(days=7)
        await home.call("journal_add", text="Another Monday")
    await home.restart()

    assert files_with(home, "plumber") == ["2027-03-01.json"]
    items = (await home.call("memory_search", query="plumber"))["journal"]
    assert {(item["date"], item["type"]) for item in items} == {
        ("Monday 2027-03-01", "note"),
        ("Monday 2027-03-01", "briefing"),
    }
    assert await found(home, "fern")
    assert await found(home, "boiler") == ["Why does the boiler whistle?"]
    assert await found(home, "broken") == ["Anything broken today?"]
    assert not files_with(home, "soup")
    assert (
        await found(home, "another Monday", period="past 30 days")
        == ["Another Monday"] * 3
    )


@pytest.mark.parametrize("seed", range(3))
async def test_no_day_is_lost_or_doubled_whatever_the_gaps(home, clock, seed):
    chance = random.Random(seed)
    await home.restart(cycles=[])
    for number in range(15):
        await home.call("journal_add", text=f"Reading {number}")
        await clock.tick(days=chance.choice([0, 1, 6, 7, 8, 14, 40]), hours=5)
        if chance.random() < 0.3:
            await home.restart()
    assert sorted(await found(home, "reading", limit=100)) == sorted(
        f"Reading {number}" for number in range(15)
    )


async def test_talk_is_kept_as_long_as_was_chosen(clock, bare_home):
    home = bare_home
    await home.start()
    await home.say("I wonder about the gutter")
    await clock.tick(days=9)
    assert not await found(home, "gutter")
    assert not files_with(home, "gutter")

    await home.restart(keep_talk="year")
    await home.say("I wonder about the chimney")
    await home.call("journal_add", text="The sweep came")
    await clock.tick(days=360)
    assert await found(home, "chimney")
    await clock.tick(days=7)
    assert not await found(home, "chimney")
    assert not files_with(home, "chimney")
    assert await found(home, "sweep")


async def test_a_new_set_up_keeps_talk_for_a_year(bare_home):
    flows = bare_home.hass.config_entries.flow
    form = await flows.async_init("permear", context={"source": "user"})
    assert (await flows.async_configure(form["flow_id"], {}))["options"][
        "keep_talk"
    ] == "year"


async def test_old_talk_reaches_its_own_audience_and_no_guest(home, clock):
    kitchen = home.add_satellite()
    await home.say("I am hiding a kayak for Ann", user=home.bob)
    await home.say("Somebody scratched the piano", device_id=kitchen)
    await home.call("journal_add", text="The piano was tuned")

    async def heard(query, **who):
        turn = await home.say(query, ("memory_search", {"query": query}), **who)
        return turn.prompt + str(turn.results)

    await clock.tick(days=3)
    assert "scratched" in await heard("the piano", device_id=kitchen)
    await clock.tick(days=30)
    guest = await heard("the piano", device_id=kitchen)
    assert "tuned" in guest
    assert "scratched" not in guest
    assert "scratched" in await heard("the piano", user=home.ann)
    assert "hiding" in await heard("the kayak", user=home.bob)
    assert "hiding" not in await heard("the kayak", user=home.ann)
    assert "hiding" not in await heard("what was said in March?", user=home.ann)
    assert not await found(home, "hiding")


async def test_a_period_narrows_the_search(home):
    write_day(home, "2026-04-10", "The boiler leaked", "We sowed peas")
    write_day(home, "2026-11-02", "The boiler was serviced", "Bins are on Tuesday now")
    assert len(await found(home, "boiler")) == 2
    assert await found(home, "boiler", period="last spring") == ["The boiler leaked"]
    assert await found(home, "what did I ask about the boiler in November?") == [
        "The boiler was serviced"
    ]
    assert await found(home, "boiler", period="last summer") == []
    assert await found(home, "bins on Tuesday") == ["Bins are on Tuesday now"]
    assert len(await found(home, period="April")) == 2
    with refused("period_invalid"):
        await found(home, "boiler", period="whenever it rained")
    with refused("search_needs_words"):
        await found(home)


async def test_a_strong_match_joins_the_turn_with_its_date(home):
    write_day(
        home, "2026-11-02", "The boiler was serviced by Mr Patel", "We sowed peas"
    )
    prompt = await home.prompt("When was the boiler serviced?")
    assert "- Monday 2026-11-02: The boiler was serviced by Mr Patel" in prompt
    assert "peas" not in prompt
    assert "Patel" not in await home.prompt("Is the boiler room light still on?")


async def test_people_edit_and_delete_the_files(home, clock):
    await home.call("journal_add", text="The plumber came")
    await clock.tick(days=10)
    assert await found(home, "plumber")
    file = home.folder / "journal/2027/2027-03-01.json"
    text = file.read_text().replace("came", "cancelled")
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert await found(home, "plumber") == ["The plumber cancelled"]
    file.unlink()
    assert not await found(home, "plumber")
    await home.restart()
    assert not await found(home, "plumber")


async def test_a_file_that_cannot_be_read_is_reported_and_left_alone(home, clock):
    await home.call("journal_add", text="The plumber came")
    broken = home.write("journal/2027/2027-03-01.json", "{ my own words")
    await clock.tick(days=10)
    assert await found(home, "plumber")
    assert broken.read_text() == "{ my own words"
    (repair,) = home.repairs("broken_file")
    assert "journal/2027/2027-03-01.json" in repair.translation_placeholders["file"]


async def test_a_day_waits_until_the_folder_can_be_written(home, clock):
    await home.restart(cycles=[])
    await home.call("journal_add", text="The plumber came")
    in_the_way = home.write("journal", "")
    for _ in range(11):
        await clock.tick(days=1)
        await home.call("journal_add", text="Still noted")
    await home.restart()
    await found(home, "noted")
    assert home.repairs("journal_unwritable")
    in_the_way.unlink()
    await clock.tick(minutes=6)
    await home.until(lambda: not home.repairs())
    assert files_with(home, "plumber")
    assert await found(home, "noted", limit=100) == ["Still noted"] * 11


@pytest.mark.parametrize("days", [7, 40])
async def test_forgetting_reaches_it_and_can_be_undone(home, clock, connect, days):
    fact = {"name": "allergy", "content": "Bob is allergic to walnuts"}
    await home.say(
        "Nuts are a problem for my husband, can you please keep that in mind",
        ("memory_save", fact),
    )
    await home.say("I am allergic to walnuts", user=home.bob)
    await home.call("journal_add", text="As it turns out, Bob is allergic to walnuts")
    await home.call("journal_add", text="We sowed peas")
    await clock.tick(days=days)

    await home.call("memory_delete", home.bob, name="allergy")
    assert not files_with(home, "uts")
    assert not await found(home, "walnuts", home.bob)
    await home.call("memory_restore", home.bob, name="allergy")
    assert len(await found(home, "walnuts nuts", home.bob)) == 3
    assert files_with(home, "walnuts")

    await (await open_panel(connect, home.ann))("memory_erase", name="allergy")
    assert not files_with(home, "husband")
    assert not files_with(home, "turns out")
    assert await found(home, "peas")


async def test_near_its_limit_a_repair_drops_the_oldest_year(
    home, hass_client, monkeypatch
):
    monkeypatch.setattr(
        "custom_components.permear.journal.long_journal.MAX_LONG_ENTRIES", 3
    )
    write_day(home, "2025-04-10", "Peas", "Beans")
    write_day(home, "2026-04-10", "Leeks")
    assert await found(home, "peas")
    with refused("long_journal_full"):
        await home.call("journal_add", text="Kale")
    (repair,) = home.repairs("journal_nearly_full")
    assert repair.translation_placeholders["year"] == "2025"

    assert await async_setup_component(home.hass, "repairs", {})
    client, fix = await hass_client(), "/api/repairs/issues/fix"
    issue = {"handler": "permear", "issue_id": repair.issue_id}
    flow = await (await client.post(fix, json=issue)).json()
    await client.post(f"{fix}/{flow['flow_id']}", json={"next_step_id": "drop"})
    assert await found(home, "peas leeks") == ["Leeks"]
    assert not home.repairs()
    await home.call("journal_add", text="Kale")


async def test_a_long_journal_is_searched_by_meaning(clock, bare_home, english_model):
    home = bare_home
    write_day(home, "2026-04-10", "Dave fixed the leaking pipe under the sink")
    write_day(home, "2026-04-11", *(f"Box {n} went to the attic" for n in range(200)))
    await home.start(meaning_search="english", model_folder=str(english_model))
    await home.until_meaning()
    assert (await found(home, "did a plumber come?"))[:1] == [
        "Dave fixed the leaking pipe under the sink"
    ]


async def test_a_topic_is_forgotten_in_the_past_too_but_not_by_a_guest(home):
    write_day(home, "2026-04-10", "Tom drew a dinosaur", "We sowed peas")

    async def forget(**who):
        listed = await home.tool("memory_delete", topic="dinosaurs", **who)
        assert listed.data["journal_entries"] == 1
        assert not (await home.tool("memory_delete", confirm=True, **who)).error

    await forget(device_id=home.add_satellite())
    assert files_with(home, "dinosaur")
    await forget(user=home.ann)
    assert not files_with(home, "dinosaur")
    await home.tool("memory_restore", user=home.ann)
    assert await found(home, "dinosaur") == ["Tom drew a dinosaur"]


async def test_what_was_learned_this_week_is_listed(home, clock):
    await home.call("memory_save", name="old", content="The dog is Spot")
    await clock.tick(days=7)
    await home.call("memory_save", name="new", content="The cat is Mochi")
    assert await home.found("What did you learn this week?") == ["new"]


@pytest.mark.parametrize("seed", range(3))
async def test_a_clock_that_jumps_back_and_forth_loses_nothing(home, clock, seed):
    chance = random.Random(seed)
    await home.restart(cycles=[])
    for number in range(20):
        clock.jump(f"2027-0{chance.choice('23')}-{chance.randint(10, 18)} 12:00+01:00")
        await home.call("journal_add", text=f"Reading {number}")
    clock.jump("2027-06-01 12:00+01:00")
    assert len(set(await found(home, "reading", limit=100))) == 20
    assert not list(Path(home.hass.config.path(".storage/permear")).glob("journal*"))


async def test_a_replaced_fact_is_not_quoted_and_goes_with_its_memory(home, clock):
    old = "The spare key is under the flowerpot"
    await home.call("memory_save", name="key", content=old)
    await home.call("journal_add", text=old)
    await clock.tick(days=20)
    await home.call("memory_save", name="key", content="The spare key is in the shed")
    assert old in await found(home, "spare key", home.ann)
    assert "flowerpot" not in await home.prompt(
        "Where is the spare key?", user=home.ann
    )
    guest = await home.tool(
        "memory_search", query="spare key", device_id=home.add_satellite()
    )
    assert "flowerpot" not in str(guest.data)
    await home.call("memory_delete", name="key")
    assert not files_with(home, "flowerpot")


@pytest.mark.parametrize(
    ("language", "thing", "question", "just_the_time"),
    [
        (
            "en",
            "boiler",
            "What did I ask about the boiler in April?",
            "What did we talk about in April?",
        ),
        (
            "de",
            "Heizung",
            "Was habe ich im April zur Heizung gefragt?",
            "Worüber haben wir im April gesprochen?",
        ),
        (
            "pt-BR",
            "caldeira",
            "O que eu perguntei sobre a caldeira em abril?",
            "Sobre o que falamos em abril?",
        ),
    ],
)
async def test_questions_as_people_ask_them(
    clock, bare_home, language, thing, question, just_the_time
):
    home = bare_home
    home.hass.config.language = language
    file = write_day(home, "2026-04-10", f"{thing} 1", "I asked, gefragt, perguntei")
    home.write("journal/2026/copy.json", file.read_text())
    write_day(home, "2026-11-02", f"{thing} 2")
    await home.start()
    assert await found(home, question) == [f"{thing} 1"]
    assert len(await found(home, just_the_time)) == 2
    assert f"2026-04-10: {thing} 1" in await home.prompt(question)
