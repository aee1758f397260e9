"""Memory in a real Home Assistant, judged by what the model server receives."""

from datetime import UTC, datetime, timedelta
import json

from demo.waiting import wait_for

INSTRUCTIONS = "You are a butler of few words."


async def test_a_fact_is_recalled_after_a_restart(home, model, llama_cpp, agent):
    butler = await llama_cpp.add_agent(instructions=INSTRUCTIONS)

    told = await home.api.converse(agent, "Remember that my dog's name is Quillon")
    before, after = model.requests[-2:]
    assert "Quillon" not in before.prompt
    assert [result["error"] for result in after.tool_results] == [False]

    await home.restart()

    for asked in (agent, butler):
        model.requests.clear()
        answer = await home.api.converse(asked, "What is my dog's name?")
        (request,) = model.requests
        assert answer.conversation_id != told.conversation_id
        assert len(request.texts("user", "assistant", "tool")) == 1
        assert request.utterance == "What is my dog's name?"
        assert "my dog's name is Quillon" in request.prompt
        assert (INSTRUCTIONS in request.prompt) == (asked == butler)
        assert "Quillon" in answer.speech

    await home.process.stop()
    assert home.process.complaints() == []


async def test_a_save_survives_a_kill_and_is_logged_without_its_text(
    home, model, agent
):
    since = (datetime.now(UTC) - timedelta(minutes=1)).isoformat()
    await home.api.ask(
        "permear.memory_save", name="spare-key", content="It is under the geranium"
    )

    async def logged():
        entries = await home.api.ws("logbook/get_events", start_time=since)
        return entries if any(e.get("domain") == "permear" for e in entries) else None

    assert "geranium" not in json.dumps(await wait_for(logged, "a logbook entry"))

    await home.api.converse(agent, "Remember that the bins go out on Thursday")
    await home.process.kill()
    await home.start()

    await home.api.converse(agent, "When do the bins go out?")
    assert "the bins go out on Thursday" in model.requests[-1].prompt
    assert home.process.complaints() == []


async def test_hand_edits_take_effect_within_five_seconds(home, model, agent):
    folder = home.folder / "memory"

    async def prompt_comes_to(*, hold=(), lack=()):
        async def matches():
            await home.api.converse(agent, "What do you know?")
            prompt = model.requests[-1].prompt
            return all(x in prompt for x in hold) and not any(x in prompt for x in lack)

        await wait_for(matches, f"a prompt with {hold} and without {lack}", within=5)

    await home.api.ask("permear.memory_save", name="car", content="The car is maroon")
    await prompt_comes_to(hold=["The car is maroon"])

    car = folder / "car.md"
    car.write_text(car.read_text().replace("maroon", "turquoise"))
    await prompt_comes_to(hold=["The car is turquoise"], lack=["maroon"])

    (folder / "boiler.md").write_text("Okonkwo services the boiler\n")
    (folder / "piano.md").write_text(
        "---\ndescription: Who tunes the piano\ntype: reference\n---\nMs Varga.\n"
    )
    await prompt_comes_to(
        hold=["- boiler: Okonkwo services the boiler", "- piano: Who tunes the piano"]
    )

    car.unlink()
    await prompt_comes_to(hold=["Okonkwo"], lack=["turquoise"])

    assert home.process.complaints() == []


async def test_a_fact_has_a_past_and_a_forgotten_topic_comes_back(home, agent):
    ask = home.api.ask
    for text in ("Milo loves trains", "Milo now loves dinosaurs"):
        await ask("permear.memory_save", name="craze", content=text)
    listed = await ask("permear.memory_delete", topic="the dinosaurs")
    assert [memory["name"] for memory in listed["would_delete"]] == ["craze"]
    assert (await ask("permear.memory_delete", confirm=True))["deleted"] == ["craze"]

    await home.restart()

    await home.api.ask("permear.memory_restore")
    read = await home.api.ask("permear.memory_read", name="craze")
    assert [old["text"] for old in read["earlier"]] == ["Milo loves trains"]
    assert read["written"]
