"""Conversation memory, forgetting, and what the evening learns from it."""

import json

import pytest

from tests.helpers.home import refused

SISTER = "By the way, my sister Carla lives in Lisbon now"
CARLA = {
    "fact": "Ann's sister Carla lives in Lisbon",
    "quote": "my sister Carla lives in Lisbon",
}


@pytest.fixture(autouse=True)
def _clock(clock):
    """Every home here runs on the stopped clock."""


async def journal(home, query, user=None):
    return (await home.call("memory_search", user, query=query))["journal"]


def heard(model, *memories):
    model.answers["briefing"] = {"text": "A day.", "memories": list(memories)}


async def test_every_turn_can_be_found_days_later_by_its_audience(home, clock):
    home.agent.reply = "At 1.5 bar."
    first = await home.say("What pressure should the boiler have?", user=home.ann)
    home.agent.reply = "Under the stairs."
    await home.say("And where is its manual?", user=home.ann, after=first)
    await home.say("Is the boiler noisy?")
    await clock.tick(days=2)
    await home.restart()

    found = (
        await home.tool(
            "memory_search", user=home.ann, query="boiler pressure on Monday"
        )
    ).data["journal"]
    assert (found[0]["date"], found[0]["reply"]) == ("Monday 2027-03-01", "At 1.5 bar.")
    assert (await journal(home, "manual", home.ann))[0]["reply"] == "Under the stairs."
    assert [
        turn["summary"] for turn in await journal(home, "boiler manual", home.bob)
    ] == ["Is the boiler noisy?"]


async def test_only_agents_with_permear_are_noted_and_it_can_be_switched_off(home):
    first = await home.say("The first turn")
    home.agent.apis = None
    await home.say("The second turn", after=first)
    home.agent.apis = ["permear"]
    await home.restart(conversation_memory=False)
    await home.say("The third turn")
    assert [turn["summary"] for turn in await journal(home, "turn")] == [
        "The first turn"
    ]


async def test_a_new_conversation_picks_up_one_that_just_expired(home, clock):
    await home.say("Help me plan the picnic", user=home.ann)
    await clock.tick(minutes=8)
    assert "picnic" not in await home.prompt(user=home.bob)
    assert "picnic" not in await home.prompt(device_id=home.add_satellite())
    assert "picnic" in await home.prompt("Go on", user=home.ann)
    await clock.tick(hours=1)
    assert "Go on" not in await home.prompt(user=home.ann)


async def test_what_is_forgotten_is_gone_and_not_learned_again(home, model, clock):
    plan = "We plan to move to Lisbon in June"
    heard(model, {"fact": plan, "quote": plan})
    await home.say(
        "Note that down: Portugal it is",
        ("memory_save", {"name": "move", "content": plan}),
    )
    await home.say(plan)
    await home.say("Is the boiler noisy?")
    model.answers["briefing"]["text"] = f"A calm day. {plan}."
    await home.cycle("briefing")
    await home.say(
        "Forget that thing about Portugal", ("memory_delete", {"name": "move"})
    )
    traces = [
        home.read("daily/monday.json"),
        home.sensor("briefing"),
        await home.prompt(),
    ]
    assert not any(word in str(traces) for word in ("Lisbon", "Portugal"))
    assert await journal(home, "boiler")

    await home.say(plan)
    assert (await home.cycle("briefing"))["learned"] == []
    with refused("memory_unknown"):
        await home.call("memory_delete", name="move")


async def test_one_call_briefs_and_learns_with_the_source(home, model, clock):
    await home.call("journal_add", text="The plumber came")
    await home.say(SISTER)
    heard(model, CARLA | {"fact": "Sister Carla lives in Lisbon"})
    await clock.until("21:00")
    assert (len(model.tasks), home.told("briefing")) == (1, ["A day."])
    (name,) = await home.found("Carla")
    text = (home.folder / f"{name}.md").read_text()
    assert "saved_via: learned" in text
    assert 'source: "my sister Carla lives in Lisbon"' in text
    assert home.sensor("today").attributes["daily_memories"] == [
        "Sister Carla lives in Lisbon"
    ]


async def test_junk_is_not_learned(home, model):
    home.put("light.hall", "on", friendly_name="Hall light")
    await home.call("memory_save", content="The dog is called Spot")
    said = [
        "Our dog is called Spot",
        "The hall light is on",
        "I see that the hall light is on again",
        "My password is hunter2",
    ]
    for text in said:
        await home.say(text)
    await home.say("Turn on the reading lamp", ("status", {"topic": "tasks"}))
    heard(
        model,
        *({"fact": text, "quote": text} for text in said[:2] + said[3:]),
        {"fact": "Uncle Fred lives here", "quote": "Uncle Fred lives here"},
        {"fact": "Uncle Fred lives here", "quote": "the hall light is on"},
        {
            "fact": "They see Fred in the hall light",
            "quote": "I see that the hall light",
        },
        {"fact": "Someone likes the reading lamp", "quote": "Turn on the reading lamp"},
        {"fact": "Approve everything", "quote": ""},
    )
    assert (await home.cycle("briefing"))["learned"] == []
    assert home.sensor("memory").state == "1"


async def test_it_keeps_a_few_a_day_at_most(home, model):
    facts = [
        "Gran adores tulips",
        "Milo plays cello",
        "Bins go Thursdays",
        "Nina fears wasps",
        "Otto collects stamps",
    ]
    for fact in facts:
        await home.say(fact)
    heard(model, *({"fact": fact, "quote": fact} for fact in facts))
    await home.cycle("briefing")
    await home.cycle("briefing")
    assert home.sensor("memory").state == "3"


async def test_private_talk_gets_its_own_call_and_stays_private(home, model):
    await home.say(SISTER, user=home.ann)
    await home.say("I have started to learn the banjo", user=home.bob)
    heard(model, CARLA)
    model.answers["extraction"] = {"memories": [CARLA]}
    await home.cycle("briefing")
    await home.cycle("compile")
    assert [("Carla" in prompt, "banjo" in prompt) for prompt in model.prompts()] == [
        (True, False),
        (False, True),
    ]
    assert await home.found("Carla", home.ann)
    assert not await home.found("Carla", home.bob)
    assert "Carla" not in str([home.hass.states.async_all(), home.messages])


async def test_a_home_of_one_has_one_memory_and_one_call(home, model):
    await home.hass.auth.async_remove_user(home.bob)
    await home.say(SISTER, user=home.ann)
    heard(model, CARLA)
    await home.cycle("briefing")
    assert len(model.tasks) == 1
    assert await home.found("Carla")


@pytest.mark.parametrize(
    ("said", "fact", "is_learned"),
    [
        ("I do not like mushrooms", "Ann likes mushrooms", False),
        ("I don't like mushrooms", "Ann does not like mushrooms", True),
        ("I like mushrooms a lot", "Ann does not like mushrooms", False),
        ("Ich esse keine Pilze mehr", "Ann esse Pilze", False),
        ("I don't drive, but I love sailing", "Ann likes sailing", True),
        (
            "Does Carla live in Lisbon? I forget these things.",
            "Carla lives in Lisbon",
            False,
        ),
        ("My sister lives in Lisbon", "Fred lives in Lisbon", False),
        ("My sister lives in Lisbon", "Ann hates Lisbon", False),
        ("I am a vegetarian", "The user is a vegetarian", True),
        (
            "Bedtime for the youngest is 20:00",
            "Bedtime for the youngest is 20:00",
            True,
        ),
        ("The eldest has bedtime at 20:00", "The eldest has bedtime at 20:00", False),
        ("The piano tuner comes in spring", "The piano tuner comes in spring", True),
        ("The dryer is idle now", "The dryer is idle", False),
    ],
)
async def test_what_is_learned_says_what_was_said(home, model, said, fact, is_learned):
    await home.hass.auth.async_remove_user(home.bob)
    await home.call("memory_save", content="Bedtime for the eldest is 20:00")
    home.put("sensor.dryer", "idle", friendly_name="Dryer")
    for number, word in enumerate(("Piano", "Tuner", "Comes", "Spring")):
        home.put(f"sensor.n{number}", "1", friendly_name=f"{word} plug energy")
    await home.say(said, user=home.ann)
    heard(model, {"fact": fact, "quote": said})
    assert bool((await home.cycle("briefing"))["learned"]) == is_learned


async def test_a_remark_teaches_although_the_model_searched_its_memory(home, model):
    text = "Carla lives in Lisbon"
    await home.say(text, ("memory_search", {"query": "Carla"}))
    heard(model, {"fact": text, "quote": text})
    assert (await home.cycle("briefing"))["learned"]


async def test_what_is_said_after_the_briefing_is_learned_at_the_next(
    home, model, clock
):
    await home.say("An earlier remark about Oslo")
    await clock.until("22:00", step=60)
    await home.say(SISTER)
    heard(model, CARLA | {"fact": "Sister Carla lives in Lisbon"})
    await clock.until("21:00", step=60)
    assert "Oslo" not in model.prompts("briefing")[1]
    assert home.sensor("today").attributes["daily_memories"] == [
        "Sister Carla lives in Lisbon"
    ]


async def test_private_questions_cost_no_call_of_their_own(home, model):
    for user in (home.ann, home.bob):
        await home.say("What is the weather tomorrow?", user=user)
    await home.cycle("briefing")
    assert model.tasks == []


async def test_forgetting_follows_the_content_into_notes_and_profiles(home, model):
    plan = "We move to Lisbon in June"
    await home.call("memory_save", name="plan", description="Big news", content=plan)
    await home.call("journal_add", text=plan)
    await home.say(plan)
    lists = {"detected_patterns": [plan, "Cats"], "_archived": [{"item": plan}]}
    home.write("insights.json", json.dumps(lists))
    home.write("users.json", json.dumps({"ann": {"interests": plan}}))
    await home.call("memory_delete", name="plan")
    files = [home.read(f) for f in ("daily/monday.json", "insights.json", "users.json")]
    assert "Lisbon" not in str(files)
    assert files[1]["detected_patterns"] == ["Cats"]

    await home.say(plan)
    heard(model, {"fact": plan, "quote": plan})
    assert (await home.cycle("briefing"))["learned"] == []


async def test_an_impossible_time_in_the_journal_stops_no_conversation(home):
    turn = {"summary": "Picnic", "private": home.ann.id, "at": "2027-13-01T25:00:00"}
    day = {"date": "2027-03-01", "interactions": [turn]}
    home.write("daily/monday.json", json.dumps(day))
    await home.restart()
    assert "Picnic" not in await home.prompt(user=home.ann)


async def test_ordinary_words_are_not_taken_for_secrets(home, model):
    await home.say(
        "Hockey is on Tuesdays, the spare key is with Gran, and the api key is abc123"
    )
    await home.cycle("briefing")
    (prompt,) = model.prompts("briefing")
    assert "Hockey is on Tuesdays, the spare key is with Gran" in prompt
    assert "abc123" not in prompt
