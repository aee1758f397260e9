"""Forgetting takes what a memory came from or what repeats it, and can be undone."""

import json
from pathlib import Path

import pytest

from custom_components.permear.backup import async_pre_backup
from tests.helpers.agent import cite
from tests.helpers.files import files_with
from tests.helpers.panel import open_panel

COFFEE = "Bob likes coffee"
TRIP = "Gran flies to Zanzibar in June"


@pytest.fixture(autouse=True)
def _clock(clock):
    """Every home here runs on the stopped clock."""


async def everything(home):
    await async_pre_backup(home.hass)
    return [home.read(f) for f in ("daily/monday.json", "insights.json", "users.json")]


def learn(model, fact):
    model.answers["briefing"] = {
        "text": "A day.",
        "memories": [{"fact": fact, "quote": fact}],
    }


@pytest.fixture
async def coffee(home):
    save = ("memory_save", {"name": "coffee", "content": COFFEE})
    await home.say("Note that he is an espresso man", save)
    await home.say("Bob likes tea")
    await home.say(f"As I said, {COFFEE}", user=home.ann)
    await home.say("I like coffee", user=home.bob)
    for note in ("Bob bought coffee", COFFEE, "Bob does not like coffee cups"):
        await home.call("journal_add", text=note)
    insights = {
        "detected_patterns": ["Cats", f"{COFFEE}.", "Dogs"],
        "pending_items": ["Buy coffee for Bob"],
        "_support": {f"{COFFEE}.": {"seen": "2027-03-01"}},
    }
    home.write("insights.json", json.dumps(insights))
    home.write(
        "users.json", json.dumps({home.bob.id: {"interests": ["Bob likes jazz"]}})
    )


@pytest.mark.parametrize(
    ("deleter", "turns_left"),
    [
        (None, ["Bob likes tea", f"As I said, {COFFEE}", "I like coffee"]),
        ("ann", ["Bob likes tea", "I like coffee"]),
        ("bob", ["Bob likes tea", f"As I said, {COFFEE}"]),
    ],
)
async def test_only_its_traces_go_and_all_come_back(home, coffee, deleter, turns_left):
    before = await everything(home)
    await home.call("memory_delete", deleter and getattr(home, deleter), name="coffee")

    day, insights, users = await everything(home)
    assert [turn["summary"] for turn in day["interactions"]] == turns_left
    assert [note["detail"] for note in day["events"]] == [
        "Bob bought coffee",
        "Bob does not like coffee cups",
    ]
    assert insights["detected_patterns"] == ["Cats", "Dogs"]
    assert (insights["pending_items"], users) == (["Buy coffee for Bob"], before[2])

    await home.restart()
    for _ in range(2):
        await home.call("memory_restore", name="coffee")
        assert await everything(home) == before


async def test_a_finished_reminder_forgets_and_a_pending_one_is_kept(home, clock):
    await home.call("memory_save", name="trip", content=TRIP)
    await home.call("task_schedule", delay_seconds=60, message=f"{TRIP}. Wave!")
    await home.call("task_schedule", delay_seconds=9000, message=TRIP)
    await clock.tick(minutes=1)
    before = await home.call("status", topic="tasks")

    await home.call("memory_delete", name="trip")
    after = await home.call("status", topic="tasks")
    assert "Zanzibar" not in str(after["recent"])
    assert "Wave!" in str(after["recent"])
    assert after["items"] == before["items"]
    await home.call("memory_restore", name="trip")
    assert await home.call("status", topic="tasks") == before


@pytest.mark.parametrize("operation", ["memory_delete", "memory_erase"])
@pytest.mark.parametrize(
    ("fact", "is_learned"),
    [
        (TRIP, False),
        ("In June Gran flies to lovely Zanzibar", False),
        ("Gran flies to Zanzibar", False),
        ("Gran flies kites with Milo", True),
    ],
)
async def test_only_what_was_forgotten_is_not_learned(
    home, model, connect, operation, fact, is_learned
):
    ann = await open_panel(connect, home.ann)
    await home.call("memory_save", name="trip", content=TRIP)
    await ann(operation, name="trip")
    await home.say(fact)
    learn(model, fact)
    assert bool((await home.cycle("briefing"))["learned"]) == is_learned


@pytest.mark.parametrize("deleted_first", [False, True])
async def test_erasing_leaves_no_word_in_any_file(
    home, model, clock, connect, deleted_first
):
    turn = await home.say(f"Remember: {TRIP}", ("memory_save", {"content": TRIP}))
    name = turn.results[0].data["name"]
    await home.say("Noted before", ("memory_save", {"content": TRIP}), user=home.bob)
    await home.call("memory_save", name=name, content=f"{TRIP}. She packs light.")
    await home.call("memory_save", name="boiler", content="The boiler is noisy")
    await home.say(f"The boiler is noisy, and {TRIP}")
    await home.call("journal_add", text=TRIP)
    await home.call("task_schedule", delay_seconds=60, message=TRIP)
    await clock.tick(minutes=1)
    model.answers["briefing"]["text"] = f"A calm day. {TRIP}."
    model.answers["compile"] = lambda prompt: {
        "changes": [{"kind": "pending", "text": TRIP, "evidence": cite(prompt, "Gran")}]
    }
    for cycle in ("briefing", "compile", "compile"):
        await clock.tick(seconds=5)
        await home.cycle(cycle)
    await home.call("memory_delete", name="boiler")
    home.write(f"{name}.sync-conflict-20270301-101010-ABCDEFG.md", TRIP)
    await async_pre_backup(home.hass)
    assert len(files_with(home, "zanzibar")) >= 10

    if deleted_first:
        await home.call("memory_delete", name=name)
    ann = await open_panel(connect, home.ann)
    assert await ann("memory_erase", name=name) == {"name": name}
    assert files_with(home, "zanzibar") == []
    assert home.sensor("briefing").attributes["text"].startswith("A calm day.")
    await home.call("memory_restore", name="boiler")


async def test_erasing_drops_the_vector(bare_home, english_model, connect):
    home = bare_home
    home.write_all(f"Fact number {n} is about the garden" for n in range(12))
    await home.start(
        prompt_budget=200, meaning_search="english", model_folder=str(english_model)
    )
    await home.until_meaning()
    (cache,) = Path(home.hass.config.cache_path("permear")).glob("vectors_*")
    size = cache.stat().st_size
    await (await open_panel(connect, home.ann))("memory_erase", name="m3")
    assert cache.stat().st_size == size * 11 / 12


@pytest.mark.parametrize("way", ["panel", "action"])
async def test_versions_follow_a_memory_into_private_and_not_out(home, connect, way):
    ann, bob = [await open_panel(connect, user) for user in (home.ann, home.bob)]
    for dose in ("one", "two"):
        await ann("memory_save", name="pills", content=f"Take {dose}", pinned=True)

    async def move(*, private):
        fields = {"name": "pills", "content": "Take two", "private": private}
        if way == "action":
            return await ann("memory_save", **fields)
        opened = await ann("memory_open", name="pills", private=not private)
        return await ann(
            "memory_edit",
            **fields,
            revision=opened["revision"],
            was_private=not private,
        )

    assert (await move(private=True))["pinned"]
    opened = await ann("memory_open", name="pills", private=True)
    assert [version["content"] for version in opened["versions"]] == ["Take one"]
    assert await bob("memory_open", name="pills") == "memory_unknown"

    await move(private=False)
    assert (await bob("memory_open", name="pills"))["versions"] == []
    assert (await ann("memory_open", name="pills", private=True))["versions"]


@pytest.mark.parametrize("name", ["soul", "Insights", "users", "guidelines"])
async def test_a_memory_named_like_a_profile_file_is_restored(home, name):
    await home.cycle("compile")
    insights = home.read("insights.json")
    await home.call("memory_save", name=name, content="Ann loves Motown")
    await home.call("memory_delete", name=name)
    await home.call("memory_restore", name=name)
    assert await home.found("Motown") == [name.lower()]
    assert home.read("insights.json") == insights
