"""Asking what was learned, forgetting a topic, and bringing it back."""

import json

from homeassistant.components import conversation
from homeassistant.components.conversation.chat_log import current_chat_log
import pytest

from custom_components.permear.backup import async_pre_backup
from tests.helpers.files import files_with
from tests.helpers.home import refused
from tests.helpers.panel import open_panel

LIST = ("memory_delete", {"topic": "the dinosaurs"})
CONFIRM = ("memory_delete", {"topic": "dinosaurs", "confirm": True})


@pytest.fixture(autouse=True)
def _clock(clock):
    """Every home here runs on the stopped clock."""


@pytest.fixture
async def dinosaurs(home):
    for name, text in (
        ("toy", "Milo's green dinosaur sleeps in his bed"),
        ("party", "The party has a Dinosaurs theme"),
        ("craze", "Milo is mad about dinosaurs"),
        ("craze", "Milo is mad about rockets"),
        ("dinner", "Dinner is at six"),
        ("manual", f"House manual\n{'Bleed the radiators. ' * 40}Dust the dinosaur."),
    ):
        await home.call("memory_save", name=name, content=text)
    for user in (home.ann, home.bob):
        text = f"{user.name} hid a dinosaur"
        await home.call("memory_save", user, name="gift", content=text, private=True)
        await home.say(f"Was {user.name} a dinosaur fan?", user=user)
    for note in ("Saw dinosaurs at the museum", "Bought milk"):
        await home.call("journal_add", text=note)
    home.write("insights.json", json.dumps({"pending_items": ["Dinosaur cake", "Tax"]}))


async def names(home, user):
    listed = await home.call("memory_search", user, query="dinosaur Milo dinner party")
    return sorted(found["name"] for found in listed["results"])


async def journal(home):
    await async_pre_backup(home.hass)
    day = home.read("daily/monday.json")
    return [
        e.get("detail") or e["summary"] for e in day["events"] + day["interactions"]
    ]


async def test_a_topic_is_listed_then_deleted_then_brought_back(home, dinosaurs, clock):
    ann = home.ann
    before = await names(home, ann), await journal(home)
    asked = await home.say("Forget the dinosaurs", LIST, user=ann)
    listed = asked.results[0].data
    assert [m["name"] for m in listed["would_delete"]] == ["party", "gift", "toy"]
    assert [m["name"] for m in listed["related_and_kept"]] == ["manual"]
    assert await names(home, ann) == before[0]

    done = (await home.say("Yes", CONFIRM, user=ann, after=asked)).results[0].data
    assert done["deleted"] == ["party", "gift", "toy"]
    assert await names(home, ann) == ["craze", "dinner", "manual"]
    assert await journal(home) == ["Bought milk", "Was Bob a dinosaur fan?"]
    assert home.read("insights.json")["pending_items"] == ["Tax"]
    assert (await home.call("memory_read", name="craze"))["earlier"] == []
    assert "gift" in await names(home, home.bob)

    await home.restart()
    with refused("nothing_to_restore"):
        await home.call("memory_restore", home.bob)
    assert len((await home.tool("memory_restore", ann)).data["restored"]) == 3
    assert await names(home, ann) == before[0]
    assert set(before[1]) <= set(await journal(home))
    assert home.read("insights.json")["pending_items"] == ["Dinosaur cake", "Tax"]
    assert len((await home.call("memory_read", name="craze"))["earlier"]) == 1
    with refused("nothing_to_restore"):
        await home.call("memory_restore", ann)


async def test_only_what_was_listed_to_this_caller_goes(home, dinosaurs, clock):
    await home.call("memory_delete", home.ann, topic="dinosaurs")
    with refused("nothing_listed"):
        await home.call("memory_delete", home.bob, confirm=True)
    await home.call("memory_save", name="film", content="The dinosaur film is fun")
    await home.call("memory_save", name="toy", content="The dinosaur is lost")
    done = await home.call("memory_delete", home.ann, confirm=True)
    assert done["deleted"] == ["party", "gift"]
    assert [m["name"] for m in done["changed_and_kept"]] == ["toy"]
    assert {"film", "toy"} <= set(await names(home, home.ann))

    await home.call("memory_delete", home.ann, topic="dinosaurs")
    other = await home.call("memory_delete", home.ann, topic="dinner", confirm=True)
    assert [m["name"] for m in other["would_delete"]] == ["dinner"]
    await clock.tick(minutes=11)
    with refused("nothing_listed"):
        await home.call("memory_delete", home.ann, confirm=True)


async def test_a_model_cannot_answer_for_the_person(home, dinosaurs):
    tools = {tool.name: tool for tool in (await home.say("Hello")).tools}
    log = conversation.ChatLog(home.hass, "one")
    log.content.append(conversation.UserContent("Forget the dinosaurs"))
    with current_chat_log.set(log):
        await home.use(tools, *LIST)
        assert (await home.use(tools, *CONFIRM)).data["error"] == "ask_first"
        log.content.append(conversation.UserContent("Yes"))
        assert (await home.use(tools, *CONFIRM)).data["deleted"] == ["party", "toy"]


async def test_a_guest_answers_only_where_it_was_asked(home, dinosaurs):
    kitchen, hall = home.add_satellite(), home.add_satellite("Hall speaker")
    listed = (await home.tool("memory_delete", None, kitchen, topic="dinosaurs")).data
    assert "gift" not in str(listed)
    assert "earlier_versions" not in listed
    assert (await home.tool("memory_delete", None, hall, confirm=True)).error
    done = await home.tool("memory_delete", None, kitchen, confirm=True)
    assert done.data["deleted"] == ["party", "toy"]
    assert (await home.tool("memory_restore", None, hall)).error


async def test_a_forgotten_topic_leaves_the_disk_after_a_month(home, clock):
    await home.call("memory_save", name="trip", content="Gran flies to Zanzibar")
    await home.call("journal_add", text="Zanzibar tickets came")
    await home.call("memory_delete", topic="Zanzibar")
    await home.call("memory_delete", confirm=True)
    assert files_with(home, "zanzibar")
    clock.jump("2027-04-02 12:00+02:00")
    await home.restart()
    assert files_with(home, "zanzibar") == []


async def test_one_turns_deletions_come_back_together_and_overwrite_nothing(
    home, dinosaurs, connect
):
    calls = [
        ("memory_delete", {"name": n}) for n in ("toy", "party", "dinner", "craze")
    ]
    await home.say("Forget those", *calls, user=home.ann)
    await home.call("memory_save", name="dinner", content="Dinner is at seven")
    await (await open_panel(connect, home.ann))("memory_erase", name="party")
    restored = (await home.call("memory_restore", home.ann))["restored"]
    assert sorted(memory["name"] for memory in restored) == ["craze", "toy"]
    assert "seven" in (await home.call("memory_read", name="dinner"))["content"]


@pytest.mark.parametrize(
    ("language", "topic", "about", "other"),
    [
        ("en", "Christmas", "Christmas is at Gran's", "Christine has a key"),
        ("en", "the cars", "The car is red", "Nobody cares for the card"),
        ("en", "puppies", "The puppy is Rex", "The puppet is Rex"),
        ("en", "Tom's school", "Tom walks to school", "Ann walks to school"),
        ("de", "die Hunde", "Der Hund heißt Rex", "Hundert Euro liegen im Flur"),
        ("de", "Dinosaurier", "Die Dinosaurierparty ist bunt", "Dina kommt"),
        ("pt-BR", "os aviões", "Milo adora o avião", "O aviso chegou"),
    ],
)
async def test_a_topic_is_its_words_in_any_form(home, language, topic, about, other):
    home.hass.config.language = language
    for name, text in (("one", about), ("two", other)):
        await home.call("memory_save", name=name, content=text)
    listed = await home.call("memory_delete", topic=topic)
    assert [memory["name"] for memory in listed["would_delete"]] == ["one"]


async def test_a_topic_that_is_none_or_too_wide_is_refused(bare_home):
    bare_home.write_all(f"Box {n} is in the attic" for n in range(51))
    await bare_home.start()
    with refused("topic_too_wide", "51", "50"):
        await bare_home.call("memory_delete", topic="attic")
    with refused("topic_empty"):
        await bare_home.call("memory_delete", topic="the")
    with refused("invalid_argument", "name"):
        await bare_home.call("memory_delete")


async def test_a_model_cannot_restore_a_profile_file(home):
    result = await home.tool("memory_restore", home.ann, name="soul.json")
    assert result.data["error"] == "history_empty"


async def test_a_correction_saved_again_by_name_leaves_one_memory_with_a_past(home):
    await home.call("memory_save", name="bedtime", content="Milo's bedtime is 20:00")
    new = {"content": "Milo's bedtime is 20:30"}
    first = await home.tool("memory_save", home.bob, **new)
    assert "save it again" in first.data["hint"]
    await home.tool("memory_save", home.bob, name="bedtime", **new)
    assert await home.found("bedtime") == ["bedtime"]
    (old,) = (await home.call("memory_read", name="bedtime"))["earlier"]
    assert old["text"] == "Milo's bedtime is 20:00"


@pytest.mark.parametrize(
    ("language", "fact", "said"),
    [
        (
            "en",
            "Milo loves dinosaurs",
            "What did you learn this week?|Forget everything about the dinosaurs|Yes, forget it all|Bring that back",
        ),
        (
            "de",
            "Milo liebt Dinosaurier",
            "Was hast du diese Woche gelernt?|Vergiss alles über die Dinosaurier|Ja, vergiss alles|Hol das zurück",
        ),
        (
            "pt-BR",
            "Milo adora dinossauros",
            "O que você aprendeu esta semana?|Esqueça tudo sobre os dinossauros|Sim, esqueça tudo|Traga isso de volta",
        ),
    ],
)
async def test_it_all_works_with_no_model(home, clock, language, fact, said):
    learned, forget, yes, back = said.split("|")
    await home.call("memory_save", content="The key is with Gran")
    clock.jump("2027-03-10 12:00+01:00")
    await home.restart(sentences=True)
    await home.call("memory_save", home.ann, content="A secret gift", private=True)
    await home.call("memory_save", name="craze", content=fact)

    async def hear(text):
        return await home.hear(text, home.bob, language=language)

    assert (await hear(learned)).split("\n")[1:] == [f"{fact}."]
    assert await hear(yes) is None
    question = await hear(forget)
    assert question.startswith(f"{fact}.\n")
    assert yes.lower() in question.lower()
    assert await home.found(fact) == ["craze"]
    assert back.lower() in (await hear(yes)).lower()
    assert await home.found(fact) == []
    assert (await hear(back)).endswith(f"\n{fact}.")
    assert await home.found(fact) == ["craze"]
    assert await hear("What did you learn about Rome?") is None


async def test_what_erasing_leaves_is_only_its_owners(home, connect):
    trip = "Gran flies to Zanzibar in June"
    await home.call("memory_save", name="trip", content=trip)
    await home.say(trip, user=home.bob)
    await home.call("task_schedule", home.bob, delay_seconds=9000, message=trip)
    await (await open_panel(connect, home.ann))("memory_erase", name="trip")

    async def mentions(user):
        found = await home.tool("memory_search", user, query="Zanzibar")
        tasks = await home.tool("status", user, topic="tasks")
        return ["Zanzibar" in str(result.data) for result in (found, tasks)]

    assert await mentions(home.bob) == [True, True]
    assert await mentions(home.ann) == await mentions(None) == [False, False]


@pytest.mark.parametrize(
    "said",
    [
        "What have you learned lately?",
        "What did you learn?",
        "Was hast du in letzter Zeit gelernt?",
        "O que você aprendeu ultimamente?",
    ],
)
async def test_what_was_learned_lately_needs_no_model(home, said):
    await home.restart(sentences=True)
    await home.call("memory_save", content="The key is with Gran")
    assert (await home.hear(said, home.bob)).endswith("\nThe key is with Gran.")
