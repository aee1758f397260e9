"""The search box, the journal's days and a memory's versions, as the panel asks for them."""

import json
import random
import string

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
import pytest

from tests.helpers.home import FILLER
from tests.helpers.panel import open_panel

PATEL = "Mrs Patel has the spare key"
BINS = "The bins go out on Thursday"
PIPE = "Dave fixed the leaking pipe under the sink"
FACTS = [PATEL, BINS, PIPE, "Jürgen's locker has the code 4711", "Theo plays chess"]


async def memories(panel, query):
    page = await panel("memory_list", query=query, limit=100)
    return [item["description"] for item in page["items"]]


def texts(page):
    return [item.get("detail") or item["summary"] for item in page["items"]]


@pytest.fixture(params=["off", "english"])
async def panel(request, bare_home, connect):
    options = {"meaning_search": request.param, "prompt_budget": 300}
    if request.param != "off":
        options["model_folder"] = str(request.getfixturevalue("english_model"))
    bare_home.write_all([*FACTS, *FILLER[:30]])
    await bare_home.start(**options)
    for fact in FACTS:
        await bare_home.call("journal_add", text=fact)
    if request.param != "off":
        await bare_home.until_meaning()
    return await open_panel(connect, bare_home.bob)


async def test_words_match_as_they_are_typed(panel):
    for typed, fact in {
        "Pat": PATEL,
        "mrs p": PATEL,
        "Patle spare": PATEL,
        "Who has the spare key?": PATEL,
        "Thu": BINS,
        "Thursday": BINS,
        "jurg": FACTS[3],
        "471": FACTS[3],
    }.items():
        assert (await memories(panel, typed))[0] == fact, typed
        assert texts(await panel("journal_find", query=typed))[0] == fact, typed
    assert await memories(panel, "Pat") == [PATEL]
    assert FACTS[4] in await memories(panel, "The")


async def test_nonsense_matches_nothing(panel):
    dice = random.Random(7)
    words = ["".join(dice.choices(string.ascii_lowercase, k=7)) for _ in range(15)]
    for typed in (*words, "asdf", "the xyzzy", "asdf qwrt zxcv hjkl", "?!"):
        assert await memories(panel, typed) == [], typed
        assert (await panel("journal_find", query=typed))["total"] == 0, typed


@pytest.mark.parametrize("panel", ["english"], indirect=True)
async def test_other_words_for_a_thing_still_find_it(panel):
    assert await memories(panel, "plumbing") == [PIPE]


async def test_any_day_shows_what_its_reader_could_search(clock, bare_home, connect):
    home = bare_home
    await home.start(keep_talk="year")
    tablet = await home.hass.auth.async_create_user(
        "Tablet", group_ids=["system-users"]
    )
    await home.restart(shared_accounts=[tablet.id])
    await home.call("journal_add", text="The chimney sweep came")
    await clock.tick(minutes=1)
    await home.say("A chimney secret", user=home.bob)
    await clock.tick(minutes=1)
    await home.say("Chimney talk in the kitchen", device_id=home.add_satellite())
    await clock.tick(days=40)

    everything = [
        "Chimney talk in the kitchen",
        "A chimney secret",
        "The chimney sweep came",
    ]
    for user, seen in (
        (home.bob, everything),
        (home.ann, everything[::2]),
        (tablet, everything[2:]),
    ):
        panel = await open_panel(connect, user)
        assert texts(await panel("journal_day", day="2027-03-01")) == seen
        found = await panel("journal_find", query="chim")
        assert sorted(texts(found)) == sorted(seen)
        assert {item["date"] for item in found["items"]} == {"2027-03-01"}
    assert (await panel("journal_find", query="1 March 2027"))["day"] == "2027-03-01"
    assert (await panel("journal_day", day="2027-03-02"))["items"] == []
    assert (await panel("journal_day", day="9999-12-31"))["day"] == "2027-04-10"
    assert (await panel("journal_find", query=" "))["items"] == []
    for bad in ("soon", "0001-01-01"):
        assert await panel("journal_day", day=bad) == "invalid_argument"


async def test_a_day_reaches_down_to_the_entry_that_was_found(clock, home, connect):
    for number in range(6):
        await home.call("journal_add", text=f"Reading {number}")
    panel = await open_panel(connect, home.bob)
    (found,) = (await panel("journal_find", query="reading 2", limit=1))["items"]
    page = await panel("journal_day", limit=2, down_to=found["id"])
    assert (texts(page), page["total"]) == ([f"Reading {n}" for n in (5, 4, 3, 2)], 6)


async def test_a_hidden_entity_leaves_the_day(home, connect):
    home.put("light.hall", "off")
    await home.call("monitor_set", target="light.hall")
    await home.change("light.hall", "on")
    panel = await open_panel(connect, home.bob)
    assert "hall" in json.dumps(await panel("journal_day")).lower()
    await home.call("monitor_set", target="light.hall", enabled=False)
    async_expose_entity(home.hass, "conversation", "light.hall", False)
    assert (await panel("journal_day"))["items"] == []


async def test_versions_follow_each_other_in_time(clock, home, connect):
    for hour in (19, 20):
        await home.call("memory_save", name="bed", content=f"Bedtime is {hour}:00")
        await clock.tick(days=10)
    await home.call("memory_restore", name="bed", version=1)
    opened = await (await open_panel(connect, home.bob))("memory_open", name="bed")
    assert [
        (v["content"][-5:], v["since"][5:10], v["until"] and v["until"][5:10])
        for v in (opened["now"], *opened["versions"])
    ] == [
        ("19:00", "03-21", None),
        ("20:00", "03-11", "03-21"),
        ("19:00", "03-01", "03-11"),
    ]
