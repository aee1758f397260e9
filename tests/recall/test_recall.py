"""Finding memories by their words, and fitting them into the prompt."""

import random

from homeassistant.helpers import area_registry as ar, device_registry as dr
import pytest

from tests.helpers.home import FILLER


def memory_lines(prompt):
    return [
        line
        for line in prompt.partition("Memories:\n")[2].split("\n")
        if line[:2] == "- "
    ]


@pytest.mark.parametrize(
    ("language", "fact", "question"),
    [
        ("en", "Gran knits on Fridays", "who is knitting"),
        ("en", "The dishwasher needs salt", "what about the dish washer"),
        ("en", "The lawn mower is Tom's", "whose lawnmower"),
        ("en", "Katherine has a spare key", "Kathryn"),
        ("en", "Sean drives a van", "shawn"),
        ("en", "The thermostat is set low", "thermostaat"),
        ("en", "Notes\nMore notes\nThe stopcock is blue", "stopcock"),
        ("de", "Die Heizung wurde gewartet", "Heizungswartung"),
        ("de", "Der Haustürschlüssel liegt oben", "wo ist der SCHLUSSEL"),
        ("pt-BR", "As vacinações são em março", "quando é a vacinação"),
        ("ru", "Ключи лежат у соседки", "кто соседка"),
        ("tr", "IŞIKLAR salonda", "ışık"),
        ("hi", "कुत्ते का नाम मोती है", "कुत्ता"),
        ("zh-Hans", "备用钥匙在邻居家", "钥匙在哪里"),
        ("zh-Hans", "王静是医生", "汪晶"),
        ("ja", "ゴミ出しは火曜日です", "ゴミはいつ"),
        ("ko", "열쇠는 서랍에 있다", "열쇠가 어디"),
        ("th", "กุญแจอยู่ในลิ้นชัก", "กุญแจ"),
    ],
)
async def test_words_are_found_in_any_language(bare_home, language, fact, question):
    bare_home.hass.config.language = language
    bare_home.write_all([fact, *FILLER[:20]])
    await bare_home.start()
    assert (await bare_home.found(question))[0] == "m0"


@pytest.mark.parametrize("seed", range(5))
async def test_the_prompt_keeps_its_budget_and_its_order(bare_home, seed):
    home, chance = bare_home, random.Random(seed)
    budget = chance.randrange(600, 5000)
    home.write_all(f"{text} {'x' * chance.randrange(300)}" for text in FILLER)
    for number in range(100):
        home.write(
            f"rule{number}.md", f"---\ntype: feedback\n---\nRule {number}: be brief"
        )
    home.write("allergy.md", "---\npinned: true\n---\nTom is allergic to nuts")
    home.write("boiler.md", "The boiler was serviced by Ames")
    await home.start(prompt_budget=budget)

    prompt = await home.prompt("When was the boiler serviced?")
    lines = memory_lines(prompt)
    assert len("\n".join(lines)) <= budget
    assert "allergic" in lines[0]
    stable = lines[: lines.index("- boiler: The boiler was serviced by Ames")]
    assert all("Rule" in line for line in stable[1:])
    assert memory_lines(await home.prompt("Box 7"))[: len(stable)] == stable
    assert "memory_search" in prompt.partition(lines[-1])[2]


async def test_the_speaker_and_the_room_break_ties(bare_home):
    home = bare_home
    home.write_all(
        [
            *(f"{name}'s dentist is Dr {name[0]}" for name in ("Ann", "Bob", "Cy")),
            *(f"The {room} lamp flickers" for room in ("hall", "kitchen", "study")),
            *FILLER,
        ]
    )
    await home.start()
    assert (await home.found("my dentist", home.ann))[0] == "m0"
    assert (await home.found("my dentist", home.bob))[0] == "m1"

    satellite = home.add_satellite()
    kitchen = ar.async_get(home.hass).async_create("Kitchen")
    dr.async_get(home.hass).async_update_device(satellite, area_id=kitchen.id)
    assert (
        "kitchen" in memory_lines(await home.prompt("the lamp", device_id=satellite))[0]
    )


async def test_too_many_pins_raise_a_repair(bare_home):
    await bare_home.start(prompt_budget=200)
    for name in ("a", "b"):
        await bare_home.call("memory_save", name=name, content=name * 150, pinned=True)
    await bare_home.until(lambda: bare_home.repairs("pinned_overflow"))
    await bare_home.call("memory_delete", name="a")
    await bare_home.until(lambda: not bare_home.repairs("pinned_overflow"))


async def test_a_result_carries_the_part_that_answers(home):
    padding = "This line says nothing of interest.\n" * 500
    await home.call(
        "memory_save", content=f"Manual\n{padding}The reset code is 8841.\n{padding}"
    )
    (result,) = (await home.tool("memory_search", query="reset code")).data["results"]
    assert "8841" in result["content"]
    assert len(result["content"]) <= 600


async def test_the_index_follows_many_changes(home):
    await home.call("memory_save", name="boiler", content="The boiler is in the cellar")
    for number in range(120):
        await home.call(
            "memory_save", name="count", content=f"The meter reads {number}"
        )
    assert await home.found("cellar") == ["boiler"]
    assert await home.found("119") == ["count"]
    assert await home.found("118") == []


async def test_the_last_paragraph_of_a_manual_is_found_and_shown(bare_home):
    home = bare_home
    chapters = [f"## Part {n}\n\n{' '.join(FILLER[n : n + 9])}" for n in range(40)]
    last = "## Garden\n\nThe outside tap is drained with the red lever."
    home.write("manual.md", "\n\n".join(["# House manual", *chapters, last]))
    await home.start()
    (result,) = (await home.call("memory_search", query="drain the tap"))["results"]
    assert result["content"].endswith(last)
    assert "red lever" in await home.prompt("How do I drain the outside tap?")
    assert "red lever" not in await home.prompt("Good morning")


async def test_a_search_gives_only_what_is_related_and_finds_habits(bare_home):
    home = bare_home
    home.write_all(
        [
            "The tent is in the loft",
            "The password for adult content is bluebird",
            "Aunt Mia has a persistent cough, potentially asthma",
            "The car has a dent",
        ]
    )
    home.write("insights.json", '{"detected_patterns": ["The blinds close at dusk"]}')
    await home.start()
    assert await home.found("tent") == ["m0"]
    response = await home.call("memory_search", query="when do the blinds close?")
    assert response["patterns"] == ["The blinds close at dusk"]
