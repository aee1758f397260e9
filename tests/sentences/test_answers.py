"""What sentences do, with whose rights, and when they step back."""

from homeassistant.components import assist_pipeline, conversation
from homeassistant.core import Context
from homeassistant.setup import async_setup_component

from tests.helpers.home import shown

REMIND = "Remind me at seven to call Gran"


async def test_the_built_in_agent_sets_a_reminder_that_comes(home, clock):
    phone = home.add_phone(home.bob)
    result = await conversation.async_converse(
        home.hass, REMIND, None, Context(user_id=home.bob.id)
    )
    assert (
        result.response.speech["plain"]["speech"] == "OK. Reminder: call Gran (19:00)."
    )
    assert (
        await home.hear("What reminders do I have today?", home.bob)
        == "Reminder: call Gran (19:00)."
    )
    assert await home.hear("list my reminders", home.ann) == "No tasks are pending."
    await clock.until("19:00")
    assert shown(phone) == ["Reminder: call Gran"]


async def test_snooze_done_and_cancel(home, clock):
    phone = home.add_phone(home.bob)
    await home.hear("Keep reminding me to take the pills every day at 7 pm", home.bob)
    await clock.until("19:00")
    assert await home.hear("done", home.ann) == "No reminder is waiting for you."
    assert "(19:10)" in await home.hear("Snooze for ten minutes", home.bob)
    await clock.until("19:10", step=5)
    assert "take the pills" in await home.hear("I've done it", home.bob)
    await clock.until("23:00", step=30)
    assert shown(phone) == ["Reminder: take the pills"] * 2
    assert (
        await home.hear("Cancel the pills reminder", home.ann)
        == "I cannot find that task."
    )
    assert (await home.hear("Cancel the pills reminder", home.bob)).startswith(
        "Cancelled."
    )
    assert await home.status("tasks", home.bob) == []


async def test_the_answer_is_in_the_pipelines_language(home):
    home.add_phone(home.bob)
    answer = await home.hear("Erinnere mich um 19 Uhr an Oma", home.bob, language="de")
    assert answer == "OK. Erinnerung: Oma (19:00)."


async def test_remember_recall_and_forget(home):
    await home.hear("Remember that my dog is called Spot.", home.bob)
    await home.hear("Remember: the dog food is in the shed")
    assert (
        await home.hear("What do you remember about the dog food?")
        == "The dog food is in the shed."
    )
    assert "Several memories" in await home.hear("Forget about the dog")
    assert (
        await home.hear("forget the dog food")
        == "Forgotten: The dog food is in the shed."
    )
    assert (
        await home.hear("what do you know about the dog")
        == "Bob said: My dog is called Spot."
    )
    assert "nothing" in await home.hear("what do you remember about cats")


async def test_just_for_me(home):
    said = "Remember, just for me, that the ring is in the attic"
    assert "not saved" in await home.hear(said, home.bob, home.add_satellite())
    assert not await home.found("ring", home.bob)
    assert "for you alone: The ring is in the attic" in await home.hear(said, home.bob)
    assert await home.found("ring", home.bob)
    assert "nothing" in await home.hear("what do you remember about the ring", home.ann)


async def test_open_ended_sentences_are_left_to_any_model(home):
    assert await async_setup_component(home.hass, "assist_pipeline", {})
    said = "Remember that the key is under the mat"
    assert await home.hear(said)
    (pipeline,) = assist_pipeline.async_get_pipelines(home.hass)
    await assist_pipeline.async_update_pipeline(
        home.hass, pipeline, conversation_engine=home.agent.entity_id
    )
    assert await home.hear(said) is None
    assert await home.hear(REMIND)


async def test_a_users_own_trigger_has_the_sentence_to_itself(home):
    automation = {
        "triggers": {
            "trigger": "conversation",
            "command": "remind me at seven to {what}",
        },
        "actions": {"set_conversation_response": "Mine"},
    }
    assert await async_setup_component(
        home.hass, "automation", {"automation": automation}
    )
    assert await home.hear(REMIND, home.bob) == "Mine"
    assert await home.status("tasks", home.bob) == []
    assert (await home.hear("Remind me at eight to call Gran")).startswith("OK")


async def test_the_option_and_the_tool_groups_hold(home):
    await home.restart(tool_groups=["memory"])
    assert await home.hear(REMIND) is None
    await home.restart(tool_groups=["tasks"])
    assert await home.hear("Remember that the key is under the mat") is None
    await home.restart(sentences=False)
    assert await home.hear(REMIND) is None


async def test_an_upgraded_home_is_offered_them(home):
    assert not home.repairs("sentences_offer")
    home.hass.config_entries.async_update_entry(home.entry, options={})
    await home.restart()
    assert await home.hear(REMIND) is None
    assert home.repairs("sentences_offer")
    await home.restart(sentences=False)
    assert not home.repairs("sentences_offer")


async def test_a_repeat_keeps_its_last_day(home, clock):
    phone = home.add_phone(home.bob)
    await home.hear(
        "Remind me every day at 9 am until Wednesday to use the drops", home.bob
    )
    await clock.tick(days=4, step=180)
    assert len(shown(phone)) == 2
