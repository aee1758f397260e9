"""A write replaces only what its author has seen."""

import json

from tests.helpers.agent import cite
from tests.helpers.compiles import as_if_also_last_week
from tests.helpers.panel import open_panel

ALLERGIES = "Tom is allergic to:\n- cats\n- nuts\n\nHis pen is in the hall."
MANUAL = "The boiler is in the cellar.\n\n" + "Bleed each radiator in autumn. " * 30


async def content(home, name):
    return (await home.call("memory_read", name=name))["content"]


async def test_a_short_memory_is_shown_whole(home):
    await home.call("memory_save", name="tom", content=ALLERGIES)
    await home.call(
        "memory_save", name="dave", description="Plumber", content="0171 555"
    )
    prompt = await home.prompt()
    assert "Tom is allergic to: - cats - nuts His pen is in the hall." in prompt
    assert "Plumber — 0171 555" in prompt
    assert (await home.tool("memory_save", name="tom", content="None")).data["replaced"]


async def test_a_long_memory_is_marked_and_has_to_be_read_first(home):
    await home.call("memory_save", name="boiler", content=MANUAL)
    save = ("memory_save", {"name": "boiler", "content": "The boiler is in the loft."})
    first = await home.say("It moved", ("memory_search", {"query": "boiler"}))
    assert "cellar. (more in memory_read)" in first.prompt
    assert first.results[0].data["results"][0]["partial"]
    turn = await home.say("Correct it", save, after=first)
    assert turn.results[0].data["error"] == "memory_unread"
    assert await content(home, "boiler") == MANUAL.strip()

    await home.say("Read it", ("memory_read", {"name": "boiler"}), after=first)
    assert (await home.say("Go on", save, after=first)).results[0].data["replaced"]


async def test_a_memory_that_was_not_in_the_prompt_is_not_replaced(bare_home):
    home = bare_home
    home.write_all(f"Hello is what neighbour {n} says" for n in range(30))
    home.write("code.md", "The shed opens with a brass key")
    await home.start(prompt_budget=200)
    result = await home.tool("memory_save", name="code", content="Tom learns Python")
    assert result.data["error"] == "memory_unread"


async def test_an_edit_in_the_panel_survives_an_older_conversation(home, connect):
    await home.call("memory_save", name="dog", content="The dog is Spot")
    tools = {tool.name: tool for tool in (await home.say("Hello")).tools}
    bob = await open_panel(connect, home.bob)
    revision = (await bob("memory_open", name="dog"))["revision"]
    await bob("memory_edit", name="dog", content="The dog is Rex", revision=revision)
    for call in (
        ("memory_save", {"name": "dog", "content": "Spot is five"}),
        ("memory_delete", {"name": "dog"}),
    ):
        assert (await home.use(tools, *call)).data["error"] == "edited_meanwhile"
    assert await content(home, "dog") == "The dog is Rex"


async def test_adding_the_same_text_again_keeps_its_settings(home, connect):
    settings = {"type": "project", "pinned": True, "expires": "2099-01-01"}
    fact = {"content": "Gran is visiting", "description": "Guests"}
    name = (await home.call("memory_save", **fact, **settings))["name"]
    bob = await open_panel(connect, home.bob)
    await bob("memory_edit", content=fact["content"], type="user", pinned=False)
    read = await home.call("memory_read", name=name)
    assert read.items() >= (fact | settings).items()


async def test_undoing_a_compile_keeps_later_edits(clock, home, model):
    home.put("light.porch", "off", friendly_name="Porch")
    home.device_action("light.turn_on")
    home.write("insights.json", json.dumps({"pending_items": ["Pay the sweep"]}))
    await home.cycle("discovery")
    await home.say("The gutter needs clearing")
    await home.say("Pay the sweep is done")
    for _ in range(4):
        await home.change("light.porch", "on")
        await clock.tick(hours=3)
        await home.change("light.porch", "off")
        await clock.tick(hours=21)
    await as_if_also_last_week(home)
    model.answers["compile"] = lambda prompt: {
        "changes": [
            {"kind": kind, "text": text, "evidence": cite(prompt, text)}
            for kind, text in (
                ("pending", "The gutter needs clearing"),
                ("drop", "Pay the sweep"),
            )
        ]
    }
    await home.cycle("compile")
    edited = home.read("insights.json")
    assert edited["pending_items"] == ["The gutter needs clearing"]
    assert home.sensor("approvals").state == "1"
    edited["pending_items"].append("Order oil")
    home.write("insights.json", json.dumps(edited | {"mine": 1}))

    await home.call("memory_restore", name="insights.json")
    await home.settle()
    now = home.read("insights.json")
    assert now["pending_items"] == ["Order oil", "Pay the sweep"]
    assert (now["automation_suggestions"], now["mine"]) == ([], 1)
    assert home.sensor("approvals").state == "0"
